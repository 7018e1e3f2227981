"""HDF5 files that several ranks write, on the file systems of clusters."""

import errno
import os

import h5py
import numpy as np
import pytest
from cases import cavity, render, scan, sphere, stirred
from harness import assert_same_fields, content
from preload import preload_disk
from test_survival import on_a_small_disk

LUSTRE_UNSUPPORTED = 524  # the kernel's own ENOTSUPP


def case_of_size(folder, text_bytes):
    """A checkpoint records no comments, so the bulk is a scan's list of pore values."""
    solid = np.zeros((4, 4, 4), bool)
    solid[1, 1, 1] = True
    rock = scan(folder, solid, fluid=[0])
    case = cavity(4, time={"steps": 2}, output={"pictures": False}, geometry=[rock])
    rock["fluid"] += [255] * ((text_bytes - len(render(case))) // len(", 255"))
    return render(case).ljust(text_bytes)


@pytest.mark.parametrize("ranks", [None, 2, 8])
@pytest.mark.parametrize(
    "text_bytes", [1000, 5000, 70_000, pytest.param(1 << 20, marks=pytest.mark.long)]
)
def test_a_case_of_any_size_is_checkpointed(cpu, text_bytes, ranks):
    """HDF5 stores an attribute differently past 4 KB, and again past 64 KB."""
    case = case_of_size(cpu.folder, text_bytes)
    assert len(case) == text_bytes
    result = cpu.run(case, ranks=ranks, output="out")
    with h5py.File(result.folder / "checkpoint_000000002.h5") as file:
        assert file.attrs["case"].count(b", 255") == case.count(", 255")
    resumed = cpu.run(case, "--resume", "--set=time.steps=3", output="out")
    assert "checkpoint_000000002.h5" in resumed.stdout


def test_seventy_probes_are_checkpointed_on_two_ranks(cpu):
    probes = [{"name": f"probe_{number}", "at": [0.1, 0.2, 0.3]} for number in range(100, 170)]
    case = cavity(probes=probes)
    assert cpu.run(case, ranks=2).checkpoint_steps == [10]


@pytest.mark.parametrize("split", [[4, 1, 1], [2, 2, 1], [1, 2, 2]])
def test_any_split_writes_its_files_in_few_pieces(cpu, monkeypatch, split):
    case = stirred((64, 64, 64), "fp32", steps=1)
    alone = cpu.run(case)
    log = preload_disk(cpu.folder, monkeypatch)
    result = cpu.run(case, "--set", f"domain.ranks={split}", ranks=4)
    assert_same_fields(result, alone)
    files = len(list(result.folder.glob("*.h5")))
    assert files <= log.read_text().count("write \n") <= 20 * files


@pytest.mark.parametrize(
    ("cells", "split", "output"),
    [
        ((131, 101, 83), [3, 1, 1], {}),  # five stripes of planes, for three ranks
        ((600, 500, 2), [2, 2, 1], {}),  # stripes of rows, which only some ranks hold
        ((23, 19, 17), [2, 2, 2], {"stride": 3, "box": {"min": [13, 2, 1], "max": [23, 18, 16]}}),
    ],
)
def test_stripes_hold_what_one_rank_writes(cpu, cells, split, output):
    case = stirred(cells, "fp32", steps=0) | {"checkpoint": {"at_end": False}}
    case["output"] |= output
    result = cpu.run(case, "--set", f"domain.ranks={split}", ranks=np.prod(split))
    assert content(result.field_files[0]) == content(cpu.run(case).field_files[0])


def test_a_preview_is_the_same_on_any_split(cpu):
    case = stirred((23, 19, 17), "fp32") | {"geometry": [sphere([11, 9, 8], 5)]}
    alone, split = (
        cpu.run(case, "--check"),
        cpu.run(case, "--check", "--set=domain.ranks=[2,2,1]", ranks=4),
    )
    assert content(split.folder / "preview.h5") == content(alone.folder / "preview.h5")


@pytest.mark.parametrize(("number", "ranks"), [(LUSTRE_UNSUPPORTED, 2), (errno.EOPNOTSUPP, None)])
def test_a_disk_that_cannot_reserve_space_is_written_to(cpu, monkeypatch, number, ranks):
    expected = cpu.run(cavity())
    preload_disk(cpu.folder, monkeypatch, fallocate_errno=number)
    result = cpu.run(cavity(), ranks=ranks)
    assert result.checkpoint_steps == [10]
    assert_same_fields(result, expected)


def test_an_exhausted_quota_is_found_before_writing(cpu, monkeypatch):
    preload_disk(cpu.folder, monkeypatch, fallocate_errno=errno.EDQUOT)
    assert cpu.run(cavity(), ranks=2, status=1).stderr.count("Disk quota exceeded") == 1


def assert_only_the_older_files_remain(folder, message, victim):
    assert message.count("lbm3d: cannot write ") == 1
    assert victim in message
    assert not (folder / victim).exists()
    assert (folder / "checkpoint_000000001.h5").exists()
    assert not list(folder.glob("*.partial"))


@pytest.mark.parametrize(
    ("victim", "failure"),
    [
        ("fields_000000002.h5", {"full_rank": 0}),
        ("fields_000000002.h5", {"full_rank": 1}),
        ("fields_000000002.h5", {"full_rank": 1, "full_at_sync": 1}),
        ("checkpoint_000000002.h5", {"full_rank": 1}),
    ],
)
def test_a_write_that_fails_on_one_rank_ends_them_all(cpu, monkeypatch, victim, failure):
    """The grid has three stripes, so rank 1 fails while the others have more to exchange."""
    case = stirred((96, 96, 64), "fp32", steps=2) | {"checkpoint": {"keep": 1}, "initial": {}}
    cpu.run(case, "--set=time.steps=1", output="out")
    settings = {"fallocate_errno": LUSTRE_UNSUPPORTED, "full_name": victim}
    preload_disk(cpu.folder, monkeypatch, **settings, **failure)
    split = "--set=domain.ranks=[2,1,1]"
    result = cpu.run(case, "--resume", split, output="out", ranks=2, status=1)
    assert_only_the_older_files_remain(result.folder, result.stderr, victim)


@pytest.mark.parametrize(
    ("spare_bytes", "victim"),
    [(100_000, "fields_000000002.h5"), (1_500_000, "checkpoint_000000002.h5")],
)
def test_a_full_disk_that_cannot_reserve_space_is_reported(cpu, monkeypatch, spare_bytes, victim):
    case = stirred((40, 40, 40), "fp32", steps=2) | {"checkpoint": {"keep": 1}}
    first = cpu.run(case, "--set=time.steps=1", output="out")
    preload_disk(cpu.folder, monkeypatch, fallocate_errno=LUSTRE_UNSUPPORTED)
    arguments = "input.cfg", "--resume", "--set=domain.ranks=[2,2,1]"
    done = on_a_small_disk(cpu, spare_bytes, *arguments, ranks=4)
    assert done.returncode == 1
    assert_only_the_older_files_remain(first.folder, done.stderr, victim)


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_hard_link_to_an_unfinished_file_is_not_cut(cpu, ranks):
    """A preview's name is known beforehand, and nothing tidies its folder first."""
    case = cavity(geometry=[sphere([0.5] * 3, 0.2)])
    folder = cpu.run(case, "--check", output="out").folder
    copy = cpu.folder / "copy.h5"
    copy.write_bytes(before := (folder / "preview.h5").read_bytes() + b"more")
    os.link(copy, folder / "preview.h5.partial")
    cpu.run(case, "--check", output="out", ranks=ranks)
    assert copy.read_bytes() == before
