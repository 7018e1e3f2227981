"""Flows whose answer is a formula."""

import numpy as np

from .outcome import Check, Outcome, Plot
from .runs import Array, Run, Runner

COLLISIONS = {"cumulant": "Cumulant", "bgk": "BGK", "trt": "TRT"}
FP64 = "solver.precision=fp64"


def relative_error(values: Array, exact: Array) -> float:
    exact = np.broadcast_to(exact, values.shape)
    return float(np.linalg.norm(values - exact) / np.linalg.norm(exact))


def error_along_x(run: Run, exact: Array) -> float:
    return relative_error(run.array("velocity"), exact[..., None] * [1, 0, 0])


def order_check(quantity: str, order: float, tolerance: float) -> Check:
    """Second order or better."""
    return Check(quantity, order, 2, tolerance, absolute=True, or_more=True)


def convergence(cells: list[int], errors: dict[str, list[float]], tolerance: float) -> Outcome:
    """The order between each two grids, each twice as fine as the one before."""
    checks = [
        order_check(f"{name}: order from {n} to {2 * n} cells", order, tolerance)
        for name, series in errors.items()
        for n, order in zip(cells, -np.diff(np.log2(series)), strict=False)
    ]
    slope = min(series[0] for series in errors.values()) / 2 * (cells[0] / np.array(cells)) ** 2
    computed = {name: (cells, series) for name, series in errors.items()}
    labels = "Cells across", "Relative L2 error of the velocity"
    guides = {"Second order": (cells, slope)}
    plot = Plot(*labels, computed, guides=guides, x_scale="log", y_scale="log")
    return Outcome(checks, [plot])


def vortex_error(run: Run) -> float:
    x, y, _ = (np.pi / 64 * centres for centres in run.centres())
    shape = np.stack([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y), 0 * x * y], axis=-1)
    decay = np.exp(-2 * 0.02 * (np.pi / 64) ** 2 * run.summary["time"])
    return relative_error(run.array("velocity"), 0.05 * decay * shape)


def plane_vortex(run: Runner) -> Outcome:
    """The time step falls with the square of the spacing, and so does the Mach number's error."""
    cells = [64, 128, 256]
    grids = [
        [f"domain={{cells=[{n},{n},1]; spacing={128 / n}}}", f"solver.time_step={(128 / n) ** 2}"]
        for n in cells
    ]
    errors = {
        name: [
            vortex_error(run("plane_vortex", *grid, FP64, f"solver.collision={key}"))
            for grid in grids
        ]
        for key, name in COLLISIONS.items()
    }
    outcome = convergence(cells, errors, 0.15)
    outcome.checks += [
        Check(f"{name}: error on 128 cells", errors[name][1], 0, 1e-3) for name in errors
    ]
    single = vortex_error(run("plane_vortex"))
    outcome.checks.append(Check("Cumulant in fp32: error on 128 cells", single, 0, 1e-3))
    packed = vortex_error(run("plane_vortex", "solver.precision=q16"))
    outcome.checks.append(Check("Cumulant in q16: error on 128 cells", packed, 0, 1.5e-3))
    return outcome


def couette(run: Runner) -> Outcome:
    runs = {
        name: run("couette", FP64, f"solver.collision={key}") for key, name in COLLISIONS.items()
    }
    errors = {name: error_along_x(done, done.centres()[1]) for name, done in runs.items()}
    return Outcome([Check(f"{name}: error", error, 0, 1e-12) for name, error in errors.items()])


def poiseuille(run: Runner) -> Outcome:
    def error(cells: int, collision: str) -> float:
        grid = f"domain={{cells=[1,{cells},1]; spacing={1e-3 / cells}}}"
        done = run(
            "channel", grid, f"solver={{tau=0.8; collision={collision}}}", FP64, "time={end=4}"
        )
        across = done.centres()[1] / 1e-3
        return error_along_x(done, 0.04 * across * (1 - across))

    cells = [16, 32, 64]
    errors = {COLLISIONS[key]: [error(n, key) for n in cells] for key in ("cumulant", "bgk")}
    outcome = convergence(cells, errors, 0.15)
    outcome.checks.append(Check("TRT: error on 16 cells", error(16, "trt"), 0, 1e-13))
    return outcome


def pipe(run: Runner) -> Outcome:
    """The water pipe, and then a slice of it that a force drives, off the lattice's symmetry."""

    def error(cells: int) -> float:
        spacing, side = 0.002 / cells, cells + 2
        origin = [0, *(round(-(side / 2 + shift) * spacing, 12) for shift in (0.1, 0.23))]
        grid = f"domain={{cells={[1, side, side]}; spacing={spacing:g}; origin={origin}}}"
        force = ["boundaries={}", "fluid.acceleration=[0.008,0,0]", "reference.velocity=0.002"]
        done = run("pipe", grid, *force, "solver.tau=0.8", FP64, "time.end=2.8")
        _, y, z = done.centres()
        return error_along_x(done, (0.002 * (1 - (y**2 + z**2) / 0.001**2)).clip(0))

    faces = run("pipe", fields=False).summary["faces"]
    drop = faces["x_min"]["mean_pressure"] - faces["x_max"]["mean_pressure"]
    cells = [10, 20, 40]
    outcome = convergence(cells, {"Cumulant": [error(n) for n in cells]}, 0.1)
    outcome.checks += [
        Check("Pressure drop in Pa", drop, 32 * 998e-6 * 0.01 * 0.02 / 0.002**2, 0.01),
        Check("Flow rate in m³/s", faces["x_max"]["flow_rate"], np.pi * 1e-8, 1e-3),
    ]
    return outcome


def long_pipe(run: Runner) -> Outcome:
    """A quarter of it at Re = 20. The limit on the density's variation sets the time step."""
    done = run(
        "pipe",
        "domain={size=[0.1,0.001,0.001]; spacing=2e-4}",
        "geometry.[0].to.[0]=0.1",
        *(f"boundaries.{axis}_{end}.type=slip" for axis in "yz" for end in ("min", "max")),
        "time.end=1.2",
        fields=False,
    )
    faces = done.summary["faces"]
    drop = faces["x_min"]["mean_pressure"] - faces["x_max"]["mean_pressure"]
    return Outcome(
        [
            Check("Pressure drop in Pa", drop, 32 * 998e-6 * 0.01 * 0.1 / 0.002**2, 0.03),
            Check("Density deviation", done.history("monitor")["density_deviation"][-1], 0, 0.01),
        ]
    )


def starting_pressure(run: Runner) -> Outcome:
    start = [
        "domain.cells=[64,64,64]",
        "fluid.viscosity=0.01",
        "initial.pressure=0",
        "time.steps=0",
    ]
    done = run("taylor_green", *start, "pressure_step.start=true")
    x, y, z = done.centres()
    exact = (np.cos(2 * x) + np.cos(2 * y)) * (np.cos(2 * z) + 2) / 16
    return Outcome(
        [Check("Error of the pressure", relative_error(done.array("pressure"), exact), 0, 0.01)]
    )
