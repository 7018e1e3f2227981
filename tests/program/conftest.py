import os
from pathlib import Path

import pytest
from cases import cavity
from harness import ROOT, Solver


def pytest_addoption(parser):
    parser.addoption("--program", type=Path, default=ROOT / "lbm3d", help="the lbm3d to test")


def pytest_configure():
    # Tests run side by side, and threads that share a core wait long for one another.
    if "PYTEST_XDIST_WORKER" in os.environ:
        os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def program(request):
    return request.config.getoption("--program").resolve()


@pytest.fixture(scope="session")
def gpu_refusal(program, tmp_path_factory):
    """Why there is no GPU; empty if there is one."""
    solver = Solver(program, tmp_path_factory.mktemp("probe"), "gpu")
    return solver.run(cavity(), "--check", status=None).stderr


def open_solver(request, device):
    if device == "gpu" and "no usable GPU" in request.getfixturevalue("gpu_refusal"):
        pytest.skip("no usable GPU")
    return Solver(request.getfixturevalue("program"), request.getfixturevalue("tmp_path"), device)


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def solver(request):
    """Runs a test on each device."""
    return open_solver(request, request.param)


@pytest.fixture(params=["cumulant", "trt", "bgk"])
def each_collision(request, solver):
    """The same, and with each collision."""
    solver.settings = [f"--set=solver.collision={request.param}"]
    return solver


@pytest.fixture
def cpu(request):
    """For tests in which the device plays no part."""
    return open_solver(request, "cpu")


@pytest.fixture(params=[pytest.param("gpu", marks=pytest.mark.gpu)])
def gpu(request):
    return open_solver(request, request.param)
