"""The measurement of permeability, against samples whose answer is known."""

import numpy as np
import pytest
from cases import block, grains, sample
from harness import assert_close

FP64 = "--set=solver.precision=fp64"
PACK = grains((14, 16, 18), 13, 4)


def slit(gap, solid_layers):
    return np.arange(gap + solid_layers).reshape(1, -1, 1).repeat(3, 2) >= gap


@pytest.mark.parametrize("solid_layers", [2, 12])
@pytest.mark.parametrize("precision", ["fp32", "fp64"])
def test_a_slit_counts_its_porosity_once(solver, solid_layers, precision):
    case = sample(solver, slit(12, solid_layers), "xyz", sides="periodic")
    case["domain"]["spacing"] = 2e-6
    result = solver.run(case, f"--set=solver.precision={precision}")
    summary, porosity = result.summary, 12 / (12 + solid_layers)
    exact = porosity * (12 * 2e-6) ** 2 / 12 * (1 + 1 / (2 * 12**2))
    assert summary["porosity"] == porosity
    for axis in "xz":
        assert_close(summary["permeability"][axis], exact, relative=1e-4)
        assert_close(summary["permeability_millidarcy"][axis], exact / 9.869233e-16, relative=1e-4)
        assert_close(summary["formation_factor"][axis], 1 / porosity, relative=1e-12)
        assert_close(summary["tortuosity"][axis], 1, relative=1e-12)
    assert summary["permeability"]["y"] == summary["connected_porosity"]["y"] == 0
    assert summary["formation_factor"]["y"] is summary["tortuosity"]["y"] is None
    assert "along y: permeability 0, since the sample does not percolate" in result.stdout
    assert f"{summary['permeability_millidarcy']['x']:.5g} mD" in result.stdout


@pytest.mark.parametrize("axis", "xyz")
@pytest.mark.long
def test_a_square_duct_matches_its_series(solver, axis):
    side, odd = 32, np.arange(1, 99, 2)
    exact = side**2 / 12 * (1 - 192 / np.pi**5 * (np.tanh(odd * np.pi / 2) / odd**5).sum())
    cells = [3 if name == axis else side for name in "xyz"]
    case = {"domain": {"spacing": 1, "cells": cells}, "permeability": {"axes": axis}}
    summary = solver.run(case).summary
    print("error", summary["permeability"][axis] / exact - 1)
    assert_close(summary["permeability"][axis], exact, relative=1e-3)
    assert_close(summary["formation_factor"][axis], 1, relative=1e-12)


def test_the_formation_factor_of_channels_in_series(solver):
    """Two cells of width 1 and then 3 of width 2, mirrored: a ladder of unit resistors."""
    solid = np.ones((1, 2, 5), bool)
    solid[0, 0, :] = solid[0, 1, 2:] = False
    conductance = np.zeros((10, 10))
    links = [(i, i + 1) for i in (0, 1, 2, 3, 7, 8)] + [(i, i + 5) for i in (2, 3, 4)]
    for a, b in links:
        conductance[[a, b, a, b], [a, b, b, a]] += [1, 1, -1, -1]
    conductance[[0, 4, 9, 5, 6], [0, 4, 9, 5, 6]] += 2
    inlet = np.linalg.solve(conductance, 2 * np.eye(10)[0])[0]
    summary = solver.run(sample(solver, solid, "x")).summary
    assert_close(summary["formation_factor"]["x"], 2 / 5 / (2 * (1 - inlet)), relative=1e-9)


@pytest.mark.parametrize("sides", ["sealed", "periodic"])
@pytest.mark.long
def test_the_permeability_does_not_depend_on_tau_or_the_precision(solver, sides):
    case = sample(solver, PACK, "x", sides=sides)
    settings = [*(f"--set=solver.tau={tau}" for tau in (0.6, 1, 2)), FP64]
    values = [solver.run(case, setting).summary["permeability"]["x"] for setting in settings]
    exact = solver.run(case, FP64, "--set=permeability.tolerance=1e-9").summary["permeability"]["x"]
    assert_close(values, exact, relative=1e-4)


@pytest.mark.long
def test_sealed_sides_are_walls_round_the_mirrored_sample(solver):
    sealed = solver.run(sample(solver, PACK, "y", tolerance=1e-7), FP64).summary
    image = np.pad(
        np.concatenate([PACK, PACK[:, ::-1]], 1), [(0, 1), (0, 0), (0, 1)], constant_values=1
    )
    mirrored = solver.run(
        sample(solver, image, "y", sides="periodic", tolerance=1e-7), FP64
    ).summary
    share = 2 * PACK.size / image.size
    assert_close(mirrored["permeability"]["y"], share * sealed["permeability"]["y"], relative=1e-5)
    assert_close(mirrored["tortuosity"]["y"], sealed["tortuosity"]["y"], relative=1e-9)


def test_the_ends_are_open_in_every_pore_cell(solver):
    """So the flow and the current agree about a wall between an end and the first centres."""
    case = {"domain": {"spacing": 1, "cells": [12] * 3}, "permeability": {"axes": "x"}}
    empty = solver.run(case).summary
    covered = solver.run(case | {"geometry": [block([-1, 3, 3], [0.3, 8, 7])]}).summary
    assert_close(covered["formation_factor"]["x"], 1, relative=1e-12)
    assert_close(covered["permeability"]["x"], empty["permeability"]["x"], relative=2e-4)


@pytest.mark.long
def test_a_quick_start_does_not_hide_a_slow_pressure(solver):
    solid = np.zeros((1, 4, 1000), bool)
    solid[:, 0] = solid[:, 1, 500] = True
    case = sample(solver, solid, "x", sides="periodic")
    exact = solver.run(case, FP64, "--set=permeability.tolerance=1e-7").summary["permeability"]["x"]
    assert_close(
        solver.run(case, "--set=solver.tau=1").summary["permeability"]["x"], exact, relative=1e-4
    )


def test_pores_of_one_cell_are_warned_of(cpu):
    assert "about 1.0 cells wide" in cpu.run(sample(cpu, slit(1, 1), "x", sides="periodic")).stderr
    assert not cpu.run(sample(cpu, slit(4, 1), "x", sides="periodic")).stderr


def carved(*paths):
    """Each path is a row of a picture of the x-y plane, with a dot for a pore."""
    return np.array([[[mark != "." for mark in row] for row in paths]])


@pytest.mark.parametrize(
    ("solid", "sealed", "periodic"),
    [
        (carved("......", "######", "..#.##", "######"), 6, 6),  # a dead end and a cavity
        (carved("...###", "##.###", "##....", "######"), 8, 0),  # its ends do not meet
        (carved("...###", "###...", "######", "######"), 0, 0),  # they share only an edge
        (carved("#.##..", "#....#", "######", "..####"), 0, 0),
        (carved("..##..", "#.##.#", "#.####", "#....#", "####.#"), 0, 12),
        (carved("..#...", "#...##", "######", ".#####"), 8, 9),
    ],
)
@pytest.mark.parametrize("ranks", [None, 4])
def test_only_pores_that_lead_through_are_connected(cpu, solid, sealed, periodic, ranks):
    for sides, cells in {"sealed": sealed, "periodic": periodic}.items():
        split = ["--set=domain.ranks=[2,2,1]"] if ranks else []
        summary = cpu.run(sample(cpu, solid, "x", sides=sides), *split, ranks=ranks).summary
        assert summary["connected_porosity"]["x"] == cells / solid.size, sides
        assert (summary["permeability"]["x"] > 0) == (summary["steps"] > 0) == (cells > 0)


@pytest.mark.long
def test_the_force_is_lowered_until_the_flow_creeps(solver):
    """The fine pores beside the fracture make the first guess far too strong."""
    solid = np.ones((1, 400, 1), bool)
    solid[0, ::2] = solid[0, :31] = False
    case = sample(solver, solid, "x", sides="periodic")
    summary = solver.run(case, FP64, "--set=solver.tau=0.6").summary
    flow = summary["permeability_flow"]["x"]
    assert flow["steps"] < summary["steps"]
    assert flow["reynolds"] < 0.01
    exact = (31 * (31**2 + 0.5) + 184 * 1.5) / 12 / 400
    assert_close(summary["permeability"]["x"], exact, relative=1e-4)


def test_the_fields_of_each_axis_give_its_permeability(solver):
    case = sample(solver, PACK, "zx") | {"fluid": {"viscosity": 1e-6, "density": 998}}
    case["domain"]["spacing"] = 5e-6
    result = solver.run(case)
    flows = result.summary["permeability_flow"]
    assert result.indexed_steps == [flows["x"]["last_step"], flows["z"]["last_step"]]
    for index, axis in enumerate("xz"):
        speed = result.array("velocity", index)[..., 2 * index].mean(dtype=float)
        darcy = 1e-6 * speed / flows[axis]["acceleration"]
        assert_close(result.summary["permeability"][axis], darcy, relative=1e-6)
        assert (result.array("solid", index) == PACK).all()


def test_an_oblique_slit_has_the_tensor_of_its_plane(solver):
    """Fluid moves only along the slit, whose normal is (1, -1, 0)."""
    y, x = np.indices((16, 16))
    solid = np.stack([(x - y) % 16 < 5] * 2)
    result = solver.run(sample(solver, solid, "xyz", sides="periodic"))
    along = result.summary["permeability"]
    exact = np.array([[along["x"]] * 2 + [0]] * 2 + [[0, 0, along["z"]]])
    assert_close(result.summary["permeability_tensor"], exact, absolute=1e-3 * along["x"])
    assert_close(along["z"], 11 / 16 * (11 / 2**0.5) ** 2 / 12, relative=0.05)
    assert "tensor" in result.stdout
    assert "permeability_tensor" not in solver.run(sample(solver, solid, "xyz")).summary


def test_a_scanned_pipe_has_its_radius_and_an_error_that_covers_the_true_one(cpu):
    z, y = np.indices((14, 14)) - np.reshape([6.3, 6.6], (2, 1, 1))
    solid = (np.hypot(y, z) > 5)[..., None].repeat(4, 2)
    result = cpu.run(sample(cpu, solid, "x"))
    summary, exact = result.summary, np.pi * 5**4 / 8 / 14**2
    error = summary["permeability_resolution_error"]["x"]
    assert_close(summary["throat_radius_cells"]["x"], 5, relative=0.03)
    assert abs(summary["permeability"]["x"] / exact - 1) < error < 0.1
    assert f"{100 * error:.0f}%" in result.stdout


def test_the_flow_starts_at_the_pressure_of_the_current(cpu):
    """Which leaves a row of throats and chambers little to settle."""
    solid = np.zeros((1, 12, 96), bool)
    solid[:, 3:, :48] = True
    case = sample(cpu, solid, "x") | {"output": {"every_steps": 1000000}}
    first = cpu.run(case, "--set=permeability.max_steps=2", status=5)
    settled, start = (run.array("pressure")[0, 0] for run in (cpu.run(case), first))
    assert np.linalg.norm(start - settled) < 0.5 * np.linalg.norm(settled)


def test_periodic_sides_on_a_sample_that_does_not_repeat_are_warned_of(cpu):
    whole = grains((40, 40, 40), 45, 8)
    for solid, warned in (whole, False), (whole[:24, :24, :24], True):
        result = cpu.run(sample(cpu, solid, "x", sides="periodic"), "--check")
        assert ("does not repeat" in result.stderr) == warned
