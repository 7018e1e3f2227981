"""The pressure step's settings, reports and failures, on many ranks and across restarts."""

import pytest
from cases import AS_GIVEN, OUTLET, block, cavity, in_lattice_units, inlet, stirred, tunnel
from harness import assert_close, assert_same_fields, content, relative_error

REPEATED = {"every_steps": 7}
TOO_FINE = ["--set", "pressure_step.tolerance=1e-30"]


@pytest.mark.parametrize(
    ("initial", "taken"),
    [
        ({}, False),
        ({"velocity": ["0.1 * x", 0, 0]}, True),
        ({"velocity": ["0.1 * x", 0, 0], "pressure": 0}, False),
        ({"pressure": "0.01 * x"}, False),
    ],
)
def test_a_velocity_without_a_pressure_asks_for_the_step(cpu, initial, taken):
    result = cpu.run(cavity(initial=initial))
    assert ("pressure_step" in result.summary) == ("pressure step:" in result.stdout) == taken
    assert_same_fields(cpu.run((result.folder / "case.cfg").read_text()), result)


def test_a_potential_start_runs_again_from_its_record(cpu):
    result = cpu.run(tunnel(initial={"velocity": "Potential"}))
    assert "the potential flow" in result.stdout
    assert_same_fields(cpu.run((result.folder / "case.cfg").read_text()), result)
    assert_same_fields(
        cpu.run(tunnel(), "--set", "initial.velocity=potential", "--set", "initial.noise=0"), result
    )


def test_a_potential_start_keeps_a_given_pressure(cpu):
    start = cpu.run(tunnel(steps=0, initial={"velocity": "potential", "pressure": 0.001}))
    assert start.monitor["max_speed"][0] > 0.04
    assert_close(start.snapshot().pressure[start.array("solid") == 0], 0.001, relative=1e-4)


@pytest.mark.parametrize("faces", [{}, {"x_min": inlet(1, 0, 0, ramp=1), "x_max": OUTLET}])
def test_a_potential_start_that_nothing_drives_is_warned_of(cpu, faces):
    result = cpu.run(
        cavity(initial={"velocity": "potential"}, boundaries=faces, reference={"velocity": 1})
    )
    assert "the potential flow is at rest" in result.stderr


@pytest.mark.parametrize("velocity", [[0, 0, 0], [0.0, 0, 0], [1, 0, 0]])
def test_a_starting_flow_through_a_shut_inlet_is_warned_of(cpu, velocity):
    faces = {"x_min": inlet(1, 0, 0, ramp=1), "x_max": OUTLET}
    result = cpu.run(cavity(boundaries=faces, initial={"velocity": velocity}), "--check")
    assert ("shut at time zero" in result.stderr) == any(velocity)


def test_repeats_with_a_steady_stop_are_warned_of(cpu):
    case = cavity(time={"steps": 9, "steady": 1e-3}, pressure_step=REPEATED)
    assert "time.steady may never be reached" in cpu.run(case, "--check").stderr


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("initial.velocity=potentail", '"potential"'),
        ("pressure_step.every=5", "did you mean pressure_step.every_steps?"),
        ("pressure_step.tolerance=0", "above 0"),
        ("pressure_step.every_steps=-1", "pressure_step.every_steps"),
    ],
)
def test_bad_settings_are_named(cpu, setting, message):
    assert message in cpu.run(cavity(), "--set", setting, status=2).stderr


@pytest.mark.parametrize("ranks", [3, 8])
def test_ranks_change_nothing(solver, ranks):
    case = tunnel("fp64", pressure_step=REPEATED)
    assert_same_fields(solver.run(case, ranks=ranks), solver.run(case))


@pytest.mark.parametrize("ranks", [1, 3, 8])
def test_tiles_agree_with_sweeps_to_the_tolerance(solver, ranks):
    case = stirred((41, 32, 19), "fp64", 0) | {"pressure_step": {"start": True, "tolerance": 1e-9}}
    tiles = solver.run(case, "--set", "pressure_step.smoother=tiles", ranks=ranks).snapshot()
    sweeps = solver.run(case).snapshot()
    errors = [
        relative_error(tiles.velocity, sweeps.velocity),
        relative_error(tiles.pressure, sweeps.pressure),
    ]
    print("differences of the velocity {:.1e} and of the pressure {:.1e}".format(*errors))
    assert_close(errors, 0, absolute=1e-8)  # an error may be some times its residual


@pytest.mark.parametrize("smoother", ["sweeps", "tiles"])
@pytest.mark.parametrize("step", [10, 21])
def test_a_restart_changes_nothing(solver, smoother, step):
    case = tunnel(
        pressure_step=REPEATED | {"smoother": smoother}, checkpoint={"every_steps": step, "keep": 9}
    )
    whole = solver.run(case)
    assert_same_fields(
        solver.run(case, "--restart", whole.folder / f"checkpoint_{step:09}.h5"), whole
    )


def test_the_gpu_gives_the_cpus_bits(gpu, cpu):
    case = tunnel(pressure_step=REPEATED)
    assert content(gpu.run(case, output="gpu").field_files[-1]) == content(
        cpu.run(case).field_files[-1]
    )


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_start_that_does_not_converge_ends_with_status_5(solver, ranks):
    result = solver.run(tunnel(), *TOO_FINE, status=5, ranks=ranks, output="out")
    assert result.stderr.count("stalled at rounding errors") == 1
    assert result.summary["status"] == "not_converged"
    assert result.summary["pressure_step"]["reason"] == "stalled"
    assert 1e-18 < result.summary["pressure_step"]["residual"] < 1e-12
    assert_same_fields(solver.run(tunnel(), "--resume", output="out"), solver.run(tunnel()))


def test_a_repeat_that_does_not_converge_keeps_the_run(solver):
    case = tunnel(pressure_step=REPEATED | {"start": False})
    failed = solver.run(case, *TOO_FINE, status=5, output="out")
    assert failed.checkpoint_steps == [failed.summary["steps"]] == [7]
    resumed = solver.run(case, "--resume", "--set", "pressure_step.every_steps=0", output="out")
    assert_same_fields(resumed, solver.run(tunnel(), *AS_GIVEN))


def test_an_inlet_that_is_sealed_off_keeps_its_divergence(cpu):
    case = in_lattice_units(
        (24, 6, 6),
        0.05,
        0,
        boundaries={"x_min": inlet(0.01, 0, 0), "x_max": OUTLET},
        geometry=[block([10, -1, -1], [12, 7, 7])],
        initial={"velocity": "potential"},
    )
    result = cpu.run(case)
    assert_close(
        result.summary["pressure_step"]["divergence_after"], 0.001 * (10 / 22) ** 0.5, relative=1e-4
    )
    assert "seal" in result.stderr


@pytest.mark.parametrize("precision", ["fp32", "fp64"])
@pytest.mark.parametrize("cells", [(64, 64, 64), (400, 200, 1)])
@pytest.mark.long
def test_the_step_at_the_start_takes_no_memory_of_its_own(solver, cells, precision):
    case = in_lattice_units(
        cells, 0.05, 1, precision, initial={"velocity": ["0.01 * sin(x)", 0, 0]}
    )
    plain = solver.run(case, *AS_GIVEN).summary["bytes_per_cell"]
    assert solver.run(case).summary["bytes_per_cell"] == plain
    repeated = solver.run(case, "--set", "pressure_step.every_steps=9").summary["bytes_per_cell"]
    print(f"a repeated step takes {repeated - plain:.1f} bytes a cell")
    assert 25 < repeated - plain < 42
