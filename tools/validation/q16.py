"""Flows stored in 16 bits, against the same flows in fp32."""

import numpy as np

from .exact import relative_error
from .outcome import Check, Outcome, Plot
from .runs import Run, Runner
from .turbulence import dissipation

TOLERANCE = 0.005


def in_both(run: Runner, case: str, *settings: str, fields: bool = False) -> list[Run]:
    return [
        run(case, *settings, f"solver.precision={precision}", fields=fields)
        for precision in ("q16", "fp32")
    ]


def cavity(run: Runner) -> Outcome:
    packed, single = (done.array("velocity") for done in in_both(run, "cavity", fields=True))
    return Outcome(
        [
            Check(
                "Relative L2 difference of the velocity",
                relative_error(packed, single),
                0,
                TOLERANCE,
            ),
            Check("Worst cell, over the lid's speed", np.abs(packed - single).max(), 0, TOLERANCE),
        ]
    )


def taylor_green(run: Runner) -> Outcome:
    rows = [
        done.history("monitor") for done in in_both(run, "taylor_green", "monitor.every_steps=21")
    ]
    time, energies = rows[0]["time"], [row["kinetic_energy"] for row in rows]
    packed, single = (dissipation(time, energy) for energy in energies)
    departure = np.abs(energies[0] - energies[1]).max() / energies[1][0]
    checks = [
        Check("Peak dissipation", packed.max(), single.max(), TOLERANCE),
        Check("Worst difference of the energy, over its first value", departure, 0, TOLERANCE),
    ]
    return Outcome(
        checks, [Plot("Time", "Dissipation", {"q16": (time, packed), "fp32": (time, single)})]
    )


def sphere(run: Runner) -> Outcome:
    packed, single = (
        done.summary["bodies"]["sphere"]["coefficients"][0] for done in in_both(run, "sphere")
    )
    return Outcome([Check("Drag", packed, single, TOLERANCE)])
