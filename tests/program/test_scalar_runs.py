"""Heat and scalars on any ranks, storage and precision, across restarts, and in the output."""

import h5py
import numpy as np
import pytest
from cases import in_lattice_units
from harness import assert_close, seen_in_paraview
from heat_cases import DYE, assert_same_arrays, heated, heated_duct

LEVEL = [{"level": 1, "min": [6, 0, 0], "max": [12, 8, 12]}]
VARIANTS = {
    "fp32": heated_duct(precision="fp32"),
    "q16": heated_duct(precision="q16"),
    "wall model": heated_duct(precision="fp32", viscosity=2e-5, diffusivity=3e-5),
    "substeps": heated_duct(diffusivity=0.2),
    "refined": heated_duct(16, "fp32", diffusivity=0.02, refine=LEVEL),
    "steady": heated_duct(precision="fp32") | {"time": {"steps": 30, "steady": 1e-9}},
}
VARIANTS["refined"]["geometry"][0] |= {"density": 400}
VARIANTS["wall model"]["geometry"][0] |= {"boundary_layer": "turbulent"}
AVERAGED = {"averages": {"start": 2, "every_steps": 3}}


def pipe_with_openings(storage):
    end = [17.6, 8.8, 8.8]
    pipe = {"name": "pipe", "type": "cylinder", "from": [0, 0, 0], "to": end, "radius": 3.2}
    case = heated(
        [1, 1, 1],
        40,
        "fp32",
        heat={"gravity": [0, 0, -0.002]},
        scalars=[DYE],
        geometry=[pipe | {"invert": True, "temperature": "x / 10"}],
        openings=[
            {"name": "in", "at": [0, 0, 0], "inflow": 1, "temperature": 0, "scalars": {"dye": 1}},
            {"name": "out", "at": end},
        ],
        sections=[{"name": "first", "at": [1.6, 0.8, 0.8], "normal": [2, 1, 1]}],
        **AVERAGED,
    )
    case["solver"]["storage"] = storage
    return case | {"domain": {"spacing": 1}}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_restart_on_other_ranks_gives_the_same_bits(solver, name):
    """Without the pressure step, whose sums depend on the split."""
    case = VARIANTS[name] | AVERAGED | {"initial": {"velocity": [0.04, 0, 0]}}
    case["pressure_step"] = {"start": False}
    whole = solver.run(case)
    solver.run(case, "--set=time.steps=7", "--set=domain.ranks=[2,2,1]", output="parts", ranks=4)
    assert_same_arrays(whole, solver.run(case, "--resume", output="parts"))


@pytest.mark.long
def test_ranks_one_cell_thick_give_the_same_bits(solver):
    wave = DYE | {"initial": "sin(x * y + z * z)"}
    start = {"velocity": [0.05, -0.04, 0.06]}
    case = in_lattice_units([20, 5, 3], 0.02, 20, "fp32", initial=start, scalars=[wave])
    case["pressure_step"] = {"start": False}
    assert_same_arrays(solver.run(case), solver.run(case, "--set=domain.ranks=[1,1,3]", ranks=3))


def test_sparse_storage_gives_the_same_bits_and_restarts_dense(solver):
    still = "--set=pressure_step.start=false"
    dense = solver.run(pipe_with_openings("dense"), still)
    solver.run(pipe_with_openings("sparse"), still, "--set=time.steps=21", output="parts", ranks=2)
    assert_same_arrays(
        dense, solver.run(pipe_with_openings("dense"), still, "--resume", output="parts")
    )


def test_an_opening_brings_its_values_with_its_flow(solver):
    result = solver.run(pipe_with_openings("sparse"), "--set=scalars.[0].diffusivity=0")
    summary = result.summary
    assert_close(summary["openings"]["in"]["scalars"]["dye"]["flow"], 1, relative=1e-5)
    assert summary["openings"]["in"]["mean_temperature"] == pytest.approx(0, abs=1e-6)
    assert 0 < summary["sections"]["first"]["scalars"]["dye"]["mean"] < 1
    assert result.history("flow_in")["dye"][-1] == 1


def test_a_restart_may_add_heat_and_change_the_scalars(solver):
    probes = [{"name": "p", "at": [2, 2, 2]}]
    ink = {"name": "ink", "diffusivity": 0, "initial": 3}
    flow = in_lattice_units([4, 4, 4], 0.02, 4, scalars=[ink, DYE | {"initial": 5}], probes=probes)
    solver.run(flow, output="run")
    later = heated([4, 4, 4], 8, heat={"initial": 20}, scalars=[DYE], probes=probes)
    result = solver.run(later, "--resume", output="run")
    assert_close(result.array("temperature"), 20)
    assert_close(result.array("dye"), 5)
    rows = result.history("probe_p")
    assert rows.dtype.names[-3:] == ("ink", "dye", "temperature")
    np.testing.assert_equal(
        [rows["ink"], rows["temperature"]], [[3, 3, np.nan], [np.nan, np.nan, 20]]
    )
    assert result.indexed_steps == [0, 4, 8]
    assert (result.folder / "fields.xmf2").read_text().count('Name="ink"') == 2


def test_a_restart_keeps_the_temperatures_under_another_reference(solver):
    case = heated([6, 4, 4], 4, heat={"initial": "300 + x"})
    whole = solver.run(case, "--set=time.steps=8")
    solver.run(case, output="run")
    result = solver.run(
        case, "--resume", "--set=time.steps=8", "--set=heat.reference=0", output="run"
    )
    assert "heat.reference was 303 and is now 0" in result.stderr
    assert_close(result.array("temperature"), whole.array("temperature"), absolute=1e-11)


def test_the_recorded_case_gives_the_same_run(cpu):
    first = cpu.run(heated_duct(4), "--set=boundaries.y_min.scalars.age=x / 2")
    assert_same_arrays(first, cpu.run((first.folder / "case.cfg").read_text()))


def test_the_means_and_the_probes_are_those_of_the_snapshots(solver):
    points = {"fluid": (3, 9, 2), "metal": (11, 6, 5)}
    probes = [{"name": name, "at": [i + 0.5 for i in cell]} for name, cell in points.items()]
    case = heated_duct(6, averages={"start": 2, "every_steps": 2}, probes=probes)
    result = solver.run(case, "--set=output.every_steps=2")
    assert "inside a body" not in result.stderr
    for name in ("temperature", "dye", "age"):
        samples = [result.array(name, index) for index in (1, 2, 3)]
        assert_close(result.array(f"mean_{name}"), np.mean(samples, axis=0), absolute=1e-13)
        for probe, (x, y, z) in points.items():
            assert_close(result.history(f"probe_{probe}")[name][-1], samples[-1][z, y, x], 1e-13)
    with h5py.File(result.field_files[-1]) as file:
        assert file.attrs["scalars"] == b"temperature,dye,age"


@pytest.mark.long
def test_paraview_shows_the_scalars(cpu):
    result = cpu.run(heated_duct(2))
    seen = seen_in_paraview(result.folder / "fields.xmf2")[-1]
    assert {"temperature", "dye", "age"} <= set(seen)


def test_the_mask_tells_conductors_from_other_solids(cpu):
    solid = cpu.run(heated_duct(0)).array("solid")
    assert [solid[5, 6, 11], solid[11, 9, 18], solid[5, 6, 2]] == [2, 1, 0]


def test_a_flow_without_scalars_has_none_of_their_output(cpu):
    result = cpu.run(in_lattice_units([4, 4, 4], 0.02, 2, probes=[{"name": "p", "at": [2, 2, 2]}]))
    assert not {"heat", "scalars"} & result.summary.keys()
    assert result.history("probe_p").dtype.names[-1] == "p"
    assert "conductivity" not in (result.folder / "case.cfg").read_text()
