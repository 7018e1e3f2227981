"""Checkpoints: what they hold, and how a run goes on from one."""

import dataclasses
import shutil

import h5py
import numpy as np
import pytest
import xxhash
from cases import AS_GIVEN, cavity, stirred, unstable_cavity
from harness import ROOT, assert_close, assert_same_fields, content, contents

SMALL = stirred((5, 9, 7), "fp32", steps=40) | {
    "output": {"every_steps": 10},
    "monitor": {"every_steps": 5},
    "checkpoint": {"every_steps": 15},
}


def checkpoint(result, step):
    return result.folder / f"checkpoint_{step:09}.h5"


def flip_bit(path, offset):
    data = bytearray(path.read_bytes())
    data[offset] ^= 1 << offset % 8
    path.write_bytes(data)


@pytest.mark.long
def test_1000_steps_equal_501_on_4_ranks_and_499_on_3(solver):
    case = stirred((67, 45, 31), "fp32", steps=1000) | {"output": {"every_steps": 400}}
    unbroken = solver.run(case)
    first = solver.run(case, "--set", "time.steps=501", ranks=4, output="out")
    second = solver.run(case, "--restart", checkpoint(first, 501), ranks=3, output="out")
    assert_same_fields(second, unbroken)
    assert content(checkpoint(second, 1000)) == content(checkpoint(unbroken, 1000))
    assert second.snapshot_steps == second.indexed_steps == [0, 400, 501, 800, 1000]
    assert second.monitor["step"].tolist() == sorted([*range(0, 1001, 100), 501])
    seconds = second.summary["seconds"]["stepping"]
    assert_close(second.summary["mlups"], 67 * 45 * 31 * 499 / seconds / 1e6, relative=1e-12)


def test_a_checkpoint_moves_between_devices(gpu):
    cpu = dataclasses.replace(gpu, device="cpu", runs=100)
    for writer, reader in ((gpu, cpu), (cpu, gpu)):
        whole = writer.run(SMALL)
        assert_same_fields(reader.run(SMALL, "--restart", checkpoint(whole, 30)), whole)


@pytest.mark.parametrize(("first", "second"), [("fp32", "fp64"), ("fp64", "fp32")])
def test_a_restart_in_another_precision(solver, first, second):
    whole = solver.run(SMALL, "--set", f"solver.precision={first}")
    rest = solver.run(
        SMALL, "--set", f"solver.precision={second}", "--restart", checkpoint(whole, 30)
    )
    assert rest.snapshot_steps == [30, 40]
    assert rest.snapshot().velocity.itemsize * 8 == int(second[2:])
    assert_close(rest.snapshot().velocity, whole.snapshot().velocity, absolute=1e-7)


def test_the_layout_is_as_documented(solver):
    case = SMALL | {"initial": {"velocity": [0, 0, "0.01 * sin(2 * pi * x / 5)"]}, "boundaries": {}}
    result = solver.run(case, "--set", "time.steps=2", ranks=2)
    with h5py.File(checkpoint(result, 2)) as file:
        moments, header = file["moments"][...], dict(file.attrs)
    assert (header["format_version"], header["step"], header["time_step"]) == (3, 2, 1)
    assert moments.shape == (7, 9, 5, 10)
    assert_close(moments[..., 1:4] - header["acceleration"] / 2, result.snapshot().velocity, 1e-9)
    assert np.argmax(np.abs(moments[..., 4:]).max(axis=(0, 1, 2))) == 4  # xz
    hashes = (
        xxhash.xxh64_intdigest(cell.tobytes(), seed)
        for seed, cell in enumerate(moments.reshape(-1, 10))
    )
    assert header["checksums"][0] == sum(hashes) % 2**64
    assert header["case"].decode() in (result.folder / "case.cfg").read_text()


def test_the_released_format_opens(solver):
    path = ROOT / "tests/data/checkpoint_v3.h5"
    with h5py.File(path) as file:
        case, step = file.attrs["case"].decode(), file.attrs["step"]
    later = ["--set", f"time.steps={step + 20}"]
    restarted = solver.run(case, *later, "--restart", path)
    whole = solver.run(case, *later, *AS_GIVEN)
    assert restarted.snapshot_steps[0] == step
    assert_close(restarted.snapshot().velocity, whole.snapshot().velocity, absolute=1e-7)
    assert_close(restarted.snapshot().pressure, whole.snapshot().pressure, relative=1e-6)


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ({}, [40]),
        ({"every_steps": 15}, [30, 40]),
        ({"every": 12.5, "keep": 9, "at_end": False}, [13, 25, 38]),
        ({"every_minutes": 1e-9, "keep": 3}, [30, 35, 40]),
        ({"at_end": False}, []),
    ],
)
def test_which_checkpoints_are_kept(cpu, settings, steps):
    assert cpu.run(SMALL | {"checkpoint": settings}).checkpoint_steps == steps


def test_a_restart_discards_later_results_only_on_request(cpu):
    result = cpu.run(SMALL, output="out")
    before = contents(result.folder)
    restart = ["--restart", checkpoint(result, 30)]
    assert "later than step 30" in cpu.run(SMALL, *restart, output="out", status=2).stderr
    assert contents(result.folder) == before

    cpu.run(SMALL, *restart, "--overwrite", output="out")
    assert contents(result.folder, "summary.json") == {
        k: v for k, v in before.items() if k != "summary.json"
    }
    cpu.run(SMALL, *restart, "--overwrite", "--set", "time.steps=33", output="out")
    assert result.snapshot_steps == result.indexed_steps == [0, 10, 20, 30, 33]
    assert result.monitor["step"].tolist() == [0, 5, 10, 15, 20, 25, 30, 33]
    assert result.checkpoint_steps == [30, 33]


def test_a_restart_may_change_the_viscosity_and_the_outputs(cpu):
    first = cpu.run(cavity(initial={"pressure": 50}), output="out")
    time_step = first.summary["time_step"]
    case = cavity(fluid={"viscosity": 1}, time={"steps": 20}, output={"fields": ["pressure"]})
    second = cpu.run(case, "--resume", output="out")
    assert second.summary["time_step"] == time_step
    assert_close(second.summary["tau"], 0.5 + 3 * time_step * 64, relative=1e-14)
    index = (second.folder / "fields.xmf2").read_text()
    assert (index.count('"velocity"'), index.count('"pressure"')) == (2, 3)
    with h5py.File(second.field_files[-1]) as file:
        assert_close(file["pressure"][...].mean(), 50, relative=1e-6)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("domain.cells=[5,9,8]", "domain.cells: the case has [5, 9, 8]"),
        ("domain.spacing=2", "domain.spacing: the case has 2"),
        ("domain.origin=[0,1,0]", "domain.origin: "),
        ("solver.time_step=0.5", "solver.time_step: asks for a time step of 0.5"),
        ("solver.tau=0.53", "solver.tau: asks for a time step of 0.5"),
        ("time.steps=20", "time.steps: counts from time zero"),
    ],
)
def test_what_a_restart_cannot_change_is_refused_by_name(cpu, setting, message):
    result = cpu.run(SMALL, "--restart", checkpoint(cpu.run(SMALL), 30), "--set", setting, status=2)
    assert message in result.stderr
    assert not result.folder.exists()


@pytest.mark.parametrize("settings", [{}, {"at_end": False}, {"every_steps": 15, "at_end": False}])
def test_resume_changes_nothing_in_a_finished_run(cpu, settings):
    case = SMALL | {"checkpoint": settings}
    folder = cpu.run(case, "--resume", output="out").folder
    stamps = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    assert "nothing to do" in cpu.run(case, "--resume", output="out").stdout
    assert {path: path.stat().st_mtime_ns for path in folder.iterdir()} == stamps


def test_a_branch_in_a_new_folder_can_be_resumed_at_once(cpu):
    start = checkpoint(cpu.run(SMALL), 30)
    case = SMALL | {"checkpoint": {"at_end": False}}
    branch = cpu.run(case, "--restart", start, output="out")
    (branch.folder / "summary.json").unlink()
    assert "at step 30" in cpu.run(case, "--resume", output="out").stdout
    assert branch.snapshot_steps == [30, 40]


def test_a_restart_does_not_splice_two_runs(cpu):
    other = cpu.run(SMALL, "--set", "fluid.viscosity=0.1", "--set", "time.steps=20", output="out")
    before = contents(other.folder)
    restart = ["--restart", checkpoint(cpu.run(SMALL), 30), "--overwrite"]
    assert "another run" in cpu.run(SMALL, *restart, output="out", status=2).stderr
    assert contents(other.folder) == before


def test_the_checkpoint_that_was_named_is_kept(cpu):
    result = cpu.run(SMALL, output="out")
    cpu.run(SMALL, "--restart", checkpoint(result, 40), "--set", "time.steps=90", output="out")
    assert result.checkpoint_steps == [40, 75, 90]


@pytest.mark.parametrize(
    "setting", ["boundaries={}", "fluid.density=2", "fluid.acceleration=[0,0,0]"]
)
def test_a_restart_warns_of_other_physics(cpu, setting):
    result = cpu.run(SMALL, "--restart", checkpoint(cpu.run(SMALL), 30), "--set", setting)
    assert f"warning: {setting.split('=')[0]}" in result.stderr


def test_resume_does_not_start_a_finished_run_afresh(cpu):
    case = SMALL | {"checkpoint": {"at_end": False}}
    cpu.run(case, output="out")
    assert (
        "--overwrite"
        in cpu.run(case, "--resume", "--set", "time.steps=50", output="out", status=2).stderr
    )


def test_the_recorded_case_resumes_in_its_own_folder(cpu):
    result = cpu.run(SMALL, output="out")
    recorded = (result.folder / "case.cfg").read_text()
    cpu.call("out/case.cfg", "--output", "out", "--resume", "--set", "time.steps=50")
    assert result.summary["steps"] == 50
    assert (result.folder / "case.cfg").read_text() == recorded


def test_the_steady_stop_carries_over(solver):
    case = cavity(10, time={"steps": 100000, "steady": 1e-4})
    unbroken = solver.run(case)
    solver.run(case, "--set", f"time.steps={unbroken.summary['steps'] - 7}", output="out")
    resumed = solver.run(case, "--resume", output="out", ranks=2)
    assert_same_fields(resumed, unbroken)
    assert "nothing to do" in solver.run(case, "--resume", output="out").stdout
    thicker = ["--resume", "--set", "fluid.viscosity=0.04"]
    assert "viscosity was 0.02" in solver.run(case, *thicker, output="out", status=2).stderr
    solver.run(case, *thicker, "--set", "time.steps=200000", output="out")
    assert resumed.summary["steps"] > unbroken.summary["steps"]


def test_a_diverged_run_leaves_its_sound_checkpoints(solver):
    case = unstable_cavity(time={"steps": 10000}, checkpoint={"every_steps": 200})
    result = solver.run(case, status=3, output="out")
    last = (result.summary["steps"] - 1) // 200 * 200
    assert result.checkpoint_steps == [last - 200, last]
    solver.run(case, "--resume", "--set", "fluid.viscosity=0.02", output="out")
    assert result.summary["status"] == "finished"


@pytest.mark.parametrize("damage", ["truncate", "data", "header"])
def test_resume_passes_over_a_damaged_checkpoint(cpu, damage):
    result = cpu.run(SMALL, output="out")
    before = contents(result.folder, "summary.json")

    def spoil(path):
        if damage == "truncate":
            path.write_bytes(path.read_bytes()[:-100])
        else:
            flip_bit(path, 60 if damage == "header" else path.stat().st_size - 5000)

    spoil(checkpoint(result, 40))
    assert "damaged" in cpu.run(SMALL, "--restart", checkpoint(result, 40), status=2).stderr
    resumed = cpu.run(SMALL, "--resume", output="out", ranks=2)
    assert resumed.stderr.count("checkpoint_000000040.h5 is damaged") == 1
    assert "at step 30" in resumed.stdout
    assert content(checkpoint(result, 40)) == before["checkpoint_000000040.h5"]
    assert (result.folder / "kept_1_checkpoint_000000040.h5").exists()

    spoil(checkpoint(result, 30))
    spoil(checkpoint(result, 40))
    spoiled = contents(result.folder)
    assert "every checkpoint" in cpu.run(SMALL, "--resume", output="out", status=2).stderr
    assert contents(result.folder) == spoiled


def test_no_flipped_bit_changes_the_result(cpu):
    whole = cpu.run(SMALL)
    copy, refused = cpu.folder / "copy.h5", 0
    for offset in range(0, checkpoint(whole, 30).stat().st_size, 397):
        shutil.copy(checkpoint(whole, 30), copy)
        flip_bit(copy, offset)
        result = cpu.run(SMALL, "--restart", copy, status=None)
        assert result.status in (0, 2), result.stderr
        refused += result.status == 2
        if result.status == 0:  # the bit was in padding
            assert content(checkpoint(result, 40)) == content(checkpoint(whole, 40))
    assert refused > 30


def test_files_that_are_no_checkpoint_for_this_version(cpu):
    result = cpu.run(SMALL, output="out")
    for path, message in [
        ("absent.h5", "cannot read"),
        (result.field_files[0], "no checkpoint"),
        ("out", "no checkpoint"),
    ]:
        assert message in cpu.run(SMALL, "--restart", path, status=2).stderr
    with h5py.File(checkpoint(result, 40), "r+") as file:
        file.attrs["format_version"] = 99
    assert "format version 99" in cpu.run(SMALL, "--resume", output="out", status=2).stderr
    assert result.checkpoint_steps == [30, 40]
