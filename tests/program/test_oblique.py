"""Flows that lie along no axis of the lattice, at a viscosity small enough to show an error that
does not shrink with it."""

import numpy as np
import pytest
from cases import cylinder, in_lattice_units
from harness import assert_close


@pytest.mark.long
@pytest.mark.parametrize("precision", ["fp32", "q16"])
def test_an_oblique_wave_decays_at_the_viscous_rate(solver, precision):
    rows = solver.example(
        "oblique_wave", f"solver.precision={precision}", "time.steps=1200"
    ).monitor
    rate = -np.polyfit(rows["time"][4:], np.log(rows["kinetic_energy"][4:]), 1)[0] / 2
    assert_close(rate, 0.001 * (2 * np.pi) ** 2 * (2 / 57**2 + 1 / 40**2), relative=0.02)


@pytest.mark.long
def test_an_oblique_pipe_keeps_poiseuilles_flow_at_a_small_viscosity(solver):
    """The flow starts as Poiseuille's, and runs for the time in which an error settles."""
    radius, viscosity, speed = 6, 0.002, 0.005
    squared = "((y - x + 18 * (y < x) - 8.8)^2 / 2 + (z - 6.7)^2)"
    component = f"{speed / 2**0.5} * max(0, 1 - {squared} / {radius**2})"
    force = 4 * viscosity * speed / radius**2 / 2**0.5
    case = in_lattice_units(
        (18, 18, 13),
        viscosity,
        3100,
        fluid={"acceleration": [force, force, 0]},
        geometry=[cylinder([-18, -9.2, 6.7], [36, 44.8, 6.7], radius, invert=True, wrap=True)],
        initial={"velocity": [component, component, 0], "pressure": 0},
    )
    result = solver.run(case)
    first, last = (result.array("velocity", index)[..., 0].sum() / 18 for index in (0, -1))
    assert_close(first, speed * np.pi * radius**2 / 2, relative=0.02)
    assert_close(last, first, relative=0.02)


def test_a_probe_beside_a_wall_reads_the_pressure_of_its_cell(solver):
    case = in_lattice_units(
        (16, 16, 1),
        0.02,
        300,
        fluid={"acceleration": [1e-4, 3e-5, 0]},
        geometry=[cylinder([8.2, 7.7, -1], [8.2, 7.7, 2], 3.4)],
        probes=[{"name": "row", "from": [0.5, 10.5, 0.5], "to": [15.5, 10.5, 0.5], "points": 16}],
    )
    result = solver.run(case)
    fluid = result.array("solid")[0, 10] == 0
    read, stored = result.history("probe_row")["p"][-16:], result.array("pressure")[0, 10]
    assert_close(read[fluid], stored[fluid], absolute=1e-12)
