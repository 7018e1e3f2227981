"""Random histories of an output folder lose no byte that the user did not ask to replace."""

import contextlib
import os
import random
import re
import subprocess
import time

import h5py
import pytest
from cases import cavity, sphere
from harness import MANIFEST

SEEDS = int(os.environ.get("LBM3D_SEEDS", "12"))
STRANGERS = [
    "notes.txt",
    "summary.json",
    "monitor.csv",
    "case.cfg",
    "fields.xmf2",
    "forces_ball.csv",
    "forces_measured.csv",
    "probe_b.csv",
    "preview.h5",
    "kept_1_monitor.csv",
    "lbm3d.lock",
    MANIFEST,
    *(f"{stem}_{step:09}.h5" for stem in ("fields", "checkpoint") for step in (0, 8, 24, 48)),
    "speed_000000016.png",
]
CHANGES = [
    {"fluid": {"viscosity": 0.03}},
    {"fluid": {"viscosity": 0.02}},
    {"probes": [{"name": "b", "at": [0.2, 0.2, 0.2]}]},
    {"probes": []},
    {"geometry": [sphere([0.5] * 3, 0.3)]},
    {"output": {"every_steps": 4, "stride": 2}},
]


def step_of(name):
    match = re.fullmatch(r"(?:fields|speed|checkpoint)_(\d{9})\.(?:h5|png)", name)
    return int(match[1]) if match else None


class User:
    """Works on the folder `out`, and remembers every file that they wrote or edited."""

    def __init__(self, solver, seed):
        self.solver, self.chance = solver, random.Random(seed)
        self.folder = solver.folder / "out"
        self.folder.mkdir()
        self.case = cavity(
            6,
            geometry=[sphere([0.5] * 3, 0.2)],
            monitor={"every_steps": 2},
            output={"every_steps": 8},
            checkpoint={"every_steps": 8},
        )
        self.steps, self.own, self.marks = 8, {}, 0

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def mark(self):
        self.marks += 1
        return f"<mark {self.marks}>".encode()

    def add_stranger(self):
        path = self.folder / self.chance.choice(STRANGERS)
        if not path.exists():
            mark = self.mark()
            self.own[mark] = mark
            path.write_bytes(mark)

    def edit(self):
        paths = sorted(path for path in self.folder.iterdir() if ".partial" not in path.name)
        if not paths:
            return
        path, mark = self.chance.choice(paths), self.mark()
        before = path.read_bytes()
        if h5py.is_hdf5(path) and self.chance.random() < 0.5:
            damaged = contextlib.suppress(OSError, KeyError, RuntimeError)  # by an earlier edit
            with damaged, h5py.File(path, "r+") as file:
                file.attrs[mark] = 1
        if path.read_bytes() == before:
            lines = before.splitlines(keepends=True)
            lines.insert(self.chance.choice([0, len(lines) // 2, len(lines)]), mark + b"\n")
            path.write_bytes(b"".join(lines))
        self.own = {old: text for old, text in self.own.items() if text != before}
        self.own[mark] = path.read_bytes()

    def change_case(self):
        self.case |= self.chance.choice(CHANGES)

    def launch(self, *options, kill=False):
        """Checks what became of the folder's files."""
        before = self.files()
        self.steps += self.chance.choice([0, 8, 8, 12])
        name = self.solver.write(self.case | {"time": {"steps": 1e9 if kill else self.steps}})
        command = self.solver.command(name, "--output", "out", *options)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, cwd=self.solver.folder, text=True, **pipes) as run:
            said = ""
            while kill and (line := run.stdout.readline()) and "  output" not in line:
                said += line
            if kill:
                time.sleep(self.chance.uniform(0, 0.03))
                run.kill()
            said += run.stdout.read()
        assert run.returncode in (0, 2, -9 if kill else 0), said
        after = self.files()
        if run.returncode == 2:
            assert after == before, said
        lost = [mark for mark, text in self.own.items() if text not in after.values()]
        assert not lost, said
        restart = re.search(r"restart +at step (\d+)", said)
        if restart:
            self.assert_kept(before, after, int(restart[1]))
        elif "--overwrite" not in options and "--resume" not in options:
            results = [name for name in before if step_of(name) is not None or ".csv" in name]
            assert all(after[name] == before[name] for name in results if "partial" not in name)
        self.steps = max([self.steps, *(step_of(name) or 0 for name in after)])

    @staticmethod
    def assert_kept(before, after, step):
        """The snapshots and the rows up to the checkpoint are still there."""
        lines = {line for text in after.values() for line in text.splitlines()}
        for name, text in before.items():
            if step_of(name) is not None and step_of(name) <= step and "checkpoint" not in name:
                assert after[name] == text, name
            for row in re.findall(rb"(?m)^\d+,.*(?=\n)", text) if name.endswith(".csv") else []:
                assert row in lines or int(row.split(b",")[0]) > step, name

    def restart(self):
        checkpoints = sorted(self.folder.glob("checkpoint_*.h5"))
        if checkpoints:
            overwrite = self.chance.choice([[], ["--overwrite"]])
            self.launch("--restart", self.chance.choice(checkpoints), *overwrite)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_sequence_of_actions_loses_a_byte(cpu, seed):
    user = User(cpu, seed)
    actions = [
        user.launch,
        lambda: user.launch("--check"),
        lambda: user.launch("--overwrite"),
        lambda: user.launch("--overwrite", kill=True),
        *[lambda: user.launch("--resume")] * 3,
        *[lambda: user.launch("--resume", kill=True)] * 2,
        *[user.restart, user.add_stranger, user.change_case, user.edit, user.edit] * 2,
    ]
    user.launch()
    for _ in range(24):
        user.chance.choice(actions)()
