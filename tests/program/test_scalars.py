"""The transport of scalars: its bounds, its conservation and its accuracy."""

import math

import numpy as np
import pytest
from cases import FACES, OUTLET, WALL, in_lattice_units, inlet
from harness import assert_close, relative_error
from heat_cases import DYE, ball

LID = dict.fromkeys(FACES, WALL) | {"y_max": WALL | {"velocity": [0.08, 0, 0.03]}}
LEVEL = [{"level": 1, "min": [5, 6, 5], "max": [11, 16, 11]}]


def stirred_box(precision, steps=150, **groups):
    """A front at a cell Peclet number of about 1,000, and a uniform scalar, round a ball."""
    scalars = [DYE | {"initial": "x + y > 17"}, DYE | {"name": "even", "initial": 0.7}]
    return in_lattice_units(
        [16, 16, 16],
        0.01,
        steps,
        precision,
        boundaries=LID,
        initial={"velocity": ["0.06 * sin(y / 2.5)", "0.06 * sin(z / 2.5)", "0.06 * sin(x / 2.5)"]},
        geometry=[ball("ball", [9.3, 10.6, 9.1], 3.2)],
        scalars=scalars,
        monitor={"every_steps": 10},
        **groups,
    )


def assert_bounded_and_kept(result, rounding):
    dye, even = result.history("scalar_dye"), result.history("scalar_even")
    assert dye["deviation"][-1] < 0.95 * dye["deviation"][0]
    assert dye["min"].min() >= -rounding
    assert dye["max"].max() <= 1 + rounding
    assert_close(dye["mean"], dye["mean"][0], absolute=rounding)
    assert_close([even["min"], even["max"]], even["min"][0], absolute=1e-15)


@pytest.mark.parametrize(
    ("precision", "rounding"), [("fp64", 1e-14), ("fp32", 3e-7), ("q16", 3e-7)]
)
def test_a_front_is_bounded_and_kept(solver, precision, rounding):
    assert_bounded_and_kept(solver.run(stirred_box(precision)), rounding)


@pytest.mark.long
def test_so_it_is_across_an_interface_that_cuts_a_body(solver):
    assert_bounded_and_kept(solver.run(stirred_box("fp64", refine=LEVEL)), 1e-14)


@pytest.mark.long
def test_so_it_is_where_the_walls_slip(solver):
    settings = ["--set=fluid.viscosity=1e-5", "--set=geometry.[0].boundary_layer=turbulent"]
    result = solver.run(stirred_box("fp64"), *settings)
    assert "and a wall model" in result.stdout
    assert_bounded_and_kept(result, 1e-14)


def carried_wave(velocity, diffusivity, steps):
    wave = {"name": "dye", "diffusivity": diffusivity, "initial": "sin(2 * pi * (x - y + z) / 24)"}
    start = {"velocity": velocity}
    return in_lattice_units([24, 24, 24], 0.02, steps, initial=start, scalars=[wave])


@pytest.mark.parametrize("velocity", [[0.1, 0.1, 0], [0.05, -0.04, 0.06]], ids=["along", "across"])
def test_an_oblique_stream_neither_smears_nor_steepens_a_wave(solver, velocity):
    """Without the terms across the faces, a stream along the crests would take 3.4% more off it."""
    diffusivity, steps, k = 0.004, 50, 2 * math.pi / 24
    result = solver.run(carried_wave(velocity, diffusivity, steps))
    x, y, z = result.snapshot().centres
    moved = steps * (velocity[0] - velocity[1] + velocity[2])
    exact = math.exp(-3 * k * k * diffusivity * steps) * np.sin(k * (x - y + z - moved))
    dye = result.array("dye")
    assert_close((dye * exact).sum() / (exact * exact).sum(), 1, absolute=0.01)
    assert relative_error(dye, exact) < 0.02  # the limiter clips the crests


@pytest.mark.parametrize("diffusivity", [0.05, 0.6])
def test_diffusion_takes_the_substeps_that_it_needs(solver, diffusivity):
    steps, k = round(1 / diffusivity), 2 * math.pi / 24
    result = solver.run(carried_wave([0, 0, 0], diffusivity, steps))
    assert ("take 9 steps" in result.stdout) == (diffusivity == 0.6)
    decay = np.log(result.history("scalar_dye")["deviation"][[0, -1]]) @ [1, -1]
    assert_close(decay, 3 * k * k * diffusivity * steps, relative=0.01)


def test_fp32_does_not_stall_on_a_slow_change(solver):
    """Each step changes the value by a tenth of its last digit."""
    slow = {"name": "dye", "diffusivity": 1.7e-4, "initial": "1.5 + 0.001 * sin(2 * pi * x / 24)"}
    result = solver.run(in_lattice_units([24, 4, 4], 0.02, 3000, "fp32", scalars=[slow]))
    decay = np.log(result.history("scalar_dye")["deviation"][[0, -1]]) @ [1, -1]
    assert_close(decay, 1.7e-4 * (2 * math.pi / 24) ** 2 * 3000, relative=0.03)


def test_the_age_at_the_outlet_is_the_volume_over_the_flow(solver):
    """That holds for any flow. The walls are off the cells' faces, and an inlet brings 0."""
    case = in_lattice_units(
        [24, 12, 1],
        0.02,
        8000,
        boundaries={"x_min": inlet(0.012, 0, 0), "x_max": OUTLET, "y_min": WALL, "y_max": WALL},
        geometry=[
            {"name": "floor", "type": "box", "min": [-1, -1, -1], "max": [25, 1.3, 2]},
            {
                "name": "rod",
                "type": "cylinder",
                "from": [10, 6.2, -1],
                "to": [10, 6.2, 2],
                "radius": 2,
            },
        ],
        scalars=[{"name": "age", "diffusivity": 0.005, "source": 1}],
    )
    faces = solver.run(case).summary["faces"]
    volume = 24 * 10.7 - math.pi * 4
    leaving = faces["x_max"]["scalars"]["age"]["flow"] + faces["x_min"]["scalars"]["age"]["flow"]
    assert_close(-leaving, volume, relative=0.015)
    outlet = faces["x_max"]
    assert_close(outlet["scalars"]["age"]["mean"], volume / outlet["flow_rate"], relative=0.025)


def test_a_sheet_is_tight(solver):
    """The dye reaches the far side only round the sheet's ends."""
    solver.write("v 6 1 -1\nv 6 11 -1\nv 6 11 5\nv 6 1 5\nf 1 2 3 4\n", "sheet.obj")
    case = in_lattice_units(
        [12, 12, 4],
        0.05,
        100,
        boundaries=dict.fromkeys(FACES[:4], WALL),
        scalars=[DYE | {"diffusivity": 0.05, "initial": "x < 6"}],
    )
    with_sheet = solver.run(case | {"geometry": [{"name": "sheet", "file": "sheet.obj"}]})
    assert with_sheet.array("dye")[0, 6, 6] < 0.1 * solver.run(case).array("dye")[0, 6, 6]
