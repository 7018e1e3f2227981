"""The defaults that the plan chooses give the right flow, and what the user sets wins."""

import re

import numpy as np
import pytest
from cases import OUTLET, SLIP, WALL, block, cavity, cylinder, inlet, stirred
from harness import ROOT, assert_close, assert_same_fields, relative_error


def chosen(result):
    """The settings that the plan chose, each of which it must give a reason for."""
    return dict(re.findall(r" ([\w.]+) = (\S+), since \w", result.stdout))


def planned_step(solver, case, *arguments):
    return float(re.search(r"time step +(\S+),", solver.run(case, "--check", *arguments).stdout)[1])


def plug(factor, end=30):
    return {
        "domain": {"cells": [50, 1, 1], "spacing": 0.4},
        "fluid": {"viscosity": 0.01},
        "boundaries": {"x_min": inlet(1, 0, 0, factor=factor), "x_max": OUTLET},
        "time": {"end": end},
        "monitor": {"every_steps": 10},
    }


@pytest.mark.long
def test_a_pulsating_plug_has_the_pressure_of_its_inertia(solver):
    result = solver.run(plug("1 + 0.05 * sin(2 * pi * t / 10)"))
    inflow, outflow = result.history("flow_x_min"), result.history("flow_x_max")
    assert_close(outflow["flow_rate"], -inflow["flow_rate"], absolute=0.02 * 0.05 * 0.16)
    exact = 0.2 * np.pi * np.cos(2 * np.pi * inflow["time"] / 10)
    assert_close(inflow["mean_pressure"], exact, absolute=0.02 * 0.2 * np.pi)
    assert not result.stderr


@pytest.mark.long
def test_a_pulse_of_blood_leaves_a_slit_as_it_came(solver):
    pulse = "1 + 1.667 * exp(-((t - 0.2) / 0.05)^2)"
    case = {
        "domain": {"cells": [50, 10, 1], "spacing": 0.0008},
        "fluid": {"viscosity": 3.5e-6, "density": 1060},
        "boundaries": {"x_min": inlet("0.12 * y * (0.008 - y) / 0.004^2", 0, 0, factor=pulse)}
        | {"x_max": OUTLET, "y_min": WALL, "y_max": WALL},
        "time": {"end": 0.4},
        "monitor": {"every_steps": 20},
    }
    result = solver.run(case)
    inflow, outflow = (result.history(f"flow_x_{end}")["flow_rate"][5:] for end in ("min", "max"))
    assert_close(outflow, -inflow, absolute=0.02 * abs(inflow).max())
    assert not result.stderr


def test_a_laminar_tube_needs_no_les_on_a_coarse_grid(cpu):
    case = {
        "domain": {"cells": [40, 10, 10], "origin": [0, -5, -5], "spacing": 1},
        "fluid": {"viscosity": 1 / 73},
        "boundaries": {"x_min": inlet("1 - (y^2 + z^2) / 25", 0, 0), "x_max": OUTLET},
        "geometry": [cylinder([0, 0, 0], [40, 0, 0], 5, invert=True)],
        "time": {"steps": 1},
    }
    assert chosen(cpu.run(case, "--check"))["solver.smagorinsky"] == "0"
    faster = cpu.run(case, "--check", "--set=fluid.viscosity=1e-3")
    assert chosen(faster)["solver.smagorinsky"] == "0.12"


@pytest.mark.long
@pytest.mark.parametrize(
    ("width", "jet", "reynolds"), [(20, "abs(y - 10) < 1", 450), (10, "y > 6", 240)]
)
def test_a_jet_into_a_laminar_duct_is_stable(solver, width, jet, reynolds):
    """Both diverge without LES, although the mean speed alone would need none."""
    case = {
        "domain": {"cells": [60, width, 1], "spacing": 1},
        "fluid": {"viscosity": 1 / reynolds},
        "boundaries": {"x_min": inlet(jet, 0, 0), "x_max": OUTLET, "y_min": WALL, "y_max": WALL},
        "time": {"end": 800},
    }
    assert solver.run(case).monitor["max_speed"].max() < 2


@pytest.mark.parametrize(("profile", "constant"), [("y > 6", "0.12"), ("y * (10 - y) / 25", "0")])
def test_a_jet_needs_les_as_soon_as_a_body_does(cpu, profile, constant):
    case = {
        "domain": {"cells": [20, 10, 1], "spacing": 1},
        "fluid": {"viscosity": 1 / 70},
        "boundaries": {"x_min": inlet(profile, 0, 0), "x_max": OUTLET},
        "time": {"steps": 1},
    }
    assert chosen(cpu.run(case, "--check"))["solver.smagorinsky"] == constant


@pytest.mark.parametrize(("bottom", "top"), [(1, 0), (-1, 0), (1.25, 0.25), (-1.25, -0.25)])
def test_the_plan_sees_a_narrow_pressure_face_whichever_way_the_fluid_goes(cpu, bottom, top):
    case = {
        "domain": {"cells": [60, 15, 1], "spacing": 1},
        "fluid": {"viscosity": 1 / 40},
        "boundaries": {"x_min": WALL, "x_max": OUTLET}
        | {"y_min": inlet(0, bottom, 0), "y_max": inlet(0, top, 0)},
        "time": {"steps": 1},
    }
    assert "the cell Reynolds number is 160" in cpu.run(case, "--check").stdout


@pytest.mark.parametrize(
    ("factor", "most"),
    [
        ("1 - (t > 7.3) / 2", 1),
        ("sin(t) > 0", 1),
        ("min(100 * t, 1)", 4),
        ("min(1, 20 * t, max(0, 20 * (25 - t)))", 4),
        ("tanh(10 * sin(t))", 128),
    ],
)
def test_a_jump_does_not_shorten_the_time_step_without_limit(cpu, factor, most):
    assert_close(
        planned_step(cpu, plug("1")) / planned_step(cpu, plug(factor)), most, relative=1e-5
    )


def test_the_time_step_allows_for_a_winding_path(cpu):
    """Baffles make the way through the box about five times as long as its side."""
    case = plug("1 + 0.05 * sin(t / 10)", 2000) | {"domain": {"cells": [30, 30, 1], "spacing": 1}}
    case["boundaries"] |= {"y_min": WALL, "y_max": WALL}
    baffles = [
        block([x, -1 + 5 * (index % 2), -1], [x + 1, 26 + 5 * (index % 2), 2], f"baffle{x}")
        for index, x in enumerate([0, 5, 10, 15, 20, 25, 29])
    ]
    ratio = planned_step(cpu, case) / planned_step(cpu, case | {"geometry": baffles})
    assert 5 / 2**0.5 < ratio < 6 * 2**0.5


def test_a_given_time_step_that_is_too_long_for_the_drive_is_warned_of(cpu):
    result = cpu.run(plug("1 + 0.05 * sin(t)"), "--check", "--set=solver.lattice_velocity=0.05")
    assert "will not follow the inflow; leave solver.lattice_velocity out" in result.stderr


@pytest.mark.parametrize("precision", ["fp32", "q16"])
@pytest.mark.long
def test_the_time_step_allows_for_an_orifice(solver, precision):
    case = {
        "domain": {"cells": [64, 20, 1], "spacing": 0.05},
        "fluid": {"viscosity": 0.02},
        "solver": {"precision": precision},
        "boundaries": {
            "x_min": inlet(1, 0, 0, ramp=1),
            "x_max": OUTLET,
            "y_min": WALL,
            "y_max": WALL,
        },
        "geometry": [block([1, -1, -1], [1.1, 0.4, 1], "low"), block([1, 0.6, -1], [1.1, 2, 1])],
        "time": {"end": 4},
    }
    summary = solver.run(case).summary
    assert (summary["warnings"], summary["time_step_halvings"]) == ([], 0)
    assert summary["mach_reached"] < 0.2
    assert summary["density_deviation_reached"] < 0.03


def cylinder_at_40(**settings):
    return {
        "domain": {"cells": [128, 48, 1], "spacing": 0.125},
        "fluid": {"viscosity": 0.025},
        "reference": {"velocity": 1, "length": 1, "area": 0.125},
        "boundaries": {"x_min": inlet(1, 0, 0, **settings), "x_max": OUTLET}
        | {"y_min": SLIP, "y_max": SLIP},
        "geometry": [cylinder([5, 3, -1], [5, 3, 1], 0.5)],
        "time": {"end": 30},
        "monitor": {"every_steps": 10},
    }


@pytest.mark.parametrize("ramp", [0, 0.2])
@pytest.mark.long
def test_a_cylinders_drag_does_not_ring(solver, ramp):
    result = solver.run(cylinder_at_40(ramp=ramp))
    forces = result.history("forces_rod")
    late = forces["cx"][forces["time"] >= 20]
    assert_close(late, late.mean(), relative=0.02 if ramp else 0.001)
    assert_close(late.mean(), 2.045, relative=0.02)  # on a grid four times as fine
    assert ("initial.velocity" in chosen(result)) == (ramp == 0)
    assert ("remove the ramp" in result.stderr) == (ramp > 0)


def branching_duct():
    """The branches have different lengths, and the ramp is far shorter than sound's way."""
    return {
        "domain": {"cells": [200, 40, 1], "spacing": 1},
        "fluid": {"viscosity": 0.5},
        "boundaries": {"x_min": inlet("y * (10 - y) / 25", 0, 0, ramp=2), "x_max": OUTLET}
        | {"y_min": WALL, "y_max": OUTLET},
        "geometry": [
            block([-1, 10, -1], [120, 41, 2], "first"),
            block([130, 10, -1], [201, 41, 2]),
        ],
        "time": {"end": 300},
        "monitor": {"every_steps": 20},
    }


@pytest.mark.long
def test_steady_inflow_into_a_branching_duct_gives_steady_numbers(solver):
    result = solver.run(branching_duct(), "--set=fluid.viscosity=0.1", "--set=time.end=600")
    for name, column in (
        ("x_min", "mean_pressure"),
        ("x_max", "flow_rate"),
        ("y_max", "flow_rate"),
    ):
        values = result.history(f"flow_{name}")[column]
        assert_close(values[len(values) * 2 // 3 :], values[-1], relative=0.01)


@pytest.mark.long
def test_absorbing_faces_give_the_same_bits_on_any_ranks_and_across_a_restart(solver):
    case = branching_duct() | {"time": {"steps": 700}, "checkpoint": {"every_steps": 403}}
    whole = solver.run(case)
    start = whole.folder / "checkpoint_000000403.h5"
    assert_same_fields(
        solver.run(case, "--restart", start, "--set=domain.ranks=[3,1,1]", ranks=3), whole
    )


@pytest.mark.long
def test_absorbing_is_off_beside_a_face_that_stays_put(cpu):
    assert "boundaries.x_max.absorb" in chosen(cpu.run(branching_duct(), "--check"))
    for setting in ("absorb=false", "sponge=10"):
        result = cpu.run(
            branching_duct(), f"--set=boundaries.y_max.{setting}", "--set=time.steps=900"
        )
        assert_close(result.history("flow_x_max")["mean_pressure"], 0, absolute=1e-3)


def test_fluid_under_gravity_starts_at_rest_and_stays_so(solver):
    case = cavity(12, fluid={"viscosity": 1e-3, "acceleration": [0, -9.81, 0]}, time={"steps": 200})
    case["boundaries"]["y_max"] = WALL
    result = solver.run(case, "--set=reference.velocity=0.1", "--set=monitor.every_steps=5")
    assert result.monitor["max_speed"].max() < 1e-3


def test_a_chosen_start_gives_way_if_its_solve_fails(cpu):
    case = cylinder_at_40() | {"time": {"steps": 5}, "pressure_step": {"tolerance": 1e-30}}
    result = cpu.run(case)
    assert "starts without it" in result.stdout
    assert_same_fields(result, cpu.run(case, "--set=pressure_step.start=false"))


def car():
    wind = [30, 0, 0]
    return {
        "domain": {"size": [3.2, 1.28, 0.96], "origin": [-0.96, -0.64, 0], "spacing": 0.064},
        "fluid": {"viscosity": 1.5e-5, "density": 1.2},
        "geometry": [block([0, -0.195, 0.05], [1.044, 0.195, 0.338], "car")],
        "boundaries": {"x_min": inlet(*wind), "x_max": OUTLET, "z_min": WALL | {"velocity": wind}}
        | dict.fromkeys(["y_min", "y_max", "z_max"], SLIP),
        "time": {"end": 0.12},
    }


@pytest.mark.long
@pytest.mark.parametrize("collision", ["cumulant", "trt"])
@pytest.mark.parametrize("case", [car(), cavity(16, fluid={"viscosity": 7.8e-4}, time={"end": 10})])
def test_a_flow_that_the_grid_cannot_resolve_runs_as_les(solver, case, collision):
    result = solver.run(case, f"--set=solver.collision={collision}")
    assert chosen(result)["solver.smagorinsky"] == "0.12"
    assert ('take solver.collision = "cumulant"' in result.stderr) == (collision == "trt")
    assert result.summary["mach_reached"] < 0.3


@pytest.mark.parametrize("collision", ["bgk", "trt"])
@pytest.mark.long
def test_les_keeps_the_wall_force_of_bgk_and_trt_from_alternating(solver, collision):
    case = plug("1", 300) | {"domain": {"cells": [64, 16, 1], "spacing": 1}}
    case["boundaries"] |= {"y_min": WALL, "y_max": WALL}
    case |= {"fluid": {"viscosity": 0.0125}, "solver": {"collision": collision}}
    runs = [solver.run(case, f"--set=time.steps={steps}") for steps in (8000, 8001)]
    assert_close(*(run.summary["faces"]["y_min"]["force"][0] for run in runs), relative=0.01)


@pytest.mark.long
def test_slow_couette_flow_gets_a_precision_that_reaches_it(solver):
    """Its viscous time is 520,000 steps. It starts 2% short, where fp32 would leave it."""
    case = {
        "domain": {"cells": [1, 32, 1], "spacing": 1 / 32},
        "fluid": {"viscosity": 1.25e-4},
        "solver": {"smagorinsky": 0},
        "boundaries": {"y_min": WALL, "y_max": WALL | {"velocity": [1, 0, 0]}},
        "initial": {"velocity": ["y - 0.02 * sin(pi * y)", 0, 0], "pressure": 0},
        "time": {"end": 900},
        "monitor": {"every_steps": 100000},
    }
    result = solver.run(case)
    snapshot = result.snapshot()
    assert chosen(result)["solver.precision"] == '"fp64"'
    assert abs(snapshot.velocity[..., 0] - snapshot.centres[1]).max() < 0.007


@pytest.mark.long
def test_trt_gets_a_parameter_that_holds(solver):
    case = {
        "domain": {"cells": [64, 24, 1], "spacing": 1},
        "fluid": {"viscosity": 0.08},
        "solver": {"collision": "trt"},
        "reference": {"velocity": 1},
        "boundaries": {
            "x_min": OUTLET | {"pressure": 0.07},
            "x_max": OUTLET,
            "y_min": WALL,
            "y_max": WALL,
        },
        "time": {"end": 3000},
    }
    result = solver.run(case)
    y = result.snapshot().centres[1]
    exact = 0.07 / 64 / 0.16 * y * (24 - y)
    assert relative_error(result.snapshot().velocity[..., 0], exact) < 0.03
    assert float(chosen(result)["solver.magic"]) < 3 / 16
    given = solver.run(case, "--check", "--set=solver.magic=0.1875")
    assert "too high for solver.magic = 0.1875" in given.stderr


def test_the_recorded_case_holds_the_choices_and_gives_the_same_run(cpu):
    first = cpu.run(car() | {"time": {"steps": 20}})
    again = cpu.run((first.folder / "case.cfg").read_text())
    assert len(chosen(first)) == 4
    assert not chosen(again)
    assert_same_fields(again, first)


def test_a_released_checkpoint_goes_on_without_the_choices_that_it_lacked(cpu):
    """Its case lists every default unmarked. A faster reference speed would now call for LES."""
    case = stirred((4, 5, 3), "fp32", 12) | {"solver": {"time_step": 1, "collision": "trt"}}
    arguments = ["--set=reference.velocity=0.3", "--restart", ROOT / "tests/data/checkpoint_v3.h5"]
    assert chosen(cpu.run(case, arguments[0], "--check"))["solver.smagorinsky"] == "0.12"
    result = cpu.run(case, *arguments)
    assert chosen(result)["solver.smagorinsky"] == "0"
    assert not re.search(r"solver\.\w+ was", result.stdout + result.stderr)
