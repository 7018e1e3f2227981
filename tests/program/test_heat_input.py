"""Bad settings of heat and scalars, and what the plan says of good ones."""

import pytest
from cases import OUTLET, WALL, in_lattice_units, inlet
from heat_cases import DYE, METAL, ball, heated


def duct(**groups):
    faces = {
        "x_min": inlet(0.02, 0, 0, temperature=1),
        "x_max": OUTLET,
        "y_min": WALL,
        "y_max": WALL,
    }
    bodies = [ball("ball", [5, 4, 4], 2, **METAL)]
    return heated([12, 8, 8], 2, boundaries=faces, geometry=bodies, scalars=[DYE], **groups)


NAMES = ", ".join(f'{{name="s{i}"; diffusivity=0}}' for i in range(5))
BALL = 'name="ball"; type="sphere"; center=[5,4,4]; radius=2'
REFUSALS = [
    ("fluid={viscosity=0.02; specific_heat=1}", "fluid.conductivity: missing"),
    ("fluid={viscosity=0.02; conductivity=1}", "fluid.specific_heat: missing"),
    ("fluid={viscosity=0.02; conductivity=0.02; specific_heat=1}", "fluid.density: missing"),
    ("boundaries.x_max.heat_flux=1", "heat_flux: applies only to a wall"),
    ("fluid.conductivity=-1", "fluid.conductivity: must be a number above 0"),
    ("fluid.conductivity=1000", "solver.time_step: the time step of 1 is too long"),
    ('boundaries.x_min={type="velocity"; velocity=[0.02,0,0]}', "x_min.temperature: missing"),
    ('boundaries.x_min={type="pressure"; pressure=0.001}', "x_min.temperature: missing"),
    ("boundaries.x_min.heat_flux=1", "heat_flux: conflicts with temperature"),
    ("boundaries.z_min.temperature=1", "z_min.type: missing"),
    ("boundaries.x_min.temperature=sqrt(y - 4)", "x_min.temperature: the formula"),
    ("boundaries.x_min.scalars.dey=1", "scalars.dey: is not in the list"),
    ("boundaries.x_min.scalars=1", "as in { dye = 1; }"),
    ("heat.initial=1e31", "heat.initial: the formula"),
    ("scalars.[0].source=log(x - 3)", "scalars.[0].source: the formula"),
    ("scalars.[0].name=Pressure", "has another meaning in the output"),
    ("scalars.[0].name=a<b", "must be a letter"),
    (f"scalars=({NAMES})", "has 5 entries, and the limit is 4"),
    ("geometry.[0].temperature=1", "temperature: conflicts with conductivity"),
    ("geometry.[0].name=X_min", "is also the name of a face"),
    (f"geometry=({{{BALL}; power=1}})", "conductivity: missing"),
    (f"geometry=({{{BALL}; conductivity=1; density=1}})", "specific_heat: missing"),
    ("solver.collision=trt", 'must be "cumulant" with heat'),
    ("solver.storage=sparse", "a body conducts heat"),
]


@pytest.mark.parametrize(("setting", "message"), REFUSALS)
def test_a_refusal_names_its_cause_and_writes_nothing(cpu, setting, message):
    result = cpu.run(duct(), "--set", setting, status=2)
    assert message in result.stderr
    assert not result.folder.exists()


def test_a_temperature_needs_the_group_heat(cpu):
    case = duct()
    del case["heat"]
    assert "needs the group heat" in cpu.run(case, status=2).stderr


def test_gravity_needs_an_expansion(cpu):
    case = duct(heat={"gravity": [0, -1, 0]})
    del case["fluid"]["expansion"]
    assert "fluid.expansion: missing" in cpu.run(case, status=2).stderr


def test_a_power_needs_a_cell(cpu):
    case = duct()
    case["geometry"].append(ball("core", [5, 4, 4], 1, **METAL, power=1))
    assert "geometry.[1].power: has no cell to heat" in cpu.run(case, status=2).stderr


def test_a_start_is_needed_where_no_temperature_is_given(cpu):
    assert "heat.initial: missing" in cpu.run(heated([4, 4, 4], 1, heat={}), status=2).stderr


def room(name, warm):
    case = in_lattice_units([8, 8, 1], 1, 0)
    faces = {"x_min": WALL | {"temperature": warm}, "x_max": WALL | {"temperature": 20}}
    groups = {"fluid": {"name": name}, "heat": {"gravity": [0, -9.81, 0]}, "boundaries": faces}
    return case | groups | {"solver": {}, "domain": {"cells": [8, 8, 1], "spacing": 0.001}}


@pytest.mark.parametrize(
    ("name", "warm", "is_wide"),
    [("air", 40, False), ("air", 80, True), ("water", 25, False), ("water", 40, True)],
)
def test_a_range_too_wide_for_boussinesq_is_said_so(cpu, name, warm, is_wide):
    result = cpu.run(room(name, warm), "--check")
    assert ("too wide for Boussinesq" in result.stderr) == is_wide
    assert f"heat.reference = {(warm + 20) / 2:g}, since" in result.stdout
    assert f"Prandtl number {'0.706' if name == 'air' else '7.01'}" in result.stdout


def test_so_is_a_range_that_the_run_reaches(cpu):
    walls = {"x_min": WALL | {"heat_flux": 0.1}, "x_max": WALL}
    case = heated([8, 1, 1], 800, heat={"initial": 0, "gravity": [1e-5, 0, 0]}, boundaries=walls)
    assert "Boussinesq" not in cpu.run(case, "--check").stderr
    assert cpu.run(case).stderr.count("too wide for Boussinesq") == 1


def test_the_time_step_allows_for_buoyancy(cpu):
    summary = cpu.run(room("air", 40), "--set=domain.spacing=0.01").summary
    free_fall = (9.81 * 3.42e-3 * 20 * 0.08) ** 0.5
    assert summary["time_step"] == pytest.approx(0.05 * 0.01 / free_fall)
