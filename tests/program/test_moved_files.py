"""A user may move any finished file out of the folder, at any moment of a run."""

import itertools
import json
import shutil

import pytest
from cases import cavity
from harness import MANIFEST
from preload import preload

CASE = cavity(
    4,
    time={"steps": 4},
    monitor={"every_steps": 1},
    output={"every_steps": 2, "pictures": False},
    checkpoint={"every_steps": 2, "keep": 1},
)


def runs_that_lose(name, cpu, monkeypatch):
    """One for each moment at which lbm3d looks at the file, with the path of the moved file."""
    preload("moved_file", cpu.folder, monkeypatch)
    monkeypatch.setenv("MOVE_FROM", f"out/{name}")
    for moment in itertools.count(1):
        moved = cpu.folder / f"moved_{moment}"
        monkeypatch.setenv("MOVE_TO", str(moved))
        monkeypatch.setenv("MOVE_AT", str(moment))
        result = cpu.run(CASE, output="out")
        if not moved.exists():
            assert moment > 1
            return
        yield result, moved
        shutil.rmtree(result.folder)


def test_a_history_begins_again_and_loses_no_row(cpu, monkeypatch):
    header, *rows = (cpu.run(CASE).folder / "monitor.csv").read_text().splitlines()
    for result, moved in runs_that_lose("monitor.csv", cpu, monkeypatch):
        parts = [path for path in (moved, result.folder / "monitor.csv") if path.exists()]
        lines = [path.read_text().splitlines() for path in parts]
        assert all(part[0] == header for part in lines)
        assert [row for part in lines for row in part[1:]] == rows
        assert ("begins again" in result.stderr) == (len(parts) == 2)


def test_the_manifest_begins_again(cpu, monkeypatch):
    for result, _ in runs_that_lose(MANIFEST, cpu, monkeypatch):
        run, *files = map(json.loads, (result.folder / MANIFEST).read_text().splitlines())
        assert "lineage" in run
        assert {"monitor.csv", "checkpoint_000000004.h5"} <= {line["file"] for line in files}


@pytest.mark.parametrize("name", ["fields.xmf2", "fields_000000002.h5", "checkpoint_000000002.h5"])
def test_the_run_goes_on_without_a_file(cpu, monkeypatch, name):
    for result, _ in runs_that_lose(name, cpu, monkeypatch):
        assert (result.stderr, result.checkpoint_steps) == ("", [4])
