"""Steady cases drawn from fixed seeds give the same forces and pressures when they are turned off
the lattice's axes, and at a quarter of the time step."""

import os

import numpy as np
import pytest
from cases import OUTLET, SLIP, WALL, cylinder, inlet, sphere
from harness import assert_close, relative_error

SEEDS = range(int(os.environ.get("LBM3D_SEEDS", 2)))
PERIOD = 36
# A ball five cells across is up to 7% from its drag on a grid twice as fine, and so 9% from the
# truth.
GRID_ERROR = 0.09


def ball_in_a_pipe(seed, turned):
    """A force drives the flow along x, or along a permutation of (2, 2, 1), which is as long."""
    random = np.random.default_rng(seed)
    period = random.permutation([2, 2, 1]) * PERIOD // 3
    if not turned:
        period = np.array([PERIOD, 0, 0])
    cells, along = np.maximum(period, PERIOD // 3), period / PERIOD
    centre, radius = cells / 2 + random.random(3), random.uniform(4.6, 5.2)
    ball, viscosity = random.uniform(2.2, 2.8), random.uniform(0.5, 1)
    ends = [(centre + reach * period).tolist() for reach in (-1, 1)]
    return along, {
        "domain": {"cells": cells.tolist(), "spacing": 1},
        "fluid": {"viscosity": viscosity, "acceleration": (0.15 * viscosity * along).tolist()},
        "geometry": [
            sphere(centre.tolist(), ball),
            cylinder(*ends, radius, invert=True, wrap=True),
        ],
        "probes": [
            {"name": name, "at": (centre + reach * along).tolist()}
            for name, reach in (("before", -8), ("behind", 8))
        ],
        "time": {"end": radius**2 / viscosity},
        "output": {"fields": [], "pictures": False},
    }


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
def test_a_ball_in_a_pipe_may_be_turned(solver, seed):
    def measure(turned, tau):
        along, case = ball_in_a_pipe(seed, turned)
        result = solver.run(case, f"--set=solver.tau={tau}")
        drop = result.history("probe_before")["p"][-1] - result.history("probe_behind")["p"][-1]
        bodies = result.summary["bodies"]
        return [drop, *(along @ bodies[name]["force"] for name in ("ball", "rod"))]

    aligned, turned, shorter = measure(False, 0.7), measure(True, 0.7), measure(True, 0.55)
    assert_close(turned, aligned, relative=GRID_ERROR)
    assert_close(shorter, turned, relative=GRID_ERROR)


def channel(seed):
    """A plane channel with a random inflow, floor, roof and cylinder, at Re = 8 to 25."""
    random = np.random.default_rng(seed)
    profile = str(random.choice(["1", "y * (30 - y) / 225", "0.5 + y / 60"]))
    floor = [WALL, SLIP, WALL | {"velocity": [1, 0, 0]}][
        random.integers(3) if profile == "1" else 0
    ]
    x, y, radius = random.uniform(18, 22), random.uniform(0, 15), random.uniform(5, 6)
    return {
        "domain": {"cells": [50, 30, 1], "spacing": 1},
        "fluid": {"viscosity": random.uniform(0.5, 1.2)},
        "boundaries": {"x_min": inlet(profile, 0, 0), "x_max": OUTLET}
        | {"y_min": floor, "y_max": [WALL, SLIP][random.integers(2)]},
        "geometry": [cylinder([x, y, -1], [x, y, 2], radius)],
        "time": {"end": 120},
        "output": {"fields": [], "pictures": False},
    }


@pytest.mark.parametrize("seed", range(2 * len(SEEDS)))
@pytest.mark.long
def test_a_channel_may_take_a_quarter_of_the_time_step(solver, seed):
    first = solver.run(channel(seed)).summary
    second = solver.run(channel(seed), f"--set=solver.time_step={first['time_step'] / 4!r}").summary
    pressures = [summary["faces"]["x_min"]["mean_pressure"] for summary in (first, second)]
    forces = [np.array(summary["bodies"]["rod"]["force"]) for summary in (first, second)]
    assert_close(*pressures, relative=0.03)
    assert relative_error(*forces) < 0.03
