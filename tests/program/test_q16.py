"""The 16-bit storage: as accurate as it claims, the same on any ranks, and never silently wrong."""

import numpy as np
import pytest
from cases import AS_GIVEN, OUTLET, WALL, cavity, in_lattice_units, inlet, sample, stirred, tunnel
from harness import assert_close, assert_same_fields, relative_error

Q16 = "--set=solver.precision=q16"
QUANTUM = 0.25 / 32768  # of the velocity, at a speed of 0.05


@pytest.mark.long
def test_the_plane_vortex_decays_as_it_should(solver):
    end = solver.example(
        "plane_vortex", "solver.precision=q16", 'output.fields=["velocity","pressure"]'
    ).snapshot()
    x, y, _ = (np.pi / 64 * centres for centres in end.centres)
    shape = np.stack([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y), 0 * x], axis=-1)
    assert end.velocity.dtype == np.float32
    assert relative_error(end.velocity, 0.05 * np.exp(-200 * (np.pi / 64) ** 2) * shape) < 1.5e-3


def test_a_force_far_below_a_quantum_still_accelerates(solver):
    case = in_lattice_units((32, 32, 16), 0.1, 400, "q16", reference={"velocity": 0.05})
    case["fluid"]["acceleration"] = [QUANTUM / 20, 0, -QUANTUM / 50]
    mean = solver.run(case).snapshot().velocity.mean(axis=(0, 1, 2), dtype=float)
    assert_close(mean / QUANTUM, [20, 0, -8], absolute=0.3)  # five times the random walk


@pytest.mark.parametrize("repeat", [0, 7])
def test_a_tunnel_with_everything_is_that_of_fp32(solver, repeat):
    single, packed = (
        solver.run(tunnel(precision, pressure_step={"every_steps": repeat}))
        for precision in ("fp32", "q16")
    )
    assert (packed.array("solid") == single.array("solid")).all()
    for name in ("velocity", "pressure", "vorticity", "mean_velocity", "mean_pressure"):
        assert_close(packed.array(name), single.array(name), absolute=8 * QUANTUM)
    assert_close(
        *(run.history("probe_point").tolist() for run in (packed, single)), absolute=8 * QUANTUM
    )
    for name in ("forces_ball", "flow_x_max"):
        found, expected = (np.array(run.history(name).tolist())[:, 2:5] for run in (packed, single))
        assert_close(found, expected, absolute=2e-3 * np.abs(expected).max())


def test_ranks_and_restarts_change_no_bit(solver):
    case = tunnel("q16", checkpoint={"every_steps": 21}, pressure_step={"every_steps": 16})
    broken = solver.run(case, "--set=domain.ranks=[2,2,2]", output="out", ranks=8)
    whole = solver.run(case)
    assert_same_fields(broken, whole)
    solver.run(
        case, "--restart", "out/checkpoint_000000021.h5", "--overwrite", output="out", ranks=3
    )
    assert_same_fields(broken, whole)


@pytest.mark.parametrize(("first", "then"), [("q16", "fp64"), ("fp64", "q16"), ("bgk", "q16")])
def test_a_restart_may_change_the_precision(solver, first, then):
    case = stirred((9, 12, 7), "fp64", steps=10)
    before = solver.run(
        case, f"--set=solver.{'collision' if first == 'bgk' else 'precision'}={first}"
    )
    after = solver.run(
        case,
        f"--set=solver.precision={then}",
        "--restart",
        before.folder / "checkpoint_000000010.h5",
    )
    assert_close(after.snapshot().velocity, before.snapshot().velocity, absolute=0.51 * QUANTUM)


def accelerating(**groups):
    """Its speed reaches the fixed range of 1/32 in 312.5 steps."""
    case = in_lattice_units((5, 4, 3), 0.1, 400, "q16", reference={"velocity": 0.01}, **groups)
    case["fluid"]["acceleration"] = [0, -1e-4, 0]
    case["solver"]["headroom"] = 3
    return case


def test_leaving_the_range_stops_the_run_and_the_remedy_works(solver):
    case = accelerating(checkpoint={"every_steps": 300})
    stopped = solver.run(case, status=3, output="out")
    assert (stopped.summary["status"], stopped.summary["steps"]) == ("diverged", 312)
    for words in ("range of q16", "within 0.0312", "solver.headroom = 6", 'precision = "fp32"'):
        assert words in stopped.stderr
    resumed = solver.run(case, "--resume", "--set=solver.headroom=6", output="out")
    assert_close(resumed.snapshot().velocity[..., 1], -0.04, relative=1e-3)


def test_the_sound_of_a_start_under_gravity_fits(solver):
    case = cavity(12, fluid={"viscosity": 1e-4, "acceleration": [0, -9.81, 0]}, time={"steps": 100})
    slow_lid = "--set=boundaries.y_max.velocity=[0.001,0,0]"
    assert "q16 holds the velocity only to" in solver.run(case, Q16, slow_lid).stderr


def test_the_widest_ranges_are_not_to_be_widened(cpu):
    stopped = cpu.run(
        accelerating(), "--set=solver.headroom=1000", "--set=time.steps=6000", status=3
    )
    assert "solver.headroom =" not in stopped.stderr


def test_a_checkpoint_beyond_the_range_is_refused(solver):
    fast = solver.run(accelerating(), "--set=solver.precision=fp32")
    refused = solver.run(
        accelerating(), "--restart", fast.folder / "checkpoint_000000400.h5", status=2
    )
    assert "checkpoint_000000400.h5 is beyond the range of q16" in refused.stderr
    assert not refused.folder.exists()


def test_a_start_beyond_the_range_is_refused(solver):
    """The flow between two staggered plates is faster than any section of the box shows."""
    plate = [
        {"name": name, "type": "box", "min": [x, low, -1], "max": [x + 3, low + 10, 9]}
        for name, x, low in (("below", 6, -1), ("above", 10, 7))
    ]
    faces = {"x_min": inlet(0.01, 0, 0), "x_max": OUTLET, "y_min": WALL, "y_max": WALL}
    case = in_lattice_units(
        (20, 16, 2),
        0.05,
        5,
        "q16",
        boundaries=faces,
        geometry=plate,
        initial={"velocity": "potential"},
    )
    refused = solver.run(case, "--set=solver.headroom=3", status=2)
    assert "after the pressure step is beyond the range of q16" in refused.stderr
    assert solver.run(case, "--set=solver.headroom=12").monitor["max_speed"][0] > 0.07


@pytest.mark.parametrize("steps", [0, 1])
def test_a_ghost_beyond_the_range_stops_the_run(solver, steps):
    """The ghost has twice the jump between the face and the fluid."""
    faces = {"x_min": OUTLET | {"pressure": 0.02}, "x_max": OUTLET | {"pressure": -0.02}}
    case = in_lattice_units(
        (9, 2, 2), 0.1, steps, "q16", boundaries=faces, reference={"velocity": 0.002}
    )
    case["initial"] = {"pressure": "x / 1e9 - 0.02"}
    case["solver"]["headroom"] = 1
    assert "left the range of q16" in solver.run(case, *AS_GIVEN, status=3).stderr


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("solver.collision=trt", "solver.precision: q16 works only with the cumulant"),
        ("solver.headroom=0.5", "solver.headroom"),
        ("boundaries.y_max.velocity=[0,0,0]", "reference.velocity: needed to choose the ranges"),
    ],
)
def test_what_q16_cannot_do_is_refused(cpu, setting, words):
    assert words in cpu.run(cavity(solver={"tau": 0.8}), Q16, "--set", setting, status=2).stderr


def test_a_permeability_is_refused(cpu):
    case = sample(cpu, np.indices((4, 4, 4))[0] == 0, "x")
    assert "measured with TRT" in cpu.run(case, Q16, status=2).stderr


def test_a_steady_stop_below_the_noise_is_warned_of(cpu):
    assert "noise of q16" in cpu.run(cavity(), Q16, "--set=time.steady=1e-5", "--check").stderr
    assert cpu.run(cavity(), Q16, "--set=time={end=99;steady=0.01}").summary["status"] == "steady"


def test_a_large_box_takes_under_48_bytes_a_cell(cpu):
    def bytes_per_cell(*settings):
        plan = cpu.run(cavity(384, fluid={"viscosity": 1e-3}), *settings, "--check").stdout
        return float(plan.split(" bytes a cell")[0].split()[-1])

    projected = "--set=pressure_step.start=true"
    assert (
        40 < bytes_per_cell(Q16) < 48 < bytes_per_cell(Q16, projected) < bytes_per_cell(projected)
    )


def test_1_6_billion_cells_equal_their_tile(gpu):
    def tiled(cells):
        velocity = [f"0.03 * sin(2 * pi * {axis} / 32 + {n})" for n, axis in enumerate("yzx")]
        corner = {"min": [side - 32 for side in cells], "max": list(cells)}
        output = {"pictures": False, "box": corner}
        initial = {"velocity": velocity, "pressure": 0}
        return in_lattice_units(
            cells, 0.02, 100, "q16", initial=initial, output=output, checkpoint={"at_end": False}
        )

    large = (1216, 1152, 1152)
    if gpu.run(tiled(large), "--check", status=None).status == 1:
        pytest.skip("needs 65 GB of memory")
    whole, tile = gpu.run(tiled(large)), gpu.run(tiled((32, 32, 32)), "--set=solver.precision=fp32")
    error = relative_error(whole.snapshot().velocity, tile.snapshot().velocity)
    energy = [run.monitor["kinetic_energy"] for run in (whole, tile)]
    print(whole.summary, error, energy)
    assert error < 5e-4
    assert_close(*energy, relative=1e-4)
