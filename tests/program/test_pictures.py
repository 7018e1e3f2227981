"""tools/plot and tools/render."""

import os
import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from cases import block, cavity, in_lattice_units, refined, sphere, tunnel
from harness import ROOT, assert_close, require_paraview, tool
from heat_cases import METAL, heated, heated_duct
from PIL import Image

NO_DISPLAY = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
AWKWARD = "été $a_b$ & co"


def labels(path):
    """Matplotlib puts each text of an SVG file in a comment."""
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    return {node.text.strip() for node in ElementTree.parse(path, parser).iter(ElementTree.Comment)}


@pytest.mark.long
def test_every_history_is_drawn_with_its_labels(cpu):
    case = tunnel(reference={"velocity": 0.04, "area": 40})
    case["geometry"][0]["name"] = "été $a_{$"
    folder = cpu.run(case, output=AWKWARD).folder
    tool("plot", folder, "--format=svg")
    plots = {path.stem: labels(path) for path in (folder / "plots").iterdir()}
    assert set(plots) == {path.stem for path in folder.glob("*.csv")}
    assert {"Body été $a_{$", "Time [T]", "Force coefficient", "fx", "mz"} <= plots[
        "forces_été $a_{$"
    ]
    assert {"Kinetic energy [L²/T²]", "Largest speed [L/T]"} <= plots["monitor"]
    assert {"Flow through x_max", "Outflow [L³/T]"} <= plots["flow_x_max"]
    assert {"Probe point", "Time [T]", "uy"} <= plots["probe_point"]
    assert {"Probe line at time 40", "Distance from (0, 0, 0) [L]"} <= plots["probe_line"]


def test_heat_and_scalars_have_their_panels(cpu):
    case = heated_duct(2, probes=[{"name": "p", "at": [4, 4, 4]}])
    case["scalars"][1]["name"] = "fx"
    folder = cpu.run(case).folder
    read_history = runpy.run_path(str(ROOT / "tools/plot"))["read_history"]
    drawn = {
        name: [*read_history(folder / f"{name}.csv", 0, 9).panels().values()]
        for name in ("heat_metal", "scalar_dye", "probe_p", "flow_x_max")
    }
    assert drawn["heat_metal"] == [["heat_flow"], ["mean_temperature", "max_temperature"]]
    assert drawn["scalar_dye"] == [["mean", "min", "max"], ["deviation"]]
    assert drawn["probe_p"][2:] == drawn["flow_x_max"][2:] == [["temperature"], ["dye"], ["fx"]]


def test_a_plot_takes_the_rows_between_two_times_and_no_half_written_one(cpu):
    result = cpu.run(tunnel())
    line = result.history("probe_line")
    path = result.folder / "probe_line.csv"
    path.write_text(path.read_text() + "60,60,0")
    read_history = runpy.run_path(str(ROOT / "tools/plot"))["read_history"]
    history = read_history(path, 0, 25)
    assert_close(history.x, np.linspace(0, np.linalg.norm([29, 17, 13]), 9), relative=1e-12)
    assert_close(np.nan_to_num(history.rows["ux"]), line["ux"][line["step"] == 20])
    assert read_history(result.folder / "monitor.csv", 12, 25).x.tolist() == [15, 20, 25]


def test_a_line_has_a_gap_in_a_body_and_is_read_as_an_editor_saves_it(tmp_path):
    path = tmp_path / "probe_line.csv"
    header = '"step","time","x","y","z","ux","uy","uz","p"'
    rows = [header, "5,5,0,0,0,1,0,0,100", "5,5,1,0,0,0,0,0,0", "5,5,2,0,0,0,0,0,99"]
    path.write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    pressure = runpy.run_path(str(ROOT / "tools/plot"))["read_history"](path, 0, 9).rows["p"]
    np.testing.assert_equal(pressure, [100, np.nan, 99])


@pytest.mark.long
def test_a_foreign_file_is_left_out_by_name(cpu):
    folder = cpu.run(cavity()).folder
    (folder / "forces_mine.csv").write_text("t;drag\n1;2\n")
    assert "forces_mine.csv is left out" in tool("plot", folder).stderr
    assert [path.name for path in (folder / "plots").iterdir()] == ["monitor.png"]


@pytest.mark.parametrize("name", ["plot", "render"])
def test_a_folder_that_holds_no_run(tmp_path, name):
    assert "output folder" in tool(name, tmp_path, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--field=vorticity"], "has no vorticity; add it to output.fields"),
        (["--field=mean_velocity"], "set averages.start"),
        (["--output=a.jpg"], "names a .png file"),
        (["--range", 1, 1], "LOW below HIGH"),
        (["--time=nan"], "invalid number"),
        (["--show=surface"], "a run that wrote surfaces"),
        (["--field=y_plus"], "only --show surface has y_plus"),
        (["--field=temperature"], "give the case heat"),
        (["--field=dye"], "has no dye; it has pressure, velocity"),
        (["--body=cp"], "--body goes with streamlines"),
    ],
)
def test_a_picture_that_cannot_be_drawn(cpu, arguments, message):
    assert message in tool("render", cpu.run(cavity()).folder, *arguments, status=2).stderr


def render(folder, *arguments, status=0):
    require_paraview()
    return tool("render", folder, "--size", 400, 300, *arguments, status=status, env=NO_DISPLAY)


def pixels(path):
    """Without the colour bar, the axes and the time."""
    return np.asarray(Image.open(path).convert("RGB"), int)[25:235]


def is_grey(picture):
    return (np.ptp(picture, axis=-1) < 25) & (picture.max(axis=-1) < 235)


@pytest.mark.long
@pytest.mark.parametrize(("layers", "levels"), [(4, 0), (1, 2)])
def test_a_slice_shows_the_field_and_the_body_where_they_are(cpu, layers, levels):
    start = {"velocity": ["0.001 * x", 0, 0], "pressure": 0}
    case = in_lattice_units(
        [40, 20, layers], 0.01, 0, initial=start, geometry=[block([4, 12, 0], [12, 18, 4])]
    )
    case["refine"] = [refined(levels, [8, 8, 0], [16, 14, 1])] if levels else []
    folder = cpu.run(case, output=AWKWARD).folder
    render(folder)
    picture = pixels(folder / "plots/slice.png")
    rows, columns = np.nonzero(picture.min(axis=-1) < 235)
    box = picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    assert_close(box.shape[1] / box.shape[0], 2, relative=0.02)
    rows, columns = np.nonzero(is_grey(box[2:-2, 2:-2]))
    place = (columns.mean() + 2) / box.shape[1], 1 - (rows.mean() + 2) / box.shape[0]
    assert_close(place, [8 / 40, 15 / 20], absolute=0.02)
    assert_close(box[-20, [3, -3]], [[68, 1, 84], [253, 231, 37]], absolute=20)  # viridis's ends
    assert f"--at lies outside z = 0 to {layers}" in render(folder, "--at=5", status=2).stderr


@pytest.mark.long
@pytest.mark.parametrize("show", ["streamlines", "vortices"])
def test_frames_show_the_body_in_a_changing_flow(cpu, show):
    folder = cpu.run(tunnel(), '--set=output.fields=["velocity"]').folder
    (folder / "plots").mkdir()
    (folder / f"plots/{show}_0003.png").write_text("of a longer run")
    render(folder, "--show", show, "--frames")
    frames = [pixels(path) for path in sorted((folder / "plots").iterdir())]
    assert len(frames) == 3
    assert (np.abs(frames[1] - frames[2]).max(axis=-1) > 30).mean() > 0.01
    assert is_grey(frames[2]).mean() > 0.005
    assert (np.ptp(frames[2], axis=-1) > 40).mean() > 0.02


@pytest.mark.long
def test_the_vortex_of_a_plane_flow_is_filled(cpu):
    """It turns as a rigid disc, 20 cells across."""
    spin = "0.002 * ((x - 20)^2 + (y - 20)^2 < 100)"
    start = {"velocity": [f"{spin} * (20 - y)", f"{spin} * (x - 20)", 0], "pressure": 0}
    folder = cpu.run(in_lattice_units([40, 40, 1], 0.1, 0, initial=start)).folder
    render(folder, "--show=vortices", "--level=2e-6")
    rows, columns = np.nonzero(np.ptp(pixels(folder / "plots/vortices.png"), axis=-1) > 40)
    assert_close(len(rows), np.pi / 4 * np.ptp(columns) ** 2, relative=0.15)


@pytest.mark.long
@pytest.mark.parametrize(
    ("show", "message"), [("streamlines", "at rest"), ("vortices", "no vortex")]
)
@pytest.mark.long
def test_fluid_at_rest_has_no_lines_or_vortices(cpu, show, message):
    assert message in render(cpu.run(cavity()).folder, "--show", show, "--time=0", status=2).stderr


@pytest.mark.long
def test_rounding_errors_are_not_drawn_as_flow(cpu):
    start = {"velocity": ["0.05 + 2e-8 * sin(y)", "2e-8 * sin(-x)", 0], "pressure": 0}
    folder = cpu.run(in_lattice_units([20, 20, 4], 0.1, 0, initial=start)).folder
    assert "no vortex" in render(folder, "--show=vortices", status=2).stderr
    render(folder)
    assert np.ptp(pixels(folder / "plots/slice.png")[40:170, 140:260], axis=(0, 1)).max() < 30


@pytest.mark.long
@pytest.mark.parametrize("show", ["streamlines", "vortices"])
def test_a_uniform_pressure_keeps_its_colour_beside_a_body(cpu, show):
    start = {"velocity": ["0.002 * (10 - y)", "0.002 * (x - 10)", 0.01], "pressure": 100}
    case = in_lattice_units([20] * 3, 0.1, 0, initial=start, geometry=[sphere([10] * 3, 5)])
    folder = cpu.run(case).folder
    render(folder, "--show", show, "--field=pressure", "--range", 90, 99.9)
    picture = pixels(folder / f"plots/{show}.png")
    red_over_blue = picture[..., 0] - picture[..., 2]
    assert (red_over_blue > 50).mean() > 0.02
    assert red_over_blue.min() > -15


@pytest.mark.long
def test_a_slice_shows_the_temperature_of_a_conductor_and_of_no_other_solid(cpu):
    bodies = [block([4, 4, 0], [16, 16, 1]) | METAL, block([24, 4, 0], [36, 16, 1]) | {"name": "b"}]
    case = heated([40, 20, 1], 0, heat={"initial": "50 + (abs(x - 10) < 6)"}, geometry=bodies)
    folder = cpu.run(case).folder
    render(folder, "--field=temperature")
    picture = pixels(folder / "plots/slice.png")
    assert_close(picture[115, [106, 200]], [[253, 231, 37], [68, 1, 84]], absolute=20)
    assert is_grey(picture[115, 294])


@pytest.mark.long
def test_a_slice_finds_a_body_if_their_middle_has_none(cpu):
    pair = [sphere([10, 10, 2], 2, "low"), sphere([10, 10, 14], 2, "high")]
    start = {"velocity": ["0.001 * y", 0, 0], "pressure": 0}
    folder = cpu.run(in_lattice_units([20, 20, 16], 0.1, 0, initial=start, geometry=pair)).folder
    render(folder)
    assert is_grey(pixels(folder / "plots/slice.png")[100:130, 185:215]).mean() > 0.5


@pytest.mark.long
def test_a_damaged_snapshot_is_named(cpu):
    result = cpu.run(tunnel())
    os.truncate(result.field_files[-1], 1000)
    assert "snapshot at time 40 is damaged" in render(result.folder, status=2).stderr


@pytest.mark.long
def test_a_body_fills_the_frame_in_the_colours_of_its_pressure(cpu):
    """The pressure passes through zero a quarter of the way along the block."""
    start = {"velocity": [0.01, 0, 0], "pressure": "1e-4 * (x - 14)"}
    body = block([10, 8, 8], [26, 12, 12], "a: b")
    folder = cpu.run(in_lattice_units([60, 20, 20], 0.1, 0, initial=start, geometry=[body])).folder
    render(folder, "--show=surface", "--eye", 0, -1, 0)
    line = pixels(folder / "plots/surface.png")[110]
    drawn = np.flatnonzero(line.min(axis=-1) < 235)
    assert len(drawn) > 0.9 * len(line)
    red_over_blue = (line[:, 0] - line[:, 2])[drawn]
    assert red_over_blue[3] < -50 and red_over_blue[-3] > 50
    assert_close((red_over_blue < 0).mean(), 0.25, absolute=0.03)
    render(folder, "--show=streamlines", "--body=pressure")
    picture = pixels(folder / "plots/streamlines.png")
    assert (picture[..., 0] - picture[..., 1] > 60).mean() > 0.005
    assert (
        "give reference.velocity" in render(folder, "--show=surface", "--field=cp", status=2).stderr
    )
