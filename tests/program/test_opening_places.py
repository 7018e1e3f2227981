"""Where openings lie, the box that is fitted round them, and what is refused."""

import re

import h5py
import numpy as np
import pytest
from cases import SLIP, WALL, block, cylinder, fork, inlet, opening, refined, render
from harness import ROOT, assert_close, assert_same_fields, tool
from meshes import ascii_stl, binary_stl, mesh_body, obj, tube

PLACED = {"scale": 0.5, "rotate": [0, 20, 35], "translate": [1, 2, 3], "invert": True}
WALLS = tube(8, 0, 30, (0, 0))
CAPS = {
    name: np.array([one for one in tube(8, 0, 30, (0, 0), True) if (one[:, 0] == x).all()])
    for name, x in (("inlet cap", 0), ("outlet", 30))
}
AXIS = np.cos(np.radians(20)) * np.array([np.cos(np.radians(35)), np.sin(np.radians(35)), 0])
AXIS[2] = -np.sin(np.radians(20))
ENDS = [[1, 2, 3], (np.array([1, 2, 3]) + 15 * AXIS).tolist()]


def vessel(solver, content, *places):
    kinds = [{"name": "in", "inflow": 1}, {"name": "out"}]
    return {
        "domain": {"spacing": 1},
        "fluid": {"viscosity": 0.05},
        "geometry": [mesh_body(solver, content, **PLACED)],
        "openings": [kind | place for kind, place in zip(kinds, places, strict=False)],
        "time": {"steps": 10},
        "output": {"pictures": False},
    }


def open_vessel(solver):
    return vessel(solver, binary_stl(WALLS), *({"at": end} for end in ENDS))


def named_obj():
    parts = {"wall": WALLS} | CAPS
    lines = obj(np.concatenate(list(parts.values()))).splitlines(keepends=True)
    first = 3 * sum(map(len, parts.values()))
    for name, triangles in parts.items():
        lines.insert(first, f"g {name} # a group\n".encode())
        first += len(triangles) + 1
    return b"".join(lines)


@pytest.mark.parametrize("way", ["flat_end", "stl_solid", "obj_group", "file", "file_on_closed"])
def test_each_way_to_name_an_end_gives_the_rim_s_flow(cpu, way):
    expected = cpu.run(open_vessel(cpu))
    assert "warning" not in expected.stderr
    first, last = expected.summary["openings"].values()
    assert_close([first["center"], last["center"]], ENDS, absolute=1e-3)
    assert_close([first["normal"], last["normal"]], [-AXIS, AXIS], absolute=1e-5)
    assert_close(first["area"], 12 * 16 * np.sin(np.pi / 12), relative=1e-4)

    closed = binary_stl(np.concatenate([WALLS, *CAPS.values()]))
    files = [{"file": cpu.write(binary_stl(cap), f"{name}.stl")} for name, cap in CAPS.items()]
    solids = [{"solid": name} for name in CAPS]
    named = b"".join(
        ascii_stl(part).replace(b"solid part", f"solid {name}\r".encode())
        for name, part in ({"wall": WALLS} | CAPS).items()
    )
    content, places = {
        "flat_end": (closed, [{"at": (np.array(end) + 0.7).tolist()} for end in ENDS]),
        "stl_solid": (named, solids),
        "obj_group": (named, solids),
        "file": (binary_stl(WALLS), files),
        "file_on_closed": (closed, files),
    }[way]
    case = vessel(cpu, content, *places)
    if way == "obj_group":
        case["geometry"][0]["file"] = cpu.write(named_obj(), "part.obj")
    result = cpu.run(case)
    assert "warning" not in result.stderr
    assert_close(result.array("velocity"), expected.array("velocity"), absolute=2e-4)


def test_the_check_lists_lines_that_run_once_pasted(cpu):
    case = vessel(cpu, binary_stl(WALLS))
    del case["openings"]
    assert "has an open rim at [" in cpu.run(case, status=2).stderr
    checked = cpu.run(case, "--check")
    assert "a run would be refused" in checked.stderr
    with h5py.File(checked.folder / "preview.h5") as file:
        assert set(np.unique(file["opening"])) == {0, 1, 2}
    lines = re.search(r"(?ms)^openings = \(.*?^\);", checked.stdout)[0]
    result = cpu.run(render(case) + lines.replace("; }", "; inflow = 1; }", 1))
    assert result.summary["openings"]["rim2"]["flow_rate"] > 0.9


def test_a_shut_rim_is_a_wall_and_a_pinhole_needs_no_opening(cpu):
    case = open_vessel(cpu) | {"reference": {"velocity": 1}, "initial": {"noise": 0.1}}
    for settings in case["openings"]:
        settings["inflow"] = 0
    shut = cpu.run(case)
    assert shut.summary["openings"]["out"]["flow_rate"] == 0
    closed = vessel(cpu, binary_stl(np.concatenate([WALLS, *CAPS.values()])))
    assert_close(shut.array("velocity"), cpu.run(case | closed).array("velocity"), absolute=1e-5)
    case = open_vessel(cpu)
    rings = np.concatenate([tube(8, x, x + 2, (0, 0)) for x in range(0, 30, 2)])
    case["geometry"] = [mesh_body(cpu, binary_stl(np.delete(rings, 300, 0)), **PLACED)]
    assert "has 3 open edges" in cpu.run(case).stderr


def test_a_short_vessel_has_an_inside(cpu):
    places = {"at": ENDS[0]}, {"at": (np.array(ENDS[0]) + 4 * AXIS).tolist()}
    result = cpu.run(vessel(cpu, binary_stl(tube(8, 0, 8, (0, 0))), *places))
    assert_close(result.summary["fluid_cells"], 4 * 49.7, relative=0.1)


def test_an_annulus_has_its_area_and_no_flow_in_its_rod(cpu):
    case = open_vessel(cpu)
    case["geometry"].append(cylinder((np.array(ENDS[0]) - AXIS).tolist(), ENDS[1], 1.5))
    first, _ = cpu.run(case).summary["openings"].values()
    assert_close(first["area"], 49.69 - np.pi * 1.5**2, relative=0.01)


def test_the_fitted_box_is_recorded_and_leaves_no_margin_at_an_open_face(cpu):
    faces = {"x_min": inlet(0.01, 0, 0), "x_max": WALL, "z_min": SLIP, "z_max": SLIP}
    case = vessel(cpu, b"") | {"boundaries": faces, "openings": [opening("out", [9.5, 3, 1])]}
    case["geometry"] = [block([0, 0, 0], [9.5, 6, 2], invert=True)]
    result = cpu.run(case)
    assert result.summary["cells"] == [12, 10, 2]
    assert_close(result.snapshot().attributes["origin"], [0, -2, 0], absolute=1e-12)
    assert_same_fields(cpu.call(result.folder / "case.cfg", "--output=two", output="two"), result)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["openings.[1].at=[0, 0, 0]"], 'leads to the same end as "in"'),
        (["openings.[1].solid=x"], "give one of at, solid and file"),
        (["openings.[1].name=X_min"], "also the name of a face or an opening"),
        (["sections.[0].name=main"], "also the name of a face or an opening"),
        (["openings.[0].resistance=1"], "is for an outlet"),
        (["openings.[1].resistance=1"], "conflicts with resistance"),
        (["openings.[1].windkessel=[1, -1, 1]"], "three numbers from 0 up"),
        (["openings.[1].profile=uniform"], "applies only to an inflow"),
        (["openings.[0].inflow=x"], "unknown name x"),
        (["openings.[0].inflow=1 / (t > 9)"], "is not finite at t = "),
        (['openings=({name="in"; at=[0, 0, 0]; inflow=1})'], "there is no outlet to balance it"),
        (['openings.[1]={name="main"; solid="end"}'], "no mesh has named parts"),
        (['openings.[1]={name="main"; file="lost.stl"}'], "lost.stl"),
        (["geometry.[1].radius=0.2"], "meets no cell"),
        (
            ["domain={cells=[20, 30, 30]; spacing=1; origin=[-3, -9, -9]}"],
            "beyond a face of the box",
        ),
        (["domain.origin=[0, 0, 0]"], "remove it to have the box fitted"),
        (["sections.[0].at=[20, -3, 0]"], "lies in no fluid"),
        (["sections.[0].normal=[0, 0, 0]"], "is zero"),
        ([f"refine=({{{render(refined(1, [0] * 3, [4] * 3))}}})"], "do not work with refine"),
        (["pressure_step.every_steps=5"], "does not work with openings"),
        (
            [
                "geometry.[1].from=[13, 10.5, -1]",
                "openings.[0].at=[13, 10.5, -1]",
                "openings.[2].at=[0, 0, 0]",
            ],
            "has no way to an outlet",
        ),
    ],
)
def test_a_faulty_opening_is_refused(cpu, settings, message):
    result = cpu.run(fork(), *(f"--set={setting}" for setting in settings), status=2)
    assert message in result.stderr
    assert not result.folder.exists()


def test_a_section_takes_only_the_vessel_that_it_lies_in(cpu):
    case = fork()
    case["sections"] = [{"name": "cut", "at": [19, 4.3, 2.6], "normal": [1, 0, 0]}]
    case["geometry"][1] |= {"to": [22, 25, -2]}
    case["openings"][2]["at"] = [22, 25, -2]
    area = cpu.run(case).summary["sections"]["cut"]["area"]
    assert_close(area, np.pi * 4.2**2 * np.linalg.norm([22, 5, 3]) / 22, relative=0.05)


@pytest.mark.parametrize(("shape", "name"), [("branch", "branch"), ("nozzle", "fda_nozzle")])
def test_the_examples_are_what_their_tool_writes(tmp_path, shape, name):
    tool("vessel", shape, tmp_path / "out.stl")
    record = [("numbers", "<12f4"), ("spare", "<u2")]
    new, kept = (
        np.fromfile(path, record, offset=84)["numbers"]
        for path in (tmp_path / "out.stl", ROOT / f"inputs/{name}.stl")
    )
    assert_close(new, kept, absolute=1e-5)
