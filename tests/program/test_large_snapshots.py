"""Snapshots of over 8 MiB, which one rank writes while it goes on stepping."""

import signal

import h5py
import pytest
from cases import OUTLET, in_lattice_units, inlet, sphere, stirred
from harness import await_file, content


def large(steps, **groups):
    """The solid cells come before the averages, and leave those at an odd offset."""
    case = stirred((83, 81, 79), "fp32", steps)
    case["output"]["every_steps"] = 2
    extra = {"geometry": [sphere([40, 30, 20], 9)], "averages": {"start": 3}}
    return case | extra | {"checkpoint": {"at_end": False}} | groups


def test_they_hold_what_is_written_at_once(solver):
    behind, at_once = solver.run(large(5)), solver.run(large(5), ranks=2)
    assert behind.snapshot_steps == behind.indexed_steps == [0, 2, 4, 5]
    for one, other in zip(behind.field_files, at_once.field_files, strict=True):
        assert content(one) == content(other)
    assert not list(behind.folder.glob("*.partial"))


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
