"""How a measurement of permeability ends, stops, resumes and is refused."""

import shutil

import h5py
import numpy as np
import pytest
from cases import WALL, grains, sample
from harness import ROOT, assert_close, content, contents

PACK = grains((9, 11, 11), 6, 2.7)
RESULTS = ["permeability", "connected_porosity", "formation_factor", "tortuosity"]


def assert_same_results(result, other, relative=1e-12):
    for name in RESULTS:
        values = [list(run.summary[name].values()) for run in (result, other)]
        assert_close(*values, relative=relative)


@pytest.mark.parametrize("sides", ["sealed", "periodic"])
def test_ranks_change_nothing(solver, sides):
    case = sample(solver, PACK, "xyz", sides=sides)
    split, alone = solver.run(case, "--set=domain.ranks=[2,2,1]", ranks=4), solver.run(case)
    assert_same_results(split, alone)
    assert content(split.field_files[-1]) == content(alone.field_files[-1])


def test_running_out_of_steps_gives_no_answer_and_loses_nothing(solver):
    case = sample(solver, PACK, "xy") | {"checkpoint": {"at_end": False}}
    short = solver.run(case, "--set=permeability.max_steps=75", output="out", status=5)
    assert "along x has not converged after 75 steps" in short.stderr
    assert short.summary["status"] == "not_converged"
    assert short.checkpoint_steps == [75]
    assert short.summary["permeability"] == {"x": None, "y": None}
    assert short.summary["permeability_flow"]["x"]["estimate"] > 0
    assert short.summary["formation_factor"]["y"] > 1
    resumed, whole = solver.run(case, "--resume", output="out"), solver.run(case)
    assert_same_results(resumed, whole)
    assert resumed.summary["steps"] == whole.summary["steps"]


def test_a_restart_within_any_axis_changes_nothing(solver):
    case = sample(solver, PACK, "xyz") | {"checkpoint": {"every_steps": 150, "keep": 99}}
    whole = solver.run(case)
    end_of_x = int(whole.summary["permeability_flow"]["x"]["last_step"])
    for step in (150, end_of_x, whole.checkpoint_steps[-2]):
        rest = solver.run(case, "--restart", whole.folder / f"checkpoint_{step:09}.h5")
        assert_same_results(rest, whole)
        assert content(rest.field_files[-1]) == content(whole.field_files[-1])


def test_a_stopped_measurement_goes_on(cpu):
    case = sample(cpu, PACK, "xz")
    cpu.run(case, "--set=time.wall_minutes=1e-9", output="out", status=4)
    assert_same_results(cpu.run(case, "--resume", output="out"), cpu.run(case))


def test_resuming_a_finished_measurement_does_only_what_is_new(cpu):
    case = sample(cpu, PACK, "y")
    first = cpu.run(case, output="out")
    before, value = contents(first.folder), first.summary["permeability"]["y"]
    assert "nothing to do" in cpu.run(case, "--resume", output="out").stdout
    assert contents(first.folder) == before
    more = cpu.run(case, "--resume", "--set=permeability.axes=xy", output="out")
    assert more.summary["permeability"]["y"] == value
    assert_same_results(more, cpu.run(case, "--set=permeability.axes=xy"))
    assert len(more.indexed_steps) == 2


def test_resuming_does_not_keep_the_answer_of_another_sample(cpu):
    blocked = np.indices((4, 4, 4))[2] == 0
    assert not cpu.run(sample(cpu, blocked, "x"), output="out").checkpoint_steps
    assert "nothing to do" in cpu.run(sample(cpu, blocked, "x"), "--resume", output="out").stdout
    other = cpu.run(sample(cpu, blocked.T, "x"), "--resume", output="out", status=2)
    assert "add --overwrite" in other.stderr


@pytest.mark.long
def test_rounding_is_not_taken_for_convergence(solver):
    """In fp32 a step's gain in so wide a slit is lost in the last digit."""
    solid = np.arange(201).reshape(1, -1, 1) == 0
    case = sample(solver, solid, "x", sides="periodic", tolerance=1e-6)
    stalled = solver.run(case, output="out", status=5)
    assert 'solver.precision = "fp64"' in stalled.stderr
    summary = solver.run(case, "--resume", "--set=solver.precision=fp64", output="out").summary
    assert_close(summary["permeability"]["x"], 200 / 201 * (200**2 + 0.5) / 12, relative=1e-6)


def test_the_recorded_case_runs_again(cpu):
    first = cpu.run(sample(cpu, PACK, "x"))
    assert_same_results(
        cpu.call(first.folder / "case.cfg", "--output=again", output="again"), first
    )


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"time": {"steps": 9}}, "time.steps: does not apply to a measurement of permeability"),
        ({"boundaries": {"x_min": WALL}}, "see permeability.sides"),
        ({"fluid": {"acceleration": [1, 0, 0]}}, "fluid.acceleration: does not apply"),
        ({"solver": {"collision": "bgk"}}, 'or make it "trt"'),
        ({"solver": 1}, "solver: must be a group"),
        ({"permeability": {"axes": "xw"}}, "must be some of the letters x, y and z"),
        ({"permeability": {"axes": ""}}, "must be some of the letters x, y and z"),
        ({"permeability": {"sides": "sealed"}}, "permeability.axes: missing"),
    ],
)
def test_a_bad_case_is_refused(cpu, groups, message):
    assert message in cpu.run(sample(cpu, PACK, "x") | groups, status=2).stderr


def test_an_empty_periodic_box_is_refused(cpu):
    case = {"domain": {"spacing": 1, "cells": [4] * 3}}
    case["permeability"] = {"axes": "x", "sides": "periodic"}
    assert "geometry: missing" in cpu.run(case, status=2).stderr


def test_the_command_line_turns_a_simulation_into_a_measurement(cpu):
    measured = sample(cpu, PACK, "x")
    case = {"fluid": {"viscosity": 1}, "solver": {"time_step": 0.1}, "time": {"steps": 5}}
    case |= {name: measured[name] for name in ("domain", "geometry")}
    simulation = cpu.run(case)
    assert_same_results(cpu.run(case, "--set=permeability.axes=x"), cpu.run(measured))
    restart = ["--restart", simulation.folder / "checkpoint_000000005.h5"]
    assert "cannot go on as a measurement" in cpu.run(measured, *restart, status=2).stderr


@pytest.mark.parametrize("setting", ["permeability.sides=periodic", "solver.magic=0.25"])
def test_a_restart_keeps_what_the_answer_depends_on(cpu, setting):
    case = sample(cpu, PACK, "x")
    cpu.run(case, output="out")
    result = cpu.run(case, "--resume", "--set", setting, output="out", status=2)
    assert f"{setting.split('=')[0]}: is not as it was" in result.stderr


def test_a_measurement_of_version_3_continues(cpu):
    case = sample(cpu, np.arange(60).reshape(3, 4, 5) % 7 == 0, "xy")
    checkpoint = shutil.copy(ROOT / "tests/data/checkpoint_v3_permeability.h5", cpu.folder)
    resumed = cpu.run(case, "--restart", checkpoint)
    unbroken = [0.17010361, 0.151464077]  # from rest, as the checkpoint's flow began
    assert_close(list(resumed.summary["permeability"].values()), unbroken, relative=1e-6)
    assert_same_results(resumed, cpu.run(case), relative=1e-4)  # permeability.tolerance


@pytest.mark.parametrize(
    ("attribute", "value", "part"),
    [
        ("step", 2**62, "step"),
        ("step", 50, "measurement"),
        ("time_step", np.inf, "time step"),
        ("steady_step", 41, "steady stop"),
        ("average_samples", 2**63 - 1, "averaging"),
        ("permeability_first_step", [10**9, 0, 0], "measurement"),
        ("permeability_looks", 0, "measurement"),
        ("permeability_looks", 2**40, "measurement"),
    ],
)
def test_a_header_with_impossible_steps_is_refused(cpu, attribute, value, part):
    case = sample(cpu, PACK, "x", max_steps=40)
    checkpoint = cpu.run(case, status=5).folder / "checkpoint_000000040.h5"
    with h5py.File(checkpoint, "r+") as file:
        file.attrs.modify(attribute, value)
    result = cpu.run(case, "--restart", checkpoint, status=2)
    assert f"its {part} is out of range" in result.stderr
