"""Runs across two network namespaces, which have their own host names and stand for two nodes."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
from dataclasses import dataclass

import pytest
from cases import cavity, stirred, tunnel
from harness import Solver, assert_same_fields
from preload import preload_disk

pytestmark = pytest.mark.long

ADDRESSES = ["192.0.2.1", "192.0.2.2"]  # of a network that exists only between the namespaces

# mpirun calls this in place of ssh, with a node's address and a command. Each node has a scratch
# folder of its own, and the second cannot see what the first puts in the folder `unshared`.
AGENT = """#!/bin/sh
node=${{1##*.}}
shift
export TMPDIR={folder}/scratch$node
exec ip netns exec {prefix}$node unshare --uts sh -c "hostname node$node
    [ $node = 1 ] || mount -t tmpfs none {folder}/unshared
    $*"
"""


@dataclass
class TwoNodes(Solver):
    """The program, started by an mpirun on the first node with half of the ranks on each."""

    def command(self, *arguments, ranks=None):
        agent = self.folder / "agent"
        hosts = ",".join(f"{address}:{ranks // 2}" for address in ADDRESSES)
        launcher = f"""env HWLOC_COMPONENTS=-opencl mpirun --allow-run-as-root --bind-to none
            -n {ranks} --host {hosts} --mca plm_rsh_agent {agent} --mca mpi_yield_when_idle 1
            --mca pml ob1 --mca btl self,vader,tcp"""
        script = self.folder / "launch"
        script.write_text(shlex.join([*launcher.split(), *super().command(*arguments)]))
        return [str(agent), ADDRESSES[0], "sh", str(script)]


def ip(arguments, check=True):
    return subprocess.run(["ip", *arguments.split()], capture_output=True, text=True, check=check)


@pytest.fixture
def nodes(program, tmp_path):
    prefix = f"lbm3d-test-{os.getpid()}-"
    if not shutil.which("ip") or ip(f"netns add {prefix}1", check=False).returncode:
        pytest.skip("cannot make network namespaces here")
    try:
        ip(f"netns add {prefix}2")
        ip(f"link add wire netns {prefix}1 type veth peer name wire netns {prefix}2")
        for node, address in enumerate(ADDRESSES, 1):
            ip(f"-n {prefix}{node} address add {address}/24 dev wire")
            ip(f"-n {prefix}{node} link set wire up")
            ip(f"-n {prefix}{node} link set lo up")
            (tmp_path / f"scratch{node}").mkdir()
        (tmp_path / "unshared").mkdir()
        (tmp_path / "agent").write_text(AGENT.format(folder=tmp_path, prefix=prefix))
        (tmp_path / "agent").chmod(0o755)
        yield TwoNodes(program, tmp_path, "cpu", runs=100)
    finally:
        for node in (1, 2):
            for process in ip(f"netns pids {prefix}{node}", check=False).stdout.split():
                with contextlib.suppress(ProcessLookupError):  # of a run that hung
                    os.kill(int(process), signal.SIGKILL)
            ip(f"netns delete {prefix}{node}", check=False)


def bytes_on_the_wire(nodes):
    counter = "cat /sys/class/net/wire/statistics/rx_bytes"
    return int(subprocess.check_output([nodes.folder / "agent", ADDRESSES[1], counter]))


def test_two_nodes_give_one_ranks_bits_and_restart_on_another_split(cpu, nodes):
    case, halfway = tunnel(), "--set=time.steps=20"
    first = nodes.run(case, halfway, "--set=domain.ranks=[2,2,1]", ranks=4, output="out")
    assert bytes_on_the_wire(nodes) > 20 * 17 * 13 * 5 * 4  # a face's populations at each step
    assert_same_fields(first, cpu.run(case, halfway))
    resumed = nodes.run(case, "--resume", "--set=domain.ranks=[1,1,2]", ranks=2, output="out")
    assert "checkpoint_000000020.h5" in resumed.stdout
    assert_same_fields(resumed, cpu.run(case))


def test_two_nodes_make_no_scratch_files_even_on_a_long_path(nodes, monkeypatch):
    log = preload_disk(nodes.folder, monkeypatch)
    output = f"{'a' * 150}/{'b' * 150}"
    result = nodes.run(cavity(), ranks=2, output=output)
    assert result.checkpoint_steps == [10]
    created = [line for line in log.read_text().splitlines() if output in line]
    assert any(line.endswith(".h5.partial") for line in created)
    assert not [line for line in created if ".h5.partial." in line]
    assert "sharedfp" not in result.stderr


def test_a_folder_that_one_node_cannot_see_is_named(nodes):
    result = nodes.run(stirred((8, 8, 8), "fp32"), ranks=2, output="unshared/out", status=1)
    assert "from node2" in result.stderr
    assert "all nodes share" in result.stderr
