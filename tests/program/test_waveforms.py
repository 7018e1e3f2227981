"""Tables of time and value, and pressures that change with time."""

import numpy as np
import pytest
from cases import OUTLET, WALL, in_lattice_units, inlet
from harness import assert_close, assert_same_fields

ROWS = [(0, 0.5), (12.5, 1.25), (20.5, -0.25), (40, 0.5)]
CLEAN = "".join(f"{time},{value}\n" for time, value in ROWS)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def duct(steps=40, factor=1, outlet=None):
    faces = {"x_min": inlet(0.01, 0, 0, factor=factor), "x_max": OUTLET | (outlet or {})}
    return in_lattice_units([6, 1, 1], 0.05, steps, boundaries=faces, monitor={"every_steps": 1})


def with_table(solver, text, steps=40, **settings):
    return duct(steps, {"file": solver.write(text, "wave.csv")} | settings)


def inflow(result):
    rows = result.history("flow_x_min")
    return rows["time"][:-1] + 0.5, -100 * rows["flow_rate"][:-1]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", "   ").replace("\n", " \r"),
        "\ufeff" + CLEAN.replace(",", ", ").rstrip(),
        EUROPEAN,
        "sep=;\nZeit;Fluss\n[s];[mL/s]\n" + EUROPEAN.replace("\n", ";;\n") + ";;\n",
        EUROPEAN.replace(";", "\t").encode("utf-16"),
        EUROPEAN.replace(";", " "),
        "".join(f'"{time}","{value}"\n'.replace(".", ",") for time, value in ROWS),
        "2024-05-01, 3 cycles\n\nt in µs,Q\n".encode("latin-1") + CLEAN.encode() + b"# end\n\n",
        "".join(f"{time:+.6E} {value:e}\n" for time, value in ROWS),
    ],
    ids=range(10),
)
def test_a_table_as_it_was_saved_gives_its_rows(cpu, text):
    _, flow = inflow(cpu.run(with_table(cpu, text)))
    assert_close(flow[[12, 20]], [1.25, -0.25], absolute=1e-12)
    assert_close(flow[[0, -1]], 0.5, absolute=0.04)


def test_a_table_s_curve_is_smooth_and_keeps_within_its_rows(cpu):
    times = np.arange(0, 41, 2.5) + np.arange(17) % 2
    text = "".join(f"{time},{np.sin(time / 20 + 0.1)}\n" for time in times)
    time, flow = inflow(cpu.run(with_table(cpu, text)))
    assert_close(flow[4:25], np.sin(time[4:25] / 20 + 0.1), absolute=1e-4)
    _, flow = inflow(cpu.run(with_table(cpu, "0,0\n9,0\n10,1\n20,1\n20,3\n40,4\n")))
    assert_close(flow, [*[0] * 9, 0.5, *[1] * 10, *(3.025 + np.arange(20) / 20)], absolute=1e-12)


def test_a_table_repeats_in_its_own_units(cpu):
    text = "".join(f"{1000 * (time + 7)},{value / 4}\n" for time, value in ROWS[:-1])
    case = with_table(cpu, text, 100, period=40, scale=4, time_scale=0.001)
    _, flow = inflow(cpu.run(case))
    assert_close(flow[[19, 27]], [1.25, -0.25], absolute=1e-12)
    assert_close(flow[40:], flow[:60], absolute=1e-12)
    assert np.abs(np.diff(flow[:12], 2)).max() < 0.015  # where the table's ends join


def test_floor_and_mod_make_a_pulse(cpu):
    time, flow = inflow(cpu.run(duct(factor="mod(t - 13, 10) / 10 + floor(t / 25)")))
    assert_close(flow, (time - 13) % 10 / 10 + time // 25, absolute=1e-12)


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("0,1\n30,2\n20,3\n50,1\n", {}, "the time runs backwards in row 3, from 30 to 20"),
        ("0,1\n30,2\n", {}, "ends at time 30, before the run does"),
        ("30,1\n40,2\n50,1\n", {}, "starts at time 30"),
        (CLEAN, {"period": 0.04}, "spans the time 40, but its period is 0.04"),
        (CLEAN, {"period": 400}, "spans the time 40, but its period is 400"),
        ("t,a,b\n0,1,2\n50,1,2\n", {}, "line 2: found '0,1,2'"),
        ("0,1\n20,NaN\n50,1\n", {}, "line 2: found '20,NaN'"),
        ("0,\n20,1\n50,1\n", {}, "line 1: found '0,'"),
        ("0,1\n20,1e999\n50,1\n", {}, "line 2"),
        ("0;1.5\n50;1,5\n", {}, "line 2"),
        ("0,1\n0,2\n0,3\n50,1\n", {}, "three rows have the time 0"),
        ("", {}, "has no two rows"),
        (b"PK\x03\x04\x00\xff", {}, "save it as text"),
        (CLEAN, {"file": "lost.csv"}, "lost.csv"),
        (CLEAN, {"file": "."}, "must be a file"),
        (CLEAN, {"peroid": 40}, "did you mean boundaries.x_min.factor.period?"),
    ],
)
def test_a_faulty_table_is_refused(cpu, text, settings, message):
    result = cpu.run(with_table(cpu, text, **settings), status=2)
    assert "boundaries.x_min.factor" in result.stderr
    assert message in result.stderr
    assert not result.folder.exists()


def test_a_changed_table_is_not_passed_off_as_the_finished_run(cpu):
    case = with_table(cpu, CLEAN, period=40)
    cpu.run(case, output="out")
    cpu.write(EUROPEAN, "wave.csv")
    assert "nothing to do" in cpu.run(case, "--resume", output="out").stdout
    cpu.write(CLEAN.replace("1.25", "1"), "wave.csv")
    assert "a table has other rows" in cpu.run(case, "--resume", output="out", status=2).stderr
    later = cpu.run(case, "--resume", "--set=time.steps=50", output="out")
    assert "warning: a table has other rows" in later.stderr


def test_a_recorded_case_finds_its_table(cpu):
    first = cpu.run(with_table(cpu, CLEAN))
    assert_same_fields(cpu.call(first.folder / "case.cfg", "--output=two", output="two"), first)


def test_a_lone_outlet_s_pressure_moves_no_fluid(solver):
    plain = solver.run(duct())
    table = {"file": solver.write("0,1\n40,3\n", "wave.csv"), "scale": 1000}
    result = solver.run(duct(outlet={"pressure": table}) | {"averages": {"start": 0}})
    assert result.array("velocity").tobytes() == plain.array("velocity").tobytes()
    rows = result.history("flow_x_max")
    given = 1000 + 50 * rows["time"]
    assert_close(rows["mean_pressure"], given, absolute=1e-6)
    assert_close(result.array("mean_pressure"), given.mean(), absolute=1e-6)


def test_a_pulsating_pressure_difference_accelerates_the_fluid(solver):
    case = duct(400, outlet={"pressure": "100 * sin(t / 30)"}) | {"reference": {"velocity": 0.01}}
    case["boundaries"]["x_min"] = OUTLET | {"pressure": "100 * sin(t / 30) + 6e-4 * sin(t / 100)"}
    rows = solver.run(case).history("flow_x_max")
    assert_close(rows["flow_rate"], 0.01 * (1 - np.cos(rows["time"] / 100)), absolute=2e-4)


def test_a_pressure_that_changes_unevenly_is_refused(cpu):
    cpu.run(duct(outlet={"pressure": "1e-4 * y + sin(t)"}))
    result = cpu.run(duct(outlet={"pressure": "1e-4 * y * sin(t)"}), status=2)
    assert "plus one in t" in result.stderr


def test_a_face_that_becomes_the_supply_is_not_guarded(cpu):
    def final_flow(pressure):
        faces = {"x_min": OUTLET | {"pressure": pressure}, "x_max": OUTLET}
        faces |= {"y_min": WALL, "y_max": WALL}
        case = in_lattice_units([12, 8, 1], 0.03, 2500, boundaries=faces)
        return cpu.run(case).summary["faces"]["x_min"]["flow_rate"]

    rising = final_flow("-0.002 * min(t / 100, 1)")
    assert_close(final_flow("0.002 - 0.004 * min(t / 100, 1)"), rising, relative=0.005)
