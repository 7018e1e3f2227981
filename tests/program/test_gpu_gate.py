"""What `tools/check --gpu` runs. A few rows of its table also run on the CPU, against itself."""

import dataclasses
import itertools
import math
import shutil

import pytest
from cases import (
    OUTLET,
    WALL,
    block,
    cylinder,
    fork,
    grains,
    in_lattice_units,
    inlet,
    modelled_tunnel,
    refined_tunnel,
    sample,
    scan,
    stirred,
    thinning_fork,
    tunnel,
)
from harness import MPIRUN, assert_close, assert_same_fields, tool
from heat_cases import DYE, assert_same_arrays, heated_duct
from motion_cases import mixer

WITH_SCALARS = ["heat", "heat_in_les", "warm_fork"]
CUMULANT_ONLY = ["wall_model", "refined", "blood", "mixer_in_les", "suction", "duct", *WITH_SCALARS]
DENSE_ONLY = {"refined", "heat", "heat_in_les"}
FACTORS = {
    "collision": ["cumulant", "trt", "bgk"],
    "precision": ["fp32", "fp64", "q16"],
    "boundary": ["periodic", "walls", "image", "tunnel", "fork", "mixer", *CUMULANT_ONLY],
    "split": ["1x1x1", "2x1x1", "1x2x2"],
    "restart": ["unbroken", "own_checkpoint", "cpu_checkpoint"],
    "storage": ["dense", "sparse", "one_copy"],
}
POSSIBLE = [
    row
    for row in itertools.product(*FACTORS.values())
    if ("cumulant" in row or not {"q16", *CUMULANT_ONLY} & set(row))
    and not ("sparse" in row and DENSE_ONLY & set(row))
    and not ("one_copy" in row and {"trt", "bgk", "refined", "tunnel", *WITH_SCALARS} & set(row))
]
# A GPU fuses multiply-adds in q16. The limit is that between q16 and fp32 in test_q16.py, or what
# two runs' rounding amounts to in a case that magnifies it, as the wall model does in a corner.
Q16_TOLERANCE = 8 * 0.25 / 32768


def pairs(*rows):
    return {pair for row in rows for pair in itertools.combinations(row, 2)}


def pairwise_table():
    """Few rows, in which every possible pair of two factors' values occurs."""
    table, missing = [], pairs(*POSSIBLE)
    while missing:
        table.append(max(POSSIBLE, key=lambda row: len(pairs(row) & missing)))
        missing -= pairs(table[-1])
    return table


def suction(precision):
    """A plug flow enters a channel in LES, and a part of it is sucked out through one side."""
    faces = {"x_min": OUTLET | {"pressure": 1e-3}, "x_max": OUTLET, "y_min": WALL}
    faces["y_max"] = inlet(0, "0.01 * (abs(x - 12) < 5)", 0)
    start = {"velocity": ["0.04 + 0.005 * sin(y + z)", 0, 0]}
    return in_lattice_units((26, 13, 9), 1e-5, 20, precision, boundaries=faces, initial=start)


def duct(precision):
    """A slipping flow between the box's walls, and a pipe that cuts off their corners."""
    faces = {"x_min": inlet(0.05, 0, 0), "x_max": OUTLET, "y_min": WALL, "y_max": WALL}
    faces |= {"z_min": WALL, "z_max": WALL}
    pipe = cylinder([-9, 6, 5], [40, 7, 6], 7.3, invert=True)
    start = {"velocity": ["0.05 + 0.005 * sin(y + z)", 0, 0]}
    return in_lattice_units(
        (26, 13, 11), 1e-5, 20, precision, boundaries=faces, geometry=[pipe], initial=start
    )


def case_of(folder, collision, precision, boundary, storage):
    if boundary == "tunnel":
        case = tunnel(precision, steps=20, pressure_step={"every_steps": 15})
        case["fluid"]["viscosity"] = 0.05  # which BGK needs
    elif boundary == "wall_model":
        case = modelled_tunnel(precision, steps=20)
    elif boundary == "refined":
        case = refined_tunnel(precision, steps=14)
    elif boundary in ("fork", "blood"):
        case = (fork if boundary == "fork" else thinning_fork)(precision, steps=20)
    elif boundary in ("mixer", "mixer_in_les"):
        case = mixer(precision, 20, modelled=boundary == "mixer_in_les")
    elif boundary in ("suction", "duct"):
        case = (suction if boundary == "suction" else duct)(precision)
    elif boundary == "heat":
        case = heated_duct(
            14, precision, refine=[{"level": 1, "min": [6, 0, 0], "max": [12, 8, 12]}]
        )
        case["geometry"][0]["density"] = 400
    elif boundary == "heat_in_les":
        case = heated_duct(20, precision, viscosity=2e-5, diffusivity=3e-5)
    elif boundary == "warm_fork":
        case = fork(precision, steps=20) | {"scalars": [DYE | {"initial": "sin(x)"}]}
        case["heat"] = {"initial": "cos(y)", "gravity": [0, 0, -0.002]}
        case["fluid"] |= {"conductivity": 0.2, "density": 1, "specific_heat": 1, "expansion": 0.01}
        case["openings"][0]["temperature"] = 2
    else:
        case = stirred((67, 13, 9), precision, steps=20)
    if boundary == "periodic":
        case["boundaries"] = {}
    if boundary == "image":
        case["geometry"] = [scan(folder, grains((9, 13, 67), 20, 3))]
    case["solver"] |= {"copies": 1} if storage == "one_copy" else {"storage": storage}
    case["solver"]["collision"] = collision
    return case | {"checkpoint": {"every_steps": 11}}


@pytest.mark.parametrize(
    ("solver", *FACTORS),
    [("cpu", *row) for row in pairwise_table()[::4]]
    + [pytest.param("gpu", *row, marks=pytest.mark.gpu) for row in pairwise_table()],
    indirect=["solver"],
)
def test_a_run_equals_an_unbroken_one_on_one_cpu_rank(
    solver, collision, precision, boundary, split, restart, storage
):
    case = case_of(solver.folder, collision, precision, boundary, storage)
    cpu = dataclasses.replace(solver, device="cpu")
    expected = cpu.run(
        case, "--set=solver.storage=dense", "--set=solver.copies=2", output="expected"
    )

    grid = list(map(int, split.split("x")))
    ranks = math.prod(grid) if math.prod(grid) > 1 else None
    arguments = [f"--set=domain.ranks={grid}"]
    if restart != "unbroken":
        writer = expected if restart == "cpu_checkpoint" else solver.run(case)
        arguments += ["--restart", writer.folder / "checkpoint_000000011.h5"]
    result = solver.run(case, *arguments, ranks=ranks)

    assert (result.summary["device"], result.summary["ranks"]) == (solver.device, ranks or 1)
    if precision == "q16" and solver.device == "gpu":
        unrounded = cpu.run(case, "--set=solver.precision=fp32", output="unrounded")
        for name in ("velocity", "pressure"):
            rounding = abs(expected.array(name) - unrounded.array(name)).max()
            limit = max(Q16_TOLERANCE, 2 * rounding)
            assert_close(result.array(name), expected.array(name), absolute=limit)
        if boundary in WITH_SCALARS:
            assert_close(result.array("temperature"), expected.array("temperature"), absolute=0.01)
        if restart != "cpu_checkpoint":
            assert_same_fields(result, solver.run(case))
    else:
        assert_same_fields(result, expected)
        if boundary in WITH_SCALARS:
            assert_same_arrays(result, expected)
        assert_close(
            *(run.monitor[-1].tolist() for run in (result, expected)),
            relative=1e-10,
            absolute=1e-14,
        )


@pytest.mark.parametrize("storage", ["dense", "sparse"])
def test_a_measurement_equals_the_cpus(gpu, storage):
    case = sample(gpu, grains((14, 16, 18), 16, 4), "xz") | {"solver": {"storage": storage}}
    expected = dataclasses.replace(gpu, device="cpu").run(case, output="expected")
    for result in gpu.run(case), gpu.run(case, ranks=2):
        assert_same_fields(result, expected)
        for key in "permeability", "formation_factor":
            assert_close(result.summary[key]["z"], expected.summary[key]["z"], relative=1e-12)


@pytest.mark.parametrize(("name", "ranks"), [("step", 1), ("poisson", 1), ("gather_scatter", 3)])
def test_a_unit_test_passes(gpu, unavailable, name, ranks):
    program = gpu.program.parent / "tests" / f"test_{name}"
    if not program.exists():
        unavailable(f"there is no {program}")
    tool(shutil.which("env"), *MPIRUN.split(), ranks, program, "gpu")


@pytest.mark.parametrize(
    ("collision", "precision", "boundary", "storage"),
    sorted(
        {
            (*row[:3], row[-1])
            for row in POSSIBLE
            if not {"bgk", "periodic", "walls"} & set(row) and ("fp64" not in row or "dense" in row)
        }
    ),
)
def test_memcheck_finds_nothing(gpu, unavailable, collision, precision, boundary, storage):
    """BGK has the kernels of TRT."""
    sanitizer = shutil.which("compute-sanitizer") or unavailable("there is no compute-sanitizer")
    command = gpu.command(gpu.write(case_of(gpu.folder, collision, precision, boundary, storage)))
    done = tool(sanitizer, "--tool", "memcheck", "--error-exitcode", 99, *command, cwd=gpu.folder)
    assert "ERROR SUMMARY: 0 errors" in done.stdout


@pytest.mark.parametrize(("ipc", "route"), [("1", "by CUDA IPC"), ("0", "through MPI")])
def test_each_route_of_the_halos_gives_one_ranks_bits(gpu, monkeypatch, ipc, route):
    """MPI carries these faces in several pieces."""
    case = stirred((400, 300, 6), "fp32", steps=7)
    expected = gpu.run(case)
    monkeypatch.setenv("LBM3D_IPC", ipc)
    result = gpu.run(case, "--set=domain.ranks=[1,1,2]", ranks=2)
    assert route in result.stdout
    assert_same_fields(result, expected)


def test_solid_tiles_are_left_out_without_a_trace(gpu):
    case = stirred((300, 40, 60), "fp32", steps=7) | {
        "geometry": [block([20, 3.3, 5], [290, 30, 55])]
    }
    assert_same_fields(
        gpu.run(case), dataclasses.replace(gpu, device="cpu").run(case, output="cpu")
    )


@pytest.mark.parametrize("boundary", ["periodic", "wall_model"])
def test_slabs_on_two_streams_give_the_bits_of_two_copies(gpu, boundary):
    """The slabs are large enough to run side by side, and the start parks the lattice."""
    case = case_of(gpu.folder, "cumulant", "fp32", boundary, "one_copy")
    case["domain"]["cells"] = [384, 256, 200]
    case |= {"pressure_step": {"start": True}, "checkpoint": {"at_end": False}, "output": {}}
    assert_same_fields(gpu.run(case), gpu.run(case, "--set=solver.copies=2"))
