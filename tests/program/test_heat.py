"""Walls, conductors and buoyancy."""

import math

import numpy as np
import pytest
from cases import FACES, OUTLET, SLIP, WALL, inlet
from harness import assert_close
from heat_cases import METAL, assert_same_arrays, ball, block, heated, heated_duct
from meshes import binary_stl, cuboid, mesh_body

STEADY = {"steps": 200000, "steady": 1e-5}


def layer(name, begin, end, **settings):
    return block(name, [begin, -9, -9], [end, 9, 9], **settings)


def along_x(length, bodies, low, high, **groups):
    """A column of resting fluid between two walls."""
    walls = {"x_min": WALL | low, "x_max": WALL | high}
    case = heated([length, 1, 1], 0, diffusivity=0.08, boundaries=walls, geometry=bodies, **groups)
    return case | {"time": STEADY}


@pytest.mark.parametrize("place", [5.5001, 5.8, 6.4])
@pytest.mark.parametrize("conductivity", [0.008, 800])
def test_two_layers_conduct_in_series_wherever_they_meet(solver, place, conductivity):
    solid = layer("solid", -1, place, **METAL | {"conductivity": conductivity})
    result = solver.run(along_x(12, [solid], {"temperature": 3}, {"temperature": 1}))
    flux = 2 / (place / conductivity + (12 - place) / 0.08)
    summary, wall = result.summary, result.surface("solid")
    assert summary["status"] == "steady"
    assert_close([summary["bodies"]["solid"]["heat_flow"], *wall["heat_flux"]], flux, relative=1e-3)
    assert_close(summary["faces"]["x_max"]["heat_flow"], -flux, relative=1e-3)
    assert_close(wall["temperature"], 3 - flux * place / conductivity, relative=1e-3)


@pytest.mark.parametrize(("begin", "end"), [(5.7, 6.3), (5.4, 5.6), (5.2, 6.4), (6, 6.02)])
def test_a_paste_between_two_conductors_resists_by_its_true_thickness(solver, begin, end):
    good = METAL | {"conductivity": 8}
    bodies = [layer("paste", begin, end, **METAL | {"conductivity": 0.08})]
    bodies += [layer("chip", -1, begin, **good), layer("sink", end, 10, **good)]
    summary = solver.run(along_x(12, bodies, {"temperature": 1}, {"temperature": 0})).summary
    flux = 1 / ((end - begin + 2) / 0.08 + (10 - end + begin) / 8)
    assert_close(summary["faces"]["x_min"]["heat_flow"], flux, relative=1e-3)


def test_a_heater_gives_its_flux_to_a_conductor_that_covers_it(solver):
    bodies = [layer("heater", -1, 2, heat_flux=0.016), layer("cover", 2, 6, **METAL)]
    summary = solver.run(along_x(12, bodies, {}, {"temperature": 1})).summary
    assert_close(summary["faces"]["x_max"]["heat_flow"], -0.016, relative=1e-3)


def test_the_steady_stop_does_not_depend_on_the_reference(solver):
    case = along_x(12, [], {"temperature": 301}, {"temperature": 300}, heat={"initial": 300})
    runs = [solver.run(case, f"--set=heat.reference={level}").summary for level in (0, 300.5)]
    assert runs[0]["steps"] == runs[1]["steps"]


@pytest.mark.parametrize("repeats", [{}, {"every_steps": 5}])
def test_the_pressure_step_finds_the_weight_of_cold_fluid(solver, repeats):
    """The speed stays below a tenth of what one step's buoyancy would give."""
    heat = {"initial": 0, "reference": 1, "gravity": [-0.006, -0.008, 0]}
    case = heated([12, 10, 1], 20, heat=heat, boundaries=dict.fromkeys(FACES[:4], WALL))
    result = solver.run(case | {"pressure_step": {"start": True} | repeats})
    assert_close(result.array("velocity"), 0, absolute=1e-5)


def test_a_wall_with_a_flux_has_its_temperature_at_the_wall(solver):
    heater = layer("heater", -1, 2.2, heat_flux=0.016)
    summary = solver.run(along_x(12, [heater], {}, {"temperature": 1})).summary
    assert_close(summary["bodies"]["heater"]["mean_temperature"], 1 + 0.2 * 9.8, relative=1e-3)


def test_a_plate_without_cells_conducts_across_itself_and_is_warned_of(solver):
    plate = layer("plate", 5.7, 6.2, **METAL | {"conductivity": 0.008})
    result = solver.run(along_x(12, [plate], {"temperature": 1}, {"temperature": 0}))
    assert '100% of "plate" is thinner than a cell' in result.stderr
    flux = 1 / (11.5 / 0.08 + 0.5 / 0.008)
    assert_close(result.summary["faces"]["x_min"]["heat_flow"], flux, relative=1e-3)


@pytest.mark.parametrize("thickness", [1.3, 2.6])
def test_a_fin_conducts_along_its_true_thickness(solver, thickness):
    fin = block("fin", [-1, 2.1, -1], [13, 2.1 + thickness, 2], **METAL | {"conductivity": 800})
    case = along_x(12, [fin], {"temperature": 1}, {"temperature": 0})
    summary = solver.run(case, "--set=domain.cells=[12,7,1]").summary
    assert_close(summary["faces"]["x_min"]["heat_flow"], 800 * thickness / 12, relative=0.02)


@pytest.mark.parametrize(("thickness", "degrees"), [(2, 8), (2, 27), (2.4, 45), (3.3, 33)])
def test_an_oblique_fin_does_so_too(solver, thickness, degrees):
    """The walls have the exact temperature, which falls by 1 a cell along the fin."""
    half, angle = thickness / 2, math.radians(degrees)
    plate = binary_stl(cuboid([-99, -half, -1], [99, half, 2]))
    fin = mesh_body(solver, plate, **METAL | {"conductivity": 800})
    fin |= {"rotate": [0, 0, degrees], "translate": [0, 3.2, 0]}
    wall = WALL | {"temperature": f"-{math.cos(angle)} * x - {math.sin(angle)} * y"}
    walls = dict.fromkeys(FACES[:4], wall)
    case = heated([24, 32, 1], 0, diffusivity=0.08, boundaries=walls, geometry=[fin])
    summary = solver.run(case | {"time": STEADY}).summary
    assert_close(summary["faces"]["x_min"]["heat_flow"], 800 * thickness, relative=0.03)


def test_a_flux_enters_through_the_true_area(solver):
    bodies = [ball("ball", [8.2, 7.7, 8.4], 6, heat_flux=0.01)]
    summary = solver.run(heated([16, 16, 16], 1, geometry=bodies)).summary
    assert_close(summary["bodies"]["ball"]["heat_flow"], 0.01 * 4 * math.pi * 36, relative=0.015)


@pytest.mark.parametrize("refine", [[], [{"level": 1, "min": [0, 0, 0], "max": [8, 6, 8]}]])
def test_the_fluid_and_a_conductor_store_all_of_its_power(solver, refine):
    """The ball and the fluid have the same capacity per volume, and the interface cuts both."""
    solid = {"conductivity": 0.05, "density": 1, "specific_heat": 1, "power": 0.3}
    bodies = [ball("ball", [6.2, 5.7, 5.4], 3.1, **solid)]
    walls = dict.fromkeys(FACES, WALL)
    case = heated([12, 12, 12], 60, geometry=bodies, boundaries=walls, refine=refine)
    summary = solver.run(case).summary
    volume = 4 / 3 * math.pi * 3.1**3
    stored = summary["bodies"]["ball"]["mean_temperature"] * volume
    stored += summary["scalars"]["temperature"]["mean"] * (12**3 - volume)
    assert_close(stored, 0.3 * 60, relative=0.02)


def test_a_slow_conductor_warms_in_fp32(solver):
    """Each step warms it by a fiftieth of its temperature's last digit."""
    solid = layer("solid", -1, 4, conductivity=1, density=1e8, specific_heat=1, power=1)
    case = heated([8, 1, 1], 4000, "fp32", diffusivity=1e-8, geometry=[solid])
    result = solver.run(case, "--set=heat={initial=1.5; reference=0}")
    assert_close(result.summary["bodies"]["solid"]["mean_temperature"] - 1.5, 1e-5, relative=0.02)


def cooled_rod(**groups):
    """Of aluminium in air. Its own time constant is millions of steps."""
    rod = {
        "name": "rod",
        "type": "cylinder",
        "from": [14, 8.3, -1],
        "to": [14, 8.3, 2],
        "radius": 4,
    }
    faces = {
        "x_min": inlet(0.04, 0, 0, temperature=20),
        "x_max": OUTLET,
        "y_min": SLIP,
        "y_max": SLIP,
    }
    rod |= {"conductivity": 200, "density": 2000, "specific_heat": 1, "power": 1}
    case = heated([40, 20, 1], 0, "fp32", heat={}, boundaries=faces, geometry=[rod], **groups)
    return case | {"time": {"steps": 30000, "steady": 1e-4}}


@pytest.mark.long
@pytest.mark.parametrize("refine", [[], [{"level": 1, "min": [6, 0, 0], "max": [14, 20, 1]}]])
def test_a_slow_conductor_is_steady_within_some_flow_times(solver, refine):
    summary = solver.run(cooled_rod(refine=refine)).summary
    assert summary["status"] == "steady"
    assert summary["steps"] < 20 * 40 / 0.04
    assert_close(summary["bodies"]["rod"]["heat_flow"], 1, relative=2e-3)
    assert abs(summary["heat"]["imbalance"]) < 2e-3
    faces = summary["faces"]
    rise = (1 + faces["x_min"]["heat_flow"]) / faces["x_max"]["flow_rate"]
    assert_close(faces["x_max"]["mean_temperature"] - 20, rise, relative=3e-3)


def test_an_insulated_box_settles_at_the_temperature_of_its_true_capacities(solver):
    solid = layer("solid", -1, 4, conductivity=0.5, density=6, specific_heat=1)
    result = solver.run(along_x(12, [solid], {}, {}, heat={"initial": "x < 4"}))
    assert_close(result.array("temperature"), 24 / 32, relative=1e-3)


def test_the_supplied_heat_is_what_the_faces_and_bodies_report(solver):
    result = solver.run(heated_duct(20))
    summary = result.summary
    flows = [one["heat_flow"] for one in (*summary["faces"].values(), summary["bodies"]["cold"])]
    assert_close(summary["heat"]["supplied"] - summary["heat"]["removed"], sum(flows) + 0.5, 1e-12)
    assert_close(summary["faces"]["y_min"]["heat_flow"], 0.002 * 24 * 12, relative=1e-6)
    assert result.history("heat_metal")["heat_flow"][-1] == summary["bodies"]["metal"]["heat_flow"]
    assert "is supplied and" in result.stdout


@pytest.mark.parametrize("precision", ["fp64", "q16"])
def test_warm_fluid_accelerates_against_gravity(solver, precision):
    heat = {"initial": 7, "reference": 5, "gravity": [1e-3, 0, -2e-3]}
    case = heated([4, 4, 4], 50, precision, heat=heat, probes=[{"name": "p", "at": [1, 2, 3]}])
    result = solver.run(case)
    gained, noise = (
        50 * 0.01 * 2 * np.array([-1e-3, 0, 2e-3]),
        1e-9 if precision == "fp64" else 1e-5,
    )
    assert_close(result.snapshot().velocity.mean(axis=(0, 1, 2)), gained, absolute=noise)
    assert_close(result.history("probe_p")["uz"][[0, -1]], [0, gained[2]], absolute=noise)


def test_a_stable_layer_comes_to_rest_and_is_steady(solver):
    walls = {"y_min": WALL | {"temperature": 0}, "y_max": WALL | {"temperature": 1}}
    case = heated([4, 12, 1], 0, heat={"gravity": [0, -0.01, 0]}, boundaries=walls)
    result = solver.run(case | {"time": STEADY})
    assert result.summary["status"] == "steady"
    assert result.monitor["max_speed"][-1] < 1e-6  # half a step of buoyancy is 2.5e-5
    assert_close(result.array("temperature")[0, :, 0], (np.arange(12) + 0.5) / 12, absolute=1e-3)


@pytest.mark.long
@pytest.mark.parametrize("lattice_velocity", [0.02, 0.08])
def test_the_heated_cavity_at_two_time_steps(solver, lattice_velocity):
    settings = ["domain={cells=[40,40,1]; spacing=0.025}", "time.steady=1e-4"]
    settings += ["heat.gravity=[0,-7.1e5,0]", f"solver.lattice_velocity={lattice_velocity}"]
    summary = solver.example("heated_cavity", *settings).summary
    assert_close(summary["faces"]["x_min"]["heat_flow"] * 40, 2.243, relative=0.01)


@pytest.mark.long
def test_a_chimney_draws_in_its_surroundings(solver):
    """The middle of the temperatures given would make the surroundings sink through it."""
    faces = {"x_min": WALL | {"temperature": 30}, "x_max": WALL, "y_min": OUTLET, "y_max": OUTLET}
    heat = {"initial": 20, "gravity": [0, -5e-4, 0]}
    result = solver.run(heated([10, 40, 1], 6000, heat=heat, boundaries=faces))
    assert "heat.reference = 20, since the box is open" in result.stdout
    summary = result.summary
    assert summary["faces"]["y_min"]["mean_temperature"] == 20
    assert summary["faces"]["y_max"]["flow_rate"] > 0
    assert abs(summary["heat"]["imbalance"]) < 0.01


def radiator(spacing, **heating):
    """It is 0.6 m high and 0.2 m wide, in a plane room that is open to air at 20 degrees."""
    air = OUTLET | {"temperature": 20}
    return {
        "domain": {"size": [2, 2.4, spacing], "spacing": spacing},
        "fluid": {"name": "air"},
        "heat": {"gravity": [0, -9.81, 0]},
        "geometry": [block("radiator", [0.9, 0.2, -1], [1.1, 0.8, 1], **heating)],
        "boundaries": {"x_min": air, "x_max": air, "y_min": WALL, "y_max": air},
        "time": {"end": 15},
    }


@pytest.mark.parametrize("spacing", [0.1, 0.05])
def test_a_radiator_convects_though_its_layer_is_thinner_than_a_cell(solver, spacing):
    """Churchill and Chu give its sides 4.3 W/m2K, Lloyd and Moran its top 5.3, and McAdams its
    bottom 2.4. Conduction across half a cell would give 0.5 or 1."""
    summary = solver.run(radiator(spacing, temperature=45)).summary
    power = 25 * spacing * (1.2 * 4.3 + 0.2 * 5.3 + 0.2 * 2.4)
    assert_close(summary["bodies"]["radiator"]["heat_flow"], power, relative=0.25)


@pytest.mark.long
def test_no_wind_crosses_an_open_room(solver):
    result = solver.run(radiator(0.05, heat_flux=100), "--set=time.end=130")
    assert result.monitor["max_speed"].max() < 1


def test_a_tunnel_brings_its_first_temperature_and_hastens_its_conductors(cpu):
    metal = ball("ball", [0, 0, 0], 0.005, conductivity=200, density=2700, specific_heat=900)
    case = {"fluid": {"name": "air"}, "heat": {"initial": 20}, "geometry": [metal]}
    done = cpu.run(case | {"tunnel": {"speed": 0.15, "cells": 4}}, "--set=time.steps=1")
    assert "head straight for their steady temperature" in done.stdout
    assert done.summary["faces"]["x_min"]["mean_temperature"] == 20


def test_the_balance_does_not_depend_on_the_reference(solver):
    case = heated_duct() | {"heat": {"initial": 1}}
    one, two = (solver.run(case, f"--set=heat.reference={at}").summary["heat"] for at in (0, 50))
    assert_close(
        [one["supplied"], one["removed"]], [two["supplied"], two["removed"]], relative=1e-6
    )


@pytest.mark.long
@pytest.mark.parametrize(("speed", "nusselt"), [(0.05, 26.3), (0.5, 86.4)])
def test_a_rod_warms_water_through_a_layer_thinner_than_a_cell(solver, speed, nusselt):
    """The reference is Churchill and Bernstein's. The cells alone would conduct 23 and 32."""
    rod = {"name": "rod", "type": "cylinder", "from": [0.04, 0.041, -1], "to": [0.04, 0.041, 1]}
    faces = {"x_min": inlet(speed, 0, 0, temperature=20), "x_max": OUTLET}
    case = {
        "domain": {"size": [0.12, 0.08, 0.001], "spacing": 0.001},
        "fluid": {"name": "water"},
        "heat": {},
        "geometry": [rod | {"radius": 0.005, "temperature": 21}],
        "boundaries": faces | {"y_min": SLIP, "y_max": SLIP},
        "time": {"end": 0.3 / speed},
    }
    power = solver.run(case).history("heat_rod")["heat_flow"][-20:].mean()
    assert_close(power / (math.pi * 0.598 * 0.001), nusselt, relative=0.3)


@pytest.mark.long
def test_a_paste_and_an_oblique_conductor_keep_their_bits_on_three_ranks(solver):
    """The cuts between the ranks pass through the paste and the ball's shell."""
    paste = METAL | {"conductivity": 0.05}
    case = heated_duct(precision="fp32")
    case["geometry"] = [
        block("paste", [7.8, 2, 2], [8.2, 11, 10], **paste),
        ball("core", [15.8, 6.7, 5.9], 2.1, **METAL, power=0.5),
        ball("shell", [15.8, 6.7, 5.9], 2.5, **paste),
        ball("metal", [12.1, 6.4, 6.2], 5.4, **METAL),
    ]
    split = ["--set=domain.ranks=[3,1,1]"]
    solver.run(case, *split, "--set=time.steps=13", output="parts", ranks=3)
    resumed = solver.run(case, *split, "--resume", output="parts", ranks=3)
    assert_same_arrays(solver.run(case), resumed)
