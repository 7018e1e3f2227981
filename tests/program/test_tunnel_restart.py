"""A case with bodies, open faces and measurements, on many ranks and across restarts."""

import pytest
from cases import OUTLET, inlet, sphere, tunnel
from harness import assert_close, assert_same_fields, content, contents

EXACT = ["fields_000000040.h5", "speed_000000040.png", "probe_point.csv", "probe_line.csv"]


def assert_same_run(result, other):
    """Sums over the ranks may differ in their last digits."""
    for name in EXACT:
        assert content(result.folder / name) == content(other.folder / name), name
    for name in (
        "forces_ball",
        "forces_rod",
        "forces_fin",
        "flow_x_min",
        "flow_x_max",
        "flow_z_max",
    ):
        assert_close(result.history(name).tolist(), other.history(name).tolist(), absolute=1e-12)
    means = [run.summary["bodies"]["ball"]["mean_force"] for run in (result, other)]
    assert_close(*means, absolute=1e-12)


@pytest.mark.parametrize("grid", [[3, 1, 1], [1, 3, 1], [1, 1, 3], [2, 2, 2]])
def test_ranks_change_nothing(solver, grid):
    ranks = grid[0] * grid[1] * grid[2]
    split = solver.run(tunnel(), "--set", f"domain.ranks={grid}", ranks=ranks)
    assert_same_run(split, solver.run(tunnel()))


def test_a_wrapped_body_may_span_ranks(solver):
    case = tunnel(geometry=[sphere([9, 1, 12], 4.4, wrap=True)])
    case["boundaries"] = {face: case["boundaries"][face] for face in ("x_min", "x_max")}
    split = solver.run(case, "--set", "domain.ranks=[1,2,2]", ranks=4)
    assert content(split.field_files[-1]) == content(solver.run(case).field_files[-1])


def test_a_restart_changes_nothing(solver):
    case = tunnel(checkpoint={"every_steps": 21, "keep": 9})
    broken = solver.run(case, output="out", ranks=8)
    solver.run(
        case, "--restart", "out/checkpoint_000000021.h5", "--overwrite", output="out", ranks=3
    )
    assert_same_run(broken, solver.run(case))


def test_the_gpu_gives_the_cpus_bits(gpu, cpu):
    for precision in ("fp32", "fp64"):
        on_gpu = gpu.run(tunnel(precision), output=f"gpu_{precision}")
        assert content(on_gpu.field_files[-1]) == content(
            cpu.run(tunnel(precision)).field_files[-1]
        )


@pytest.mark.parametrize(
    "change", ["geometry.[0].radius=3.71", "geometry.[2].max=[20,12.1,7]", "geometry=()"]
)
def test_a_restart_with_other_geometry_is_refused(cpu, change):
    before = contents(cpu.run(tunnel(steps=4), output="out").folder)
    result = cpu.run(tunnel(), "--resume", "--set", change, output="out", status=2)
    assert "geometry: is not that of out/checkpoint_000000004.h5" in result.stderr
    assert contents(result.folder) == before


def test_a_restart_warns_of_another_inlet(cpu):
    cpu.run(tunnel(steps=4), output="out")
    result = cpu.run(tunnel(), "--resume", "--set", "boundaries.x_min.factor=1", output="out")
    assert 'boundaries.x_min.factor was "1 + sin(t / 9) / 9" and is now 1' in result.stderr


def test_a_restart_may_move_the_centre_for_torques(cpu):
    moved = tunnel(reference={"point": [3, -4, 5]})
    cpu.run(tunnel(steps=20), output="out")
    runs = cpu.run(moved, "--resume", output="out"), cpu.run(moved)
    assert_close(*(run.summary["bodies"]["ball"]["mean_torque"] for run in runs), absolute=1e-12)


def test_a_restart_may_change_the_level_of_the_pressure(cpu):
    def case(steps, level):
        faces = {"x_min": inlet(0.04, 0, 0), "x_max": OUTLET | {"pressure": level}}
        return tunnel(steps=steps, boundaries=faces)

    cpu.run(case(20, 101325), output="out")
    assert_same_fields(cpu.run(case(40, 0), "--resume", output="out"), cpu.run(case(40, 0)))
