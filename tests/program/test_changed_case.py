"""A resumed run compares what the user set with what its checkpoint or its folder records."""

import h5py
import numpy as np
import pytest
import xxhash
from cases import cavity, scan
from harness import assert_close, contents

AVERAGED = cavity(averages={"start": 0})


@pytest.mark.parametrize("checkpoint", [True, False])
@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("fluid.viscosity=0.1", "fluid.viscosity was 0.02 and is now 0.1"),
        ("boundaries.y_max.velocity.[0]=2", "velocity was [1, 0, 0] and is now [2, 0, 0]"),
        ("initial.noise=0.01", "initial.noise was 0 and is now 0.01"),
        ('probes=({name="p"; at=[0,0,0];})', "probes.[p].at was not given and is now [0, 0, 0]"),
    ],
)
def test_a_finished_run_is_not_passed_off_as_another_case(cpu, setting, message, checkpoint):
    case = cavity(checkpoint={"at_end": checkpoint})
    before = contents(cpu.run(case, output="out").folder)
    result = cpu.run(case, "--resume", "--set", setting, output="out", status=2)
    assert message in result.stderr
    assert contents(result.folder) == before


def test_a_finished_run_is_not_passed_off_as_another_geometry(cpu):
    corner = np.indices((8, 8, 8)).sum(axis=0) < 4
    case = cavity(geometry=[scan(cpu.folder, corner)], checkpoint={"at_end": False})
    cpu.run(case, output="out")
    scan(cpu.folder, corner[::-1])
    assert "geometry has other" in cpu.run(case, "--resume", output="out", status=2).stderr


@pytest.mark.parametrize(
    "setting",
    ["time.wall_minutes=9", "checkpoint.keep=5", "fluid.density=1.0", "initial.pressure=0.0"],
)
def test_what_changes_no_result_leaves_a_finished_run_as_it_is(cpu, setting):
    cpu.run(cavity(), output="out")
    assert "nothing to do" in cpu.run(cavity(), "--resume", "--set", setting, output="out").stdout


def test_a_forgotten_override_is_named_and_the_averages_begin_afresh(cpu):
    cpu.run(AVERAGED, "--set=fluid.viscosity=0.05", "--set=monitor.every_steps=5", output="out")
    result = cpu.run(AVERAGED, "--resume", "--set", "time.steps=12", output="out")
    assert "warning: fluid.viscosity was 0.05 and is now 0.02" in result.stderr
    assert "are of another flow" in result.stderr
    assert "monitor.every_steps was 5 and is now 100" in result.stdout
    assert "time.steps was 10 and is now 12" in result.stdout
    assert result.summary["average_samples"] == 3
    again = cpu.run(AVERAGED, "--resume", "--set", "time.steps=13", output="out")
    assert again.stderr == ""
    assert again.summary["average_samples"] == 4


def test_the_averages_go_on_when_only_the_output_changes(cpu):
    cpu.run(AVERAGED, "--set=time.steps=4", "--set=output.pictures=false", output="out")
    resumed, unbroken = cpu.run(AVERAGED, "--resume", output="out"), cpu.run(AVERAGED)
    assert resumed.summary["average_samples"] == 11
    assert_close(resumed.array("mean_velocity"), unbroken.array("mean_velocity"))


@pytest.mark.parametrize(("mark", "named"), [(" # default", False), ("", True)])
def test_another_default_is_no_difference(cpu, mark, named):
    """The checkpoint is edited to be that of a release whose default was 7."""
    with h5py.File(
        cpu.run(cavity(), output="out").folder / "checkpoint_000000010.h5", "r+"
    ) as file:
        text = file.attrs["case"].decode()
        assert "every_steps = 100; # default" in text
        text = text.replace("every_steps = 100; # default", f"every_steps = 7;{mark}")
        file.attrs["case"] = np.bytes_(text)
        file.attrs["case_checksum"] = np.uint64(xxhash.xxh64_intdigest(text))
    result = cpu.run(cavity(time={"steps": 12}), "--resume", output="out")
    assert ("monitor.every_steps was 7" in result.stdout) == named


def test_a_checkpoint_is_not_passed_off_as_another_flow_s_last_step(cpu):
    (cpu.run(cavity(), output="out").folder / "summary.json").unlink()
    result = cpu.run(cavity(), "--resume", "--set=fluid.viscosity=0.1", output="out", status=2)
    assert "fluid.viscosity was 0.02" in result.stderr


def test_the_warning_s_advice_undoes_a_forgotten_override(cpu):
    case = AVERAGED | {"checkpoint": {"keep": 1}}
    thick, later = "--set=fluid.viscosity=0.05", "--set=time.steps=20"
    cpu.run(case, thick, output="out")
    warning = cpu.run(case, "--resume", later, output="out").stderr.splitlines()[0]
    mended = cpu.run(case, thick, later, *warning.split(" and add ")[1].split(), output="out")
    assert_close(mended.array("mean_velocity"), cpu.run(case, thick, later).array("mean_velocity"))
