"""Solids that conduct heat."""

import math

import numpy as np

from .outcome import Check, Outcome
from .runs import Runner

# The solid's conductivity and its heat capacity per volume, over the fluid's.
CONTRASTS = [(0.1, 1), (10, 1), (10, 4), (10000, 2000)]
FACES = [f"{axis}_{end}" for axis in "xyz" for end in ("min", "max")]
SPHERE_SPACING = 1 / 12
SINK_SPACINGS, SINK_INLET = (0.0008, 0.0005), 25


def material(conductivity: float, capacity: float) -> str:
    return f"conductivity={conductivity}; density={capacity}; specific_heat=1"


def layer(conductivity: float, capacity: float) -> str:
    box = 'name="solid"; type="box"; min=[-1,-1,-1]; max=[1,1,1]'
    return f"geometry=({{{box}; {material(conductivity, capacity)}}})"


def slab(run: Runner, conductivity: float) -> Check:
    summary = run("conducting_slab", layer(conductivity, 1), fields=False).summary
    flux = summary["bodies"]["solid"]["heat_flow"] / summary["spacing"] ** 2
    return Check(f"Slab, K = {conductivity:g}: flux", flux, 1 / (1 + 1 / conductivity), 0.02)


def contact(run: Runner, conductivity: float, capacity: float) -> Check:
    """The run ends before the heat has reached either end. The contact is off the cells' faces."""
    end = 0.05 / max(conductivity / capacity, 1)
    done = run(
        "conducting_slab",
        layer(conductivity, capacity),
        "domain={cells=[200,1,1]; spacing=0.0101}",
        "heat.initial=x < 1",
        f"time={{end={end}}}",
    )
    effusivity = math.sqrt(conductivity * capacity)
    exact = effusivity / (1 + effusivity)
    touching = done.surface("solid")["temperature"].mean()
    return Check(f"Contact, K = {conductivity:g}, S = {capacity:g}", float(touching), exact, 0.02)


def sphere(run: Runner, conductivity: float) -> Check:
    """The faces have the exact temperature, whose far gradient is along (2, 1, 1)."""
    dipole = (1 - conductivity) / (2 + conductivity)
    exact = f"(2 * x + y + z) * (1 + {dipole:.9g} / (x^2 + y^2 + z^2)^1.5)"
    ball = 'name="solid"; type="sphere"; center=[0,0,0]; radius=1'
    done = run(
        "conducting_slab",
        f"domain={{size=[3,3,3]; origin=[-1.51,-1.48,-1.53]; spacing={SPHERE_SPACING}}}",
        f"geometry=({{{ball}; {material(conductivity, 1)}}})",
        *(f'boundaries.{face}={{type="wall"; temperature="{exact}"}}' for face in FACES),
    )
    x, y, z = done.centres()
    core = x**2 + y**2 + z**2 < 0.5**2
    slope = np.polyfit((2 * x + y + z)[core], done.array("temperature")[core], 1)[0]
    return Check(f"Sphere, K = {conductivity:g}: gradient", slope, 3 / (conductivity + 2), 0.02)


def exact_solutions(run: Runner) -> Outcome:
    conductivities = sorted({conductivity for conductivity, _ in CONTRASTS})
    return Outcome(
        [slab(run, one) for one in conductivities]
        + [contact(run, *contrast) for contrast in CONTRASTS]
        + [sphere(run, one) for one in conductivities]
    )


def heat_sink(run: Runner) -> Outcome:
    """Half of it, up to its plane of symmetry."""
    half = ["domain.size.[1]=0.016", "boundaries.y_max.type=slip", "geometry.[0].power=0.5"]
    summaries = [run("heat_sink", *half, f"domain.spacing={one}").summary for one in SINK_SPACINGS]
    rises = [one["bodies"]["chip"]["max_temperature"] - SINK_INLET for one in summaries]
    checks = [
        Check(
            f"Heat not carried off, {1000 * one['spacing']:g} mm",
            one["heat"]["imbalance"],
            0,
            0.005,
        )
        for one in summaries
    ]
    return Outcome(
        [*checks, Check("The chip's peak rise, coarse on fine", rises[0], rises[1], 0.03)]
    )
