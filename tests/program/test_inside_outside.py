"""Which side of a surface is fluid: open meshes, inverted bodies and domain.fluid_at."""

import h5py
import numpy as np
import pytest
from cases import OUTLET, SLIP, WALL, block, cylinder, in_lattice_units, inlet, scan, sphere
from harness import assert_close, assert_same_fields
from meshes import binary_stl, cuboid, globe, height_map, mesh_body, quads, tube

TUNNEL = {"x_min": inlet(0.02, 0, 0), "x_max": OUTLET}
TUNNEL |= {"y_min": SLIP, "y_max": SLIP, "z_min": WALL, "z_max": SLIP}
PERIODIC_SIDES = {face: kind for face, kind in TUNNEL.items() if face[0] != "y"}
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


@pytest.mark.parametrize(("low", "high"), [(-4, 20), (0, 16)])
def test_a_fluid_point_over_a_height_map_changes_nothing_between_periodic_faces(cpu, low, high):
    terrain = mesh(cpu, height_map(slope, low, high, 8))
    result = cpu.run(scene(terrain, fluid_at=[0, 16, 12], steps=5, faces=PERIODIC_SIDES))
    assert (result.array("solid") == (slope(X, Y) > Z)).all()
    assert "open edges" not in result.stderr
    assert_same_fields(result, cpu.run(scene(terrain, steps=5, faces=PERIODIC_SIDES)))


@pytest.mark.parametrize("point", [[0, 0, 0], [9.5, 8.5, 1]])
def test_a_height_map_over_the_fluid_point_is_a_ceiling(cpu, point):
    """The second point lies under the hole."""
    holed = np.delete(height_map(slope, 0, 16, 8), 36, 0)
    case = scene(mesh(cpu, holed), fluid_at=point, faces=PERIODIC_SIDES)
    assert (solid(cpu, case) == (slope(X, Y) < Z)).all()
    assert "what lies over it is solid" in cpu.run(case, "--check").stdout


def test_a_point_just_over_the_ground_does_not_choose_the_ground(cpu):
    terrain = mesh(cpu, height_map(lambda x, y: 0 * x + 4.75, -4, 20))
    assert "lies in a solid cell" in cpu.run(scene(terrain, fluid_at=[8, 8, 4.9]), status=2).stderr


TERRAIN = height_map(slope, -4, 20)
WEST = TERRAIN[..., 0].mean(1) < 8
SHEET_TERRAINS = {
    "y up": ([TERRAIN[..., [0, 2, 1]]], slope(X, Z) > Y),
    "short": ([height_map(slope, 0.05, 15.95)], slope(X, Y) > Z),
    "two bodies": ([TERRAIN[WEST], TERRAIN[~WEST]], slope(X, Y) > Z),
}


@pytest.mark.parametrize("kind", SHEET_TERRAINS)
def test_periodic_faces_do_not_join_the_sides_of_a_sheet(cpu, kind):
    tiles, ground = SHEET_TERRAINS[kind]
    bodies = [mesh(cpu, tile, name=f"tile{i}") for i, tile in enumerate(tiles)]
    assert "cuts the fluid in two" in cpu.run(scene(*bodies, faces={}), status=2).stderr
    result = cpu.run(scene(*bodies, fluid_at=[8, 15, 15], faces={}))
    assert (result.array("solid") == ground).all()
    assert result.stderr.count("shut off behind them were made solid") == len(bodies)
    assert "enclose nothing" not in result.stderr


def test_filled_ground_has_walls_at_the_periodic_faces_on_any_split(cpu):
    """A sheet in the form of a step must give the flow of two blocks."""
    profile = [(-1, 4.25), (8.125, 4.25), (8.125, 10.75), (17, 10.75)]
    steps = quads(np.array([[[x, y, z] for x, y in profile] for z in (-1, 17)]))
    blocks = block([-1] * 3, [17, 4.25, 17], "low"), block([8.125, -1, -1], [17, 10.75, 17], "high")
    driven = {"fluid": {"viscosity": 0.1, "acceleration": [1e-4, 2e-4, 3e-4]}}
    case = scene(mesh(cpu, steps), fluid_at=[8, 15, 8], steps=10, faces={}) | driven
    result, control = cpu.run(case), cpu.run(scene(*blocks, steps=10, faces={}) | driven)
    assert (result.array("solid") == control.array("solid")).all()
    assert_close(result.snapshot().velocity, control.snapshot().velocity, absolute=1e-12)
    split = cpu.run(case, "--set=domain.ranks=[2,2,1]", ranks=4)
    assert_same_fields(split, result)


def test_ground_and_air_stay_apart_when_a_wall_divides_both(cpu):
    terrain = mesh(cpu, SHEET_TERRAINS["short"][0][0])
    wall = block([7, -1, -1], [9, 17, 17], "wall")
    found = solid(
        cpu, scene(terrain, wall, fluid_at=[2, 8, 15], faces={"z_min": WALL, "z_max": WALL})
    )
    assert found[slope(X, Y) > Z].all()
    assert not found[(slope(X, Y) < Z) & (X < 7)].any()


def test_a_wrapped_sheet_keeps_the_fluid_on_both_sides(cpu):
    plate = quads(np.array([[[x, 8, z] for z in (0, 16)] for x in (0, 16)]))
    cup = without(cuboid([14.25, 3.25, 3.25], [17.25, 13.25, 13.25]), 0)
    for sheet in plate, cup:
        assert not solid(cpu, scene(mesh(cpu, sheet, wrap=True), faces={})).any()


def test_filling_excuses_only_the_bodies_that_it_buries(cpu):
    terrain, point = mesh(cpu, TERRAIN[..., [0, 2, 1]]), [8, 15, 8]
    speck = sphere([8.2, 14.1, 8.3], 0.01)
    assert "touches no cell" in cpu.run(scene(terrain, speck, fluid_at=point), status=2).stderr
    plate = block([4, 1.1, 4], [9, 1.2, 9], "plate")
    result = cpu.run(scene(terrain, plate, fluid_at=point))
    assert '"plate" has no cells, since the fluid round it was shut off' in result.stderr


@pytest.mark.parametrize(("ball", "point"), [(2, 14), (14, 2)])
def test_a_body_in_the_solid_of_a_height_map_is_hidden(cpu, ball, point):
    terrain = mesh(cpu, height_map(lambda x, y: 0 * x + 8.25, -4, 20))
    result = cpu.run(scene(terrain, sphere([8, 8, ball], 1), fluid_at=[8, 8, point]))
    assert "the other bodies hide it" in result.stderr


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


@pytest.mark.parametrize("foot", [4, 3.25])
@pytest.mark.parametrize(("axes", "point"), [([0, 1, 2], None), ([0, 2, 1], [8, 15, 8])])
def test_the_cells_under_a_roof_are_the_buildings(cpu, foot, axes, point):
    ground = height_map(lambda x, y: 0 * x + 4, -4, 20)
    shed = without(cuboid([2, 2, foot], [14, 14, 6]), 4)
    bodies = mesh(cpu, ground[..., axes], name="ground"), mesh(cpu, shed[..., axes], name="shed")
    result = cpu.run(scene(*bodies, fluid_at=point))
    cells = [body["solid_cells"] for body in result.summary["bodies"].values()]
    assert cells == [16 * 16 * 4, 12 * 12 * 2]
    assert "10 triangles are walls without thickness, and the cells shut off" in result.stderr
    assert "enclose nothing" not in result.stderr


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


def test_an_obstacle_shortens_the_time_step_however_it_is_given(cpu):
    def time_step(*bodies):
        case = scene(*bodies, faces={}) | {"solver": {}, "reference": {"velocity": 0.01}}
        case["fluid"]["acceleration"] = [0.01, 0, 0]
        return cpu.run(case).summary["time_step"]

    ball, plate = globe(3.3, 8) + 8, cuboid([8, 5, 5], [9, 11, 11])[:2]
    pipe = mesh(cpu, PIPE, name="pipe", invert=True)
    limited = time_step(pipe, mesh(cpu, ball))
    assert_close(limited, np.sqrt(0.01 / (3 * 0.01 * 16)), relative=1e-12)
    assert time_step(pipe) > 10 * limited
    assert time_step(mesh(cpu, PIPE, ball, invert=True)) == limited
    assert time_step(mesh(cpu, PIPE, plate, invert=True)) == limited
    assert time_step(scan(cpu.folder, X > 4, invert=True)) == limited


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
