import itertools
import math
import os
from pathlib import Path

import pytest
from cases import cavity
from harness import ROOT, Solver

SAMPLE_WORK = 1_500_000  # updates of a cell, which take the sanitizers about a second
SAMPLE_CASES = 5


def pytest_addoption(parser):
    parser.addoption("--program", type=Path, default=ROOT / "lbm3d", help="the lbm3d to test")
    parser.addoption(
        "--require-gpu", action="store_true", help="fail a test that lacks a GPU or a tool for it"
    )
    parser.addoption("--sample", action="store_true", help="run only what the sanitizers repeat")


def sample_of(cases):
    """Those of one test function's cases that the sanitizers repeat.

    A test that runs on each device varies a flow, and its first case stands for the rest.
    Any other mostly varies the input, so each case may reach code of its own. Where there are
    many, they mostly share their code, and a few from all over the list stand for them.
    """
    cases = [case for case in cases if not case.get_closest_marker("long")]
    if not cases or "solver" in cases[0].fixturenames:
        return cases[:1]
    return cases[:: math.ceil(len(cases) / SAMPLE_CASES)]


@pytest.hookimpl(trylast=True)  # after -m has left out the GPU's cases
def pytest_collection_modifyitems(config, items):
    if config.getoption("--sample"):
        functions = itertools.groupby(items, key=lambda item: item.function)
        kept = [case for _, cases in functions for case in sample_of(cases)]
        config.hook.pytest_deselected(items=[item for item in items if item not in kept])
        items[:] = kept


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


@pytest.fixture
def unavailable(request):
    """The function that ends a GPU test which lacks something, given the reason."""
    return pytest.fail if request.config.getoption("--require-gpu") else pytest.skip


def open_solver(request, device):
    if device == "gpu" and "no usable GPU" in request.getfixturevalue("gpu_refusal"):
        request.getfixturevalue("unavailable")("no usable GPU")
    program, folder = request.getfixturevalue("program"), request.getfixturevalue("tmp_path")
    limit = SAMPLE_WORK if request.config.getoption("--sample") else None
    return Solver(program, folder, device, work_limit=limit)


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
