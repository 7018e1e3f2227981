"""Turbulent boundary layers that are thinner than the cells, with the wall model."""

import math

import numpy as np

from .outcome import Check, Outcome
from .runs import ROOT, Run, Runner

# Of Lee & Moser's channels: Re_tau, and the bulk speed over the friction velocity.
CHANNELS = {2000: (1994.756, 21.7963), 5200: (5185.9, 24.1038)}
# The slab's slope, and the height of a periodic box that leaves a wall between its copies.
SLOPE, HEIGHT = 0.5, 2.5
PIPE_REYNOLDS, DUCT_REYNOLDS = 1e6, 1e5


def friction(done: Run, angle: float, volume_over_area: float) -> float:
    """The wall's stress over half the bulk speed's square, from the balance of momentum."""
    fluid = done.array("solid") == 0 if "bodies" in done.summary else ...
    along = done.array("mean_velocity")[fluid] @ [math.cos(angle), math.sin(angle), 0]
    rows = done.history("monitor")
    rows = rows[rows["time"] >= rows["time"][-1] / 3]  # the span of the averages
    growth = np.diff(np.log(rows["kinetic_energy"][[0, -1]])) / np.ptp(rows["time"]) / 2
    bulk = along.mean()
    return float(2 * volume_over_area * (1 - bulk * growth[0]) / bulk**2)


def start(bulk: float, distance: str, angle: float) -> str:
    """The logarithmic law at a distance from the middle, with waves that fit the box."""
    mean = f"({bulk + 1 / 0.41:.1f} + log(1.001 - min({distance}, 1)) / 0.41)"
    swell = f"4 * max(1 - ({distance})^2, 0)"
    wave = "sin(pi * x * 0.8) * cos(pi * (2.4 * z + 0.8 * y))"
    parts = [
        f"{math.cos(angle):.4f} * {mean}",
        f"{math.sin(angle):.4f} * {mean} + {swell} * {wave}",
        f"{swell} * sin(pi * 1.6 * (x + y)) * cos(pi * z * 1.6)",
    ]
    return 'initial.velocity=["' + '", "'.join(parts) + '"]'


def slab(angle: float, shift: float) -> list[str]:
    placing = f"rotate=[0,0,{math.degrees(angle)}]; translate=[2.5,{shift},1.25]"
    mesh = ROOT / "inputs/slab.obj"
    return [
        "boundaries={}",
        f'geometry=({{name="walls"; file="{mesh}"; {placing}; invert=true; wrap=true}})',
        f"fluid.acceleration=[{math.cos(angle)},{math.sin(angle)},0]",
    ]


def channel(run: Runner, nominal: int) -> Outcome:
    reynolds, bulk = CHANNELS[nominal]
    angle = math.atan(SLOPE)
    phase = f"pi * (y - {SLOPE} * (x - 2.5)) / {HEIGHT}"
    across = f"abs(asin(sin({phase}))) * {HEIGHT * math.cos(angle) / math.pi:.6f}"
    aligned = "domain={size=[5,2.2,2.5]; origin=[0,-1.1,0]; spacing=0.05}"
    inclined = f"domain={{size=[5,{HEIGHT},2.5]; spacing=0.05}}"
    layouts = {
        "on the box's faces": (0, 0.05, [start(bulk, "abs(y)", 0)]),
        "0.3 cells off the faces": (0, 0.05, [start(bulk, "abs(y)", 0), aligned, *slab(0, 0.015)]),
        "inclined by 27°": (angle, 0.08, [start(bulk, across, angle), inclined, *slab(angle, 0)]),
    }
    checks = []
    for name, (turn, limit, settings) in layouts.items():
        done = run("modelled_channel", f"fluid.viscosity={1 / reynolds:.7g}", *settings)
        checks.append(Check(f"Friction, walls {name}", friction(done, turn, 1), 2 / bulk**2, limit))
    return Outcome(checks)


def gnielinski_stanton(darcy: float, reynolds: float, prandtl: float) -> float:
    return float(
        darcy
        / 8
        * (1 - 1000 / reynolds)
        / (1 + 12.7 * (darcy / 8) ** 0.5 * (prandtl ** (2 / 3) - 1))
    )


def heated_channel(run: Runner) -> Outcome:
    """On 10 cells to the half-height, the fluid's heat and a dye decay between walls at zero."""
    reynolds, bulk = CHANNELS[2000]
    prandtls = {"temperature": 0.71, "dye": 7}
    cold = "temperature=0; scalars={dye=0}"
    common = [
        f"fluid.conductivity={1 / reynolds / prandtls['temperature']:.7g}",
        "fluid.specific_heat=1",
        "fluid.density=1",
        "heat={initial=1; reference=0}",
        f'scalars=({{name="dye"; diffusivity={1 / reynolds / prandtls["dye"]:.7g}; initial=1}})',
        "time.end=10",
        start(bulk, "abs(y)", 0),
    ]
    faces = [f'boundaries.{face}={{type="wall"; {cold}}}' for face in ("y_min", "y_max")]
    body = ["geometry.[0].temperature=0", "geometry.[0].scalars={dye=0}"]
    wider = "domain={size=[5,2.4,2.5]; origin=[0,-1.2,0]; spacing=0.1}"
    layouts = {
        "on the box's faces": ["domain.spacing=0.1", *faces],
        "0.3 cells off the faces": [wider, *slab(0, 0.03), *body],
    }
    checks = []
    for layout, settings in layouts.items():
        done = run("modelled_channel", *common, *settings, fields=False)
        for name, prandtl in prandtls.items():
            rows = done.history(f"scalar_{name}")
            rows = rows[rows["time"] > rows["time"][-1] / 2]
            stanton = -np.polyfit(rows["time"], np.log(rows["mean"]), 1)[0] / bulk
            expected = gnielinski_stanton(8 / bulk**2, 4 * bulk * reynolds, prandtl)
            checks.append(Check(f"St at Pr = {prandtl}, walls {layout}", stanton, expected, 0.1))
    return Outcome(checks)


def darcy_factor(reynolds: float) -> float:
    """Prandtl's law for smooth pipes."""
    factor = 0.02
    for _ in range(30):
        factor = (2 * math.log10(reynolds * math.sqrt(factor)) - 0.8) ** -2
    return factor


def pipe(run: Runner) -> Outcome:
    """Its radius is 1, so its friction velocity is the root of a half."""
    expected = darcy_factor(PIPE_REYNOLDS)
    bulk = math.sqrt(4 / expected)
    done = run(
        "modelled_channel",
        "domain={size=[5,2.2,2.2]; origin=[0,-1.11,-1.08]; spacing=0.05}",
        "boundaries={}",
        'geometry=({name="pipe"; type="cylinder"; from=[-1,0,0]; to=[6,0,0]; radius=1;'
        " invert=true})",
        f"fluid.viscosity={2 * bulk / PIPE_REYNOLDS:.7g}",
        start(bulk + 0.5 / 0.41, "sqrt(y^2 + z^2)", 0),
    )
    return Outcome([Check("Darcy's friction factor", 4 * friction(done, 0, 0.5), expected, 0.08)])


def oblique_duct() -> list[str]:
    along = np.array([2, 1, 1]) / math.sqrt(6)
    places = {"geometry.[0].to": 10, "openings.[1].at": 10, "sections.[0].at": 2}
    places |= {"sections.[1].at": 8, "sections.[0].normal": 1, "sections.[1].normal": 1}
    return [f"{key}={(length * along).round(6).tolist()}" for key, length in places.items()]


def square_duct(half: float) -> list[str]:
    corners = f"min=[0,{-half},{-half}]; max=[10,{half},{half}]"
    return [
        "domain={cells=[144,18,18]; spacing=0.0714285714; origin=[-0.142857,-0.642857,-0.642857]}",
        f'geometry=({{name="duct"; type="box"; {corners}; invert=true}})',
        f"openings.[0].inflow={4 * half**2:.6f}",
    ]


def ducts(run: Runner) -> Outcome:
    """The flow still develops between the sections, so its friction has no exact reference."""
    layouts: dict[str, tuple[float, list[str]]] = {
        "A pipe": (1, []),
        "A pipe along (2, 1, 1)": (1, oblique_duct()),
    }
    for fraction in (0.2, 0.5, 0.9):
        half = round((6.5 + fraction) / 14, 6)
        layouts[f"A square duct, q = {fraction}"] = (2 * half, square_duct(half))
    checks = []
    for name, (width, settings) in layouts.items():
        done = run("turbulent_duct", *settings, fields=False)
        first, last = (done.history(f"flow_{section}") for section in ("first", "last"))
        late = first["time"] > 13
        inflow = -done.summary["openings"]["in"]["flow_rate"]
        darcy = 2 * width * (first["mean_pressure"] - last["mean_pressure"])[late].mean() / 6
        checks += [
            Check(f"{name}: flow through a section", last["flow_rate"][late].mean(), inflow, 0.02),
            Check(f"{name}: friction factor", darcy, darcy_factor(width * DUCT_REYNOLDS)),
        ]
    return Outcome(checks)
