"""Which side of a surface is fluid: open meshes, inverted bodies and domain.fluid_at."""

import h5py
import numpy as np
import pytest
from cases import OUTLET, SLIP, WALL, block, cylinder, in_lattice_units, inlet, scan, sphere
from harness import assert_close, assert_same_fields
from meshes import binary_stl, cuboid, globe, height_map, mesh_body, quads, tube

TUNNEL = {"x_min": inlet(0.02, 0, 0), "x_max": OUTLET}
TUNNEL |= {"y_min": SLIP, "y_max": SLIP, "z_min": WALL, "z_max": SLIP}
X, Y, Z = np.indices((16, 16, 16))[::-1] + 0.5


def scene(*bodies, fluid_at=None, steps=0, faces=TUNNEL):
    case = in_lattice_units((16, 16, 16), 0.1, steps, geometry=list(bodies), boundaries=faces)
    if fluid_at:
        case["domain"]["fluid_at"] = fluid_at
    return case


def mesh(solver, *parts, name="part", **settings):
    return mesh_body(solver, binary_stl(np.concatenate(parts)), name, **settings)


def solid(solver, case, *arguments, **options):
    with h5py.File(
        solver.run(case, "--check", *arguments, **options).folder / "preview.h5"
    ) as file:
        return file["solid"][...].astype(bool)


def assert_same_flow(solver, bodies, control, **options):
    flows = [solver.run(scene(*some, steps=10, **options)) for some in (bodies, control)]
    assert (flows[0].array("solid") == flows[1].array("solid")).all()
    assert_close(flows[0].snapshot().velocity, flows[1].snapshot().velocity, absolute=1e-7)


def slope(x, y):
    return 3.140625 + x / 4 + y / 8


def without(box, face):
    """A cuboid's triangles but for those of one face, counted from x_min to z_max."""
    return np.delete(box, [2 * face, 2 * face + 1], 0)


@pytest.mark.parametrize(("low", "high"), [(-4, 20), (0, 16)])
@pytest.mark.parametrize("winding", [1, -1])
def test_the_ground_under_a_height_map_is_solid(cpu, low, high, winding):
    terrain = mesh(cpu, height_map(slope, low, high, 8)[:, ::winding])
    result = cpu.run(scene(terrain))
    assert (result.array("solid") == (slope(X, Y) > Z)).all()
    assert "open edges" not in result.stderr


def test_a_turned_height_map_with_a_hole_keeps_its_ground(cpu):
    level = np.delete(height_map(lambda x, y: 0 * x + 4.25, -12, 12), 78, 0)
    terrain = mesh(cpu, level, rotate=[0, 0, 40], translate=[8, 8, 0])
    assert_same_flow(cpu, [terrain], [block([-1, -1, -1], [17, 17, 4.25])])


@pytest.mark.parametrize("depth", [3, 30])
def test_a_valley_whose_rim_is_above_the_box_stays_open(cpu, depth):
    def valley(x, y):
        return 2.25 + depth * np.maximum(np.maximum(abs(y - 8), abs(x - 8) - 4) - 4, 0)

    found = solid(cpu, scene(mesh(cpu, height_map(valley, -4, 20, 24))))
    assert found[:2].all()
    assert not found[2:, 4:12].any()


def test_a_wrapped_height_map_has_no_wall_at_the_periodic_faces(cpu):
    terrain = mesh(cpu, height_map(lambda x, y: 0 * x + 4.25, 0, 16), wrap=True)
    faces = {"z_min": WALL, "z_max": WALL | {"velocity": [0.02, 0.01, 0]}}
    assert_same_flow(cpu, [terrain], [block([-1, -1, -1], [17, 17, 4.25])], faces=faces)


def test_the_fluid_point_chooses_the_side_of_a_height_map(cpu):
    terrain = mesh(cpu, height_map(slope, -4, 20))
    assert (solid(cpu, scene(terrain, fluid_at=[8, 8, 1])) == (slope(X, Y) < Z)).all()
    above = cpu.run(scene(terrain, fluid_at=[8, 8, 16], steps=10))
    default = cpu.run(scene(terrain, steps=10))
    assert_close(above.snapshot().velocity, default.snapshot().velocity, absolute=1e-9)


def test_two_height_maps_need_a_fluid_point(cpu):
    lower = height_map(slope, -4, 20)
    fracture = mesh(cpu, lower, lower + np.array([0, 0, 4]))
    assert "domain.fluid_at: missing" in cpu.run(scene(fracture), status=2).stderr
    between = (slope(X, Y) < Z) & (slope(X, Y) + 4 > Z)
    assert (solid(cpu, scene(fracture, fluid_at=[8, 8, 8])) == ~between).all()


DIVIDERS = {
    "y up": (height_map(slope, -4, 20)[..., [0, 2, 1]], [8, 15, 8]),
    "double-sided": (np.concatenate([height_map(slope, -4, 20, 1)] * 2), [8, 8, 15]),
    "thin duct": (tube(7.2, 0, 16), [8, 8, 8]),
    "corner": (np.array([[[-5, -5, 16], [-5, 16, -5], [16, -5, -5]]]) + 0.1, [8, 8, 8]),
}


@pytest.mark.parametrize("kind", DIVIDERS)
def test_another_surface_that_cuts_the_box_in_two_needs_a_fluid_point(cpu, kind):
    triangles, point = DIVIDERS[kind]
    body = mesh(cpu, triangles)
    assert "domain.fluid_at: missing" in cpu.run(scene(body), status=2).stderr
    assert 0 < solid(cpu, scene(body, fluid_at=point)).sum() < 16**3 / 2


@pytest.mark.parametrize("face", [2, 3, 4, 5])
def test_a_face_of_the_box_closes_a_building_that_stands_on_it(cpu, face):
    low, high = np.full(3, 3.25), np.full(3, 12.25)
    low[face // 2], high[face // 2] = (13.75, 16) if face % 2 else (0, 2.25)
    shed = mesh(cpu, without(cuboid(low, high), face))
    assert_same_flow(cpu, [shed], [block(low.tolist(), high.tolist())])


def test_a_short_extruded_outline_is_solid(cpu):
    walls = cuboid([3.25, 3.25, 0], [12.25, 12.25, 1])[:8]
    case = scene(mesh(cpu, walls), faces={})
    case["domain"]["cells"] = [16, 16, 1]
    assert solid(cpu, case).sum() == 81


@pytest.mark.parametrize("left", [3.25, -2])
@pytest.mark.parametrize("one_file", [True, False])
def test_a_building_without_a_floor_on_a_terrain_is_solid(cpu, left, one_file):
    ground = height_map(lambda x, y: 0 * x + 4.25, -4, 20)
    low, high = [3.125, left, 4], [12.0625, 12.25, 6.375]
    shed = without(cuboid(low, high), 4)
    apart = [mesh(cpu, ground, name="ground"), mesh(cpu, shed, name="shed")]
    control = block([-1, -1, -1], [17, 17, 4.25], "ground"), block(low, high)
    assert_same_flow(cpu, [mesh(cpu, ground, shed)] if one_file else apart, control)


def test_a_canopy_in_the_stream_stays_a_sheet(cpu):
    canopy = without(cuboid([3.25, 3.25, 4], [12.25, 12.25, 6.25]), 4)
    assert not solid(cpu, scene(mesh(cpu, canopy))).any()


@pytest.mark.parametrize("overhang", [0, 1])
def test_an_inverted_tube_that_ends_at_the_faces_is_a_pipe(cpu, overhang):
    short = mesh(cpu, tube(7.2, -overhang, 16 + overhang), invert=True)
    capped = mesh(cpu, tube(7.2, -8, 24, capped=True), name="capped", invert=True)
    assert_same_flow(cpu, [short], [capped])


PIPE = tube(7.2, -2, 18, capped=True)
SHELLS = {
    "ball": [globe(3.3, 8) + 8],
    "reversed ball": [globe(3.3, 8)[:, ::-1] + 8],
    "overlapping balls": [globe(3.3, 8) + 8, globe(2.3, 8) + np.array([10, 9, 8])],
    "hollow ball": [globe(4.3, 8) + 8, globe(2.3, 8) + 8],
    "core of an annulus": [tube(3.2, -2, 18, capped=True)],
}


@pytest.mark.parametrize("kind", SHELLS)
def test_a_shell_within_an_inverted_mesh_is_an_obstacle(cpu, kind):
    control = mesh(cpu, PIPE, name="pipe", invert=True), mesh(cpu, *SHELLS[kind], name="shells")
    assert_same_flow(cpu, [mesh(cpu, *SHELLS[kind], PIPE, invert=True)], control)


def test_parts_of_an_inverted_mesh_that_only_overlap_or_repeat_are_fluid(cpu):
    parts = tube(7.2, -2, 14, capped=True), tube(7.2, 12, 40, capped=True), PIPE, PIPE
    pipe = mesh(cpu, PIPE, name="pipe", invert=True)
    for some in parts[:2], parts[2:]:
        assert_same_flow(cpu, [mesh(cpu, *some, invert=True)], [pipe])


def test_a_shell_that_pierces_the_wall_is_warned_of(cpu):
    body = mesh(cpu, PIPE, globe(3.3, 8) + np.array([8, 8, 3]), invert=True)
    assert "lie mostly within others" in cpu.run(scene(body), "--check").stderr


def test_inverted_bodies_unite_and_each_bears_its_own_walls(cpu):
    run = cylinder([0, 5, 8], [16, 5, 8], 3.2, "run", invert=True)
    branch = cylinder([8, 5, 8], [8, 16, 8], 2.7, "branch", invert=True)
    result = cpu.run(scene(run, branch, steps=100, faces=TUNNEL | {"y_max": OUTLET}))
    fluid = (np.hypot(Y - 5, Z - 8) < 3.2) | (np.hypot(X - 8, Z - 8) < 2.7) & (Y > 5)
    assert (result.array("solid") == ~fluid).all()
    assert result.summary["faces"]["y_max"]["flow_rate"] > 0
    assert result.summary["bodies"]["branch"]["force"][1] > 0


def test_only_the_pores_connected_to_the_fluid_point_are_kept(cpu):
    """The channel on the right leads through the periodic faces to the one on the left."""
    image = np.ones((16, 16, 16), bool)
    image[3, 3, :4] = image[3, 3, 12:] = image[3, 3:, 12] = image[3, 0, 12] = False
    kept = ~image
    image[4, 4, 1] = image[9:12, 9:12, 9:12] = False
    case = scene(scan(cpu.folder, image), fluid_at=[1, 3.5, 3.5], faces={})
    for split in [1, 1, 1], [2, 2, 1]:
        found = solid(cpu, case, f"--set=domain.ranks={split}", ranks=np.prod(split))
        assert (found == ~kept).all()


@pytest.mark.parametrize(
    ("point", "message"),
    [([8, 8, 8], 'lies in a solid cell of "ball"'), ([8, 8, 17], "spans 0 to 16 along z")],
)
def test_a_fluid_point_must_be_in_the_fluid(cpu, point, message):
    result = cpu.run(scene(sphere([8, 8, 8], 3), fluid_at=point), status=2)
    assert "domain.fluid_at: " in result.stderr
    assert message in result.stderr


def test_ranks_fill_the_same_pockets(cpu):
    shed = without(cuboid([1.25, 1.25, 7], [14.25, 14.25, 9.375]), 4)
    town = mesh(cpu, height_map(lambda x, y: 0 * x + 7.25, -4, 20), shed)
    case = scene(town, steps=10)
    result = cpu.run(case, "--set=domain.ranks=[1,2,2]", ranks=4)
    assert result.array("solid")[7:9, 1:14, 1:14].all()
    assert_same_fields(result, cpu.run(case))


def test_a_sheet_along_the_border_of_two_ranks_is_found(cpu):
    wall = quads(np.array([[[x, 8, z] for z in (-1, 17)] for x in (-1, 17)]))
    result = cpu.run(scene(mesh(cpu, wall)), "--set=domain.ranks=[1,2,1]", ranks=2, status=2)
    assert "cuts the fluid in two, with 2048 and 2048 cells" in result.stderr


@pytest.mark.parametrize(
    ("bodies", "verdict"),
    [
        ([], "x_max\n"),
        ([sphere([8, 8, 8], 3)], "x_max\n"),
        ([block([8.1, 0, 0], [8.2, 16, 16])], "no outlet\n"),
        (
            [block([0, 0, 2], [5, 16, 3], "roof"), block([4, 0, 0], [5, 16, 3])],
            "x_max, but 32 of its 240 cells reach no outlet\n",
        ),
    ],
)
@pytest.mark.parametrize("kind", [inlet(0.02, 0, 0), OUTLET | {"pressure": 1e-4}])
def test_check_says_whether_an_inlet_reaches_an_outlet(cpu, bodies, verdict, kind):
    report = cpu.run(scene(*bodies, faces=TUNNEL | {"x_min": kind}), "--check").stdout
    assert f"inlet      x_min reaches {verdict}" in report
    assert report.count("inlet  ") == 1


def test_check_lists_each_hole_with_its_place(cpu):
    report = cpu.run(scene(mesh(cpu, tube(2, 1, 15, (5, 9)))), "--check").stdout
    assert "closed a hole 4 cells across at [1, 5, 9]" in report
    assert "closed a hole 4 cells across at [15, 5, 9]" in report
