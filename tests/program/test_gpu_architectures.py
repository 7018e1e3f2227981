"""Which GPUs a build is for, given what nvcc and nvidia-smi report."""

import shutil

import pytest
from harness import ROOT, tool

CUDA_11 = [35, 70, 75, 80, 86]
CUDA_12 = [50, 70, 75, 80, 86, 89, 90]
CUDA_13 = [75, 80, 86, 89, 90, 100, 110, 103, 120, 121]


def choice(folder, toolkit, gpus, all_gpus):
    """`gpus` is what nvidia-smi prints, or None where it is not installed."""
    for name, lines in (("nvcc", [f"sm_{code}" for code in toolkit]), ("nvidia-smi", gpus)):
        if lines is not None:
            (folder / name).write_text("#!/bin/sh\n" + "".join(f"echo {one}\n" for one in lines))
            (folder / name).chmod(0o755)
    (folder / "choose.cmake").write_text(f"""include("{ROOT}/cmake/GpuArchitectures.cmake")
        lbm3d_gpu_architectures(chosen nvcc {all_gpus})
        message("${{chosen}}")""")
    done = tool(shutil.which("cmake"), "-P", folder / "choose.cmake", env={"PATH": str(folder)})
    return done.stderr.strip()


@pytest.mark.parametrize(
    ("toolkit", "gpus", "expected"),
    [
        (CUDA_13, None, "75"),
        (CUDA_13, ["Driver 580.1 has failed"], "75"),
        (CUDA_13, ["9.0", "9.0"], "90"),
        (CUDA_13, ["8.6", "10.3"], "86;103"),
        (CUDA_12, ["12.0"], "90"),
        (CUDA_12, ["7.0"], "75"),
    ],
)
def test_a_build_is_for_the_gpus_that_are_present(tmp_path, toolkit, gpus, expected):
    assert choice(tmp_path, toolkit, gpus, "OFF") == expected


@pytest.mark.parametrize(
    ("toolkit", "expected"),
    [
        (CUDA_11, "75-real;80"),
        (CUDA_12, "75-real;80-real;90"),
        (CUDA_13, "75-real;80-real;90;100-real;120-real"),
    ],
)
def test_a_package_is_for_every_gpu_that_the_toolkit_knows(tmp_path, toolkit, expected):
    assert choice(tmp_path, toolkit, ["8.6"], "ON") == expected
