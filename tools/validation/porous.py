"""Permeabilities."""

from typing import Any

import numpy as np

from .outcome import Check, Outcome, Plot
from .runs import Runner

# Zick and Homsy's drag over Stokes's, by the solid fraction.
SPHERE_ARRAYS = {0.064: 2.810, 0.125: 4.292, 0.216: 7.442, 0.343: 15.4, 0.45: 28.1}
TRUE_CELLS, SCAN_CELLS = 96, (20, 28, 40, 56)
ESTIMATES = "throat_radius_cells", "permeability_resolution_error"


def sphere_arrays(run: Runner) -> Outcome:
    checks, computed, published = [], [], []
    for fraction, drag in SPHERE_ARRAYS.items():
        radius = (3 * fraction / (4 * np.pi)) ** (1 / 3)
        summary = run("sphere_array", f"geometry.[0].radius={radius:.8f}", fields=False).summary
        computed.append(summary["permeability"]["x"])
        published.append(2 * radius**2 / (9 * fraction * drag))
        quantity = f"Permeability at a solid fraction of {fraction}"
        checks.append(Check(quantity, computed[-1], published[-1], 0.01))
    fractions = list(SPHERE_ARRAYS)
    ours, theirs = {"lbm3d": (fractions, computed)}, {"Zick & Homsy": (fractions, published)}
    plot = Plot("Solid fraction", "Permeability / period²", ours, theirs, y_scale="log")
    return Outcome(checks, [plot])


def duct(run: Runner) -> Outcome:
    odd = np.arange(1, 99, 2)
    series = (1 - 192 / np.pi**5 * (np.tanh(odd * np.pi / 2) / odd**5).sum()) / 12
    summary = run("duct", fields=False).summary
    return Outcome(
        [
            Check("Permeability", summary["permeability"]["x"], series, 1e-3),
            Check("Formation factor", summary["formation_factor"]["x"], 1, 1e-12),
        ]
    )


def pack_errors(run: Runner, seed: int) -> list[tuple[float, float, float]]:
    """The throats' radius, the error and its estimate, for each scan of one random pack of spheres.

    The truth is the permeability of the spheres themselves on a finer grid.
    """
    random = np.random.default_rng(seed)
    count, porosity = random.integers(12, 40), random.uniform(0.17, 0.4)
    radii = random.uniform(0.75, 1.25, count)
    radii *= (-np.log(porosity) / (4 / 3 * np.pi * radii**3).sum()) ** (1 / 3)
    centres, radii = random.random((count, 3)).round(5), radii.round(5)
    spheres = ",".join(
        f'{{name="{i}"; type="sphere"; center={centre.tolist()}; radius={radius}; wrap=true}}'
        for i, (centre, radius) in enumerate(zip(centres, radii, strict=True))
    )

    def measure(cells: int, bodies: str) -> Any:
        grid = f"domain.cells=[{cells},{cells},{cells}]"
        settings = grid, f"geometry=({bodies})", "permeability.tolerance=1e-3"
        return run("sphere_array", *settings, "output.pictures=false", fields=False).summary

    truth, found = measure(TRUE_CELLS, spheres)["permeability"]["x"], []
    for cells in SCAN_CELLS:
        places = (np.indices([cells] * 3).T + 0.5) / cells
        solid = np.zeros([cells] * 3, bool)
        for centre, radius in zip(centres, radii, strict=True):
            solid |= np.linalg.norm((places - centre + 0.5) % 1 - 0.5, axis=-1) < radius
        path = (run.folder / f"pack_{seed}_{cells}.npy").absolute()
        np.save(path, solid)
        summary = measure(cells, f'{{name="scan"; file="{path}"}}')
        if permeability := summary["permeability"]["x"]:
            radius, estimate = (summary[key]["x"] for key in ESTIMATES)
            found.append((radius, truth / permeability - 1, estimate))
    return found


def scanned_packs(run: Runner) -> Outcome:
    """The estimate was fitted to 31 packs of seeds below 100."""
    scans = [scan for seed in range(100, 120) for scan in pack_errors(run, seed)]
    radius, error, estimate = np.array(sorted(scans)).T
    covered = float(np.mean(abs(error) <= estimate))
    checks = [
        Check("Scans", len(scans)),
        Check("The share that the estimate covers", covered, 0.9, 0, True, or_more=True),
        Check("The median error over the estimate", np.median(abs(error) / estimate)),
    ]
    labels = "Radius of the throats in voxels", "True permeability over the scan's, less one"
    guides = {"The estimate": (radius, estimate), "Its negative": (radius, -estimate)}
    return Outcome(checks, [Plot(*labels, {}, {"Scans": (radius, error)}, guides)])
