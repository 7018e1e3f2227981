"""Fluids whose viscosity depends on the shear rate. tools/validate has the pipes."""

import pytest
from cases import WALL, block, cavity, in_lattice_units, refined
from harness import assert_close

CARREAU = {"model": "carreau", "viscosity_zero": 0.2, "relaxation_time": 1e4, "index": 0.4}


def carreau(rate):
    return 0.02 + 0.18 * (1 + (1e4 * rate) ** 2) ** -0.3


@pytest.mark.parametrize("precision", ["fp32", "fp64", "q16"])
def test_couette_flow_has_the_law_s_viscosity(solver, precision):
    faces = {"y_min": WALL, "y_max": WALL | {"velocity": [0.03, 0, 0.04]}}
    case = in_lattice_units([1, 8, 1], 0.02, 3000, precision, boundaries=faces)
    case["fluid"]["rheology"] = CARREAU
    result = solver.run(case | {"output": {"fields": ["viscosity"]}})
    tolerance = 0.02 if precision == "q16" else 1e-3
    stress = carreau(0.05 / 8) * 0.05 / 8
    assert_close(result.array("viscosity"), carreau(0.05 / 8), relative=tolerance)
    assert_close(result.summary["faces"]["y_min"]["force"][2], 0.8 * stress, relative=tolerance)
    assert result.summary["rheology"]["clamped_share"] == 0


@pytest.mark.parametrize("index", [0.5, 1.5])
@pytest.mark.parametrize("step", [1, 0.5])
def test_a_power_law_channel_has_its_exact_flow_and_wall_shear(solver, index, step):
    half, acceleration = 8.15, 2e-5
    consistency = acceleration * half / 0.004**index
    case = in_lattice_units([1, 20, 1], 1, round(8000 / step), reference={"velocity": 0.02})
    law = {"model": "power_law", "consistency": consistency, "index": index}
    case["fluid"] = {"rheology": law, "acceleration": [acceleration, 0, 0]}
    case["solver"]["time_step"] = step
    case["geometry"] = [block([-1, 10.2 - half, -1], [2, 10.2 + half, 2], invert=True)]
    result = solver.run(case)
    flow = 2 * index / (2 * index + 1) * 0.004 * half**2
    assert_close(result.array("velocity")[..., 0].sum(), flow, relative=0.01)
    assert_close(result.surface("block")["wall_shear"][:, 0], acceleration * half, relative=0.05)
    again = solver.call(result.folder / "case.cfg", "--check", "--output=again")
    assert "typical shear rate" in again.stdout


def test_a_fluid_that_is_held_at_the_lattice_s_limit_is_reported(cpu):
    law = {"model": "power_law", "consistency": 0.05, "index": 0.2}
    result = cpu.run(cavity(fluid={"rheology": law}, time={"steps": 1}))
    assert result.summary["rheology"]["clamped_share"] > 0.1
    assert "of the fluid is held within" in result.stderr


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"solver": {"collision": "trt"}}, "works only with the cumulant collision"),
        ({"refine": [refined(1, [0] * 3, [0.5] * 3)]}, "does not work with refine"),
        ({"fluid": {"viscosity": 1, "rheology": CARREAU}}, "is below fluid.viscosity"),
        ({"fluid": {"viscosity": 0.1, "rheology": CARREAU | {"consistency": 1}}}, "applies only"),
        ({"fluid": {"rheology": CARREAU}}, "fluid.viscosity: missing"),
    ],
)
def test_a_faulty_rheology_is_refused(cpu, groups, message):
    case = cavity(fluid={"viscosity": 0.02, "rheology": CARREAU}) | groups
    assert message in cpu.run(case, status=2).stderr
