"""Starting under Slurm and other launchers, which environment variables stand for."""

import pytest
from cases import cavity


def enter_slurm_step(monkeypatch, tasks):
    """What srun sets for the first task of a step, without PMI."""
    settings = {"JOBID": 7, "JOB_ID": 7, "STEPID": 0, "STEP_ID": 0, "PROCID": 0, "LOCALID": 0}
    settings |= {"NODELIST": "localhost", "NODEID": 0, "NNODES": 1, "TASKS_PER_NODE": tasks}
    for name, value in (settings | {"NTASKS": tasks, "STEP_NUM_TASKS": tasks}).items():
        monkeypatch.setenv(f"SLURM_{name}", str(value))


def test_a_slurm_step_of_one_task_needs_no_pmi(cpu, monkeypatch):
    enter_slurm_step(monkeypatch, 1)
    assert cpu.run(cavity()).summary["ranks"] == 1


def test_a_slurm_step_of_several_tasks_without_pmi_is_refused(cpu, monkeypatch):
    enter_slurm_step(monkeypatch, 4)
    result = cpu.run(cavity(), status=2)
    assert "4 tasks" in result.stderr
    assert "srun --mpi=pmix" in result.stderr
    assert not result.folder.exists()
    assert cpu.call("--version").stdout.startswith("lbm3d ")


@pytest.mark.parametrize("ranks", [1, 2])
def test_mpirun_works_inside_a_slurm_step(cpu, monkeypatch, ranks):
    enter_slurm_step(monkeypatch, 4)
    monkeypatch.setenv("OMPI_MCA_plm", "isolated")  # there is no srun to start daemons with
    assert cpu.run(cavity(), ranks=ranks).summary["ranks"] == ranks


def test_the_launcher_of_another_mpi_is_refused(cpu, monkeypatch):
    """MPICH's mpirun sets these, and Open MPI ignores them."""
    monkeypatch.setenv("PMI_RANK", "1")
    monkeypatch.setenv("PMI_SIZE", "3")
    result = cpu.run(cavity(), status=2)
    assert "3 tasks" in result.stderr
    assert not result.folder.exists()
