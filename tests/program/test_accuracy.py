"""Flows whose answer is known."""

import numpy as np
import pytest
from cases import WALL, cavity, in_lattice_units
from harness import assert_close, relative_error

pytestmark = pytest.mark.long

AXES = "xyz"
# (along the flow, across it)
ORIENTATIONS = [(0, 1), (1, 2), (2, 0)]


def along(axis, value, others=0):
    return [value if index == axis else others for index in range(3)]


def plane_vortex_error(solver, axes, cells, speed, steps, precision="fp64"):
    a, b = axes
    viscosity, k = 0.02, 2 * np.pi / cells
    p, q = f"{k!r} * {AXES[a]}", f"{k!r} * {AXES[b]}"
    velocity = [0, 0, 0]
    velocity[a], velocity[b] = f"{speed} * sin({p}) * cos({q})", f"-{speed} * cos({p}) * sin({q})"
    initial = {"velocity": velocity, "pressure": f"{speed}^2 / 4 * (cos(2 * {p}) + cos(2 * {q}))"}
    shape = along(3 - a - b, 1, cells)
    end = solver.run(
        in_lattice_units(shape, viscosity, steps, precision, initial=initial)
    ).snapshot()

    p, q = k * end.centres[a], k * end.centres[b]
    exact = np.zeros(end.velocity.shape)
    exact[..., a], exact[..., b] = np.sin(p) * np.cos(q), -np.cos(p) * np.sin(q)
    return relative_error(end.velocity, exact * speed * np.exp(-2 * viscosity * k * k * steps))


def assert_second_order(errors):
    orders = np.log2(np.array(errors[:-1]) / errors[1:])
    print("errors", errors, "orders", orders)
    assert_close(orders, 2, absolute=0.15)


def test_plane_vortex_decays_as_it_should(each_collision):
    """`tools/validate plane_vortex` has the same in fp64."""
    error = plane_vortex_error(each_collision, (0, 1), 128, 0.05, 5000, "fp32")
    print("error", error)
    assert error < 1e-3


@pytest.mark.parametrize("axes", ORIENTATIONS)
def test_plane_vortex_converges_at_second_order(each_collision, axes):
    errors = [
        plane_vortex_error(each_collision, axes, 16 * n, 0.04 / n, 200 * n * n) for n in (1, 2, 4)
    ]
    assert_second_order(errors)


def channel(across, cells, steps, precision="fp64", top=WALL, **groups):
    walls = {f"{AXES[across]}_min": WALL, f"{AXES[across]}_max": top}
    return in_lattice_units(
        along(across, cells, 2), 0.1, steps, precision, boundaries=walls, **groups
    )


@pytest.mark.parametrize(("precision", "tolerance"), [("fp64", 1e-12), ("fp32", 1e-5)])
@pytest.mark.parametrize(("flow", "across"), [*ORIENTATIONS, (1, 0)])
def test_couette_flow_is_exact(each_collision, flow, across, precision, tolerance):
    top = WALL | {"velocity": along(flow, 0.05)}
    end = each_collision.run(channel(across, 11, 5000, precision, top)).snapshot()
    error = relative_error(end.velocity, end.centres[across][..., None] / 11 * along(flow, 0.05))
    print("error", error)
    assert error < tolerance


def poiseuille_error(solver, flow, across, cells, precision="fp64"):
    speed = 0.4 / cells
    force = along(flow, 8 * 0.1 * speed / cells**2)
    case = channel(across, cells, 20 * cells**2, precision, fluid={"acceleration": force})
    end = solver.run(case).snapshot()
    position = end.centres[across][..., None] / cells
    return relative_error(end.velocity, 4 * position * (1 - position) * along(flow, speed))


@pytest.mark.parametrize(("flow", "across"), ORIENTATIONS)
@pytest.mark.parametrize("collision", ["cumulant", "bgk"])
def test_poiseuille_flow_converges_at_second_order(solver, flow, across, collision):
    solver.settings = [f"--set=solver.collision={collision}"]
    errors = [poiseuille_error(solver, flow, across, cells) for cells in (8, 16, 32)]
    assert_second_order(errors)
    assert errors[-1] < 3e-3


@pytest.mark.parametrize(("flow", "across"), ORIENTATIONS)
@pytest.mark.parametrize("viscosity", [0.02, 0.1, 1])
def test_poiseuille_flow_is_exact_with_trt(solver, flow, across, viscosity):
    fluid = {"viscosity": viscosity, "acceleration": along(flow, 8 * viscosity * 0.05 / 7**2)}
    end = solver.run(channel(across, 7, 9000, fluid=fluid), "--set=solver.collision=trt").snapshot()
    position = end.centres[across][..., None] / 7
    error = relative_error(end.velocity, 4 * position * (1 - position) * along(flow, 0.05))
    print("error", error)
    assert error < 1e-13


def test_poiseuille_flow_in_single_precision(each_collision):
    assert poiseuille_error(each_collision, 0, 1, 32, "fp32") < 3e-3


def test_a_force_accelerates_free_fluid_exactly(solver):
    force = [1e-4, -2e-4, 3e-4]
    result = solver.run(in_lattice_units([3, 4, 5], 0.1, 100, fluid={"acceleration": force}))
    assert not result.snapshot(0).velocity.any()
    assert_close(result.snapshot().velocity, np.full((5, 4, 3, 3), force) * 100, absolute=1e-15)


@pytest.mark.parametrize("collision", ["trt", "bgk"])
def test_a_force_accelerates_free_populations_exactly(solver, collision):
    force = [1e-4, -2e-4, 3e-4]
    case = in_lattice_units([3, 4, 5], 0.1, 100, fluid={"acceleration": force})
    result = solver.run(case, f"--set=solver.collision={collision}")
    assert_close(result.snapshot(0).velocity, 0, absolute=1e-19)
    assert_close(result.snapshot().velocity, np.full((5, 4, 3, 3), force) * 100, absolute=1e-15)


def test_gravity_gives_hydrostatic_pressure(each_collision):
    case = {
        "domain": {"cells": [1, 1, 20], "spacing": 0.01},
        "fluid": {"viscosity": 0.05, "density": 1000, "acceleration": [0, 0, -9.81]},
        "reference": {"velocity": 0.01},
        "boundaries": {"z_min": WALL, "z_max": WALL},
        "time": {"steps": 5000},
    }
    end = each_collision.run(case).snapshot()
    assert_close(np.diff(end.pressure.ravel()), -1000 * 9.81 * 0.01, relative=0.006)


@pytest.mark.parametrize(("precision", "tolerance"), [("fp64", 1e-14), ("fp32", 1e-7)])
def test_a_closed_box_keeps_its_mass(each_collision, precision, tolerance):
    case = cavity(13, time={"steps": 5000}, solver={"precision": precision})
    case["fluid"] |= {"density": 2, "acceleration": [0.1, -0.2, 0.05]}
    case["boundaries"]["z_min"] = WALL | {"velocity": [0.3, -0.5, 0]}
    monitor = each_collision.run(case).monitor
    print("drift", np.abs(monitor["mean_density"] / 2 - 1).max())
    assert monitor["max_speed"][-1] > 0.5
    assert_close(monitor["mean_density"], 2, relative=tolerance)


def test_the_answer_does_not_depend_on_the_units(each_collision):
    def scaled(metre, density, offset):
        pascal = density * metre**2
        case = cavity(solver={"precision": "fp64"}, time={"end": 3})
        case["domain"] = {"size": [0.01 * metre] * 3, "cells": [12] * 3}
        case["fluid"] = {
            "viscosity": 1e-6 * metre**2,
            "density": density,
            "acceleration": [0, 0, 1e-3 * metre],
        }
        case["boundaries"]["y_max"] = WALL | {"velocity": [0.01 * metre, 0, 0]}
        case["initial"] = {"pressure": f"{offset} + {1e-5 * pascal!r} * cos(300 * x / {metre})"}
        result = each_collision.run(case)
        end = result.snapshot()
        energy = result.monitor["kinetic_energy"] / metre**2
        return end.velocity / metre, (end.pressure - offset) / pascal, energy

    plain = scaled(1, 1, 0)
    for other in (scaled(1000, 1, 0), scaled(1, 998, 101325), scaled(1000, 998e-9, 0)):
        for values, expected in zip(other, plain, strict=True):
            assert relative_error(values, expected) < 1e-8


def test_a_long_pipe_gets_a_time_step_that_keeps_it_accurate(solver):
    """`tools/validate long_pipe` runs this case to its end."""
    result = solver.example(
        "pipe",
        "domain={size=[0.1, 0.001, 0.001]; spacing=2e-4;}",
        "geometry.[0].to.[0]=0.1",
        *(f"boundaries.{axis}_{end}.type=slip" for axis in "yz" for end in ("min", "max")),
        "time.steps=1",
    )
    assert "set by the limit of 1% on density variation" in result.stdout
