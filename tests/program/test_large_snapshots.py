"""Snapshots of over 8 MiB, which the ranks write while they go on stepping."""

import math
import signal

import h5py
import pytest
from cases import OUTLET, in_lattice_units, inlet, refined, sphere, stirred
from harness import await_file, content
from preload import preload_disk


def large(steps, **groups):
    """The solid cells come before the averages, and leave those at an odd offset."""
    case = stirred((83, 81, 79), "fp32", steps)
    case["output"]["every_steps"] = 2
    extra = {"geometry": [sphere([40, 30, 20], 9)], "averages": {"start": 3}}
    return case | extra | {"checkpoint": {"at_end": False}} | groups


@pytest.mark.parametrize("grid", [[1, 1, 1], [1, 1, 2], [3, 1, 1]])
def test_they_hold_what_is_written_at_once(solver, grid):
    """With a stride, the same run's snapshots are small."""
    ranks = math.prod(grid)
    behind = solver.run(large(5), f"--set=domain.ranks={grid}", ranks=ranks if ranks > 1 else None)
    at_once = solver.run(large(5), "--set=output.stride=2")
    assert behind.snapshot_steps == behind.indexed_steps == [0, 2, 4, 5]
    for one, other in zip(behind.field_files, at_once.field_files, strict=True):
        with h5py.File(one) as whole, h5py.File(other) as part:
            assert list(whole) == list(part)
            for name in whole:
                assert whole[name][...][::2, ::2, ::2].tobytes() == part[name][...].tobytes()
    assert not list(behind.folder.glob("*.partial"))


def test_those_of_levels_do_not_depend_on_the_ranks(solver):
    case = large(2, refine=[refined(1, [26, 16, 6], [54, 44, 34])])
    one, three = solver.run(case), solver.run(case, ranks=3)
    assert content(one.field_files[-1]) == content(three.field_files[-1])


def test_a_disk_that_is_full_for_one_ranks_thread_ends_the_run(cpu, monkeypatch):
    preload_disk(cpu.folder, monkeypatch, full_rank=1, full_name="fields_000000002")
    result = cpu.run(large(5), ranks=2, status=1)
    assert "fields_000000002.h5: No space left on device" in result.stderr
    assert result.snapshot_steps == result.indexed_steps == [0]
    assert result.checkpoint_steps
    assert not list(result.folder.glob("*.partial"))


@pytest.mark.long
def test_one_appears_while_the_run_goes_on(solver):
    case = large(10**9, checkpoint={"every_steps": 10**9})
    case["output"]["every_steps"] = 10**9
    with solver.running(case) as run:
        await_file(solver.folder / "out" / "fields.xmf2", run)
        with h5py.File(solver.folder / "out" / "fields_000000000.h5") as file:
            assert file["velocity"][-1, -1, -1].any()
        run.send_signal(signal.SIGTERM)
        assert run.wait(60) == 4


def test_a_run_that_diverges_keeps_its_last_one(solver):
    case = in_lattice_units((83, 81, 79), 0.1, 9, "fp32", fluid={"acceleration": [0.5, 0, 0]})
    result = solver.run(case, status=3)
    assert result.snapshot_steps == result.indexed_steps == [0]


def test_a_run_that_fails_keeps_its_last_one(solver):
    faces = {"x_min": inlet(0.01, 0, 0, factor="t == 2.5 ? log(-1) : 1"), "x_max": OUTLET}
    case = in_lattice_units((83, 81, 79), 0.1, 6, "fp32", boundaries=faces)
    result = solver.run(case, "--set=output.every_steps=2", status=2)
    assert result.snapshot_steps == result.indexed_steps == [0, 2]
