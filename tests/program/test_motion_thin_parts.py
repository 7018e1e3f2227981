"""Swept parts that are thinner than two cells: they neither leak nor act as thick ones."""

import math

import pytest
from cases import OUTLET, SLIP, WALL, in_lattice_units
from harness import assert_close


def sheets(cpu, *lines, name="sheets", **settings):
    """A body of sheets across z, each on a line (x0, y0, x1, y1) of the plane."""
    with (cpu.folder / f"{name}.obj").open("w") as file:
        for x0, y0, x1, y1 in lines:
            file.write(f"v {x0} {y0} -9\nv {x1} {y1} -9\nv {x1} {y1} 9\nv {x0} {y0} 9\n")
            file.write("f -4 -3 -2 -1\n")
    return [{"name": name, "file": f"{name}.obj"} | settings]


SHEET, RIBS = (0, -40, 0, 40), [(-4, y, 4, y) for y in (-3.5, 0.5, 4.3)]


@pytest.mark.parametrize("bodies", [[[SHEET]], [[SHEET, *RIBS]], [[SHEET], RIBS]])
@pytest.mark.parametrize("along", [(0, 1), (3, 4), (1, 1)])
def test_a_sheet_at_any_angle_and_place_holds_a_pressure(cpu, along, bodies):
    """The pressure across it is twice the dynamic one of a blade at 0.05 cells a step."""
    case = in_lattice_units((30, 12, 1), 0.002, 900, geometry=[])
    case["boundaries"] = {
        "x_min": OUTLET | {"pressure": 0.05**2},
        "x_max": OUTLET,
        "y_min": SLIP,
        "y_max": SLIP,
    }
    for number, lines in enumerate(bodies):
        case["geometry"] += sheets(
            cpu,
            *lines,
            name=f"body_{number}",
            rotate=[0, 0, math.degrees(math.atan2(*along))],
            translate=[15, 6, 0],
            displacement=["0.001 * t", 0, 0],
        )
    flow = cpu.run(case | {"monitor": {"every_steps": 3}}).history("flow_x_max")["flow_rate"]
    assert_close(flow[len(flow) // 3 :].mean() / 12, 0.001, absolute=0.02 * 0.05)


def test_a_sheet_that_falls_with_the_fluid_bears_no_load(cpu):
    case = in_lattice_units((40, 40, 1), 0.02, 200, fluid={"acceleration": [1e-4, 0, 0]})
    case["geometry"] = sheets(cpu, (18.3, 12, 24.3, 28), displacement=["0.5e-4 * t * t", 0, 0])
    assert_close(cpu.run(case).summary["bodies"]["sheets"]["force"], 0, absolute=1e-6)


@pytest.mark.parametrize("time_step", [1, 0.25])
@pytest.mark.parametrize("height", [8, 7.25, 8.5])
def test_a_sheet_that_slides_between_walls_has_couettes_friction(cpu, height, time_step):
    case = in_lattice_units((4, 16, 1), 0.1, 600 / time_step)
    case["solver"]["time_step"] = time_step
    case["boundaries"] = {"y_min": WALL, "y_max": WALL}
    path = ["0.01 * t", 0, 0]
    case["geometry"] = sheets(cpu, (-9, height, 19, height), displacement=path, wrap=True)
    friction = -cpu.run(case).summary["bodies"]["sheets"]["force"][0] / 4
    assert_close(friction, 0.1 * 0.01 * (1 / height + 1 / (16 - height)), relative=0.05)


@pytest.mark.parametrize("heading", [0, 25])
def test_a_sheet_at_a_small_angle_has_the_lift_of_a_thin_aerofoil(cpu, heading):
    """It is towed through a periodic box, and is seen after about five chords. By Wagner's
    function its lift has then reached 0.88 of 2 pi times the angle."""
    chord, speed, attack = 16, 0.05, math.radians(4)
    ahead = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    case = in_lattice_units((192, 128, 1), 1e-5, 2000, "fp32", averages={"start": 1400})
    case["geometry"] = sheets(
        cpu,
        (-chord / 2, 0, chord / 2, 0),
        rotate=[0, 0, heading + math.degrees(attack)],
        translate=[40.3, 40.1, 0],
        displacement=[f"{speed * part} * 150 * log(cosh(t / 150))" for part in ahead] + [0],
    )
    x, y, _ = cpu.run(case).summary["bodies"]["sheets"]["mean_force"]
    scale = speed**2 * chord / 2
    lift, drag = (y * ahead[0] - x * ahead[1]) / scale, -(x * ahead[0] + y * ahead[1]) / scale
    assert_close(lift, 0.88 * 2 * math.pi * attack, relative=0.1)
    assert 0 < drag < 0.15 * lift
