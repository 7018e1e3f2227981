"""Pipes of fluids whose viscosity depends on the shear rate."""

from collections.abc import Callable

import numpy as np

from .outcome import Check, Outcome
from .runs import Array, Runner

RADIUS = 0.002

# Kinematic: at high shear, without shear, the relaxation time, the index and Yasuda's exponent.
BLOODS = {
    "Carreau": (3.45e-6, 5.6e-5, 3.313, 0.3568, 2),
    "Carreau-Yasuda": (3.5e-6, 1.6e-4, 8.2, 0.2128, 0.64),
}


def exact_flow(viscosity: Callable[[Array], Array], acceleration: float) -> tuple[float, float]:
    """The flow rate and the speed on the axis. The stress grows linearly with the radius."""
    rates, radii = np.logspace(-12, 6, 20000), (np.arange(2000) + 0.5) * RADIUS / 2000
    rate = np.interp(acceleration * radii / 2, viscosity(rates) * rates, rates)
    return float(np.pi * RADIUS * (radii**2 * rate).mean()), float(RADIUS * rate.mean())


def pipes(run: Runner) -> Outcome:
    def check(name: str, law: Callable[[Array], Array], acceleration: float, *fluid: str) -> Check:
        flow, speed = exact_flow(law, acceleration)
        drive = [f"fluid.acceleration=[{acceleration}, 0, 0]", f"reference.velocity={speed:.2g}"]
        done = run("thinning_pipe", *drive, *fluid, fields=False)
        return Check(
            f"{name}: flow rate", done.summary["sections"]["pipe"]["flow_rate"], flow, 0.02
        )

    def blood(name: str, acceleration: float) -> Check:
        high, low, time, index, power = BLOODS[name]
        return check(
            f"{name} at {1000 * acceleration:g} Pa/m",
            lambda rate: (
                high + (low - high) * (1 + (time * rate) ** power) ** ((index - 1) / power)
            ),
            acceleration,
            f"fluid.viscosity={high}",
            f'fluid.rheology={{model="carreau"; viscosity_zero={low}; relaxation_time={time}; '
            f"index={index}; yasuda={power}}}",
        )

    def power_law(index: float) -> Check:
        consistency = 2e-4 / 30**index
        return check(
            f"Power law, n = {index}",
            lambda rate: consistency * rate ** (index - 1),
            0.2,
            f'fluid.rheology={{model="power_law"; consistency={consistency:.8g}; index={index}}}',
        )

    bloods = [blood("Carreau", 0.02), blood("Carreau", 0.2), blood("Carreau-Yasuda", 2)]
    return Outcome(bloods + [power_law(index) for index in (0.5, 0.7, 1.5)])
