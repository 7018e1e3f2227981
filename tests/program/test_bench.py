"""lbm3d --bench. Its figures are held against one another, never against a speed."""

import json

import pytest
from harness import assert_close, tool
from PIL import Image

UPDATE_BYTES = {
    ("cumulant", "q16"): 40,
    ("cumulant", "fp32"): 80,
    ("cumulant", "fp64"): 160,
    ("bgk", "fp32"): 152,
    ("bgk", "fp64"): 304,
}


def bench(solver, *arguments, **options):
    result = solver.call("--bench", "--json", "bench.json", *arguments, **options)
    return result, json.loads((solver.folder / "bench.json").read_text())


def test_every_scheme_is_measured_checked_and_drawn(solver):
    result, report = bench(solver, "--size", 24)
    assert (report["device"], report["ranks"], report["size"]) == (solver.device, 1, 24)
    assert report["device_name"] in result.stdout
    rates = report["gb_per_second"]
    measured = [name for name, rate in rates.items() if rate is not None and rate > 0]
    assert measured == (list(rates) if solver.device == "gpu" else ["copy", "triad"])

    rows = {(row["collision"], row["precision"], row["boundaries"]): row for row in report["steps"]}
    assert list(rows) == [(*key, sides) for key in UPDATE_BYTES for sides in ("periodic", "walls")]
    for (collision, precision, _), row in rows.items():
        assert row["bytes_per_cell"] > row["bytes_per_update"] == UPDATE_BYTES[collision, precision]
        assert 0 < row["error"] < 0.005
        assert row["halo_seconds"] is None
        moved = row["mlups"] * row["bytes_per_update"] / 1000
        assert_close(row["share_of_bound"], moved / rates["copy"], relative=1e-12)
        assert f" {row['mlups']:.0f} " in result.stdout
    assert [path.name for path in solver.folder.iterdir()] == ["bench.json"]

    tool("roofline", "bench.json", cwd=solver.folder)
    assert Image.open(solver.folder / "bench.png").convert("L").getextrema() == (0, 255)


@pytest.mark.long
def test_ranks_also_time_their_halos(solver):
    result, report = bench(solver, "--size=16", ranks=2)
    assert report["ranks"] == 2
    assert result.stdout.count("halo GB/s") == 1
    assert all(row["halo_seconds"] > 0 and row["error"] < 0.02 for row in report["steps"])
    assert report["steps"][2]["halo_bytes"] == 4 * 16 * 16 * 40


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--bench --size 3", 2, "--size takes a whole number from 16"),
        ("--bench --size 64^3", 2, 'not "64^3"'),
        ("--bench --size 100000", 1, "not enough memory"),
        ("--bench --json nowhere/bench.json", 2, "cannot write in nowhere"),
        ("--bench --json .", 2, "not an ordinary file"),
        ("--bench input.cfg", 2, "--bench runs cases of its own"),
        ("--bench --check", 2, "--bench runs cases of its own"),
        ("--bench --set time.steps=1", 2, "--bench runs cases of its own"),
        ("input.cfg --size 32", 2, "--size belongs to --bench"),
    ],
)
def test_bad_options_are_refused_before_any_work(cpu, arguments, status, words):
    result = cpu.call(*arguments.split(), status=status)
    assert words in result.stderr
    assert not result.stdout


def test_the_roofline_refuses_other_files(tmp_path):
    (tmp_path / "other.json").write_text("{}")
    for name, words in (("other.json", "not from lbm3d --bench"), ("none.json", "none.json")):
        assert words in tool("roofline", tmp_path / name, status=1).stderr
