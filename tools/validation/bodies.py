"""Forces on bodies in a stream."""

import math

import numpy as np

from .outcome import Check, Outcome, Plot
from .runs import Array, Runner

TUTORIAL_DRAG = 1.7048


def rows_after(rows: Array, time: float) -> Array:
    return rows[rows["time"] > time]


def shedding_frequency(rows: Array) -> float:
    """Of the lift's upward crossings of its mean; NaN if there are not two."""
    time, lift = rows["time"], rows["cy"] - rows["cy"].mean()
    i = np.flatnonzero((lift[:-1] < 0) & (lift[1:] >= 0))
    crossings = time[i] - lift[i] * (time[i + 1] - time[i]) / (lift[i + 1] - lift[i])
    return float(1 / np.diff(crossings).mean()) if len(i) > 1 else math.nan


def cylinder(run: Runner, cells: int, limits: tuple[float, float, float]) -> Outcome:
    done = run("cylinder", f"domain.spacing={0.1 / cells}", fields=False)
    drag, lift, _ = done.summary["bodies"]["cylinder"]["coefficients"]
    difference = done.history("probe_front")["p"][-1] - done.history("probe_back")["p"][-1]
    return Outcome(
        [
            Check("Drag", drag, 6.185333, limits[0]),
            Check("Lift", lift, 0.009401, limits[1]),
            Check("Pressure difference", difference, 0.171007, limits[2]),
        ]
    )


def cylinder_20(run: Runner) -> Outcome:
    return cylinder(run, 20, (0.0075, math.inf, math.inf))


def cylinder_40(run: Runner) -> Outcome:
    return cylinder(run, 40, (0.003, 0.05, 0.02))


def vortex_street(run: Runner) -> Outcome:
    rows = rows_after(run("vortex_street", fields=False).history("forces_cylinder"), 6.5)
    checks = [Check("Strouhal number", 0.1 * shedding_frequency(rows), 0.30184, 0.015)]
    plots = []
    for name, column, peak, limit in [
        ("drag", "cx", 3.22739, 0.015),
        ("lift", "cy", 0.98657, math.inf),
    ]:
        checks.append(Check(f"Peak {name}", rows[column].max(), peak, limit))
        computed = {"lbm3d": (rows["time"], rows[column])}
        guides = {"Reference's peak": (rows["time"][[0, -1]], [peak, peak])}
        plots.append(Plot("Time", f"{name.capitalize()} coefficient", computed, guides=guides))
    return Outcome(checks, plots)


def sphere_100(run: Runner) -> Outcome:
    drag = run("sphere", fields=False).summary["bodies"]["sphere"]["coefficients"][0]
    return Outcome([Check("Drag", drag, 1.102, 0.03)])


def sphere_300(run: Runner) -> Outcome:
    """It stands a little off the axis, so that it sheds soon."""
    done = run(
        "sphere",
        f"fluid.viscosity={1 / 300}",
        "domain={size=[18,8,8]; origin=[-5,-4.013,-4]; spacing=0.03125}",
        "initial.velocity.[1]=0.2 * exp(-(x - 1)^2 - y^2 - z^2)",
        "averages={start=55; every_steps=100}",
        "time.end=85",
        fields=False,
    )
    drag = done.summary["bodies"]["sphere"]["mean_coefficients"][0]
    frequency = shedding_frequency(rows_after(done.history("forces_sphere"), 55))
    return Outcome(
        [Check("Mean drag", drag, 0.656, 0.03), Check("Strouhal number", frequency, 0.137)]
    )


def tutorial(run: Runner) -> Outcome:
    drag = run("tutorial", fields=False).summary["bodies"]["car"]["mean_coefficients"][0]
    return Outcome([Check("Mean drag", drag, TUTORIAL_DRAG, 0.005, absolute=True)])


def ahmed(run: Runner) -> Outcome:
    means = run("ahmed", fields=False).summary["bodies"]["ahmed"]["mean_coefficients"]
    names = ["Mean drag", "Mean side force", "Mean lift"]
    return Outcome([Check(name, mean) for name, mean in zip(names, means, strict=True)])
