"""What summary.json keeps of a run's warnings and extremes."""

import h5py
import numpy as np
import pytest
from cases import OUTLET, WALL, block, cavity, inlet
from harness import assert_close

# A jet through a slot, which is fastest while the inlet is open.
JET = {
    "domain": {"cells": [32, 16, 1], "spacing": 1},
    "fluid": {"viscosity": 0.05},
    "solver": {"time_step": 1},
    "boundaries": {
        "x_min": inlet(0.05, 0, 0, ramp=100, factor="t < 400 ? 1 : 0.2"),
        "x_max": OUTLET,
        "y_min": WALL,
        "y_max": WALL,
    },
    "geometry": [block([10, -1, -1], [12, 6, 2], "low"), block([10, 10, -1], [12, 17, 2], "high")],
    "monitor": {"every_steps": 50},
    "time": {"steps": 1500},
}
EXTREMES = ["mach_reached", "density_deviation_reached"]


def test_it_has_every_warning_and_no_other(cpu):
    result = cpu.run(JET)
    printed = [line.removeprefix("warning: ") for line in result.stderr.splitlines()]
    assert any("the speed has reached" in line for line in printed)
    assert result.summary["warnings"] == printed
    assert cpu.run(cavity()).summary["warnings"] == []


def test_the_extremes_are_those_of_the_fields(solver):
    result = solver.run(JET | {"output": {"every_steps": 50, "pictures": False}})
    shots = [result.snapshot(i) for i in range(len(result.field_files))]
    speeds = [np.nanmax(np.linalg.norm(shot.velocity, axis=-1)) for shot in shots]
    assert max(speeds) > 2 * speeds[-1]
    assert_close(result.summary["mach_reached"], max(speeds) * 3**0.5, relative=1e-5)
    pressure = max(np.nanmax(np.abs(shot.pressure)) for shot in shots)
    assert_close(result.summary["density_deviation_reached"], 3 * pressure, relative=1e-5)


@pytest.mark.parametrize("ranks", [None, 3])
def test_the_extremes_carry_across_a_restart(solver, ranks):
    whole = solver.run(JET, output="whole").summary
    solver.run(JET | {"time": {"steps": 1000}}, output="out")
    resumed = solver.run(JET, "--resume", ranks=ranks, output="out").summary
    assert [resumed[name] for name in EXTREMES] == [whole[name] for name in EXTREMES]


def test_a_checkpoint_without_extremes_counts_them_from_the_restart(cpu):
    first = cpu.run(JET | {"time": {"steps": 1000}}, output="first")
    (checkpoint,) = first.folder.glob("checkpoint_*.h5")
    with h5py.File(checkpoint, "r+") as file:
        for name in EXTREMES:
            del file.attrs[name]
    later = cpu.run(JET, "--restart", checkpoint).summary
    assert all(0 < later[name] < first.summary[name] / 2 for name in EXTREMES)
