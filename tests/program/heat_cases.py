"""Cases with heat and scalars that several tests share, in lattice units."""

import h5py
from cases import OUTLET, SLIP, WALL, in_lattice_units, inlet

METAL = {"conductivity": 20, "density": 100, "specific_heat": 1}
DYE = {"name": "dye", "diffusivity": 1e-4}


def heated(cells, steps, precision="fp64", viscosity=0.02, diffusivity=0.02, **groups):
    """The fluid's heat capacity per volume is 1."""
    fluid = {"conductivity": diffusivity, "density": 1, "specific_heat": 1, "expansion": 0.01}
    fluid |= groups.pop("fluid", {})
    groups = {"heat": {"initial": 0}} | groups
    return in_lattice_units(cells, viscosity, steps, precision, fluid=fluid, **groups)


def ball(name, center, radius, **settings):
    return {"name": name, "type": "sphere", "center": center, "radius": radius} | settings


def block(name, low, high, **settings):
    return {"name": name, "type": "box", "min": low, "max": high} | settings


def heated_duct(steps=30, precision="fp64", **groups):
    """Every kind of boundary, with buoyancy and two scalars, and no symmetry."""
    return heated(
        [24, 14, 12],
        steps,
        precision,
        heat={"initial": "1 + sin(x * y + z) / 2", "gravity": [0, -0.002, -0.001]},
        scalars=[DYE | {"initial": "x < 9"}, {"name": "age", "diffusivity": 0.01, "source": 1}],
        boundaries={
            "x_min": inlet(0.04, 0, 0, temperature="y / 14", scalars={"dye": "z < 6"}),
            "x_max": OUTLET,
            "y_min": WALL | {"heat_flux": 0.002},
            "y_max": SLIP | {"temperature": 2},
        },
        geometry=[
            ball("metal", [11.8, 6.7, 5.9], 3.3, **METAL, power=0.5),
            block(
                "post", [11, 0, 5], [13.2, 4, 7.3], conductivity=0.01, density=1, specific_heat=1
            ),
            ball("cold", [18.3, 9.1, 11.6], 2.2, temperature=0, scalars={"dye": 0.5}, wrap=True),
        ],
        **groups,
    )


def arrays_of(result):
    """The bytes of every array in the last snapshot, on every level, and in the last surfaces."""
    step = result.field_files[-1].stem.removeprefix("fields")
    found = {}
    for path in result.folder.glob(f"[fs]*{step}.h5"):
        with h5py.File(path) as file:
            names = []
            file.visit(names.append)
            datasets = (name for name in names if isinstance(file[name], h5py.Dataset))
            found |= {(path.name, name): file[name][...].tobytes() for name in datasets}
    assert any("temperature" in name or "dye" in name for _, name in found)
    return found


def assert_same_arrays(result, other):
    one, two = arrays_of(result), arrays_of(other)
    assert one.keys() == two.keys()
    assert [name for name in one if one[name] != two[name]] == []
