"""The parts of case files, and whole cases that many tests share."""

import json

import numpy as np

WALL = {"type": "wall"}
SLIP = {"type": "slip"}
OUTLET = {"type": "pressure"}
AS_GIVEN = ["--set", "pressure_step.start=false"]  # a start without the pressure step
FACES = [f"{axis}_{end}" for axis in "xyz" for end in ("min", "max")]


def render(settings):
    """A dict as the text of a case file, with one group on each line."""

    def value(item):
        if isinstance(item, dict):
            return "{ " + render(item).replace("\n", " ") + "}"
        if isinstance(item, list):
            return "[" + ", ".join(map(value, item)) + "]"
        return json.dumps(item, ensure_ascii=False)

    return "".join(f"{name} = {value(item)};\n" for name, item in settings.items())


def cavity(cells=8, **groups):
    """A small, well-resolved cavity; keyword arguments replace its groups."""
    return {
        "domain": {"size": [1, 1, 1], "cells": [cells] * 3},
        "fluid": {"viscosity": 0.02},
        "boundaries": dict.fromkeys(FACES, WALL) | {"y_max": WALL | {"velocity": [1, 0, 0]}},
        "time": {"steps": 10},
    } | groups


def unstable_cavity(**groups):
    """A cavity that diverges, since its LES is turned off."""
    settings = {"fluid": {"viscosity": 1e-6}, "solver": {"smagorinsky": 0}}
    return cavity(16, **settings, time={"steps": 100000}) | groups


def in_lattice_units(cells, viscosity, steps, precision="fp64", **groups):
    return {
        "domain": {"cells": list(cells), "spacing": 1},
        "fluid": {"viscosity": viscosity} | groups.pop("fluid", {}),
        "solver": {"time_step": 1, "precision": precision},
        "time": {"steps": steps},
        "output": {"pictures": False},
    } | groups


def stirred(cells, precision, steps=30):
    """Walls, periodic faces, a force and a starting field, none of them symmetric."""
    return in_lattice_units(
        cells,
        0.02,
        steps,
        precision,
        fluid={"acceleration": [1e-5, 2e-5, -1e-5]},
        boundaries={"y_min": WALL, "y_max": WALL | {"velocity": [0.04, 0, 0.02]}},
        initial={
            "velocity": ["0.03 * sin(y + z / 3)", "0.02 * cos(x / 2)", "0.01 * sin(x * y - z)"],
            "pressure": "0.001 * cos(x + y - z)",
        },
    )


def inlet(*velocity, **settings):
    return {"type": "velocity", "velocity": list(velocity)} | settings


def sphere(center, radius, name="ball", **settings):
    return {"name": name, "type": "sphere", "center": center, "radius": radius} | settings


def block(low, high, name="block", **settings):
    return {"name": name, "type": "box", "min": low, "max": high} | settings


def cylinder(start, end, radius, name="rod", **settings):
    return {"name": name, "type": "cylinder", "from": start, "to": end, "radius": radius} | settings


def refined(level, low, high):
    return {"level": level, "min": low, "max": high}


def scan(folder, image, name="rock", **settings):
    """Saves an array [z, y, x] of bytes, or of booleans that are true for solid, as a raw body."""
    image.astype(np.uint8).tofile(folder / f"{name}.raw")
    body = {"name": name, "type": "voxels", "file": f"{name}.raw"}
    return body | {"cells": list(image.shape[::-1])} | settings


def sample(solver, solid, axes, **settings):
    """The case that measures the permeability of an image."""
    geometry = [scan(solver.folder, solid)]
    return {
        "domain": {"spacing": 1},
        "geometry": geometry,
        "permeability": {"axes": axes} | settings,
    }


def grains(shape, count, radius, seed=1):
    """Periodic, overlapping spheres at random, as an array [z, y, x] that is true for solid."""
    sides = np.reshape(shape, (3, 1, 1, 1))
    solid = np.zeros(shape, bool)
    for centre in np.random.default_rng(seed).random((count, 3, 1, 1, 1)) * sides:
        apart = (np.indices(shape) - centre + sides / 2) % sides - sides / 2
        solid |= (apart**2).sum(axis=0) < radius**2
    return solid


def tunnel(precision="fp32", steps=40, **groups):
    """Every kind of face, body and measurement at once, with nothing symmetric."""
    case = in_lattice_units(
        (29, 17, 13),
        0.005,
        steps,
        precision,
        boundaries={
            "x_min": inlet(
                "0.04 + 0.0005 * y", 0.002, "0.003 * sin(y + z)", factor="1 + sin(t / 9) / 9"
            ),
            "x_max": OUTLET | {"pressure": "0.0001 * z", "sponge": 11},
            "y_min": WALL | {"velocity": [0.04, 0, 0]},
            "y_max": SLIP,
            "z_min": SLIP,
            "z_max": OUTLET,
        },
        geometry=[
            sphere([9.8, 8.3, 6.4], 3.7),
            cylinder([15, -1, 5], [30, 9, 14], 2.2),
            block([3, 11.7, -1], [20, 12, 7], "fin"),
        ],
        initial={"velocity": [0.04, 0, 0], "noise": 0.002},
        probes=[
            {"name": "point", "at": [14.4, 8.5, 6.5]},
            {"name": "line", "from": [0, 0, 0], "to": [29, 17, 13], "points": 9},
        ],
        averages={"start": 6, "every_steps": 3},
        monitor={"every_steps": 5},
        output={"fields": ["velocity", "pressure", "vorticity", "q_criterion"], "every_steps": 20},
    )
    case["solver"]["smagorinsky"] = 0.12
    return case | groups


def modelled_tunnel(precision="fp32", steps=30):
    """The tunnel with the wall model on its bodies, on a sliding wall and on a rough ground."""
    case = tunnel(precision, steps)
    case["fluid"]["viscosity"] = 1e-6
    case["boundaries"]["y_min"] = WALL | {"roughness": 0.02}
    case["boundaries"]["z_min"] = WALL | {"velocity": [0.04, 0, 0]}
    case["solver"]["wall_model"] = True
    return case


def refined_tunnel(precision="fp32", steps=12):
    """The modelled tunnel with a turbulent inlet, and with boxes that bodies and faces cross."""
    case = modelled_tunnel(precision, steps)
    case["boundaries"]["x_min"]["turbulence"] = {"rms": [0.002, "0.0001 * y", 0.001], "length": 2}
    case["refine"] = [refined(1, [24, 0, 0], [29, 3, 4]), refined(2, [1, 6, 6], [9, 9, 8])]
    return case


def opening(name, at, **settings):
    return {"name": name, "at": at} | settings


def fork(precision="fp32", steps=40, viscosity=0.02):
    """Two oblique pipes in a fitted box, with each kind of opening and a section."""
    ends = {"in": [0, 0, 0], "main": [22, 5, 3], "side": [15, 14, -2]}
    case = in_lattice_units([], viscosity, steps, precision, domain={"spacing": 1})
    return case | {
        "geometry": [
            cylinder(ends["in"], ends["main"], 4.2, "trunk", invert=True),
            cylinder([9, 2, 1.2], ends["side"], 3.1, "twig", invert=True),
        ],
        "openings": [
            opening("in", ends["in"], inflow="0.3 + 0.9 * sin(t / 90)"),
            opening("main", ends["main"], windkessel=[0.002, 3000, 0.02], pressure=7),
            opening("side", ends["side"], resistance=0.05, pressure="7 + t / 1e5"),
        ],
        "sections": [{"name": "cut", "at": [4.4, 1, 0.6], "normal": [22, 5, 3]}],
        "averages": {"start": 4, "every_steps": 3},
        "monitor": {"every_steps": 5},
    }


def thinning_fork(precision="fp32", steps=40):
    """The fork with a rheology, LES and the wall model."""
    case = fork(precision, steps, viscosity=1e-5)
    law = {"model": "carreau", "viscosity_zero": 0.01, "relaxation_time": 1e6, "index": 0.3}
    case["fluid"]["rheology"] = law
    case["solver"] |= {"smagorinsky": 0.12, "wall_model": True}
    case["geometry"][0]["roughness"] = 0.01
    return case
