"""Slip, velocity and pressure faces."""

import itertools
import re

import numpy as np
import pytest
from cases import (
    AS_GIVEN,
    FACES,
    OUTLET,
    SLIP,
    WALL,
    block,
    cylinder,
    in_lattice_units,
    inlet,
    sphere,
)
from harness import assert_close, relative_error

KINDS = ["wall", "slip", "velocity", "pressure"]


def duct(cells, steps, viscosity=0.1, sides=WALL, speed=0.02, precision="fp64", **groups):
    faces = {"x_min": inlet(speed, 0, 0), "x_max": OUTLET, "y_min": sides, "y_max": sides}
    boundaries = faces | groups.pop("boundaries", {})
    return in_lattice_units(cells, viscosity, steps, precision, boundaries=boundaries, **groups)


@pytest.mark.parametrize(("on_x", "on_y"), list(itertools.combinations_with_replacement(KINDS, 2)))
def test_a_uniform_stream_passes_every_edge_and_corner(solver, on_x, on_y):
    """It moves along each axis whose faces let it, and walls slide with it. It is slow, since the
    faces are exact only to the first order in its speed."""
    for on_z in KINDS:
        kinds = [on_x, on_y, on_z]
        u = [1e-9 * (axis + 1) * (kinds[axis] in KINDS[2:]) for axis in range(3)]
        faces = {
            face: {"type": kinds[index // 2]}
            | ({"velocity": u} if kinds[index // 2] in ("wall", "velocity") else {})
            for index, face in enumerate(FACES)
        }
        result = solver.run(
            in_lattice_units((5, 4, 3), 0.05, 12, boundaries=faces, initial={"velocity": u})
        )
        assert_close(result.snapshot().velocity, np.broadcast_to(u, (3, 4, 5, 3)), absolute=1e-15)
        flows = [result.summary["faces"][face]["flow_rate"] for face in FACES]
        expected = [sign * u[axis] * (12, 15, 20)[axis] for axis in range(3) for sign in (-1, 1)]
        assert_close(flows, expected, absolute=1e-14)


@pytest.mark.parametrize("kinds", ["wspvvp", "ppwsvs", "vpvpss", "swppvw", "vvwwpp", "psspwv"])
def test_the_faces_account_for_all_the_mass(solver, kinds):
    faces = {
        "w": WALL,
        "s": SLIP,
        "v": inlet("0.01 * sin(y + z)", "0.01 * cos(x * z)", "0.01 - 0.002 * x"),
        "p": OUTLET | {"pressure": "1e-4 * (x - y + z)"},
    }
    case = in_lattice_units(
        (7, 6, 5),
        0.05,
        20,
        boundaries={face: faces[kind] for face, kind in zip(FACES, kinds, strict=True)},
        geometry=[sphere([6.2, 0.7, 2.1], 2.3), cylinder([-1, 5, 5], [3, 5, 0], 1.3)],
        initial={"noise": 0.01},
        monitor={"every_steps": 1},
    )
    result = solver.run(case)
    mass = result.monitor["mean_density"] * result.summary["fluid_cells"]
    open_faces = [face for face, kind in zip(FACES, kinds, strict=True) if kind in "vp"]
    outflow = sum(result.history(f"flow_{face}")["flow_rate"] for face in open_faces)
    assert_close(np.diff(mass), -outflow[:-1], absolute=1e-12)


def test_a_slip_face_is_a_mirror(solver):
    def run(cells, **boundaries):
        case = in_lattice_units(
            cells,
            0.02,
            60,
            fluid={"acceleration": [1e-4, 0, 0]},
            boundaries=boundaries,
            geometry=[cylinder([5, 0, 3.2], [5, 12, 3.2], 2.1)],
            initial={"velocity": ["0.02 * cos(pi * y / 6)", "0.02 * sin(pi * y / 6) * sin(x)", 0]},
        )
        return solver.run(case, *AS_GIVEN).snapshot().velocity

    assert_close(run((14, 6, 8), y_min=SLIP, y_max=SLIP), run((14, 12, 8))[:, :6], absolute=1e-14)


@pytest.mark.parametrize("sides", [WALL, SLIP, WALL | {"velocity": [0.02, 0, 0]}])
def test_inflow_is_as_asked_and_equals_outflow(solver, sides):
    case = duct((30, 10, 1), 6000, sides=sides, precision="fp32")
    case["geometry"] = [cylinder([12, 4, 0], [12, 4, 1], 2.2)]
    faces = solver.run(case).summary["faces"]
    assert_close(faces["x_min"]["flow_rate"], -0.2, relative=1e-6)
    assert_close(faces["x_max"]["flow_rate"], 0.2, relative=1e-4)


def test_two_pressures_drive_poiseuille_flow(solver):
    ends = {"x_min": OUTLET | {"pressure": 1e-4}}
    result = solver.run(duct((24, 16, 1), 5000, boundaries=ends, reference={"velocity": 0.002}))
    last, faces = result.snapshot(), result.summary["faces"]
    x, y, _ = last.centres
    assert relative_error(last.velocity[..., 0], 1e-4 / 24 / 0.2 * y * (16 - y)) < 3e-3
    assert_close(last.pressure, 1e-4 * (1 - x / 24), absolute=3e-7)
    assert_close([faces[face]["mean_pressure"] for face in FACES[:2]], [1e-4, 0], absolute=1e-15)
    assert_close(faces["y_min"]["force"][0], 1e-4 * 16 / 2, relative=3e-3)


def test_ramp_and_factor_shape_the_inflow(solver):
    ends = {"x_min": inlet(0.01, 0, 0, ramp=40, factor="1 + 0.5 * sin(t / 7)")}
    case = duct((8, 4, 1), 80, boundaries=ends, monitor={"every_steps": 1})
    flow = solver.run(case).history("flow_x_min")
    t = flow["time"] + 0.5
    ramp = (1 - np.cos(np.pi * np.minimum(t / 40, 1))) / 2
    assert_close(flow["flow_rate"], -0.04 * ramp * (1 + 0.5 * np.sin(t / 7)), absolute=1e-15)


@pytest.mark.parametrize("time", [{"end": 30}, {"steps": 2000}])
def test_the_time_step_follows_the_factors_peak(cpu, time):
    ends = {"x_min": inlet(1, 0, 0, factor="2 - cos(t / 4)")}
    case = duct((8, 4, 1), 0, 0.3, SLIP, boundaries=ends, time=time, solver={})
    assert_close(cpu.run(case).summary["time_step"], 0.05 / 3, relative=1e-12)


def test_a_factor_may_hold_the_amplitude(cpu):
    ends = {"x_min": inlet(1, 0, 0, factor="0.02 * sin(t / 500)", ramp=1e5)}
    case = duct((8, 4, 1), 3000, 0.01, SLIP, boundaries=ends)
    assert not cpu.run(case).stderr
    assert_close(cpu.run(case | {"solver": {}}).summary["time_step"], 0.05 / 0.02, relative=1e-12)


@pytest.mark.parametrize(("face", "stream"), [("x_max", 0), ("x_max", 0.05), ("y_min", 0)])
def test_a_pulse_leaves_through_a_sponge(solver, face, stream):
    axis, cells = face[0], (300, 1, 1) if face == "x_max" else (1, 300, 1)
    sign, pulse = 1 if face == "x_max" else -1, f"1e-4 * exp(-(({axis} - 150) / 10)^2)"
    velocity = [f"{stream} + {sign} * sqrt(3) * {pulse}" if name == axis else 0 for name in "xyz"]

    def echo(sponge):
        faces = {f"{axis}_min": inlet(stream, 0, 0), f"{axis}_max": WALL}
        case = in_lattice_units(
            cells,
            0.001,
            480,
            boundaries=faces | {face: OUTLET | {"sponge": sponge, "absorb": False}},
            initial={"velocity": velocity, "pressure": pulse},
        )
        return abs(solver.run(case).snapshot().pressure).max() / 1e-4

    print(f"echo {echo(30):.4f} with a sponge, {echo(0):.4f} without")
    assert echo(30) < 0.05
    assert echo(0) > 0.5


def test_a_sponge_leaves_a_steady_flow_alone(solver):
    def run(sponge):
        return solver.run(
            duct((24, 8, 1), 12000, boundaries={"x_max": OUTLET | {"sponge": sponge}})
        )

    assert_close(run(6).snapshot().velocity, run(0).snapshot().velocity, absolute=1e-9)


@pytest.mark.long
def test_an_outlet_survives_backflow(solver):
    """It cuts through the wake of a plate, at a Reynolds number of 800,000."""
    case = duct(
        (80, 48, 1),
        20000,
        1e-6,
        SLIP,
        0.05,
        "fp32",
        geometry=[block([52, 15, 0], [54, 31, 1])],
        probes=[{"name": "exit", "at": [80, 23, 0.5]}],
    )
    case["solver"]["smagorinsky"] = 0.12
    result = solver.run(case)
    assert result.history("probe_exit")["ux"].min() < -0.01
    assert result.monitor["max_speed"][20:].max() < 0.2


@pytest.mark.long
def test_a_flow_may_reverse_through_both_faces(solver):
    ends = {"x_min": inlet(0.05, 0, 0, factor="sin(t / 1000)")}
    case = duct((80, 32, 1), 14000, 0.002, precision="fp32", boundaries=ends)
    result = solver.run(case | {"geometry": [sphere([55, 14, 0.5], 5)]})
    assert result.history("flow_x_max")["flow_rate"].min() < -0.05 * 32 * 0.9
    assert result.monitor["max_speed"].max() < 0.15


def test_suction_draws_a_quiet_stream_at_the_given_pressure(solver):
    """Sound between these two faces would grow by e in each passage of the fluid."""
    case = duct((20, 1, 1), 20000, 0.1, SLIP, -0.04, initial={"velocity": [-0.039, 0, 0]})
    last = solver.run(case).snapshot()
    assert_close(last.velocity[..., 0], -0.04, relative=1e-3)
    assert_close(last.pressure, 0, absolute=0.04**2 / 100)


@pytest.mark.long
@pytest.mark.parametrize("speed", [0.05, 0.01])
@pytest.mark.parametrize("profile", ["1", "y * (20 - y) / 100", "(abs(y - 10) < 3)"])
def test_suction_is_smooth_in_les(solver, profile, speed):
    """Staggered momentum would pile up at the sucking face, and streaks enter by the other."""
    ends = {"x_min": OUTLET, "x_max": inlet(f"{speed} * {profile}", 0, 0)}
    case = duct((40, 20, 1), round(600 / speed), speed * 1e-5, precision="fp32", boundaries=ends)
    result = solver.run(case)
    assert result.monitor["max_speed"].max() < 1.1 * speed
    entering = result.snapshot().velocity[0, :, 0, 0]
    assert_close(entering[1:], entering[:-1], relative=0.01)


@pytest.mark.parametrize("reynolds", [30, 90])
def test_suction_beside_an_open_face_draws_no_jet(solver, reynolds):
    """There is no LES. A jet one cell wide would enter at three times the speed of the suction."""
    faces = dict.fromkeys(FACES, OUTLET) | {"y_min": WALL, "y_max": WALL}
    faces["x_max"] = inlet("0.05 * (abs(y - 10) < 4) * (abs(z - 8) < 3)", 0, 0)
    result = solver.run(
        duct((16, 14, 11), 1000, 0.05 / reynolds, precision="fp32", boundaries=faces)
    )
    potential, *later = result.monitor["max_speed"]
    assert np.max(later) < potential


def test_a_pressure_that_drives_the_flow_stays_static(solver):
    """At Re = 130, its dynamic pressure is as large as its drop."""
    ends = {"x_min": OUTLET | {"pressure": 8 * 0.005 * 0.05 / 20**2 * 60}}
    case = duct((60, 20, 1), 8000, 0.005, boundaries=ends)
    case["initial"] = {"velocity": ["0.05 * y * (20 - y) / 100", 0, 0]}
    case["initial"]["pressure"] = f"{ends['x_min']['pressure']} * (1 - x / 60)"
    assert_close(solver.run(case).summary["faces"]["x_max"]["flow_rate"], 2 / 3, relative=0.01)


HIGH = OUTLET | {"pressure": 1e-4}


@pytest.mark.parametrize(
    ("faces", "guarded"),
    [
        ({}, ["x_max"]),
        ({"y_max": OUTLET}, ["x_max", "y_max"]),
        ({"x_min": HIGH, "y_max": inlet(0.01, 0, 0)}, ["x_max"]),
        ({"x_min": HIGH, "y_max": OUTLET | {"pressure": 0.99e-4}}, ["x_max"]),
        ({"x_min": OUTLET, "y_max": inlet(0.01, 0, 0)}, []),
        ({"x_min": HIGH | {"guard": True}, "x_max": OUTLET | {"guard": False}}, ["x_min"]),
    ],
)
def test_only_outlets_are_guarded_unless_the_case_says(cpu, faces, guarded):
    plan = cpu.run(duct((8, 4, 1), 1, boundaries=faces), "--check").stdout
    assert re.findall(r"(\w+) pressure \S+ \(total", plan) == guarded


def test_suction_through_an_unguarded_face_gives_poiseuilles_drop(solver):
    ends = {"x_min": OUTLET | {"guard": False, "absorb": False}}
    ends["x_max"] = inlet("0.01 * y * (16 - y) / 64", 0, 0)
    faces = solver.run(duct((32, 16, 1), 6000, 0.05, boundaries=ends)).summary["faces"]
    assert_close(faces["x_min"]["mean_pressure"], 0, absolute=1e-15)
    assert_close(faces["x_max"]["mean_pressure"], -8 * 0.05 * 0.01 * 32 / 16**2, relative=0.01)


def test_absolute_pressure_changes_nothing(solver):
    def run(pressure):
        case = duct((20, 9, 1), 200, boundaries={"x_max": OUTLET | {"pressure": pressure}})
        return solver.run(
            case | {"geometry": [block([6, 0, 0], [9.3, 3.4, 1])], "solver": {"precision": "fp64"}}
        )

    gauge, absolute = run(0), run(101325)
    assert absolute.summary["bodies"] == gauge.summary["bodies"]
    assert absolute.summary["faces"]["y_max"]["force"] == gauge.summary["faces"]["y_max"]["force"]
    assert (absolute.snapshot().velocity == gauge.snapshot().velocity).all()
    fluid = gauge.array("solid") == 0
    assert_close(absolute.snapshot().pressure, gauge.snapshot().pressure + 101325 * fluid, 1e-10)
    again = solver.call(absolute.folder / "case.cfg", "--output", "again", output="again")
    assert again.summary["bodies"] == gauge.summary["bodies"]


def test_balanced_velocity_faces_need_no_outlet(solver):
    result = solver.run(duct((12, 6, 1), 300, boundaries={"x_max": inlet(0.02, 0, 0)}))
    assert_close(result.monitor["mean_density"], 1, absolute=1e-13)


@pytest.mark.parametrize(
    ("faces", "message"),
    [
        ({"x_max": WALL}, "net inflow of 0.12 at t = "),
        ({"x_max": inlet(0.02, 0, 0, ramp=5)}, "no outlet"),
        ({"x_min": {"type": "velocity"}}, "boundaries.x_min.velocity: missing"),
        ({"x_min": inlet("sqrt(y - 3)", 0, 0)}, "x_min.velocity: the formula"),
        ({"x_min": inlet("t", 0, 0)}, "unknown name t"),
        ({"x_min": inlet(0.01, 0, 0, factor="y")}, "unknown name y; use t,"),
        ({"x_min": inlet(0.01, 0, 0, factor="sqrt(5 - t)")}, "factor: is not finite at t"),
        ({"x_min": inlet(0.01, 0, 0, sponge=2)}, 'applies only to type "pressure"'),
        ({"x_max": OUTLET | {"sponge": 13}}, "x_max.sponge: is a thickness"),
        ({"y_max": WALL | {"velocity": ["x", 0, 0]}}, "a wall slides as a whole"),
        ({"z_max": SLIP}, "the opposite face is periodic"),
    ],
)
def test_bad_faces_are_refused(cpu, faces, message):
    result = cpu.run(duct((12, 6, 1), 10, boundaries=faces), status=2)
    assert message in result.stderr
    assert not result.folder.exists()


@pytest.mark.long
def test_the_flow_on_a_moving_ground_is_smooth_under_a_wake(solver):
    """A fourth difference over 16 is the height of a zigzag from cell to cell."""
    speed = 0.1
    faces = {"x_max": OUTLET | {"sponge": 20}, "y_min": WALL | {"velocity": [speed, 0, 0]}}
    case = duct((300, 100, 1), 6000, 7e-6, SLIP, speed, "fp32", boundaries=faces)
    case["solver"]["smagorinsky"] = 0.12
    case["geometry"] = [
        cylinder([100, 30, -1], [100, 30, 2], 20),
        block([100, 10, -1], [180, 50, 2]),
    ]
    case["initial"] = {"velocity": [speed, 0, 0], "noise": 1e-4}
    on_ground = solver.run(case).snapshot().velocity[0, 0, :, 0]
    assert_close(np.diff(on_ground, 4) / 16, 0, absolute=0.02 * speed)
