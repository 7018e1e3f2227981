"""Exact flows that lie along no axis of the lattice."""

import numpy as np

from .exact import FP64, order_check, relative_error
from .outcome import Check, Outcome, Plot
from .runs import Array, Run, Runner

PIPE_POINT = np.array([0, 0.04, 0.08])  # on the pipe's axis, off the lattice's symmetry
PIPE_BOXES = {(1, 1, 0): [3.25, 3.25, 2.5], (2, 1, 1): [5, 2.5, 2.5]}


def wave(run: Runner) -> Outcome:
    def rate(viscosity: float) -> float:
        rows = run("oblique_wave", f"fluid.viscosity={viscosity}", fields=False).history("monitor")
        late = rows[rows["time"] >= 1000]
        return float(-np.polyfit(late["time"], np.log(late["kinetic_energy"]), 1)[0] / 2)

    squared = (2 * np.pi) ** 2 * (2 / 57**2 + 1 / 40**2)
    return Outcome(
        [
            Check(f"Decay rate at a viscosity of {nu}", rate(nu), nu * squared, 0.02)
            for nu in (0.004, 0.001)
        ]
    )


def pipe_velocity(done: Run, direction: Array, box: Array) -> Array:
    """Poiseuille's profile about the nearest image of the pipe's axis."""
    place = np.stack(np.broadcast_arrays(*done.centres()), axis=-1) - PIPE_POINT
    speed = np.zeros(place.shape[:-1])
    for image in np.ndindex(3, 3, 3):
        offset = place - (np.array(image) - 1) * box
        speed = np.maximum(speed, 1 - (offset**2).sum(axis=-1) + (offset @ direction) ** 2)
    return np.asarray(speed[..., None] * direction)


def pipe_errors(run: Runner, axis: tuple[int, int, int], cells: int, speed: float) -> list[float]:
    """The errors of the velocity and of the flow rate, at `speed` cells a step."""
    direction, box = np.array(axis) / np.linalg.norm(axis), np.array(PIPE_BOXES[axis])
    period = box * np.sign(axis)
    done = run(
        "oblique_pipe",
        f"domain={{size={box.tolist()}; spacing={2 / cells}}}",
        f"fluid.acceleration={(0.08 * direction).tolist()}",
        f"geometry.[0].from={(PIPE_POINT - period / 2).tolist()}",
        f"geometry.[0].to={(PIPE_POINT + 1.5 * period).tolist()}",
        f"solver.lattice_velocity={speed}",
        FP64,
    )
    velocity = done.array("velocity")
    flow = (velocity @ direction).sum() * (2 / cells) ** 3 / np.linalg.norm(period)
    return [relative_error(velocity, pipe_velocity(done, direction, box)), flow / (np.pi / 2) - 1]


def pipes(run: Runner) -> Outcome:
    """The time step falls with the square of the spacing."""
    cells, checks, curves = [8, 16, 32], [], {}
    for axis in PIPE_BOXES:
        errors, flows = zip(*(pipe_errors(run, axis, n, 0.8 / n) for n in cells), strict=True)
        coarse, order = map(float, -np.diff(np.log2(errors)))
        curves[f"Along {axis}"] = (cells, errors)
        checks += [
            Check(f"{axis}: order from 8 to 16 cells", coarse),
            order_check(f"{axis}: order from 16 to 32 cells", order, 0.1),
            Check(f"{axis}: error on 16 cells", errors[1]),
            Check(f"{axis}: error of the flow rate on 16 cells", flows[1], 0, 0.02),
            Check(
                f"{axis}: at a quarter of the step", pipe_errors(run, axis, 16, 0.0125)[1], 0, 0.05
            ),
        ]
    labels = "Cells across", "Relative L2 error of the velocity"
    guides = {"Second order": (cells, 0.1 * (8 / np.array(cells)) ** 2)}
    return Outcome(checks, [Plot(*labels, curves, guides=guides, x_scale="log", y_scale="log")])
