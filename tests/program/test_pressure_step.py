"""What the pressure step does to a flow. With -rP these print the manual's figures."""

import numpy as np
import pytest
from cases import AS_GIVEN, FACES, OUTLET, SLIP, WALL, block, cylinder, in_lattice_units, inlet
from harness import assert_close, relative_error

VORTEX = ["sin(x) * cos(y) * cos(z)", "-cos(x) * sin(y) * cos(z)", "0"]
PLANE_VORTEX = ["sin(x) * cos(y)", "-cos(x) * sin(y)", "0"]


def periodic(cells, velocity, steps=0, viscosity=0.01, **groups):
    return {
        "domain": {"cells": list(cells), "spacing": 2 * np.pi / cells[0]},
        "fluid": {"viscosity": viscosity},
        "initial": {"velocity": velocity},
        "time": {"steps": steps},
        "output": {"pictures": False},
    } | groups


@pytest.mark.parametrize("precision", ["fp32", "fp64"])
def test_taylor_green_finds_its_pressure(solver, precision):
    start = solver.run(periodic([64] * 3, VORTEX, solver={"precision": precision})).snapshot()
    x, y, z = start.centres
    exact = (np.cos(2 * x) + np.cos(2 * y)) * (np.cos(2 * z) + 2) / 16
    error = relative_error(start.pressure, exact)
    print(f"pressure error {error:.2%}")
    assert error < 0.01


def face_divergence(snapshot):
    velocity = snapshot.velocity
    rises = [
        np.roll(velocity[..., a], -1, 2 - a) - np.roll(velocity[..., a], 1, 2 - a) for a in range(3)
    ]
    return np.sqrt(np.mean(sum(rises) ** 2)) / (2 * snapshot.attributes["spacing"])


@pytest.mark.parametrize("tolerance", [1e-6, 1e-10])
def test_a_gradient_is_removed(solver, tolerance):
    gradient = [f"{weight} * cos(x + y - z)" for weight in (0.3, 0.3, -0.3)]
    velocity = [f"{vortex} + {slope}" for vortex, slope in zip(VORTEX, gradient, strict=True)]
    groups = {"solver": {"precision": "fp64"}, "pressure_step": {"tolerance": tolerance}}
    case = periodic([64] * 3, velocity, **groups)
    result, given = solver.run(case), solver.run(case, *AS_GIVEN).snapshot()
    clean = solver.run(periodic([64] * 3, VORTEX, **groups), *AS_GIVEN).snapshot().velocity
    left = relative_error(result.snapshot().velocity, clean) / relative_error(given.velocity, clean)
    report = result.summary["pressure_step"]
    print(f"{left:.2%} of the gradient is left; {report}")
    assert left < 1.01 * np.sin(np.pi / 64) ** 2  # what averaging to the faces and back hides
    assert_close(report["divergence_before"], face_divergence(given), relative=1e-5)
    assert report["divergence_after"] <= tolerance * report["divergence_before"]
    assert 0 < report["residual"] <= tolerance
    assert (report["solves"], report["reason"]) == (1, "converged")


def test_the_stress_belongs_to_the_velocity(solver):
    """Without it, a shear wave at tau = 0.56 decays nine times too fast in its first step."""
    case = in_lattice_units((4, 64, 1), 0.02, 6, monitor={"every_steps": 1})
    case["initial"] = {"velocity": ["0.01 * sin(2 * pi * y / 64)", 0, 0]}
    rates = -np.diff(np.log(solver.run(case).monitor["kinetic_energy"]))
    assert_close(rates, 2 * 0.02 * (2 * np.pi / 64) ** 2, relative=0.03)


def stream_past_cylinder(cells, centre, radius, steps, viscosity, velocity, **groups):
    return in_lattice_units(
        (*cells, 1),
        viscosity,
        steps,
        boundaries={"x_min": inlet(0.05, 0, 0), "x_max": OUTLET, "y_min": SLIP, "y_max": SLIP},
        geometry=[cylinder([*centre, -1], [*centre, 2], radius)],
        initial={"velocity": velocity},
        **groups,
    )


@pytest.mark.long
def test_the_potential_start_is_the_flow_round_a_cylinder(solver):
    """With next to no viscosity, which would add a drag to Bernoulli's pressure."""
    case = stream_past_cylinder((768, 768), (384, 384), 24, 0, 1e-5, "potential")
    start = solver.run(case).snapshot()
    x, y, _ = start.centres
    place = (x - 384 + 1j * (y - 384)) / 24
    near = (abs(place) > 1.25) & (abs(place) < 3)
    exact = 1 - place[near] ** -2
    velocity = (start.velocity[near][:, 0] - 1j * start.velocity[near][:, 1]) / 0.05
    errors = (
        relative_error(velocity, exact),
        relative_error(start.pressure[near] / 0.05**2, (1 - abs(exact) ** 2) / 2),
    )
    print("errors of the velocity {:.2%} and of Bernoulli's pressure {:.2%}".format(*errors))
    assert errors[0] < 0.02
    assert errors[1] < 0.05


def test_a_closed_box_starts_with_its_hydrostatic_pressure(solver):
    case = in_lattice_units(
        (12, 17, 9),
        0.05,
        50,
        fluid={"acceleration": [0, -1e-5, 0]},
        boundaries=dict.fromkeys(FACES, WALL),
        geometry=[block([3, 4, 2], [7, 9, 5])],
        pressure_step={"start": True, "tolerance": 1e-10},
    )
    result = solver.run(case)
    start, fluid = result.snapshot(0), result.array("solid") == 0
    y = start.centres[1][fluid]
    assert_close(start.pressure[fluid], -1e-5 * (y - y.mean()), absolute=1e-7)
    assert result.monitor["max_speed"].max() < 1e-7


def test_a_channel_starts_with_its_pressure_drop(solver):
    profile = ["0.04 * y * (16 - y) / 64", 0, 0]
    faces = {"x_min": inlet(*profile), "x_max": OUTLET, "y_min": WALL, "y_max": WALL}
    case = in_lattice_units((60, 16, 1), 0.05, 0, boundaries=faces, initial={"velocity": profile})
    start = solver.run(case).snapshot()
    exact = 0.05 * 0.04 / 32 * (60 - start.centres[0])
    assert relative_error(start.pressure, exact) < 0.01


def test_a_sealed_cavity_is_brought_to_rest(solver):
    walls = [block([6, 3, 3], [6.2, 9, 9], "a"), block([12, 3, 3], [12.2, 9, 9], "b")]
    shell = cylinder([-1, 6, 6], [21, 6, 6], 2.9, invert=True)
    case = in_lattice_units(
        (20, 12, 12), 0.05, 0, geometry=[*walls, shell], initial={"velocity": [0.05, 0, 0]}
    )
    assert solver.run(case).monitor["max_speed"][0] < 1e-6


def test_repeats_remove_a_pulse_of_sound(solver):
    def loudness(every):
        case = in_lattice_units((128, 128, 1), 0.005, 60, pressure_step={"every_steps": every})
        case["initial"] = {"pressure": "1e-4 * exp(-((x - 64)^2 + (y - 64)^2) / 64)"}
        return np.std(solver.run(case).snapshot().pressure)

    left = loudness(40) / loudness(0)
    print(f"one repeat leaves {left:.2%} of the pulse")
    assert left < 0.02


@pytest.mark.long
@pytest.mark.parametrize(
    ("every", "steps", "bound"),
    [(0, 1000, 0.005), (100, 1000, 0.005), (10, 1000, 0.005), (1, 150, 0.02)],
)
def test_repeats_keep_the_decay_of_a_vortex(solver, every, steps, bound):
    case = periodic(
        (64, 64, 1),
        PLANE_VORTEX,
        steps,
        solver={"precision": "fp64"},
        pressure_step={"every_steps": every},
    )
    result = solver.run(case)
    energy = result.monitor["kinetic_energy"]
    error = np.log(energy[0] / energy[-1]) / (4 * 0.01 * result.summary["time"]) - 1
    print(f"every {every}: the rate of decay is off by {error:+.2%}")
    assert abs(error) < bound
    assert result.summary["pressure_step"]["solves"] == 1 + (every and steps // every)


def test_a_repeat_keeps_the_pressure_drop_of_a_narrow_gap(solver):
    faces = {"x_min": inlet(0.002, 0, 0), "x_max": OUTLET, "y_min": WALL, "y_max": WALL}
    case = in_lattice_units(
        (40, 16, 1), 0.1, 12000, boundaries=faces, geometry=[block([10, 2, -1], [20, 17, 2])]
    )
    drops = [
        solver.run(case | {"pressure_step": {"every_steps": every}}).summary["faces"]["x_min"][
            "mean_pressure"
        ]
        for every in (0, 12000)
    ]
    assert_close(*drops, relative=0.01)


def test_a_sharp_edge_starts_with_a_finite_speed(solver):
    case = in_lattice_units(
        (300, 200, 1),
        0.02,
        100,
        boundaries={"x_min": inlet(0.1, 0, 0), "x_max": OUTLET, "y_min": SLIP, "y_max": SLIP},
        geometry=[block([100, -1, -1], [101, 50, 2])],
        initial={"velocity": [0.1, 0, 0]},
    )
    assert_close(solver.run(case).monitor["max_speed"][0], 0.2, relative=1e-6)
