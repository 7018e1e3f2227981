"""A run replaces and removes only the files that lbm3d wrote."""

import contextlib
import fcntl
import json
import shutil
import signal
import subprocess

import h5py
import numpy as np
import pytest
from cases import block, cavity, render, scan, sphere
from harness import MANIFEST, Result, assert_same_fields, await_file, content, contents
from preload import preload

CASE = cavity(
    time={"steps": 20},
    monitor={"every_steps": 2},
    output={"every_steps": 10},
    checkpoint={"every_steps": 10},
)
LATER = ["--resume", "--set", "time.steps=30"]
ENDLESS = CASE | {"time": {"steps": 1e9}, "output": {}, "checkpoint": {}}
NAMES = [
    "summary.json",
    "monitor.csv",
    "case.cfg",
    "fields.xmf2",
    "fields_000000010.h5",
    "speed_000000020.png",
]


def cut_off(solver, case=CASE):
    """The folder of a run that was killed before its first checkpoint."""
    with solver.running(case | {"time": {"steps": 1e9}, "checkpoint": {}, "output": {}}) as run:
        await_file(solver.folder / "out/speed_000000000.png", run)
    return solver.folder / "out"


@pytest.mark.parametrize("option", ["--resume", "--overwrite"])
@pytest.mark.parametrize("name", NAMES)
def test_a_file_of_the_user_s_own_is_refused(cpu, name, option):
    cpu.write("step,time\n1,2\n", f"out/{name}")
    result = cpu.run(CASE, option, output="out", status=2)
    assert f"{name} was not written by lbm3d" in result.stderr
    assert contents(result.folder) == {name: b"step,time\n1,2\n"}


def test_resume_starts_afresh_only_over_the_same_case(cpu):
    before = contents(cut_off(cpu))
    case = ENDLESS | {"time": {"steps": 4}}
    other = cpu.run(case, "--resume", "--set", "fluid.viscosity=0.03", output="out", status=2)
    assert "fluid.viscosity was 0.02 and is now 0.03" in other.stderr
    assert contents(other.folder) == before
    assert cpu.run(case, "--resume", output="out").snapshot_steps == [0, 4]


def test_resume_does_not_start_afresh_when_the_checkpoints_were_moved_away(cpu):
    with cpu.running(ENDLESS | {"checkpoint": {"every_steps": 500, "keep": 1e9}}) as run:
        await_file(cpu.folder / "out/checkpoint_000000500.h5", run)
    for path in (cpu.folder / "out").glob("checkpoint_*"):
        path.unlink()
    assert "--overwrite" in cpu.run(ENDLESS, "--resume", output="out", status=2).stderr


EDITS = {
    "units": lambda lines: [lines[0], "-,s,m2/s2,m/s,kg/m3,-", *lines[1:]],
    "title": lambda lines: ["My cavity", *lines],
    "blank": lambda lines: [*lines[:4], "", *lines[4:]],
    "note": lambda lines: [*lines, "looks fine"],
    "crlf": lambda lines: ["\ufeff" + lines[0] + "\r", *(line + "\r" for line in lines[1:])],
    "semicolons": lambda lines: [line.replace(",", ";") for line in lines],
    "column": lambda lines: [lines[0] + ",mine", *(line + ",7" for line in lines[1:])],
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_history_is_kept_whole(cpu, edit):
    path = cpu.run(CASE, output="out").folder / "monitor.csv"
    edited = "\n".join(EDITS[edit](path.read_text().splitlines())).encode()
    path.write_bytes(edited)
    result = cpu.run(CASE, *LATER, output="out")
    assert "kept whole as out/kept_1_monitor.csv" in result.stderr
    assert (result.folder / "kept_1_monitor.csv").read_bytes() == edited
    first = 20 if edit in ("semicolons", "column") else 0
    assert result.monitor["step"].tolist() == list(range(first, 31, 2))


@pytest.mark.parametrize("ending", ["", "\n2", "\n22,0.13,1e-"])
def test_an_unfinished_last_line_costs_no_row(cpu, ending):
    path = cpu.run(CASE, output="out").folder / "monitor.csv"
    path.write_text(path.read_text().removesuffix("\n") + ending)
    assert cpu.run(CASE, *LATER, output="out").stderr == ""
    assert path.read_text() == (cpu.run(CASE, *LATER).folder / "monitor.csv").read_text()


@pytest.mark.parametrize("option", [LATER, ["--overwrite"]])
@pytest.mark.parametrize("name", ["summary.json", "case.cfg", "fields.xmf2", MANIFEST])
def test_an_edited_file_is_set_aside(cpu, name, option):
    path = cpu.run(CASE, output="out").folder / name
    edited = path.read_bytes() + b"# my note\n"
    path.write_bytes(edited)
    cpu.run(CASE, *option, output="out")
    assert path.with_name(f"kept_1_{name}").read_bytes() == edited
    assert b"my note" not in path.read_bytes()


def test_an_annotated_checkpoint_is_not_rotated_away(cpu):
    result = cpu.run(CASE, output="out")
    with h5py.File(result.folder / "checkpoint_000000010.h5", "r+") as file:
        file.attrs["note"] = "for the paper"
    cpu.run(CASE, "--resume", "--set", "time.steps=50", output="out")
    assert result.checkpoint_steps == [10, 40, 50]


@pytest.mark.parametrize("flag", ["-al", "-as"])
def test_a_linked_copy_leaves_the_original_alone(cpu, flag):
    original = cpu.run(CASE, output="out").folder
    (original / "fields.xmf2.partial").write_text("unfinished")
    before = {path.name: path.read_bytes() for path in original.iterdir()}
    for copy in ("back", "on"):
        subprocess.run(["cp", flag, original, cpu.folder / copy], check=True)
    back = ["--restart", "back/checkpoint_000000010.h5", "--overwrite", "--set", "time.steps=12"]
    assert cpu.run(CASE, *back, output="back").monitor["step"][-1] == 12
    assert cpu.run(CASE, *LATER, output="on").stderr == ""
    assert {path.name: path.read_bytes() for path in original.iterdir()} == before


def test_a_plain_copy_of_a_folder_is_still_lbm3d_s_own(cpu):
    shutil.copytree(cpu.run(CASE).folder, cpu.folder / "out", copy_function=shutil.copyfile)
    result = cpu.run(CASE, "--overwrite", "--set", "time.steps=2", output="out")
    assert (result.stderr, result.snapshot_steps, result.checkpoint_steps) == ("", [0, 2], [2])


def test_a_checkpoint_copied_into_an_empty_folder_resumes(cpu):
    (cpu.folder / "out").mkdir()
    shutil.copy(cpu.run(CASE).folder / "checkpoint_000000020.h5", cpu.folder / "out")
    assert_same_fields(cpu.run(CASE, *LATER, output="out"), cpu.run(CASE, *LATER))


@pytest.mark.parametrize("name", ["preview.h5", "preview.xmf2", "preview_y.png"])
def test_a_preview_replaces_only_a_preview(cpu, name):
    case = cavity(geometry=[sphere([0.5] * 3, 0.2)])
    cpu.write("mine", f"mine/{name}")
    result = cpu.run(case, "--check", output="mine")
    assert f"{name} was not written by lbm3d" in result.stderr
    assert contents(result.folder) == {name: b"mine"}

    first = contents(cpu.run(case, "--check", output="out").folder)
    result = cpu.run(case, "--check", "--set", "geometry.[0].radius=0.3", output="out")
    assert set(contents(result.folder)) == set(first)
    assert content(result.folder / "preview.h5") != first["preview.h5"]


def test_a_checkpoint_in_use_is_not_taken_for_damaged(cpu):
    result = cpu.run(CASE, output="out")
    with h5py.File(result.folder / "checkpoint_000000020.h5", "r+"):
        refused = cpu.run(CASE, *LATER, output="out", status=2)
    assert "checkpoint_000000020.h5 is in use" in refused.stderr
    assert "damaged" not in refused.stderr
    assert "at step 20" in cpu.run(CASE, *LATER, output="out").stdout


def test_the_lock_is_on_a_regular_file(cpu):
    """On NFS and Lustre, another node sees only such a lock."""
    with cpu.running(ENDLESS) as run:
        await_file(cpu.folder / "out/monitor.csv", run)
        with (cpu.folder / "out/lbm3d.lock").open("r+") as file, pytest.raises(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        run.send_signal(signal.SIGTERM)
        assert run.wait(60) == 4
    assert not (cpu.folder / "out/lbm3d.lock").exists()


def test_the_index_survives_an_edit_during_the_run(cpu):
    index = cpu.folder / "out/fields.xmf2"
    with cpu.running(ENDLESS | {"output": {"every_steps": 200, "pictures": False}}) as run:
        await_file(index, run)
        kept = index.with_name("kept_1_fields.xmf2")
        while not kept.exists():
            assert run.poll() is None
            with contextlib.suppress(FileNotFoundError), index.open("r+") as file:
                file.write("" if kept.exists() else "mine")
        run.send_signal(signal.SIGTERM)
        assert run.wait(60) == 4
    result = Result(4, "", "", index.parent)
    assert result.indexed_steps == result.snapshot_steps


def test_a_file_system_without_sendfile(cpu, monkeypatch):
    preload("no_sendfile", cpu.folder, monkeypatch)
    assert cpu.run(CASE).indexed_steps == [0, 10, 20]


def test_the_manifest_is_as_documented(cpu):
    folder = cpu.run(cavity(probes=[{"name": 'a "b" é', "at": [0.5] * 3}])).folder
    run, *files = map(json.loads, (folder / MANIFEST).read_text().splitlines())
    assert run["case"] in (folder / "case.cfg").read_text()
    assert f"lineage = {run['lineage']}" in (folder / "case.cfg").read_text()
    assert {line["file"] for line in files} == set(contents(folder))
    assert all(("fingerprint" in line) != line["file"].endswith(".csv") for line in files)


@pytest.mark.long
def test_the_record_of_10000_bodies_runs_again_and_is_replaced_whole(cpu):
    bodies = [block([0, 0, 0], [0.2, 0.2, 0.2], f"b{index}") for index in range(10000)]
    case = cavity(4, geometry=bodies, time={"steps": 0}, checkpoint={"at_end": False})
    recorded = cpu.run(case, output="out").folder / "case.cfg"
    assert recorded.stat().st_size > 2**20
    cpu.call(recorded, "--check", "--output", "again")
    assert not list(cpu.run(cavity(), "--overwrite", output="out").folder.glob("forces_*"))


def test_the_recorded_case_finds_its_files_after_a_move(cpu):
    project = cpu.folder / "project"
    (project / "scans").mkdir(parents=True)
    body = scan(project / "scans", np.indices((8, 8, 8)).sum(axis=0) < 4, file="scans/rock.raw")
    cpu.write(render(cavity(geometry=[body])), "project/input.cfg")
    first = cpu.call("project/input.cfg", "--output", "project/runs/a")
    shutil.copy(project / "runs/a/case.cfg", cpu.folder / "copy.cfg")
    copied = cpu.call("copy.cfg", output="copy.out")
    project.rename(cpu.folder / "moved")
    moved = cpu.call("moved/runs/a/case.cfg", output="case.out")
    first.folder = cpu.folder / "moved/runs/a"
    assert_same_fields(moved, first)
    assert_same_fields(copied, first)
    assert (
        "nothing to do" in cpu.call("moved/input.cfg", "--output", first.folder, "--resume").stdout
    )


def test_a_copied_case_does_not_read_another_file_of_the_same_name(cpu):
    corner = np.indices((8, 8, 8)).sum(axis=0) < 4
    for name, image in (("a", corner), ("b", corner[::-1])):
        (cpu.folder / name / "runs").mkdir(parents=True)
        cpu.write(cavity(geometry=[scan(cpu.folder / name, image)]), f"{name}/input.cfg")
    cpu.call("a/input.cfg", "--output", "a/out")
    shutil.copy(cpu.folder / "a/out/case.cfg", cpu.folder / "b/runs")
    refusal = cpu.call("b/runs/case.cfg", status=2).stderr
    assert "a/rock.raw" in refusal
    assert "b/rock.raw" in refusal


def test_a_large_damaged_checkpoint_is_kept(cpu):
    """The damage lies between the blocks that the manifest's fingerprint samples."""
    case = cavity(56, time={"steps": 2}, output={"fields": []}, checkpoint={"every_steps": 1})
    path = cpu.run(case, output="out").folder / "checkpoint_000000002.h5"
    with path.open("r+b") as file:
        file.seek(75000)
        file.write(b"damaged!")
    cpu.run(case, "--resume", output="out")
    assert b"damaged!" in path.with_name(f"kept_1_{path.name}").read_bytes()
