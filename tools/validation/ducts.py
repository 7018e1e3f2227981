"""Heat and dye in laminar flow through pipes."""

import math

import numpy as np

from .outcome import Check, Outcome
from .runs import Array, Run, Runner

AXES = {"aligned": np.array([1.0, 0, 0]), "along (2, 1, 1)": np.array([2, 1, 1]) / math.sqrt(6)}
GRAETZ = {"fixed temperature": 3.65679, "fixed flux": 48 / 11}
SECTIONS = {"upstream": 3, "downstream": 5}
LENGTH, CONDUCTIVITY = 6, 0.025


def vector(values: Array) -> str:
    return "[" + ", ".join(f"{value:.9g}" for value in values) + "]"


def nusselt(done: Run, axis: Array, is_fixed: bool) -> float:
    """Between the sections. The bulk temperature nears a fixed wall's exponentially."""
    wall = done.surface("pipe")
    along = wall["points"][wall["triangles"]].mean(axis=1) @ axis
    places = list(SECTIONS.values())
    ends = np.array([done.summary["sections"][name]["mean_temperature"] for name in SECTIONS])
    if is_fixed:
        bulk = 1 - np.exp(np.interp(along, places, np.log(1 - ends)))
    else:
        bulk = np.interp(along, places, ends)
    area = wall["area"] * ((along > places[0]) & (along < places[1]))
    return float(area @ wall["heat_flux"] / (area @ (wall["temperature"] - bulk)) / CONDUCTIVITY)


def graetz(run: Runner) -> Outcome:
    checks = []
    for direction, axis in AXES.items():
        end = vector(LENGTH * axis)
        placing = [f"openings.[1].at={end}"]
        for index, place in enumerate(SECTIONS.values()):
            placing += [f"sections.[{index}].at={vector(place * axis)}"]
            placing += [f"sections.[{index}].normal={vector(axis)}"]
        for (name, exact), wall in zip(
            GRAETZ.items(), ("temperature=1", "heat_flux=0.1"), strict=True
        ):
            pipe = f'name="pipe"; type="cylinder"; from=[0,0,0]; to={end}; radius=0.5; invert=true'
            done = run("heated_pipe", f"geometry=({{{pipe}; {wall}}})", *placing, fields=False)
            value = nusselt(done, axis, wall.startswith("temperature"))
            checks.append(Check(f"Nu at a {name}, {direction}", value, exact, 0.02))
    return Outcome(checks)


def dispersion(done: Run, wave_length: float) -> float:
    """From the decay of the wave, over the second half of the run."""
    rows = done.history("scalar_dye")
    rows = rows[rows["time"] > rows["time"][-1] / 2]
    rate = -np.polyfit(rows["time"], np.log(rows["deviation"]), 1)[0]
    return float(rate * (wave_length / (2 * math.pi)) ** 2)


def taylor_aris(run: Runner) -> Outcome:
    """The Peclet number is 10 by the pipes' radius, and 20 by the plates' gap of 2."""
    diffusivity, in_pipe = 0.1, 1 + 10**2 / 48
    aligned = dispersion(run("dispersion", fields=False), 40)
    plates = run(
        "dispersion",
        "domain.size=[40, 2.5, 0.1]",
        "fluid={viscosity=0.6; acceleration=[1.8, 0, 0]}",
        "time.end=12",
        'geometry=({name="plates"; type="box"; min=[-1,0.22,-1]; max=[41,2.22,1]; invert=true})',
        fields=False,
    )
    axis = AXES["along (2, 1, 1)"]
    oblique = run(
        "dispersion",
        "domain.size=[32, 16, 16]",
        f"fluid.acceleration={vector(2 * axis)}",
        "geometry.[0].from=[-4, -1.79, -1.73]",
        "geometry.[0].to=[36, 18.21, 18.27]",
        "geometry.[0].wrap=true",
        "scalars.[0].initial=cos(2 * pi * x / 32)",
        fields=False,
    )
    values = {
        "an aligned pipe": (aligned, in_pipe),
        "a pipe along (2, 1, 1)": (dispersion(oblique, 32 / axis[0]), in_pipe),
        "plates off the cells' faces": (dispersion(plates, 40), 1 + 20**2 / 210),
    }
    return Outcome(
        [
            Check(f"Dispersion over diffusion, {name}", value / diffusivity, exact, 0.03)
            for name, (value, exact) in values.items()
        ]
    )
