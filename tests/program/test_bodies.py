"""Bodies: their cells, their walls and the forces on them."""

import json
import subprocess

import h5py
import numpy as np
import pytest
from cases import (
    AS_GIVEN,
    FACES,
    OUTLET,
    SLIP,
    WALL,
    block,
    cylinder,
    in_lattice_units,
    inlet,
    sphere,
)
from harness import ROOT, assert_close
from meshes import ascii_stl, binary_stl, cuboid, globe, mesh_body, subdivided
from PIL import Image


def scene(*bodies, cells=(16, 16, 16), steps=0, **groups):
    return in_lattice_units(cells, 0.1, steps, geometry=list(bodies), **groups)


def driven(*bodies, steps=3000, **groups):
    return scene(*bodies, steps=steps, fluid={"acceleration": [1e-6, 0, 0]}, **groups)


def force(result, name):
    return np.array(result.summary["bodies"][name]["force"])


def test_one_cube_in_every_form_gives_one_mask(cpu):
    """Its corners lie on cell centres."""
    low, high = [2.5, 3.5, 4.5], [9.5, 8.5, 12.5]
    cube, expected = cuboid(low, high), np.zeros((16, 16, 16), np.uint8)
    expected[4:12, 3:8, 2:9] = 1
    files = [
        binary_stl(cube),
        binary_stl(cube, b"solid cube") + b"\0\0",
        ascii_stl(cube),
        b"\xef\xbb\xbf" + ascii_stl(cube).upper().replace(b"\n", b"\r\n"),
    ]
    bodies = [mesh_body(cpu, content, f"cube{i}") for i, content in enumerate(files)]
    turned = binary_stl(cuboid([0, -7000, 0], [5000, 0, 8000]))
    bodies += [
        mesh_body(cpu, turned, scale=1e-3, rotate=[0, 0, 90], translate=low),
        block(low, high),
    ]
    for body in bodies:
        result = cpu.run(scene(body))
        assert result.array("solid").dtype == np.uint8
        assert (result.array("solid") == expected).all()
        assert result.summary["bodies"][body["name"]]["solid_cells"] == 7 * 5 * 8
        assert result.summary["fluid_cells"] == 16**3 - 7 * 5 * 8


def test_a_flawed_mesh_keeps_its_volume_and_is_reported(cpu):
    ball = globe(14, 40)
    ball[::3] = ball[::3, ::-1]
    body = mesh_body(cpu, binary_stl(np.delete(ball, 1500, 0)), translate=[16.1, 16.2, 15.7])
    result = cpu.run(scene(body, cells=(32, 32, 32)))
    assert_close(result.array("solid").sum(), 4 / 3 * np.pi * 14**3, relative=0.01)
    assert 'the mesh of "part" has 3 open edges; holes up to 1.' in result.stderr


@pytest.mark.parametrize("gap", [0, 0.02])
def test_faces_that_were_meshed_apart_still_enclose_their_solid(cpu, gap):
    """Each has its own divisions, so corners lie along their neighbours' edges."""
    faces = np.split(cuboid([-5, -4, -3], [5, 4, 3]), 6)
    shifts = np.random.default_rng(1).uniform(-gap, gap, (6, 3))
    apart = np.concatenate([subdivided(faces[i], i % 4) + shifts[i] for i in range(6)])
    place = {"rotate": [10, 20, 30], "translate": [8, 8, 8]}
    result = cpu.run(scene(mesh_body(cpu, binary_stl(apart), **place)))
    whole = cpu.run(scene(mesh_body(cpu, binary_stl(np.concatenate(faces)), **place)))
    assert (result.array("solid") != whole.array("solid")).sum() <= 400 * gap
    assert "in seams that were closed" in result.stderr


def test_a_curved_seam_closes(cpu):
    north, south = (globe(14, rings) for rings in (28, 46))
    halves = north[north[..., 2].mean(1) > 0], south[south[..., 2].mean(1) < 0]
    body = mesh_body(cpu, binary_stl(np.concatenate(halves)), translate=[16.1, 16.2, 15.5])
    result = cpu.run(scene(body, cells=(32, 32, 32)))
    assert_close(result.array("solid").sum(), 4 / 3 * np.pi * 14**3, relative=0.01)


@pytest.mark.parametrize("order", [1, -1])
def test_a_fin_on_an_edge_adds_no_solid(cpu, order):
    cube = cuboid([4.2] * 3, [12.2] * 3)
    fin = cuboid([12.2, 12.2, 4.2], [15, 15, 12.2])[[0, 1, 6, 7]]
    result = cpu.run(scene(mesh_body(cpu, binary_stl(np.concatenate([cube, fin][::order])))))
    assert result.array("solid").sum() == 8**3


def test_an_open_surface_is_reported_as_a_sheet(cpu):
    result = cpu.run(scene(mesh_body(cpu, binary_stl(cuboid([4, 4, 4], [9, 9, 9])[:2]))))
    assert "2 triangles enclose nothing" in result.stderr


def test_overlaps_belong_to_the_first_body(cpu):
    cubes = block([0, 0, 0], [4, 4, 4], "a"), block([2, 2, 2], [6, 6, 6], "b")
    result = cpu.run(scene(*cubes, sphere([2, 2, 2], 1, "c")))
    assert [body["solid_cells"] for body in result.summary["bodies"].values()] == [64, 56, 0]
    assert '"c" has no cells' in result.stderr


@pytest.mark.parametrize("angle", [0, 30, 45])
def test_nothing_flows_through_a_thin_plate(solver, angle):
    plate = binary_stl(cuboid([-0.15, -20, -20], [0.15, 20, 20]))
    body = mesh_body(solver, plate, rotate=[0, 0, angle], translate=[10.1, 4, 2])
    faces = dict.fromkeys(FACES[2:4], WALL) | dict.fromkeys(FACES[4:], SLIP)
    faces |= {"x_min": OUTLET | {"pressure": 1e-3}, "x_max": OUTLET}
    result = solver.run(scene(body, cells=(20, 8, 4), steps=5000, boundaries=faces))
    assert abs(result.summary["faces"]["x_max"]["flow_rate"]) < 1e-12
    assert abs(result.snapshot().velocity).max() < 1e-9
    assert_close(force(result, "part")[0], 1e-3 * 8 * 4, relative=0.05)


@pytest.mark.long
def test_drag_balances_the_body_force_wherever_the_body_lies(solver):
    def mean_speed(center):
        result = solver.run(driven(sphere(center, 5.3, wrap=True), reference={"point": center}))
        weight = 1e-6 * result.summary["fluid_cells"]
        assert_close(force(result, "ball"), [weight, 0, 0], absolute=1e-5 * weight)
        assert_close(result.summary["bodies"]["ball"]["torque"], 0, absolute=0.02 * weight)
        assert_close(result.monitor["mean_density"], 1, absolute=1e-13)
        return result.snapshot().velocity[..., 0].mean() / weight

    centred = mean_speed([8, 8, 8])
    assert_close(mean_speed([0, 16, 1]), centred, relative=1e-9)
    assert_close([mean_speed([8.25, 8, 8]), mean_speed([8, 8.25, 8.25])], centred, relative=0.01)


def test_walls_and_bodies_share_the_drag(solver):
    bodies = block([2, -1, 1], [5.3, 3.2, 4.4]), sphere([6, 3, 3], 2.4)
    result = solver.run(
        driven(*bodies, cells=(10, 8, 6), boundaries=dict.fromkeys(FACES[2:4], WALL))
    )
    on_walls = sum(np.array(face["force"]) for face in result.summary["faces"].values())
    total = on_walls + force(result, "block") + force(result, "ball")
    assert_close(total, [1e-6 * result.summary["fluid_cells"], 0, 0], absolute=1e-12)


def test_a_pipe_bears_the_whole_pressure_drop(solver):
    faces = {"x_min": OUTLET | {"pressure": 1e-5}, "x_max": OUTLET}
    walls = block([0, 0, 0], [12, 2, 1], "low"), block([0, 10, 0], [12, 12, 1], "high")
    result = solver.run(scene(*walls, cells=(12, 12, 1), steps=1500, boundaries=faces))
    assert_close(force(result, "low")[0] + force(result, "high")[0], 1e-5 * 8, relative=0.005)


def test_pressure_on_a_body_at_a_slip_face_acts_on_its_own_area(solver):
    faces = {"y_min": SLIP, "y_max": SLIP}
    case = scene(block([2, 0, 3], [7, 4, 7]), boundaries=faces)
    result = solver.run(case | {"initial": {"pressure": "x < 12 ? 1e-3 : -3e-3"}})
    level = result.snapshot().pressure[result.array("solid") == 0].mean()
    assert_close(force(result, "block"), [0, (level - 1e-3) * 20, 0], absolute=1e-12)


def test_fluid_at_rest_pushes_nothing(solver):
    bodies = sphere([8, 1, 8], 4.2), block([1, 0, 1], [3, 3, 3])
    walls = dict.fromkeys(FACES, WALL)
    result = solver.run(scene(*bodies, steps=20, boundaries=walls, initial={"pressure": 101325}))
    for body in result.summary["bodies"].values():
        assert body["force"] == body["torque"] == [0, 0, 0]


@pytest.mark.parametrize(
    ("body", "viscosity", "smagorinsky"),
    [
        (cylinder([30.2, 30.1, 0], [30.2, 30.1, 1], 10), 1e-3, 0),
        (block([20.2, 20.3, 0], [40.2, 40.3, 1]), 4e-6, 0.12),
    ],
)
def test_the_force_does_not_alternate_from_step_to_step(solver, body, viscosity, smagorinsky):
    """The flow is plane but for some noise, so there is no force along z."""
    faces = {
        "x_min": inlet(0.05, 0, 0),
        "x_max": OUTLET | {"sponge": 10},
        "y_min": SLIP,
        "y_max": SLIP,
    }
    case = in_lattice_units((80, 60, 1), viscosity, 6000, "fp32", boundaries=faces, geometry=[body])
    case["solver"]["smagorinsky"] = smagorinsky
    result = solver.run(case | {"initial": {"velocity": [0.05, 0, 0], "noise": 1e-4}})
    rows = result.history(f"forces_{body['name']}")[30:]
    assert np.sqrt(np.mean(rows["fz"] ** 2)) < 0.05 * rows["fx"].mean()


def test_a_lid_that_slides_over_a_body_keeps_the_mass(solver):
    faces = dict.fromkeys(FACES, WALL) | {"y_max": WALL | {"velocity": [0.05, 0, 0.02]}}
    bodies = block([0, 5, 0], [3.2, 9, 4]), sphere([7, 7, 5], 2.4)
    result = solver.run(scene(*bodies, cells=(12, 8, 9), steps=300, boundaries=faces))
    assert_close(result.monitor["mean_density"], 1, absolute=1e-13)


@pytest.mark.parametrize("cells", [(20, 12, 12), (20, 24, 12), (20, 12, 24)])
def test_forces_are_in_the_users_units_and_axes(solver, cells):
    """Each box is stored along other axes."""
    center, point, spacing = np.array(cells) * 0.005, [0.01, 0.02, 0.04], 0.01
    case = {
        "domain": {"cells": list(cells), "spacing": spacing},
        "fluid": {"viscosity": 0.01, "density": 900},
        "reference": {"velocity": 2, "area": 0.003, "point": point},
        "boundaries": {"x_min": inlet(2, 0, 0), "x_max": OUTLET},
        "geometry": [sphere(center.tolist(), 0.03)],
        "solver": {"precision": "fp64"},
        "time": {"steps": 150},
    }
    result = solver.run(case)
    body, row = result.summary["bodies"]["ball"], result.history("forces_ball")[-1]
    assert row.dtype.names == ("step", "time", "fx", "fy", "fz", "mx", "my", "mz", "cx", "cy", "cz")
    assert list(row)[2:] == body["force"] + body["torque"] + body["coefficients"]
    assert 2 < body["coefficients"][0] < 30
    assert_close(body["coefficients"], 2 * force(result, "ball") / (900 * 4 * 0.003), 1e-12)
    assert_close(body["torque"], np.cross(center - point, body["force"]), absolute=1e-8)


def test_check_writes_a_preview_and_a_run_may_follow(cpu):
    case = scene(block([4, 4, 4], [8, 12, 8]), block([12, 0, 0], [12.2, 4, 4], "fin"), steps=2)
    checked = cpu.run(case, "--check", output="out", ranks=2)
    assert "block: 128 solid cells" in checked.stdout
    assert "blockage   18.8%" in checked.stdout
    with h5py.File(checked.folder / "preview.h5") as file:
        assert file["solid"][...].sum() == 128
        assert file["wall"][:4, :4, 11:13].all()
    picture = np.array(Image.open(checked.folder / "preview_x.png"))
    assert_close((picture > 0).mean(), 48 / 256, absolute=1e-9)
    assert (cpu.run(case, output="out").folder / "preview.xmf2").exists()


def test_formulas_need_not_hold_inside_a_body(cpu):
    profile = ["0.02 * (1 - sqrt((y - 8)^2 + (z - 8)^2) / 4)^(1 / 7)", 0, 0]
    pipe = cylinder([0, 8, 8], [16, 8, 8], 4, invert=True)
    faces = {"x_min": inlet(*profile), "x_max": OUTLET}
    case = scene(pipe, steps=20, boundaries=faces, initial={"velocity": profile})
    assert_close(cpu.run(case, *AS_GIVEN).monitor["max_speed"], 0.02, relative=0.25)
    result = cpu.run(case)
    assert_close(result.monitor["max_speed"][0], 0.02, relative=0.25)
    solid = result.array("solid") != 0
    assert not result.snapshot().velocity[solid].any()
    assert not result.snapshot().pressure[solid].any()


def test_case_cfg_finds_the_mesh_from_anywhere(cpu):
    body = mesh_body(cpu, binary_stl(cuboid([1, 1, 1], [5, 5, 5])))
    first = cpu.run(scene(body, sphere([9, 9, 9], 2)), "--set", "geometry.[1].radius=3")
    again = cpu.call(first.folder / "case.cfg", "--output", "again", output="again")
    assert again.summary["bodies"] == first.summary["bodies"]
    assert again.summary["bodies"]["ball"]["solid_cells"] == 136


@pytest.mark.parametrize("name", ['a "b" <&>, ü', "..", "=1+1", "x.csv.partial"])
def test_odd_names_stay_text(cpu, name):
    case = scene(sphere([8, 8, 8], 3, name), probes=[{"name": name, "at": [1, 1, 1]}], steps=1)
    result = cpu.run(case, output="out")
    assert list(json.loads((result.folder / "summary.json").read_text())["bodies"]) == [name]
    assert len(result.history(f"forces_{name}")) == len(result.history(f"probe_{name}")) == 2
    cpu.run(scene(sphere([8, 8, 8], 3)), "--overwrite", output="out")
    assert sorted(path.name for path in result.folder.glob("*.csv")) == [
        "forces_ball.csv",
        "monitor.csv",
    ]


def test_a_users_own_csv_is_never_lost(cpu):
    cpu.write("speed,drag\n", "out/forces_measured.csv")
    cpu.run(scene(sphere([8, 8, 8], 3)), "--overwrite", output="out")
    result = cpu.run(scene(sphere([8, 8, 8], 3, "measured")), "--overwrite", output="out", status=2)
    assert "not written by lbm3d" in result.stderr
    assert (result.folder / "forces_measured.csv").read_text() == "speed,drag\n"


def test_a_users_copy_of_a_history_is_never_lost(cpu):
    case = scene(
        sphere([8, 8, 8], 3), steps=2, monitor={"every_steps": 1}, checkpoint={"every_steps": 1}
    )
    folder = cpu.run(case, output="out").folder
    rows = (folder / "forces_ball.csv").read_text()
    cpu.write(rows, "out/forces_ball_coarse.csv")
    cpu.run(case, "--restart", "out/checkpoint_000000001.h5", "--overwrite", output="out")
    cpu.run(case, "--overwrite", output="out")
    assert (folder / "forces_ball_coarse.csv").read_text() == rows


CUBE = cuboid([1, 1, 1], [5, 5, 5])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (binary_stl(CUBE)[:-30], "truncated"),
        (binary_stl(CUBE)[:80] + b"\xff" * 4 + binary_stl(CUBE)[84:], "4294967295"),
        (ascii_stl(CUBE)[:-14], "truncated"),
        (binary_stl(np.where(CUBE == 5, np.nan, CUBE)), "finite"),
        (binary_stl(1000 * CUBE), "[1000, 1000, 1000] to [5000, 5000, 5000]"),
        (binary_stl(1000 * CUBE - 3000), "[0, 0, 0] to [16, 16, 16]"),
    ],
    ids=["truncated", "count", "truncated text", "nan", "millimetres", "millimetres around"],
)
def test_a_bad_mesh_is_refused(cpu, content, message):
    result = cpu.run(scene(mesh_body(cpu, content)), status=2)
    assert result.stderr.startswith("input.cfg:6: geometry.[0]")
    assert message in result.stderr
    assert not result.folder.exists()


@pytest.mark.parametrize(
    ("bodies", "message"),
    [
        ([sphere([8, 8, 8], 3, "../up")], "geometry.[0].name: must be a name"),
        ([sphere([8, 8, 8], 3, "a\\b")], "geometry.[0].name: must be a name"),
        (
            [sphere([8, 8, 8], 3, "a"), sphere([2, 2, 2], 1, "A")],
            'geometry.[1].name: "A" is used twice',
        ),
        ([sphere([8, 8, 8], 3, raduis=1)], "did you mean geometry.[0].radius?"),
        ([sphere([8, 8, 8], 3, file="a")], 'applies only to type "stl"'),
        ([{"name": "a", "type": "box", "min": [0, 0, 0]}], "geometry.[0].max: missing"),
        ([sphere([8, 8, 8], 30)], "no fluid"),
        ([sphere([8.2, 8.1, 8.3], 0.01)], "touches no cell"),
        ([3], "geometry: must be a list of groups"),
    ],
)
def test_a_bad_body_is_refused(cpu, bodies, message):
    assert message in cpu.run(scene(*bodies), status=2).stderr


def test_an_index_without_brackets_is_explained(cpu):
    result = cpu.run(scene(sphere([8, 8, 8], 3)), "--set", "geometry.0.radius=2", status=2)
    assert "in brackets, as in geometry.[0]" in result.stderr


def test_a_covered_inlet_is_refused(cpu):
    case = scene(
        block([0, 0, 0], [2, 16, 16]), boundaries={"x_min": inlet(0.01, 0, 0), "x_max": OUTLET}
    )
    assert "x_min: is open, but the geometry covers all of it" in cpu.run(case, status=2).stderr


def test_an_inlet_sealed_from_its_outlet_is_named(cpu):
    faces = {"x_min": inlet(0.01, 0, 0), "x_max": OUTLET}
    case = scene(block([8, 0, 0], [9, 2, 2]), cells=(12, 2, 2), steps=500, boundaries=faces)
    assert "may seal an inlet from its outlet" in cpu.run(case).stderr


def test_a_symmetric_body_has_no_side_force(cpu):
    result = cpu.example(
        "ahmed",
        "domain={size=[1.4, 0.6, 0.4]; origin=[-0.1, -0.3, 0]; spacing=0.025;}",
        "solver.precision=fp64",
        "time.steps=50",
    )
    drag, side, _ = force(result, "ahmed")
    assert abs(side) < 1e-6 * abs(drag)


def test_the_ahmed_mesh_is_the_tools(tmp_path):
    subprocess.run([ROOT / "tools/ahmed_body", tmp_path / "ahmed.stl"], check=True)
    assert (tmp_path / "ahmed.stl").read_bytes() == (ROOT / "inputs/ahmed.stl").read_bytes()
