"""Pulsating flow in a rigid tube, against Womersley (1955), J. Physiol. 127, 553-563."""

import math

import numpy as np

from .outcome import Check, Outcome, Plot
from .runs import Array, Runner

RADIUS, VISCOSITY, DENSITY = 0.004, 3.5e-6, 1060
PROBE_GAP, INFLOW_SWING = 0.016, 0.8 * 0.004 * np.pi * RADIUS**2 / 2


def bessel(order: int, z: complex) -> complex:
    """Bessel's function of the first kind, by its series, for |z| up to about 20."""
    terms = (
        (-1) ** k * (z / 2) ** (2 * k + order) / math.factorial(k) / math.factorial(k + order)
        for k in range(60)
    )
    return complex(sum(terms))


def impedance(alpha: float) -> complex:
    """The pressure gradient over the flow rate, times R^4 / viscosity / density."""
    z = alpha * 1j**1.5
    return 1j * alpha**2 / np.pi / (1 - 2 * bessel(1, z) / (z * bessel(0, z)))


def phasor(time: Array, values: Array, frequency: float) -> complex:
    """The amplitude and phase of the last period, against those of a sine."""
    last = time >= time[-1] - 2 * np.pi / frequency
    phase = frequency * time[last]
    basis = np.stack([np.sin(phase), np.cos(phase), np.ones_like(phase)], axis=-1)
    sine, cosine, _ = np.linalg.lstsq(basis, values[last], rcond=None)[0]
    return complex(sine, cosine)


def womersley(run: Runner) -> Outcome:
    outcome = Outcome([])
    for alpha in (4, 8):
        frequency = alpha**2 * VISCOSITY / RADIUS**2
        factor = f'boundaries.x_min.factor="1 + 0.8 * sin({frequency:g} * t)"'
        done = run("womersley", factor, f"time.end={8 * np.pi / frequency:.4g}", fields=False)
        outlet = done.history("flow_x_max")
        time = outlet["time"]
        drop = done.history("probe_upstream")["p"] - done.history("probe_downstream")["p"]
        resistance = PROBE_GAP * DENSITY * VISCOSITY / RADIUS**4
        exact = INFLOW_SWING * impedance(alpha) * resistance
        for name, values, expected in (
            ("outflow", outlet["flow_rate"], INFLOW_SWING),
            ("pressure drop", drop, exact),
        ):
            ratio = phasor(time, values, frequency) / expected
            lead = float(np.degrees(np.angle(ratio)))
            outcome.checks += [
                Check(f"Womersley number {alpha}: {name} over the exact", abs(ratio), 1, 0.02),
                Check(f"Womersley number {alpha}: its lead in degrees", lead, 0, 2),
            ]
        steady = INFLOW_SWING / 0.8 * 8 / np.pi * resistance
        theory = {"Womersley": (time, steady + (exact * np.exp(1j * frequency * time)).imag)}
        outcome.plots.append(
            Plot("Time in s", "Pressure drop in Pa", {"lbm3d": (time, drop)}, guides=theory)
        )
    return outcome
