"""What the pressure step does to a stream past a cylinder."""

import numpy as np

from .outcome import Check, Outcome
from .runs import Run, Runner


def sound(done: Run) -> float:
    """The scatter of the probes' pressures about their slow trends, in dynamic pressures."""
    scatter = []
    for name in "abcde":
        rows = done.history(f"probe_{name}")
        trend = np.polyfit(rows["step"], rows["p"], 1)
        scatter.append(rows["p"] - np.polyval(trend, rows["step"]))
    return float(np.std(scatter)) / (0.05**2 / 2)


def potential_start(run: Runner) -> Outcome:
    as_given = ["initial.velocity=[0.05,0,0]", "pressure_step.start=false"]
    uniform = sound(run("potential_start", *as_given, fields=False))
    potential = sound(run("potential_start", fields=False))
    return Outcome(
        [
            Check("Sound after a uniform start", uniform),
            Check("Sound after the potential start", potential),
            Check("The second as a share of the first", potential / uniform, 0, 0.1),
        ]
    )


def repeats(run: Runner) -> Outcome:
    """Repeats lower a drag, by as much as the manual warns."""

    def drag(every: int) -> float:
        done = run(
            "potential_start",
            "domain.cells=[160,60,1]",
            "fluid.viscosity=0.03",
            "boundaries.x_max.sponge=20",
            "geometry.[0].from=[50,30,-1]",
            "geometry.[0].to=[50,30,2]",
            "geometry.[0].radius=6",
            "probes=()",
            "monitor={}",
            "averages.start=3001",
            "time.steps=4000",
            f"pressure_step.every_steps={every}",
            fields=False,
        )
        return float(done.summary["bodies"]["rod"]["mean_force"][0])

    plain = drag(0)
    checks = [
        Check(f"Change of drag, every {n} steps", drag(n) / plain - 1, stated, 0.001, absolute=True)
        for n, stated in ((10, -0.056), (100, -0.0076))
    ]
    return Outcome(checks)
