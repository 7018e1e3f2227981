"""The time step, the plan, warnings, progress, and the ways in which a run ends."""

import os
import pty
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cases import WALL, cavity, in_lattice_units, unstable_cavity
from harness import assert_close

REST = {"domain": {"cells": [10, 10, 10], "spacing": 0.1}, "time": {"steps": 0}}
THIN = {"viscosity": 5e-3}


@pytest.mark.parametrize(
    ("groups", "time_step", "reason"),
    [
        ({"fluid": THIN, "reference": {"velocity": 2}}, 0.0025, "speed"),
        (
            {"fluid": THIN, "reference": {"velocity": 1}, "initial": {"velocity": [3, 0, 4]}},
            0.001,
            "speed",
        ),
        (
            {"fluid": THIN, "initial": {"velocity": ["x > 0.9 && z < 0.1 ? 2 : 0", 0, 0]}},
            0.0025,
            "speed",
        ),
        ({"fluid": {"viscosity": 1}, "reference": {"velocity": 1}}, 0.01 / 6, "tau"),
        (
            {
                "fluid": THIN | {"acceleration": [0, -300, 0]},
                "reference": {"velocity": 1},
                "boundaries": {"y_min": WALL, "y_max": WALL},
            },
            0.1 / 300,
            "density",
        ),
        (
            {
                "fluid": THIN | {"density": 2},
                "reference": {"velocity": 1},
                "initial": {"pressure": "1000 + (x < 0.5) * 600"},
            },
            0.1 / 300,
            "density",
        ),
        (
            {"fluid": THIN, "reference": {"velocity": 2}, "solver": {"lattice_velocity": 0.1}},
            0.005,
            "lattice_velocity",
        ),
        ({"fluid": THIN, "solver": {"tau": 0.8}}, 0.2, "solver.tau"),
        ({"fluid": THIN, "solver": {"time_step": 0.125}}, 0.125, "solver.time_step"),
    ],
)
def test_the_time_step_and_its_reason(cpu, groups, time_step, reason):
    result = cpu.run(REST | groups)
    assert_close(result.summary["time_step"], time_step, relative=1e-12)
    assert_close(
        result.summary["tau"],
        0.5 + 3 * groups["fluid"]["viscosity"] * time_step / 0.01,
        relative=1e-12,
    )
    assert re.search(f"time step .*{reason}", result.stdout)
    assert result.stderr == ""


def test_check_prints_the_plan_and_writes_nothing(solver):
    case = cavity(reference={"length": 2})
    result = solver.run(case, "--check")
    for line in [
        r"cells +8 x 8 x 8",
        r"spacing +0\.125",
        r"x_min wall, x_max wall",
        r"y_max wall sliding at \[1, 0, 0\]",
        r"time step +0\.00625",
        r"tau +0\.524",
        r"Mach +0\.0866",
        r"Reynolds +100\n",
        f"device +{solver.device.upper()}",
        r"memory +\d.* free",
    ]:
        assert re.search(line, result.stdout), line
    assert not result.folder.exists()
    assert solver.run(case, output=result.folder.name).summary["status"] == "finished"


def test_auto_says_which_device_it_took(cpu, gpu_refusal):
    result = cpu.run(cavity(), "--device", "auto")
    assert result.summary["device"] == ("cpu" if gpu_refusal else "gpu")
    assert ("no GPU: " in result.stdout) == bool(gpu_refusal)


def test_gpu_fails_without_one(cpu, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    result = cpu.run(cavity(), "--device", "gpu", status=1)
    assert "no usable GPU" in result.stderr
    assert not result.folder.exists()


@pytest.mark.parametrize(
    ("setting", "warning", "cure"),
    [
        ("fluid.viscosity=1e-3", "under-resolved", "solver.smagorinsky"),
        ("solver.lattice_velocity=0.2", "Mach", "lattice_velocity"),
        ("solver.time_step=0.03", "density", "time_step"),
        ("fluid.acceleration=[1e-6,0,0]", "fluid.acceleration", "fp64"),
        ("initial.pressure=1e7", "pressure differences", "fp64"),
        ("time.steady=1e-9", "time.steady", "fp64"),
        ("time.end=1e-5", "no step", "raise"),
    ],
)
def test_warnings_name_the_cure(cpu, setting, warning, cure):
    case = cavity(solver={"smagorinsky": 0, "precision": "fp32"})
    assert re.search(
        f"warning: .*{warning}.*{cure}", cpu.run(case, "--set", setting, "--check").stderr
    )


def test_the_cures_for_resolution_clear_its_warning(cpu):
    case = cavity(48, fluid={"viscosity": 1e-3}, solver={"smagorinsky": 0})
    warning = cpu.run(case, "--check").stderr
    eddies, spacing = re.search(r"(solver.smagorinsky = \S+), .*spacing of (\S+)", warning).groups()
    for cure in (eddies, f"domain.cells={[int(np.ceil(1 / float(spacing)))] * 3}"):
        assert cpu.run(case, "--check", "--set", cure).stderr == ""


@pytest.mark.parametrize("time", [{"end": 1000, "steady": 1e-6}, {"end": 1000}])
def test_a_flow_that_fp32_would_freeze_is_warned_of(cpu, time):
    case = cavity(160, fluid={"viscosity": 4e-4}, time=time, solver={"precision": "fp32"})
    assert re.search("stall.*fp64", cpu.run(case, "--check").stderr)
    assert cpu.run(case, "--check", "--set", "solver.precision=fp64").stderr == ""


def test_a_weak_force_is_warned_of_although_no_speed_was_given(solver):
    case = in_lattice_units([1, 1, 1], 0.1, 100000, "fp32", fluid={"acceleration": [1e-7, 0, 0]})
    assert solver.run(case, "--check").stderr == ""
    assert solver.run(case).stderr.count("fp32 rounds badly") == 1


def test_a_large_tau_is_warned_of(cpu):
    assert "tau is 5" in cpu.run(REST | {"fluid": THIN, "solver": {"tau": 5}}, "--check").stderr


def test_a_flow_that_outruns_its_plan_is_warned_of_once(solver):
    case = REST | {"fluid": THIN | {"acceleration": [2, 0, 0]}, "reference": {"velocity": 1}}
    result = solver.run(case, "--set=time.steps=700", "--set=solver.lattice_velocity=0.05")
    assert len(re.findall("warning: by step 400 .*reference.velocity", result.stderr)) == 1
    assert result.stderr.count("warning") == 1


def test_divergence_stops_the_run_at_its_step_and_place(solver):
    case = unstable_cavity(output={"every_steps": 300})
    result = solver.run(case, status=3)
    warning, *_, error = result.stderr.splitlines()
    assert "under-resolved" in warning
    step, y = map(
        int, re.search(r"diverged at step (\d+) .* cell \(\d+, (\d+), \d+\)", error).groups()
    )
    assert y >= 13
    assert "solver.smagorinsky = 0.12" in error
    assert (result.summary["status"], result.summary["steps"]) == ("diverged", step)
    assert result.snapshot_steps == list(range(0, step, 300))
    assert np.isfinite(result.snapshot().velocity).all()
    assert np.isfinite(result.monitor.tolist()).all()

    unwatched = solver.run(case, "--set", "monitor.every_steps=1e6", status=3)
    assert unwatched.stderr.splitlines()[-1] == error
    assert solver.run(case, "--set", f"time.steps={step - 1}").summary["status"] == "finished"


def read_until(stream, pattern):
    text = ""
    while not re.search(pattern, text):
        more = os.read(stream, 4096)
        assert more, text
        text += more.decode()
    return text


@pytest.mark.parametrize(
    ("make_stream", "pattern"),
    [
        (pty.openpty, r"MLUPS[^\n]* left\r\x1b\[K[^\n]*MLUPS"),
        (os.pipe, r"\n[^\r\x1b]*MLUPS .* left\n"),
    ],
)
def test_progress_updates_on_a_terminal_and_is_plain_in_a_log(cpu, make_stream, pattern):
    reader, writer = make_stream()
    command = cpu.command(cpu.write(cavity(time={"steps": 1e12})))
    with subprocess.Popen(command, cwd=cpu.folder, stdout=writer) as process:
        os.close(writer)
        try:
            assert "tau" in read_until(reader, pattern)
            refusal = cpu.call("input.cfg", "--overwrite", status=2)
            assert "another run is writing" in refusal.stderr
        finally:
            process.kill()


@pytest.mark.long
def test_runs_side_by_side_do_not_disturb_one_another(cpu):
    case = cpu.write(cavity(4, output={"every_steps": 1}))
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda n: cpu.call(case, "--output", n, threads=1), range(24))
        assert {result.stderr for result in results} == {""}


def test_quiet_prints_nothing(cpu):
    result = cpu.run(cavity(), "--quiet")
    assert result.stdout + result.stderr == ""
