"""The flow through openings. tools/validate has the finer pipes, the artery and the nozzle."""

import numpy as np
import pytest
from cases import (
    OUTLET,
    SLIP,
    WALL,
    block,
    cylinder,
    fork,
    in_lattice_units,
    inlet,
    opening,
    thinning_fork,
)
from harness import assert_close, assert_same_fields
from validation.vessels import windkessel_pressure

AXIS = np.array([2, 1, 1]) / np.sqrt(6)


def pipe(steps, first, last, viscosity=0.05, radius=4, length=20, **groups):
    """Along (2, 1, 1), with the settings of its two openings."""
    end = (length * AXIS).tolist()
    case = in_lattice_units([], viscosity, steps, domain={"spacing": 1}, **groups)
    case["geometry"] = [cylinder([0, 0, 0], end, radius, "pipe", invert=True)]
    return case | {"openings": [opening("in", [0, 0, 0], **first), opening("out", end, **last)]}


def channel(steps, first, last, viscosity=0.05, **groups):
    """A plane case, 30 cells long and 10.4 wide."""
    case = in_lattice_units([36, 14, 1], viscosity, steps, **groups)
    case["geometry"] = [block([2.3, 1.7, -1], [32.3, 12.1, 2], invert=True)]
    ends = opening("in", [2.3, 7, 0.5], **first), opening("out", [32.3, 7, 0.5], **last)
    return case | {"openings": list(ends)}


def ends(result):
    return result.summary["openings"].values()


@pytest.mark.parametrize("precision", ["fp64", "fp32"])
def test_two_inflows_that_balance_keep_the_mass(solver, precision):
    case = pipe(60, {"inflow": "0.5 * sin(t / 20)"}, {"inflow": "-0.5 * sin(t / 20)"})
    case["solver"]["precision"] = precision
    result = solver.run(case)
    assert_close(result.monitor["mean_density"], 1, absolute=1e-14 if precision == "fp64" else 1e-8)
    first, last = ends(result)
    assert_close([-first["flow_rate"], last["flow_rate"]], 0.5 * np.sin(60.5 / 20), relative=1e-12)


def test_the_mass_follows_the_flows_that_are_reported(each_collision):
    result = each_collision.run(fork("fp64") | {"monitor": {"every_steps": 1}})
    lost = sum(result.history(f"flow_{name}")["flow_rate"] for name in ("in", "main", "side"))
    gained = np.diff(result.monitor["mean_density"]) * result.summary["fluid_cells"]
    assert np.ptp(lost) > 0.01
    assert_close(gained, -lost[:-1], absolute=1e-9)


@pytest.mark.long
@pytest.mark.parametrize("viscosity", [0.1, 0.01])
def test_an_oblique_pipe_has_poiseuille_s_flow(solver, viscosity):
    case = pipe(1500, {"inflow": 1.5}, {}, viscosity, radius=5)
    places = {"a": 5 * AXIS, "b": 15 * AXIS}
    case["sections"] = [
        {"name": name, "at": at.tolist(), "normal": [2, 1, 1]} for name, at in places.items()
    ]
    result = solver.run(case)
    gradient = 8 * viscosity * 1.5 / np.pi / 5**4
    a, b = result.summary["sections"].values()
    first, last = ends(result)
    assert_close(a["mean_pressure"] - b["mean_pressure"], 10 * gradient, relative=0.03)
    assert_close(first["mean_pressure"] - last["mean_pressure"], 20 * gradient, relative=0.08)
    assert_close([a["flow_rate"], b["flow_rate"]], 1.5, relative=0.01)
    assert_close(last["flow_rate"], 1.5, relative=1e-4)
    assert_close([a["area"], last["area"]], 25 * np.pi, relative=0.03)
    assert_close([a["normal"], last["normal"], -np.array(first["normal"])], [AXIS] * 3, 1e-6)
    surface = result.surface("pipe")
    assert_close(surface["area"].sum(), 2 * np.pi * 5 * 20, relative=0.01)  # without the caps
    shear = np.average(surface["wall_shear"] @ AXIS, weights=surface["area"])
    assert_close(shear, gradient * 5 / 2, relative=0.04)


def test_a_pressure_difference_drives_a_channel(solver):
    """Each pressure acts up to a cell within its opening."""
    result = solver.run(channel(1500, {"pressure": 1000.001}, {"pressure": 1000}, viscosity=0.1))
    first, last = ends(result)
    assert_close(-first["flow_rate"], last["flow_rate"], relative=1e-4)
    assert 28 < 0.001 * 10.4**3 / 12 / 0.1 / last["flow_rate"] < 30
    assert_close([first["mean_pressure"], last["mean_pressure"]], [1000.001, 1000], absolute=1e-9)


@pytest.mark.parametrize("profile", ["developed", "uniform"])
def test_an_inlet_has_its_profile(solver, profile):
    result = solver.run(channel(400, {"inflow": 0.5, "profile": profile}, {}, viscosity=0.005))
    speed = result.array("velocity")[0, 2:12, 2, 0] / (0.5 / 10.4)
    if profile == "developed":
        assert_close(speed, 1.5 * (1 - ((np.arange(2.5, 12) - 6.9) / 5.2) ** 2), absolute=0.03)
    else:
        assert_close(speed[3:7], 1.12, absolute=0.05)


@pytest.mark.parametrize("resistance", [1e-4, 0.05, 1e3, 1e9])
def test_a_resistance_is_stable_and_does_not_load_the_density(solver, resistance):
    result = solver.run(channel(2500, {"inflow": 0.3}, {"resistance": resistance, "pressure": 50}))
    _, last = ends(result)
    assert_close(last["flow_rate"], 0.3, relative=1e-4)
    assert_close(last["mean_pressure"], 50 + resistance * last["flow_rate"], relative=1e-9)
    assert result.summary["density_deviation_reached"] < 0.02
    before = result.array("pressure")[0, 7, 31]
    assert_close(before, last["mean_pressure"], absolute=3e-4)


@pytest.mark.long
@pytest.mark.parametrize("scale", [1, 1e4])
def test_two_resistances_split_the_flow(solver, scale):
    case = fork("fp64", 1500)
    for settings, resistance in zip(case["openings"][1:], (2, 6), strict=True):
        settings.pop("windkessel", None)
        settings |= {"resistance": resistance * scale, "pressure": 0}
    case["openings"][0]["inflow"] = 1
    _, main, side = ends(solver.run(case))
    assert_close([main["flow_rate"], side["flow_rate"]], [0.75, 0.25], relative=0.01)


def test_a_windkessel_starts_in_balance_and_follows_its_equation(solver):
    parts = [0.05, 2000, 0.5]
    case = channel(3000, {"inflow": "0.1 + 0.3 * sin(pi * t / 750)"}, {"windkessel": parts})
    result = solver.run(case | {"monitor": {"every_steps": 10}, "averages": {"start": 0}})
    rows = result.history("flow_out")
    assert rows["flow_rate"].min() < -0.15
    assert_close(rows["mean_pressure"][0] - 0.05 * rows["flow_rate"][0], 0.05, relative=0.002)
    exact = windkessel_pressure(rows, *parts)
    assert_close(rows["mean_pressure"], exact, absolute=0.003 * np.ptp(exact))
    mean = rows["mean_pressure"].mean()
    assert_close(result.array("mean_pressure")[0, 7, 31], mean, relative=0.01)
    assert_close(result.surface("block")["mean_pressure"].min(), mean, relative=0.01)


@pytest.mark.long
@pytest.mark.parametrize("viscosity", [2e-3, 1e-3, 1e-6])
@pytest.mark.parametrize("outlet", [{}, {"resistance": 0.1}])
def test_a_backflow_is_stable_with_default_settings(solver, viscosity, outlet):
    case = pipe(0, {"inflow": "1.25 * sin(pi * t / 1500)"}, outlet, viscosity)
    case = case | {"solver": {}, "time": {"end": 4500}}
    result = solver.run(case)
    assert "warning" not in result.stderr
    assert result.summary["time_step_halvings"] == 0
    excess = result.history("flow_in")["flow_rate"] + result.history("flow_out")["flow_rate"]
    assert_close(excess, 0, absolute=0.02 * 1.25)


def test_the_start_makes_little_sound(solver):
    case = channel(300, {"inflow": 0.3}, {}, viscosity=0.005, monitor={"every_steps": 5})
    sounds = [
        np.abs(solver.run(case, *start).history("flow_out")["flow_rate"] / 0.3 - 1).max()
        for start in ([], ["--set=pressure_step.start=false"])
    ]
    assert sounds[0] < sounds[1] / 10


@pytest.mark.parametrize("face", ["x_min", "x_max"])
def test_a_face_and_an_opening_share_a_flow(solver, face):
    case = channel(1200, {"inflow": 0.3}, {"resistance": 0.01})
    low, high = case["geometry"][0]["min"], case["geometry"][0]["max"]
    (low if face == "x_min" else high)[0] = -1 if face == "x_min" else 40
    del case["openings"][face == "x_max"]
    kind = inlet(0.03, 0, 0) if face == "x_min" else OUTLET | {"pressure": 3}
    case["boundaries"] = {"x_min": WALL, "x_max": WALL, "z_min": SLIP, "z_max": SLIP} | {face: kind}
    result = solver.run(case)
    (own,) = ends(result)
    assert "warning" not in result.stderr
    assert_close(own["flow_rate"], -result.summary["faces"][face]["flow_rate"], relative=1e-3)
    assert_close(own["mean_pressure"], 0.003 if face == "x_min" else 3.006, absolute=1e-3)


def test_a_nozzle_blows_from_the_end_of_a_solid(solver):
    case = in_lattice_units([16, 12, 12], 0.05, 300, boundaries={"x_min": WALL, "x_max": OUTLET})
    case["geometry"] = [cylinder([-1, 6, 6], [5.2, 6, 6], 3.1)]
    result = solver.run(case | {"openings": [opening("jet", [5, 6, 6], inflow=0.5)]})
    assert_close(result.summary["openings"]["jet"]["normal"], [-1, 0, 0], absolute=1e-12)
    assert_close(result.summary["faces"]["x_max"]["flow_rate"], 0.5, relative=0.01)


@pytest.mark.parametrize("make", [fork, thinning_fork])
def test_any_split_and_a_restart_give_the_same_bits(solver, make):
    case = make(steps=20) | {"checkpoint": {"every_steps": 12}}
    whole = solver.run(case)
    later = solver.run(case, "--restart", whole.folder / "checkpoint_000000012.h5", ranks=3)
    assert_same_fields(later, whole)
    body = case["geometry"][0]["name"]
    for name in ("pressure", "wall_shear"):
        assert np.array_equal(later.surface(body)[name], whole.surface(body)[name])
    for name in ("in", "main", "side", "cut"):
        assert (
            later.history(f"flow_{name}")[-2:].tolist()
            == whole.history(f"flow_{name}")[-2:].tolist()
        )


@pytest.mark.long
def test_a_halved_time_step_keeps_the_flow_and_its_pressure(solver):
    """The two plates leave a gap that no slice along the passage shows."""
    case = channel(0, {"inflow": 0.3}, {"resistance": 2}, viscosity=0.002)
    case["geometry"].append(block([8, 6, -1], [9, 13, 2], "one"))
    case["geometry"].append(block([10.7, 0, -1], [11.7, 8, 2], "two"))
    result = solver.run(case | {"solver": {"precision": "fp64"}, "time": {"end": 3000}})
    _, last = ends(result)
    assert result.summary["time_step_halvings"] > 0
    assert_close([last["flow_rate"], last["mean_pressure"]], [0.3, 0.6], relative=0.01)


def test_it_is_not_steady_before_an_inflow_has_changed(cpu):
    case = channel(4000, {"inflow": "t < 2000 ? 0.1 : 0.2"}, {}, viscosity=0.1)
    case["time"]["steady"] = 1e-2
    result = cpu.run(case, "--set=time.steps=20000")
    assert result.summary["status"] == "steady"
    assert_close(result.summary["openings"]["out"]["flow_rate"], 0.2, relative=1e-3)


def test_it_is_not_steady_while_a_windkessel_charges(cpu):
    first, last = {"inflow": "t < 100 ? 0.1 : 0.3"}, {"windkessel": [0, 1500, 1]}
    result = cpu.run(channel(40000, first, last, viscosity=0.1), "--set=time.steady=1e-3")
    assert result.summary["status"] == "steady"
    assert_close(result.summary["openings"]["out"]["mean_pressure"], 0.3, relative=2e-3)


def fast_pipe(first, end):
    """Along x, at a Reynolds number of 380 on 8 cells: an inflow of 60 needs a pressure of 1467."""
    return {
        "domain": {"spacing": 0.125},
        "geometry": [cylinder([0, 0, 0], [3, 0, 0], 0.5, invert=True)],
        "fluid": {"viscosity": 0.2},
        "openings": [opening("in", [0, 0, 0], **first), opening("out", [3, 0, 0])],
        "time": {"end": end},
    }


@pytest.mark.long
@pytest.mark.parametrize(("first", "end"), [({"inflow": 60}, 0.3), ({"pressure": 1467}, 0.9)])
def test_a_fast_laminar_flow_settles(solver, first, end):
    """On so few cells the ends add a loss of up to a quarter of the dynamic pressure."""
    result = solver.run(fast_pipe(first, end))
    rows = result.history("flow_in")
    late = rows[rows["time"] > 0.8 * end]
    resistance = late["mean_pressure"] / -late["flow_rate"]
    assert result.stderr == ""
    assert np.ptp(resistance) < 0.01 * resistance.mean()
    assert 1 < resistance.mean() / (1467 / 60) < 1.55


@pytest.mark.long
def test_a_pressure_drives_a_thinning_fluid(solver):
    """For an index of a half, the inflow is pi R^3 (wall stress / consistency)^2 / 5."""
    case = fast_pipe({"pressure": 240}, 0.5)
    case["fluid"] = {"rheology": {"model": "power_law", "consistency": 4, "index": 0.5}}
    case["geometry"][0]["to"] = case["openings"][1]["at"] = [6, 0, 0]
    result = solver.run(case)
    assert result.summary["time_step_halvings"] == 0
    exact = np.pi / 8 * (10 / 4) ** 2 / 5
    assert_close(result.summary["openings"]["out"]["flow_rate"], exact, relative=0.1)


def test_a_restart_keeps_the_flow_that_enters_through_an_outlet(solver):
    case = channel(40, {"pressure": 0.02}, {}, checkpoint={"every_steps": 30})
    whole = solver.run(case)
    later = solver.run(case, "--restart", whole.folder / "checkpoint_000000030.h5")
    assert_same_fields(later, whole)


def test_a_thin_opening_gets_a_warning(cpu):
    case = pipe(1, {"inflow": 0.01}, {}, radius=0.9)
    assert 'the opening "in" is under 2 cells wide' in cpu.run(case).stderr


def test_a_section_in_an_opening_is_refused(cpu):
    case = channel(1, {"inflow": 0.1}, {})
    case["sections"] = [{"name": "end", "at": [32, 7, 0.5], "normal": [1, 0, 0]}]
    assert 'within a cell of the opening "out"' in cpu.run(case, status=2).stderr


def test_resume_notices_caps_that_have_been_swapped(cpu, tmp_path):
    paths = [tmp_path / name for name in ("first.obj", "last.obj")]

    def write(order):
        for path, x in zip(order, (2.3, 32.3), strict=True):
            corners = [(1.7, -1), (12.1, -1), (12.1, 2), (1.7, 2)]
            path.write_text("".join(f"v {x} {y} {z}\n" for y, z in corners) + "f 1 2 3 4\n")

    case = channel(4, {}, {})
    case["openings"] = [
        {"name": "in", "file": str(paths[0]), "inflow": 0.1},
        {"name": "out", "file": str(paths[1])},
    ]
    write(paths)
    cpu.run(case, output="out")
    write(paths[::-1])
    assert "an opening another place" in cpu.run(case, "--resume", output="out", status=2).stderr
