"""A duct with the wall model has its true width, wherever its walls lie among the cells."""

import h5py
import numpy as np
import pytest
from cases import OUTLET, WALL, block, cylinder, in_lattice_units, inlet, opening, refined
from harness import assert_close, assert_same_fields
from heat_cases import DYE

LENGTH = 40


def duct(speed, precision="fp32", **groups):
    """At a Reynolds number of about 100,000, for as long as the fluid takes to pass twice."""
    steps = round(2 * LENGTH / speed)
    case = in_lattice_units([LENGTH, 10, 10], speed * 1e-4, steps, precision)
    return case | {"averages": {"start": 0.7 * steps}, "monitor": {"every_steps": 10}} | groups


def between_faces(speed, side=None, **groups):
    """Square, with the box's walls or within it."""
    ends = {"x_min": inlet(speed, 0, 0), "x_max": OUTLET}
    case = duct(speed, sections=[{"name": "cut", "at": [25, 5, 5], "normal": [1, 0, 0]}], **groups)
    if side is None:
        return case | {
            "boundaries": ends | dict.fromkeys(["y_min", "y_max", "z_min", "z_max"], WALL)
        }
    low, high = 5 - side / 2, 5 + side / 2
    walls = block([-1, low, low], [LENGTH + 1, high, high], invert=True)
    return case | {"boundaries": ends, "geometry": [walls]}


def between_openings(speed, direction, radius=5.1, **groups):
    along = np.array(direction) / np.linalg.norm(direction)
    end = list(LENGTH * along)
    return duct(
        speed,
        domain={"spacing": 1},
        geometry=[cylinder([0, 0, 0], end, radius, invert=True)],
        openings=[opening("in", [0, 0, 0], inflow=speed * np.pi * radius**2), opening("out", end)],
        sections=[{"name": "cut", "at": list(25 * along), "normal": direction}],
        **groups,
    )


def late_mean(result, name, column):
    values = result.history(f"flow_{name}")[column]
    return values[-len(values) // 3 :].mean()


def mean_speed(result, direction=(1, 0, 0)):
    """Over the cells of the duct's middle half."""
    along = np.array(direction) / np.linalg.norm(direction)
    place = sum(a * b for a, b in zip(result.snapshot().centres, along, strict=True))
    inside = abs(place - LENGTH / 2) < LENGTH / 4
    if "bodies" in result.summary:
        inside &= result.array("solid") == 0
    return (result.array("mean_velocity")[inside] @ along).mean()


@pytest.mark.long
@pytest.mark.parametrize(("side", "speed"), [(None, 0.05), (7.4, 0.05), (8, 0.05), (8.8, 0.025)])
def test_a_square_duct_keeps_its_inlets_speed(solver, side, speed):
    """The links alone would make it 7% to 9% too fast. Prandtl's friction factor is 0.018, and a
    duct this short has more."""
    result = solver.run(between_faces(speed, side))
    flow = speed * (side or 10) ** 2
    assert_close(mean_speed(result), speed, relative=0.025)
    assert_close(late_mean(result, "cut", "flow_rate"), flow, relative=0.015)
    assert_close(late_mean(result, "x_max", "flow_rate"), flow, relative=0.015)
    assert_close(late_mean(result, "x_min", "flow_rate"), -flow, relative=0.01)
    drop = late_mean(result, "x_min", "mean_pressure") - late_mean(result, "x_max", "mean_pressure")
    assert_close(drop / LENGTH * (side or 10) / (speed**2 / 2), 0.018, relative=0.3)


@pytest.mark.long
@pytest.mark.parametrize(
    ("direction", "precision"), [([1, 0, 0], "fp32"), ([2, 1, 1], "fp32"), ([5, 1, 0], "q16")]
)
def test_a_pipe_has_the_speed_of_its_inflow(solver, direction, precision):
    """The links alone would make it a tenth too fast."""
    result = solver.run(between_openings(0.05, direction, precision=precision))
    assert_close(mean_speed(result, direction), 0.05, relative=0.025)
    inflow = -late_mean(result, "in", "flow_rate")
    assert_close(late_mean(result, "cut", "flow_rate"), inflow, relative=0.03)
    assert_close(late_mean(result, "out", "flow_rate"), inflow, relative=0.01)


@pytest.mark.long
def test_a_duct_keeps_its_flow_through_an_interface(solver):
    case = between_faces(0.05, refine=[refined(1, [0, 0, 0], [8, 10, 10])])
    del case["sections"]
    result = solver.run(case)
    assert_close(mean_speed(result), 0.05, relative=0.015)
    assert_close(late_mean(result, "x_max", "flow_rate"), 5, relative=0.015)


@pytest.mark.long
@pytest.mark.parametrize("side", [7.4, 8.8])
def test_the_fluid_stays_as_long_as_the_ducts_volume_takes_to_pass(solver, side):
    """The duct lies between two velocity faces, whose flows must balance."""
    case = between_faces(0.05, side, scalars=[{"name": "age", "diffusivity": 1e-4, "source": 1}])
    case["boundaries"] = {
        "x_min": inlet(0.05, 0, 0, scalars={"age": 0}),
        "x_max": inlet(0.05, 0, 0),
    }
    result = solver.run(case)
    assert_close(mean_speed(result), 0.05, relative=0.025)
    assert_close(result.monitor["mean_density"], 1, absolute=1e-3)
    assert_close(
        result.summary["sections"]["cut"]["scalars"]["age"]["mean"], 25 / 0.05, relative=0.03
    )


@pytest.mark.parametrize("ends", ["faces", "openings"])
def test_an_inlet_brings_the_dye_of_all_of_its_flow(solver, ends):
    dye = {"scalars": {"dye": 1}}
    if ends == "faces":
        case, group, name = between_faces(0.05, 8.8), "faces", "x_min"
        case["boundaries"]["x_min"] |= dye
    else:
        case, group, name = between_openings(0.05, [2, 1, 1]), "openings", "in"
        case["openings"][0] |= dye
    case |= {"scalars": [DYE | {"initial": 1}], "time": {"steps": 20}, "averages": {"start": 9}}
    entry = solver.run(case).summary[group][name]
    assert_close(entry["scalars"]["dye"]["flow"], -entry["flow_rate"], relative=0.01)


def test_a_pipe_gains_the_mass_that_its_openings_report(solver):
    """What the cells lack is owed to them: 256 steps of the mean leaks, the stress's trace."""
    case = between_openings(0.05, [2, 1, 1], precision="fp64", monitor={"every_steps": 1})
    result = solver.run(case | {"time": {"steps": 40}, "averages": {"start": 9}})
    entered = -sum(result.history(f"flow_{name}")["flow_rate"][:-1].sum() for name in ("in", "out"))
    with h5py.File(result.folder / "checkpoint_000000040.h5") as file:
        owed = 256 * file["moments"][..., 4:7].sum()
    gained = np.diff(result.monitor["mean_density"][[0, -1]]) * result.summary["fluid_cells"]
    assert_close(gained + owed, entered, absolute=1e-6)


@pytest.mark.parametrize("side", [None, 8.8])
@pytest.mark.parametrize("grid", [[2, 2, 1], [1, 1, 5]])
def test_the_bits_do_not_depend_on_the_split(solver, side, grid):
    start = {"velocity": [0.05, "0.01 * sin(x + z)", "0.01 * cos(x * y)"]}
    case = between_faces(0.05, side, initial=start, time={"steps": 12}, averages={"start": 2})
    case["pressure_step"] = {"start": False}
    whole = solver.run(case)
    split = solver.run(case, f"--set=domain.ranks={grid}", ranks=np.prod(grid))
    assert_same_fields(split, whole)
    assert split.summary["sections"] == whole.summary["sections"]
