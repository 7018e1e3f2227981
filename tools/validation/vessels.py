"""Flows through openings: an oblique pipe, a branching artery and the FDA's nozzle."""

import h5py
import numpy as np
from scipy.signal import lsim

from .exact import order_check
from .outcome import Check, Outcome, Plot
from .pulsating import bessel, impedance, phasor
from .runs import Array, Run, Runner, reference

AXIS = np.array([2, 1, 1]) / np.sqrt(6)
RADIUS, VISCOSITY, SECTIONS = 0.5, 0.01, np.sqrt(6) * np.array([0.5, 1.5])
WINDKESSELS = {"main": (1e9, 1e-10, 1.6e10), "side": (2e9, 5e-11, 3.2e10)}


def pipe_errors(done: Run) -> dict[str, float]:
    """Between the sections, against Poiseuille's flow."""
    first, second = (done.summary["sections"][name] for name in ("upstream", "downstream"))
    gradient = (first["mean_pressure"] - second["mean_pressure"]) / np.diff(SECTIONS)[0]
    with h5py.File(max(done.folder.glob("surface_pipe_*.h5"))) as file:
        along = file["points"][...][file["triangles"][...]].mean(axis=1) @ AXIS
        area = file["area"][...] * ((along > SECTIONS[0]) & (along < SECTIONS[1]))
        shear = file["wall_shear"][...] @ AXIS / (4 * VISCOSITY / RADIUS) - 1
    place = np.stack(np.broadcast_arrays(*done.centres()), axis=-1)
    along = place @ AXIS
    exact = 2 * (1 - ((place**2).sum(axis=-1) - along**2) / RADIUS**2)
    between = (along > SECTIONS[0]) & (along < SECTIONS[1]) & (exact > 0)
    misses = done.array("velocity")[between] - exact[between, None] * AXIS
    return {
        "pressure drop": gradient / (8 * VISCOSITY / RADIUS**2) - 1,
        "mean wall shear": np.average(shear, weights=area),
        "wall shear in L2": np.sqrt(np.average(shear**2, weights=area)),
        "velocity in L2": float(np.linalg.norm(misses) / np.linalg.norm(exact[between])),
    }


def steady_pipe(run: Runner) -> Outcome:
    """The time step falls with the square of the spacing, and is the default one on 24 cells."""
    cells = [12, 24, 48]
    errors = [
        pipe_errors(
            run("oblique_vessel", f"domain.spacing={1 / n}", f"solver.lattice_velocity={1.2 / n}")
        )
        for n in cells
    ]
    curves = {name: (cells, [abs(error[name]) for error in errors]) for name in errors[0]}
    checks = [Check(f"Error on 24 cells: {name}", errors[1][name], 0, 0.03) for name in curves]
    checks += [
        order_check(f"Order from 12 to 48 cells: {name}", np.log2(sizes[0] / sizes[2]) / 2, 0.3)
        for name, (_, sizes) in curves.items()
    ]
    guides = {"Second order": (cells, 0.03 * (12 / np.array(cells)) ** 2)}
    labels = "Cells across", "Relative error"
    return Outcome(checks, [Plot(*labels, curves, guides=guides, x_scale="log", y_scale="log")])


def pulsating_pipe(run: Runner) -> Outcome:
    """The stroke is short, so that the inlet's profile does not reach the sections."""
    outcome, swing = Outcome([]), 0.05 * np.pi * RADIUS**2
    for alpha in (4, 8):
        frequency = alpha**2 * VISCOSITY / RADIUS**2
        done = run(
            "oblique_vessel",
            f"openings.[0].inflow={swing} * sin({frequency} * t)",
            f"time.end={5 + 2 * np.pi / frequency:.4g}",
            'probes=({name="axis"; at=[2, 1, 1]})',
            fields=False,
        )
        first, second, axis = map(done.history, ["flow_upstream", "flow_downstream", "probe_axis"])
        time, drop = first["time"], first["mean_pressure"] - second["mean_pressure"]
        gradient = swing * impedance(alpha) * VISCOSITY / RADIUS**4
        centre = gradient / (1j * frequency) * (1 - 1 / bessel(0, alpha * 1j**1.5))
        exact = gradient * np.diff(SECTIONS)[0]
        for name, values, expected in (
            ("pressure drop", drop, exact),
            ("speed on the axis", axis["ux"] / AXIS[0], centre),
        ):
            ratio = phasor(time, values, frequency) / expected
            lead = float(np.degrees(np.angle(ratio)))
            outcome.checks += [
                Check(f"Womersley number {alpha}: {name} over the exact", abs(ratio), 1, 0.03),
                Check(f"Womersley number {alpha}: its lead in degrees", lead, 0, 3),
            ]
        theory = {"Womersley": (time, (exact * np.exp(1j * frequency * time)).imag)}
        outcome.plots.append(Plot("Time", "Pressure drop", {"lbm3d": (time, drop)}, guides=theory))
    return outcome


def flow_split(run: Runner) -> Outcome:
    """In the network, each daughter is a pipe of 14 mm with Poiseuille's resistance."""
    resistances = np.array([1e9, 3e9])
    done = run(
        "branch",
        'openings=({name="in"; at=[0, 0, 0]; inflow=1e-6},'
        f' {{name="main"; at=[0.029, -0.005, 0]; resistance={resistances[0]}}},'
        f' {{name="side"; at=[0.023, 0.01, 0]; resistance={resistances[1]}}})',
        "time.end=1",
        "averages.start=0.9",
        fields=False,
    )
    pipes = 8 * 3.3e-6 * 1060 * 0.014 / (np.pi * np.array([0.0017, 0.0014]) ** 4)
    shares = 1 / (resistances + pipes) / (1 / (resistances + pipes)).sum()
    flows = [done.summary["openings"][name]["flow_rate"] for name in WINDKESSELS]
    return Outcome(
        [
            Check(f"Flow out of {name}", flow, 1e-6 * share, 0.01)
            for name, flow, share in zip(WINDKESSELS, flows, shares, strict=True)
        ]
    )


def windkessel_pressure(rows: Array, proximal: float, compliance: float, distal: float) -> Array:
    """The solution of the Windkessel's equation for a history's flow, from its first pressure."""
    time = np.linspace(0, rows["time"][-1], 4 * len(rows))
    flow = np.interp(time, rows["time"], rows["flow_rate"])
    system = (-1 / (compliance * distal), 1 / compliance, 1, proximal)
    start = rows["mean_pressure"][0] - proximal * flow[0]
    return np.asarray(np.interp(rows["time"], time, lsim(system, flow, time, [start])[1]))


def ten_pulses(run: Runner) -> Outcome:
    done = run("branch", "time.end=8", "averages.start=7.9", fields=False)
    rows = {name: done.history(f"flow_{name}") for name in ["in", *WINDKESSELS]}
    time, peak = rows["in"]["time"], np.abs(rows["in"]["flow_rate"]).max()
    excess = np.abs(sum(one["flow_rate"] for one in rows.values())).max() / peak
    checks = [Check("The outflows less the inflow, over its peak, at worst", excess, 0, 0.01)]
    exact = {name: windkessel_pressure(rows[name], *parts) for name, parts in WINDKESSELS.items()}
    for name, pressure in exact.items():
        miss = np.abs(rows[name]["mean_pressure"] - pressure).max() / np.ptp(pressure)
        checks.append(Check(f"Error of the pressure of {name}, over its swing", miss, 0, 0.01))
    flows = {name: (time, 1e6 * one["flow_rate"]) for name, one in rows.items()}
    pressures = {name: (time, one["mean_pressure"]) for name, one in rows.items()}
    guides = {"The Windkessel's equation": (time, exact["main"])}
    return Outcome(
        checks,
        [
            Plot("Time in s", "Outflow in mL/s", flows),
            Plot("Time in s", "Pressure in Pa", pressures, guides=guides),
        ],
    )


def nozzle(run: Runner) -> Outcome:
    """The limit at each station is two standard deviations of the laboratories, or 5%."""
    line = run("fda_nozzle", fields=False).history("probe_axis")
    line, measured = line[line["step"] == line["step"][-1]], reference("fda_nozzle_re500")
    checks = [
        Check(
            f"Speed on the axis at {1000 * x:g} mm",
            float(np.interp(x, line["x"], line["ux"])),
            speed,
            max(0.05, 2 * scatter / speed),
        )
        for x, speed, scatter, _ in measured
    ]
    published = {"Mean of the laboratories": (1000 * measured["z_m"], measured["u_m_s"])}
    labels = "Distance from the expansion in mm", "Speed on the axis in m/s"
    return Outcome(checks, [Plot(*labels, {"lbm3d": (1000 * line["x"], line["ux"])}, published)])
