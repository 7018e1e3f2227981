"""tools/validate: its benchmarks, and that it notices a miss."""

import math
import os
import signal
import subprocess

import h5py
import numpy as np
import pytest
from harness import ROOT, assert_close, await_file, tool
from validation import bodies, turbulence
from validation.catalogue import CATALOGUE
from validation.outcome import Check
from validation.runs import Run, reference

# Each of these takes a CPU only seconds. The other benchmarks are tests on a GPU.
QUICK = ["couette", "poiseuille", "starting_pressure", "duct"]
# Each of these takes a GPU for minutes, so only tools/validate itself runs them.
LEFT_OUT = ["turbulent_channel", "ahmed", "ahmed_sensitivity", "taylor_green_512"]
LEFT_OUT += ["channel_2000", "channel_5200", "ahmed_stilts", "ahmed_contributions", "aerofoil"]
LEFT_OUT += ["branch_pulses", "fda_nozzle", "heated_cube", "heat_sink"]
LEFT_OUT += ["wind_gusts"]  # which misses a limit, as docs/validation.md says
COARSE_CAVITY = ["--set=domain={cells=[64,64,1]; spacing=0.015625}", "--set=time.end=30"]


def arguments(solver, *words):
    return [
        "--program",
        solver.program,
        "--device",
        solver.device,
        "--output",
        solver.folder,
        *words,
    ]


@pytest.mark.long
@pytest.mark.parametrize("name", QUICK)
def test_a_quick_benchmark(solver, name):
    assert "1 of 1 cases passed" in tool("validate", *arguments(solver, name)).stdout
    assert f"# {solver.device.upper()}, " in (solver.folder / f"{name}.md").read_text()


@pytest.mark.parametrize("name", [name for name in CATALOGUE if name not in QUICK + LEFT_OUT])
def test_a_larger_benchmark(gpu, name):
    print(tool("validate", *arguments(gpu, name)).stdout)
    assert "Missed" not in (gpu.folder / f"{name}.md").read_text()


@pytest.mark.long
def test_a_wrong_flow_is_a_miss_and_the_next_case_still_runs(cpu):
    words = ["cavity_2d", "starting_pressure", "--set=time.steps=2"]
    printed = tool("validate", *arguments(cpu, *words), status=1).stdout
    assert "MISS Worst of 34 points" in printed
    assert "1 of 2 cases passed. Missed: cavity_2d." in printed
    assert "**Missed**" in (cpu.folder / "cavity_2d.md").read_text()
    assert (cpu.folder / "cavity_2d.png").read_bytes().startswith(b"\x89PNG")


def test_a_failed_run_is_a_miss_and_leaves_no_older_report(cpu):
    (cpu.folder / "duct.md").write_text("passed")
    done = tool("validate", *arguments(cpu, "duct", "--set=permeability.max_steps=5"), status=1)
    assert "ended with status 5" in done.stderr
    assert not (cpu.folder / "duct.md").exists()


@pytest.mark.parametrize("value", [math.nan, math.inf, None])
@pytest.mark.parametrize("limits", [(), (1,), (1, 0.5), (0, 0.5), (2, 0.1, True, True)])
def test_what_is_no_number_never_passes(value, limits):
    assert not Check("drag", value, *limits).passed


def test_an_unknown_case_or_program_is_named():
    assert "there is no case cavity;" in tool("validate", "cavity", status=2).stderr
    assert "there is no program nope;" in tool("validate", "--program=nope", status=2).stderr


@pytest.mark.long
def test_a_run_too_short_to_measure_is_a_miss(cpu):
    done = tool("validate", *arguments(cpu, "vortex_street", "--set=time.steps=2"), status=1)
    assert "lacks what this case measures" in done.stderr
    assert "not the published cases" in done.stdout


@pytest.mark.long
def test_only_the_same_run_is_resumed(cpu):
    words = arguments(cpu, "starting_pressure", "--resume")
    tool("validate", *words)
    page = (cpu.folder / "starting_pressure.md").read_text()
    done = tool("validate", *words, "--set=pressure_step.start=false", status=2)
    assert "is a run of other settings" in done.stderr
    assert (cpu.folder / "starting_pressure.md").read_text() == page
    assert "published" not in tool("validate", *words, "--set=time.wall_minutes=5").stdout


@pytest.mark.long
def test_a_page_s_commands_run_as_they_stand(cpu, tmp_path_factory):
    tool("validate", *arguments(cpu, "couette"))
    commands = (cpu.folder / "couette.md").read_text().split("```")[1].removeprefix("sh")
    folder = tmp_path_factory.mktemp("checkout")
    (folder / "lbm3d").symlink_to(cpu.program)
    (folder / "inputs").symlink_to(ROOT / "inputs")
    subprocess.run(["sh", "-ec", commands], cwd=folder, check=True)
    runs = [Run("", path) for path in folder.glob("couette/*")]
    assert len(runs) == 3
    assert runs[0].summary["device_model"] in commands


@pytest.mark.long
@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)]
)
def test_a_signal_loses_nothing(cpu, send, number):
    words = arguments(cpu, "cavity_2d", *COARSE_CAVITY, "--resume")
    folder = cpu.folder / "cavity_2d/1"
    with subprocess.Popen([ROOT / "tools/validate", *words], start_new_session=True) as run:
        await_file(folder / "monitor.csv", run)
        send(run.pid, number)
        assert run.wait(60) == 4
    assert list(folder.glob("checkpoint_*.h5"))
    first = (folder / "fields_000000000.h5").stat().st_mtime_ns
    tool("validate", *words)
    assert (folder / "fields_000000000.h5").stat().st_mtime_ns == first


def test_the_spectral_energy_gives_the_spectral_dissipation():
    table = reference("taylor_green_re1600")
    rate = turbulence.dissipation(table["t"], table["energy"])
    assert_close(rate.max(), turbulence.PEAK_DISSIPATION, relative=0.005)
    assert_close(table["t"][rate.argmax()], turbulence.PEAK_TIME, absolute=0.1)


def test_the_frequency_of_shedding():
    time = np.linspace(0, 5, 999)
    rows = np.rec.fromarrays([time, 2 + np.sin(2 * np.pi * 1.37 * time)], names="time,cy")
    assert_close(bodies.shedding_frequency(rows), 1.37, relative=1e-4)
    assert math.isnan(bodies.shedding_frequency(rows[:100]))


def test_a_channel_counts_its_steady_streaks_as_fluctuations(tmp_path):
    means = np.zeros((2, 4, 1, 3))
    means[:, :, 0, 0] = np.add.outer([-3, 3], [10, 20, 22, 12])
    with h5py.File(tmp_path / "fields_0.h5", "w") as file:
        file["mean_velocity"], file["pressure"] = means, means[..., 0]
        file["reynolds_stress"] = np.broadcast_to([16.0, 7, 7, 4, 7, 1], (2, 4, 1, 6))
        file.attrs.update(origin=[0, -1, 0], spacing=0.5)
    distance, mean, rms = turbulence.wall_profiles(Run("", tmp_path))
    assert_close(distance, [0.25 * 178.12, 0.75 * 178.12])
    assert_close(mean, [11, 21])
    assert_close(rms, [[5, 2, 1]] * 2)


def test_a_sample_comes_from_the_finest_level_that_holds_it(tmp_path):
    with h5py.File(tmp_path / "fields_0.h5", "w") as file:
        for group, origin, spacing in (file, 0, 1), (file.create_group("patch_1"), 1, 0.5):
            centres = origin + spacing * (np.indices((4, 4, 4))[::-1] + 0.5)
            group["velocity"] = np.moveaxis(centres, 0, -1) / spacing
            group.attrs.update(origin=[origin] * 3, spacing=spacing)
    found = Run("", tmp_path).sample("velocity", [[0.7, 2, 3.2], [1.3, 2, 2.6], [5, 2, 2]])
    assert_close(found[:2], [[0.7, 2, 3.2], [2.6, 4, 5.2]], relative=1e-12)
    assert np.isnan(found[2]).all()
