"""Pressure faces that supply a turbulent flow."""

import re

import pytest
from cases import OUTLET, WALL, in_lattice_units, inlet, refined
from harness import assert_close, assert_same_fields

WIDTH, LENGTH = 12, 60
ROUGH = WALL | {"roughness": 0.02}
HIGH = OUTLET | {"pressure": 1e-4}


def channel(supply, steps, speed=0.05, viscosity=1e-6, backwards=False, **groups):
    ends = [OUTLET, supply] if backwards else [supply, OUTLET]
    faces = dict(zip(("x_min", "x_max"), ends, strict=True)) | {"y_min": ROUGH, "y_max": ROUGH}
    case = in_lattice_units(
        (LENGTH, WIDTH, 1), viscosity, steps, "fp32", boundaries=faces, **groups
    )
    start = {"velocity": [-speed if backwards else speed, 0, 0]}
    return case | {"initial": start, "reference": {"velocity": speed}}


@pytest.mark.long
@pytest.mark.parametrize(
    ("drive", "speed"), [("x_min", 0.05), ("x_max", 0.05), ("x_min", 0.025), ("force", 0.05)]
)
def test_the_drop_of_a_uniform_inlet_drives_its_flow(solver, drive, speed):
    """A face with `guard = false` lets in a quarter more."""
    uniform = solver.run(channel(inlet(speed, 0, 0), round(200 / speed), speed)).summary
    drop = uniform["faces"]["x_min"]["mean_pressure"]
    pressure, force = (0, drop / LENGTH) if drive == "force" else (drop, 0)
    case = channel(
        OUTLET | {"pressure": pressure},
        round(1500 / speed),
        0.9 * speed,
        backwards=drive == "x_max",
        fluid={"acceleration": [force, 0, 0]},
    )
    supply = solver.run(case).summary["faces"]["x_max" if drive == "x_max" else "x_min"]
    assert_close(supply["flow_rate"], -speed * WIDTH, relative=0.02)
    assert_close(supply["mean_pressure"], pressure, absolute=drop / 100)


@pytest.mark.parametrize(
    ("supply", "viscosity", "plugs"),
    [
        (HIGH, 1e-6, ["x_min"]),
        (OUTLET | {"pressure": "1e-4 * sin(t / 1000)"}, 1e-6, ["x_min", "x_max"]),
        (HIGH, 0.01, []),
        (OUTLET | {"pressure": 1e-8}, 1e-4, []),
        (HIGH | {"guard": False}, 1e-6, []),
        (HIGH | {"guard": True}, 1e-6, []),
        (inlet(0.05, 0, 0), 1e-6, []),
    ],
)
def test_only_a_turbulent_supply_is_a_plug(cpu, supply, viscosity, plugs):
    plan = cpu.run(channel(supply, 5000, viscosity=viscosity), "--check").stdout
    assert re.findall(r"(\w+) pressure [^,(]*\([^)]*plug", plan) == plugs


@pytest.mark.parametrize("levels", [{}, {"refine": [refined(1, [0, 0, 0], [16, 6, 1])]}])
def test_a_restart_on_other_ranks_gives_the_same_bits(solver, levels):
    whole = solver.run(channel(HIGH, 100, **levels))
    solver.run(channel(HIGH, 41, **levels), output="parts", ranks=2)
    resumed = solver.run(channel(HIGH, 100, **levels), "--resume", output="parts", ranks=3)
    assert_same_fields(resumed, whole)
