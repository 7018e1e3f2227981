"""The flows and the loads of bodies that move."""

import math

import numpy as np
import pytest
from cases import (
    FACES,
    OUTLET,
    SLIP,
    WALL,
    block,
    cylinder,
    in_lattice_units,
    inlet,
    refined,
    sphere,
)
from harness import ROOT, assert_close, tool
from motion_cases import spin

SWEPT = {"displacement": [0, 0, 0]}
CENTRE, RADIUS, RATE, VISCOSITY = np.array([18.13, 18.29, 0]), 8, 0.004, 0.1
ALONG = np.array([0, 0, 2])
# Between cylinders of one and two radii, the speed is A r + B / r.
A, B = -RATE / 3, 4 * RATE * RADIUS**2 / 3
TORQUE = 4 * math.pi * VISCOSITY * B


def couette(normal=2, time_step=1, **inner):
    """The flow is plane, across the axis `normal`."""

    def turned(vector):
        return np.roll(vector, normal + 1).tolist()

    ends = turned(CENTRE - ALONG), turned(CENTRE + ALONG)
    case = in_lattice_units(turned([36, 36, 1]), VISCOSITY, 900 / time_step)
    case["solver"]["time_step"] = time_step
    return case | {
        "geometry": [
            cylinder(
                *ends, RADIUS, "inner", **spin(ends[0], turned([0, 0, 3]), RATE, ramp=50), **inner
            ),
            cylinder(*ends, 2 * RADIUS, "outer", invert=True),
        ],
        "reference": {"point": turned(CENTRE)},
    }


@pytest.mark.parametrize(("normal", "time_step"), [(2, 1), (0, 1), (1, 0.25)])
def test_a_cylinder_that_spins_in_place_has_couettes_torque(each_collision, normal, time_step):
    result = each_collision.run(couette(normal, time_step))
    bodies = result.summary["bodies"]
    assert "spins in place" in result.stdout
    assert_close(bodies["inner"]["torque"][normal], -TORQUE, relative=0.02)
    assert_close(bodies["outer"]["torque"][normal], TORQUE, relative=0.02)
    assert_close(bodies["inner"]["power"], TORQUE * RATE, relative=0.02)
    assert "power" not in bodies["outer"]
    assert_close(result.monitor["mean_density"], 1, absolute=1e-8)


@pytest.mark.parametrize(("normal", "time_step"), [(2, 1), (0, 0.25), (1, 1)])
def test_a_cylinder_that_sweeps_has_it_too(solver, normal, time_step):
    result = solver.run(couette(normal, time_step, **SWEPT))
    bodies = result.summary["bodies"]
    assert_close(bodies["inner"]["torque"][normal], -TORQUE, relative=0.03)
    assert_close(
        bodies["outer"]["torque"][normal], -bodies["inner"]["torque"][normal], relative=1e-3
    )
    assert_close(result.monitor["mean_density"], 1, absolute=1e-13)


@pytest.mark.parametrize(("inner", "limit"), [({}, 0.04), (SWEPT, 0.15)])
def test_surfaces_probes_and_vorticity_know_the_walls_speed(cpu, inner, limit):
    case = couette(**inner)
    distance = RADIUS + 0.25
    case["probes"] = [{"name": "near", "at": [CENTRE[0] + distance, CENTRE[1], 0.5]}]
    case["output"]["fields"] = ["velocity", "pressure", "vorticity"]
    result = cpu.run(case)
    surface = result.surface("inner")
    along = np.cross([0, 0, 1], surface["normal"])
    assert_close(
        (surface["wall_shear"] * along).sum(axis=1).mean(),
        -TORQUE / (2 * math.pi * RADIUS**2),
        relative=limit,
    )
    assert_close(
        result.history("probe_near")["uy"][-1], A * distance + B / distance, relative=limit
    )
    if not inner:
        assert_close(
            result.array("vorticity")[result.array("solid") == 0][:, 2], 2 * A, absolute=0.2 * RATE
        )


def test_an_oblique_sphere_in_a_sphere_has_the_exact_torque(solver):
    centre, axis, viscosity = [11.2, 10.9, 11.1], np.array([2, -1, 2]) / 3, 0.08
    case = in_lattice_units((22, 22, 22), viscosity, 300, "fp32")
    case["geometry"] = [
        sphere(centre, 5, **spin(centre, axis.tolist(), RATE, ramp=20)),
        sphere(centre, 10, "shell", invert=True),
    ]
    exact = 8 * math.pi * viscosity * RATE * 5**3 / (1 - 0.5**3)
    assert_close(solver.run(case).summary["bodies"]["ball"]["torque"], -exact * axis, relative=0.03)


@pytest.mark.parametrize(("viscosity", "limit"), [(0.02, 0.02), (1e-6, 0.3)])
def test_fluid_that_turns_with_its_drum_feels_no_friction(cpu, viscosity, limit):
    """The lower viscosity has the wall model, whose slip along the cells' steps has some drag."""
    ends, (x, y, _) = [(CENTRE + sign * ALONG).tolist() for sign in (-1, 1)], CENTRE
    case = in_lattice_units((36, 36, 1), viscosity, 600)
    case["initial"] = {
        "velocity": [f"{-RATE} * (y - {y})", f"{RATE} * (x - {x})", 0],
        "pressure": f"{RATE**2 / 2} * ((x - {x})^2 + (y - {y})^2)",
    }
    changes = []
    for rate in RATE, 0:
        case["geometry"] = [
            cylinder(*ends, 16, invert=True, **spin(ends[0], [0, 0, 1], rate, ramp=0))
        ]
        energy = cpu.run(case).monitor["kinetic_energy"]
        changes.append(energy[-1] / energy[0] - 1)
    assert abs(changes[0]) < limit * -changes[1]


def test_a_roller_that_a_wall_half_hides_keeps_the_mass_of_a_closed_box(cpu):
    case = in_lattice_units((24, 20, 1), 0.05, 1500, boundaries=dict.fromkeys(FACES[:4], WALL))
    case["geometry"] = [
        block([-1, -1, -1], [9.3, 7.4, 2]),
        cylinder([10.2, 4.1, -1], [10.2, 4.1, 2], 6.3, **spin([10.2, 4.1, 0], [0, 0, 1], 0.008)),
    ]
    assert_close(cpu.run(case).monitor["mean_density"], 1, absolute=1e-6)


def carried(speed, shape):
    """A body in a periodic box starts to move against the fluid, while both drift at `speed`."""
    path = [f"{speed} * t - 0.03 * 40 * log(cosh(t / 40))", f"{speed / 2} * t", 0]
    case = in_lattice_units((48, 40, 1), 0.02, 400, initial={"velocity": [speed, speed / 2, 0]})
    return case | {
        "geometry": [shape | {"displacement": path, "wrap": True}],
        "monitor": {"every_steps": 1},
    }


DISC = cylinder([20.3, 20.1, -1], [20.3, 20.1, 2], 6, "body")


def test_the_force_is_the_same_in_every_frame(solver):
    drags = [
        solver.run(carried(speed, DISC)).history("forces_body")["fx"][200:]
        for speed in (0, 0.04, -0.02)
    ]
    assert_close([drag.mean() for drag in drags], drags[0].mean(), relative=0.02)


def test_the_force_is_what_the_fluid_outside_loses(cpu):
    result = cpu.run(carried(0, DISC))
    last, rows = result.snapshot(), result.history("forces_body")[:-1]
    momentum = ((1 + 3 * last.pressure) * last.velocity[..., 0]).sum()
    assert_close(-rows["fx"].sum(), momentum + 0.03 * math.pi * 6**2, relative=0.01)
    assert_close(
        result.summary["bodies"]["body"]["power"],
        0.03 * result.summary["bodies"]["body"]["force"][0],
        relative=1e-6,
    )


def test_a_body_feels_buoyancy_and_its_added_mass(cpu):
    """In a channel four diameters wide, the added mass is a tenth above the displaced one. A
    body whose viscous layer is not resolved acts as if it were up to half a cell larger."""
    case = in_lattice_units((48, 48, 1), 1e-4, 2400, boundaries=dict.fromkeys(FACES[:4], SLIP))
    case["fluid"]["acceleration"] = [0, -1e-5, 0]
    path = ["0.3 * (1 - cos(t / 120)) * tanh(t / 400)", 0, 0]
    case["geometry"] = [cylinder([24, 24, -1], [24, 24, 2], 6, displacement=path)]
    case["solver"]["smagorinsky"] = 0
    rows = cpu.run(case | {"monitor": {"every_steps": 6}}).history("forces_rod")[-126:]
    displaced = math.pi * 6**2
    assert_close(rows["fy"].mean(), 1e-5 * displaced, relative=0.03)
    swing = -2 * (rows["fx"] * np.cos(rows["time"] / 120)).mean()
    assert 1.1 < swing / (displaced * 0.3 / 120**2) < 2.1 * (6.5 / 6) ** 2 - 1


def test_overlapping_bodies_bear_the_load_of_their_union(cpu):
    def drag(*bodies):
        case = in_lattice_units((40, 24, 1), 0.05, 150)
        moving = [body | {"displacement": ["0.5 * (1 - cos(t / 40))", 0, 0]} for body in bodies]
        return sum(
            body["force"][0]
            for body in cpu.run(case | {"geometry": moving}).summary["bodies"].values()
        )

    whole = drag(block([14, 6, -1], [22, 18, 2]))
    assert_close(
        drag(block([14, 6, -1], [22, 15, 2]), block([14, 9, -1], [22, 18, 2], "other")),
        whole,
        relative=1e-6,
    )


def test_a_refined_box_gives_the_torque_of_its_fine_grid(cpu):
    case = in_lattice_units((32, 32, 1), 0.04, 300, boundaries=dict.fromkeys(FACES[:4], WALL))
    case["geometry"] = [block([11, 15.7, -1], [21, 16.3, 2], **spin([16, 16, 0], [0, 0, 1], 0.008))]
    case["averages"] = {"start": 200, "every_steps": 1}
    levels = cpu.run(case | {"refine": [{"level": 1, "around": "block", "distance": 2}]})
    fine = cpu.run(
        case,
        "--set=domain={cells=[64,64,1]; spacing=0.5}",
        "--set=solver.time_step=0.5",
        "--set=time.steps=600",
    )
    assert_close(
        levels.summary["bodies"]["block"]["mean_power"],
        2 * fine.summary["bodies"]["block"]["mean_power"],
        relative=0.01,
    )


@pytest.mark.parametrize(
    ("motion", "angle"),
    [
        (spin([12, 12, 0], [0, 0, 1], 0.005), 0.005 * 400 - math.pi / 4),
        (spin([12, 12, 0], [0, 0, -2], 0.005, ramp=100), -0.005 * 350),
        (spin([12, 12, 0], [0, 0, 1], "0.05 * sin(t / 200)"), math.pi / 3 * (1 - math.cos(2))),
    ],
)
def test_the_solid_cells_and_the_surface_follow_the_body(cpu, motion, angle):
    case = in_lattice_units((24, 24, 1), 0.05, 400)
    result = cpu.run(case | {"geometry": [block([15, 10, -1], [21, 14, 2], **motion)]})
    x, y, _ = result.snapshot().centres
    solid, surface = result.array("solid") > 0, result.surface("block")
    middle = [12 + 6 * math.cos(angle), 12 + 6 * math.sin(angle)]
    assert_close(solid.sum(), 24, absolute=3)
    assert_close([x[solid].mean(), y[solid].mean()], middle, absolute=0.3)
    assert_close(np.average(surface["centre"], 0, surface["area"])[:2], middle, absolute=1e-6)


def test_a_stirred_dye_keeps_its_amount_and_its_bounds(solver):
    case = in_lattice_units((24, 24, 1), 0.01, 600, boundaries=dict.fromkeys(FACES[:4], WALL))
    case["geometry"] = [block([4, 11.9, -1], [20, 12.1, 2], **spin([12, 12, 0], [0, 0, 1], 0.006))]
    case["scalars"] = [{"name": "dye", "diffusivity": 1e-6, "initial": "x > 12"}]
    rows = solver.run(case).history("scalar_dye")
    assert_close(rows["mean"], 0.5, absolute=1e-12)
    assert rows["min"].min() > -1e-12
    assert rows["max"].max() < 1 + 1e-12
    assert rows["deviation"][-1] < 0.95 * rows["deviation"][0]


def test_a_spinning_cylinder_in_a_stream_has_lift_on_its_fast_side(cpu):
    case = in_lattice_units(
        (60, 40, 1), 0.02, 500, boundaries={"x_min": inlet(0.05, 0, 0), "x_max": OUTLET}
    )
    body = cylinder([20, 20, -1], [20, 20, 2], 5, **spin([20, 20, 0], [0, 0, 1], -0.01))
    case["refine"] = [refined(1, [12, 12, 0], [20, 28, 1])]
    cut, swept = (
        cpu.run(one).summary["bodies"]["rod"]["force"][1]
        for one in (
            case | {"geometry": [body]},
            case | {"geometry": [body | SWEPT], "refine": [refined(1, [11, 11, 0], [29, 29, 1])]},
        )
    )
    assert cut > 0
    assert_close(swept, cut, relative=0.1)


def test_the_turbine_is_the_tools(tmp_path):
    tool("rushton", tmp_path / "out.stl")
    assert (tmp_path / "out.stl").read_bytes() == (ROOT / "inputs/rushton.stl").read_bytes()
