"""A run that is stopped, killed or starved of disk loses nothing."""

import os
import random
import shlex
import signal
import subprocess
import time

import pytest
from cases import stirred, tunnel
from harness import Result, assert_same_fields, await_file, contents

ENDLESS = stirred((20, 18, 16), "fp32", steps=1e9) | {"monitor": {"every_steps": 20}}
STOP_NAMES = ["USR1", "USR2", "TERM", "INT", "HUP", "XCPU"]
STOP_SIGNALS = [signal.Signals[f"SIG{name}"] for name in STOP_NAMES]


def wait_for_plan(process):
    assert any(line.startswith(("  output", "out holds")) for line in process.stdout)


def assert_resumes_as_if_unbroken(solver, case):
    stopped = Result(4, "", "", solver.folder / "out")
    step = stopped.summary["steps"]
    assert stopped.summary["status"] == "stopped"
    assert stopped.checkpoint_steps == [step]
    assert stopped.indexed_steps == [0, step]
    case = case | {"time": {"steps": step + 30}}
    resumed, unbroken = solver.run(case, "--resume", output="out"), solver.run(case)
    assert_same_fields(resumed, unbroken)
    assert resumed.monitor["step"].tolist() == unbroken.monitor["step"].tolist()
    assert resumed.indexed_steps == sorted([step, *unbroken.indexed_steps])


@pytest.mark.parametrize(
    ("number", "ranks"),
    [(number, None) for number in STOP_SIGNALS] + [(signal.SIGUSR1, 3)],
)
def test_a_signal_stops_the_run_with_a_checkpoint(solver, number, ranks):
    with solver.running(ENDLESS, ranks=ranks) as process:
        wait_for_plan(process)
        process.send_signal(number)
        assert process.wait(60) == 4
    assert_resumes_as_if_unbroken(solver, ENDLESS)


def test_a_run_under_nohup_outlives_its_terminal(cpu):
    case = ENDLESS | {"output": {"every_steps": 200}}
    command = ["nohup", *cpu.command(cpu.write(case), "--output", "out")]
    with subprocess.Popen(command, cwd=cpu.folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            wait_for_plan(process)
            process.send_signal(signal.SIGHUP)
            latest = max(Result(0, "", "", cpu.folder / "out").snapshot_steps, default=0)
            await_file(cpu.folder / f"out/fields_{latest + 600:09}.h5", process)
        finally:
            process.kill()


@pytest.mark.parametrize("ranks", [None, 2])
def test_output_that_cannot_be_written_leaves_a_checkpoint(cpu, ranks):
    case = tunnel(steps=1e9, output={"every_steps": 200})
    with cpu.running(case, ranks=ranks) as process:
        await_file(cpu.folder / "out/fields.xmf2", process)
        (cpu.folder / "full").symlink_to("/dev/full")
        (cpu.folder / "full").rename(cpu.folder / "out/flow_x_max.csv")
        assert process.wait(60) == 1
    (step,) = Result(1, "", "", cpu.folder / "out").checkpoint_steps
    (cpu.folder / "out/flow_x_max.csv").unlink()
    case["time"] = {"steps": step + 10}
    resumed, unbroken = cpu.run(case, "--resume", output="out"), cpu.run(case)
    assert_same_fields(resumed, unbroken)
    for name in ("monitor", "forces_ball", "probe_line"):
        assert resumed.history(name)["step"].tolist() == unbroken.history(name)["step"].tolist()


def test_a_folder_that_is_moved_during_the_run_leaves_a_checkpoint(cpu):
    with cpu.running(ENDLESS) as process:
        await_file(cpu.folder / "out/fields.xmf2", process)
        (cpu.folder / "out").rename(cpu.folder / "moved")
        assert process.wait(60) == 1
    (step,) = Result(1, "", "", cpu.folder / "out").checkpoint_steps
    case = ENDLESS | {"time": {"steps": step + 10}}
    assert_same_fields(cpu.run(case, "--resume", output="out"), cpu.run(case))


def test_a_library_that_mpi_loads_does_not_keep_the_signal(cpu, monkeypatch):
    monkeypatch.setenv("HWLOC_COMPONENTS", "")  # lets PoCL load, where it is installed
    with cpu.running(ENDLESS) as process:
        wait_for_plan(process)
        process.send_signal(signal.SIGUSR1)
        assert process.wait(60) == 4


def test_the_wall_clock_limit_stops_the_run_with_a_checkpoint(cpu):
    result = cpu.run(ENDLESS, "--set", "time.wall_minutes=0.03", output="out", ranks=2, status=4)
    assert result.stderr.count("stopped by time.wall_minutes") == 1
    assert_resumes_as_if_unbroken(cpu, ENDLESS)


def test_a_stopped_run_whose_checkpoint_is_gone_is_not_wiped(cpu):
    result = cpu.run(ENDLESS, "--set", "time.wall_minutes=1e-6", output="out", status=4)
    next(result.folder.glob("checkpoint_*")).unlink()
    assert "--overwrite" in cpu.run(ENDLESS, "--resume", output="out", status=2).stderr


@pytest.mark.long
def test_fifty_kills_lose_nothing(cpu):
    case = ENDLESS | {
        "output": {"every_steps": 35},
        "monitor": {"every_steps": 4},
        "checkpoint": {"every_steps": 10},
    }
    chance, so_far = random.Random(1), Result(-9, "", "", cpu.folder / "out")
    for _ in range(50):
        with cpu.running(case) as process:
            wait_for_plan(process)
            time.sleep(chance.uniform(0, 0.08))
            assert process.poll() is None
        if (so_far.folder / "fields.xmf2").exists():
            assert set(so_far.indexed_steps) <= set(so_far.snapshot_steps)

    case |= {"time": {"steps": max(so_far.checkpoint_steps, default=0) + 50}}
    resumed, unbroken = cpu.run(case, "--resume", output="out"), cpu.run(case)
    assert contents(resumed.folder, "summary.json") == contents(unbroken.folder, "summary.json")


def on_a_small_disk(solver, spare_bytes, *arguments, ranks):
    """Runs with the folder `out` on a disk that has this much room left."""
    used = sum(-(-path.stat().st_size // 4096) * 4096 for path in (solver.folder / "out").iterdir())
    script = f"""mkdir disk && mount -t tmpfs -o size={used + spare_bytes} none disk || exit 77
        cp out/* disk && {shlex.join(solver.command(*arguments, "--output", "disk", ranks=ranks))}
        status=$?; rm out/*; cp disk/* out; exit $status"""
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script]
    done = subprocess.run(command, cwd=solver.folder, capture_output=True, text=True, timeout=120)
    if done.returncode == 77 or done.stderr.startswith("unshare:"):
        pytest.skip("cannot mount a small disk here")
    return done


@pytest.mark.parametrize("ranks", [None, 4, 8])
@pytest.mark.parametrize(
    ("spare_bytes", "victim"),
    [(100_000, "fields_000000020.h5"), (1_500_000, "checkpoint_000000020.h5")],
)
def test_a_full_disk_is_reported_and_the_older_checkpoint_is_sound(cpu, ranks, spare_bytes, victim):
    case = stirred((40, 40, 40), "fp32", steps=20) | {"checkpoint": {"keep": 1}}
    first = cpu.run(case, "--set", "time.steps=10", output="out")
    done = on_a_small_disk(cpu, spare_bytes, "input.cfg", "--resume", ranks=ranks)
    assert done.returncode == 1
    assert (
        done.stderr.count("No space left") == done.stderr.count(f"cannot write disk/{victim}") == 1
    )
    assert first.checkpoint_steps == [10]
    assert not [name for name in os.listdir(first.folder) if "partial" in name]
    assert_same_fields(cpu.run(case, "--resume", output="out"), cpu.run(case))


def test_overwriting_frees_a_disk_that_is_full(cpu):
    cpu.run(stirred((20, 20, 20), "fp32", steps=10), output="out")
    done = on_a_small_disk(cpu, 0, "input.cfg", "--overwrite", "--set=time.steps=0", ranks=None)
    assert done.returncode == 0, done.stderr
