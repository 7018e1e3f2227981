"""The installed program and tools work away from the checkout."""

import re
import shutil

import pytest
from harness import ROOT, tool

pytestmark = pytest.mark.long


@pytest.fixture
def build(program):
    if not (program.parent / "cmake_install.cmake").exists():
        pytest.skip("--program is not in its build folder")
    return program.parent


def assert_works(prefix, folder):
    def run(name, *arguments):
        return tool(prefix / "bin" / name, *arguments, cwd=folder).stdout

    cavity = prefix / "share/lbm3d/inputs/cavity.cfg"
    run("lbm3d", cavity, "--set=domain.cells=[32,32,32]", "--set=time.steps=20")
    assert run("lbm3d-plot", "cavity.out") == "cavity.out/plots/monitor.png\n"
    assert "1 of 1 cases passed" in run("lbm3d-validate", "duct")
    assert "streamlines" in run("lbm3d-render", "--help")
    for name in (
        "man/man1/lbm3d-plot.1",
        "doc/lbm3d/docs/tutorial.md",
        "lbm3d/tools/render_flow.py",
        "lbm3d/tools/render_scene.py",
    ):
        assert (prefix / "share" / name).exists()
    assert not list(prefix.rglob("__pycache__"))


def test_a_prefix_that_has_moved(build, tmp_path):
    tool(shutil.which("cmake"), "--install", build, "--prefix", tmp_path / "first")
    assert_works((tmp_path / "first").rename(tmp_path / "où il est"), tmp_path)


def test_the_debian_package(build, tmp_path):
    dpkg = shutil.which("dpkg") or pytest.skip("this is not Debian")
    settings = build / "CPackConfig.cmake"
    assert "-DLBM3D_ALL_GPUS=ON" in settings.read_text()
    as_built = ["-D", "CPACK_INSTALL_COMMANDS="]  # the kernels for every GPU would take minutes
    tool(shutil.which("cpack"), "--config", settings, *as_built, cwd=tmp_path)
    (package,) = tmp_path.glob("lbm3d_*.deb")
    needs = tool(dpkg, "--field", package, "Depends").stdout
    for name in ("libhdf5-openmpi", "libconfig", "libmuparser", "openmpi-bin", "python3-h5py"):
        assert name in needs
    assert "cuda" not in needs
    tool(dpkg, "--extract", package, tmp_path / "root")
    assert_works(tmp_path / "root/usr", tmp_path)


def test_no_source_is_compiled_for_the_build_machine(build):
    assert not re.search("-m(arch|cpu)=|-mavx", (build / "compile_commands.json").read_text())


def test_the_manual_page_has_every_option(cpu):
    page = (ROOT / "docs/lbm3d.1").read_text().replace("\\-", "-")
    assert set(re.findall(r"--\w+", cpu.call("--help").stdout)) <= set(re.findall(r"--\w+", page))
