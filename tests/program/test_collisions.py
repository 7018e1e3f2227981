"""BGK and TRT, which store populations, with all that the cumulant collision has."""

import h5py
import numpy as np
import pytest
from cases import (
    AS_GIVEN,
    OUTLET,
    SLIP,
    WALL,
    grains,
    in_lattice_units,
    inlet,
    scan,
    sphere,
    stirred,
    tunnel,
)
from harness import Solver, assert_close, assert_same_fields, relative_error
from test_tunnel_restart import assert_same_run

TRT = "--set=solver.collision=trt"
LINKS = np.array(
    [
        *([1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]),
        *([1, 1, 0], [-1, -1, 0], [1, -1, 0], [-1, 1, 0]),
        *([1, 0, 1], [-1, 0, -1], [1, 0, -1], [-1, 0, 1]),
        *([0, 1, 1], [0, -1, -1], [0, 1, -1], [0, -1, 1]),
        [0, 0, 0],
    ]
)
WEIGHTS = np.array([1 / 18] * 6 + [1 / 36] * 12 + [1 / 3])
OPPOSITE = [link ^ 1 for link in range(18)] + [18]


@pytest.fixture(params=["trt", "bgk"])
def populations(request, solver):
    solver.settings = [f"--set=solver.collision={request.param}"]
    return solver


def stored(result, step):
    with h5py.File(result.folder / f"checkpoint_{step:09}.h5") as file:
        return file["populations"][...] + WEIGHTS


def textbook_step(f, solid, tau, odd_tau, force):
    """Streaming with half-way bounce-back, and TRT with Guo's force."""

    def from_behind(array, link):
        return np.roll(array, link[::-1], (0, 1, 2))

    arrived = np.empty_like(f)
    for i, link in enumerate(LINKS):
        sides = [from_behind(solid, part) for part in np.diag(link) if part.any()]
        blocked = from_behind(solid, link) | (np.all(sides, axis=0) if sides else False)
        arrived[..., i] = np.where(blocked, f[..., OPPOSITE[i]], from_behind(f[..., i], link))
    rho = arrived.sum(-1, keepdims=True)
    u = arrived @ LINKS / rho + force / 2
    cu, ca = u @ LINKS.T, LINKS @ force
    equilibrium = WEIGHTS * rho * (1 + 3 * cu + 4.5 * cu**2 - 1.5 * (u**2).sum(-1, keepdims=True))
    push = WEIGHTS * rho * (3 * ca + 9 * cu * ca - 3 * (u @ force)[..., None])
    excess = arrived - equilibrium + push / 2
    even, odd = (excess + excess[..., OPPOSITE]) / 2, (excess - excess[..., OPPOSITE]) / 2
    return arrived + push - even / tau - odd / odd_tau


@pytest.mark.parametrize(
    ("settings", "odd_tau"),
    [(["collision=bgk"], 0.56), (["collision=trt", "magic=0.03"], 1)],
)
def test_a_step_is_the_textbook_one(solver, settings, odd_tau):
    solid = grains((9, 37, 6), 12, 2.5)  # which is stored turned
    case = stirred((6, 37, 9), "fp64", steps=6) | {"boundaries": {}}
    case |= {"geometry": [scan(solver.folder, solid)], "checkpoint": {"every_steps": 1}}
    result = solver.run(case, *(f"--set=solver.{setting}" for setting in settings))
    force = np.array(case["fluid"]["acceleration"])
    expected = textbook_step(stored(result, 5), solid, 0.56, odd_tau, force)
    assert_close(stored(result, 6)[~solid], expected[~solid], absolute=1e-15)


def gentle_tunnel(precision="fp64", **groups):
    case = tunnel(precision, **groups)
    case["fluid"]["viscosity"] = 0.05
    return case


def test_every_measurement_agrees_with_the_cumulant_collision(populations):
    """They differ by their errors, which in this coarse case are a few percent."""
    case = gentle_tunnel(steps=300)
    result = populations.run(case)
    other = populations.run(case, "--set=solver.collision=cumulant")
    for name in ("velocity", "pressure", "vorticity", "mean_velocity"):
        assert relative_error(result.array(name), other.array(name)) < 0.1, name
    for name, column in [("flow_x_max", "flow_rate"), ("probe_line", "ux")]:
        assert relative_error(result.history(name)[column], other.history(name)[column]) < 0.1, name
    forces = [np.array(run.summary["bodies"]["ball"]["mean_force"]) for run in (result, other)]
    assert relative_error(*forces) < 0.1


@pytest.mark.parametrize(("grid", "smagorinsky"), [([3, 1, 1], 0.12), ([2, 2, 2], 0)])
def test_ranks_and_a_restart_change_nothing(populations, grid, smagorinsky):
    case = gentle_tunnel("fp32", checkpoint={"every_steps": 21, "keep": 9})
    case |= {"pressure_step": {"every_steps": 15}}
    case["solver"]["smagorinsky"] = smagorinsky
    broken = populations.run(case, f"--set=domain.ranks={grid}", output="out", ranks=np.prod(grid))
    whole = populations.run(case)
    assert_same_run(broken, whole)
    restart = ["--restart", "out/checkpoint_000000021.h5", "--overwrite"]
    assert_same_run(populations.run(case, *restart, output="out", ranks=2), whole)


@pytest.mark.parametrize("cells", [(67, 13, 9), (2, 2, 2)])
def test_periodic_faces_and_sliding_walls_split_alike(solver, cells):
    case = stirred(cells, "fp32")
    split = solver.run(case, TRT, "--set=domain.ranks=[2,2,2]", ranks=8)
    assert_same_fields(split, solver.run(case, TRT))


@pytest.mark.parametrize("precision", ["fp32", "fp64"])
def test_the_gpu_gives_the_bits_of_the_cpu(gpu, precision):
    cpu = Solver(gpu.program, gpu.folder, "cpu", runs=100)
    rock = stirred((131, 19, 17), precision)
    rock["geometry"] = [scan(gpu.folder, grains((17, 19, 131), 150, 4))]
    for case in (rock, gentle_tunnel(precision), stirred((67, 45, 31), precision)):
        results = [device.run(case, TRT, *AS_GIVEN).snapshot() for device in (gpu, cpu)]
        assert_close(results[0].velocity, results[1].velocity)


@pytest.mark.parametrize("ends", [{}, {"x_min": inlet(0.01, 0, 0), "x_max": OUTLET}])
def test_an_image_meets_every_face_as_it_does_with_moments(solver, ends):
    """With tau = 1 and a slow flow the collisions are alike, and only moments are calmed."""
    case = in_lattice_units((35, 11, 9), 1 / 6, 40, fluid={"acceleration": [1e-4, 2e-4, 0]})
    lid = WALL | {"velocity": [0.01, 0, 0.02]}
    case["boundaries"] = ends | {"y_min": WALL, "y_max": lid, "z_min": SLIP, "z_max": WALL}
    case["geometry"] = [scan(solver.folder, grains((9, 11, 35), 14, 3))]
    results = [solver.run(case, f"--set=solver.collision={name}") for name in ("bgk", "cumulant")]
    assert relative_error(*(result.array("velocity") for result in results)) < 3e-3


def test_the_walls_of_trt_do_not_move_with_the_viscosity(solver):
    def drag(viscosity):
        fluid = {"acceleration": [1e-9 * viscosity, 0, 0]}
        case = in_lattice_units([12] * 3, viscosity, 4000, fluid=fluid)
        case["geometry"] = [sphere([6.1, 5.8, 6.3], 4.4)]
        return solver.run(case, TRT).snapshot().velocity[..., 0].sum()

    assert_close(drag(0.05), drag(1), relative=1e-6)


@pytest.mark.parametrize(("first", "second"), [("cumulant", "trt"), ("trt", "cumulant")])
def test_a_restart_may_change_the_collision(solver, first, second):
    case = gentle_tunnel(checkpoint={"every_steps": 20}, averages={"start": 0})
    whole = solver.run(case, f"--set=solver.collision={first}")
    restart = ["--restart", whole.folder / "checkpoint_000000020.h5"]
    rest = solver.run(case, f"--set=solver.collision={second}", *restart, ranks=2)
    assert_close(rest.snapshot(0).velocity, whole.snapshot(1).velocity, absolute=1e-16)
    assert relative_error(rest.snapshot().velocity, whole.snapshot().velocity) < 0.05


def test_the_pressure_step_starts_populations_as_it_does_moments(populations):
    case = gentle_tunnel(steps=0, initial={"velocity": "potential"})
    starts = [populations.run(case), populations.run(case, "--set=solver.collision=cumulant")]
    assert starts[0].summary["pressure_step"]["iterations"] > 0
    for name in ("velocity", "pressure"):
        assert relative_error(*(start.array(name) for start in starts)) < 1e-6


def test_a_diverging_flow_is_caught(populations):
    case = stirred((16, 16, 16), "fp32", steps=5000)
    case["fluid"] = {"viscosity": 1e-6, "acceleration": [1e-3, 0, 0]}
    result = populations.run(case, "--set=reference.velocity=0.05", status=3)
    assert 'solver.collision = "cumulant"' in result.stderr
    assert result.summary["status"] == "diverged"
