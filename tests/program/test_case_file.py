"""What people ordinarily type gives the clean file's result."""

import numpy as np
import pytest
from harness import ROOT, assert_close, assert_same_fields

CLEAN = """\
domain = { size = [1.0, 1.0, 0.5]; cells = [8, 8, 4]; };
fluid = { viscosity = 1.0; acceleration = [0.1, 0.0, 0.0]; };
solver = { precision = "fp32"; };
boundaries = {
  y_min = { type = "wall"; };
  y_max = { type = "wall"; velocity = [1.0, 0.0, 0.0]; };
};
output = { pictures = false; };
time = { steps = 10; };
"""


def recorded(result):
    return (result.folder / "case.cfg").read_text().replace(" # default", "")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[0.1, 0.0, 0.0]", "[0.1, 0, 0]"),
        ("[0.1, 0.0, 0.0]", "(.1, +0, 0.,)"),
        ("[8, 8, 4]", "[8, 8.0, 4L, /* z */ ]"),
        ("viscosity = 1.0", "viscosity : 1"),
        ("steps = 10", "steps = 1e1"),
        ("steps = 10", "steps = 0xA"),
        ("domain", "\ufeffdomain"),
        ("\n", "\r\n"),
        ("\n", " # a comment\r"),
        (" = ", "\u00a0=\t"),
        ("steps = 10; };\n", 'steps = 10; }; # the "end'),
        ("steps = 10; };\n", "steps = 10// [\n}"),
        ('"fp32"', '"FP32"'),
        ("false", "False"),
        (";", ""),
        (";", ","),
    ],
)
def test_spellings(cpu, old, new):
    assert old in CLEAN
    assert recorded(cpu.run(CLEAN.replace(old, new))) == recorded(cpu.run(CLEAN))


def test_a_comment_may_be_in_any_encoding(cpu):
    assert recorded(cpu.run(("# 20 °C, é\n" + CLEAN).encode("latin-1"))) == recorded(cpu.run(CLEAN))


@pytest.mark.parametrize("steps", ["5000000000", "3000000000L", "1e6", "0xFFFFFFFF"])
def test_large_whole_numbers_keep_their_value(cpu, steps):
    expected = 2**32 - 1 if "x" in steps else int(float(steps.rstrip("L")))
    assert f"steps      {expected}," in cpu.run(CLEAN.replace("10", steps), "--check").stdout


def test_includes_are_relative_to_their_file(cpu):
    domain, fluid, rest = CLEAN.split("\n", 2)
    cpu.write("\ufeff" + fluid + " # no newline", "cases/parts/fluid.cfg")
    cpu.write('@include "fluid.cfg"\r\n' + domain, "cases/parts/common.cfg")
    cpu.write(rest, "elsewhere/rest.cfg")
    main = f'@include "parts/common.cfg"\n  @include "{cpu.folder}/elsewhere/rest.cfg"'
    result = cpu.call(cpu.write(main, "cases/main.cfg"), output="main.out")
    assert recorded(result) == recorded(cpu.run(CLEAN))


@pytest.mark.parametrize(
    "domain",
    [
        "cells = [8, 8, 4]; spacing = 0.125;",
        "size = [1, 1, 0.5]; spacing = 0.125;",
        "size = [1, 1, 0.5]; cells = [8, 8, 4]; spacing = 0.125;",
        "size = [1, 1, 0.500001]; cells = [8, 8, 4];",
    ],
)
def test_any_two_describe_the_domain(cpu, domain):
    other = CLEAN.replace("size = [1.0, 1.0, 0.5]; cells = [8, 8, 4];", domain)
    assert_same_fields(cpu.run(other), cpu.run(CLEAN))


@pytest.mark.parametrize(
    ("overrides", "old", "new"),
    [
        (["time.steps=3"], "steps = 10", "steps = 3"),
        (["time.end = 0.01"], "steps = 10", "end = 0.01"),
        (["time.end=0.01", "time.steps=2"], "steps = 10", "steps = 2"),
        (["domain.cells=[4,4,2]"], "[8, 8, 4]", "[4, 4, 2]"),
        (["domain.spacing=0.25"], "cells = [8, 8, 4]", "spacing = 0.25"),
        (
            ["domain.cells=[3,3,3]", "domain.spacing=0.25"],
            "size = [1.0, 1.0, 0.5]; cells = [8, 8, 4]",
            "cells = [3, 3, 3]; spacing = 0.25",
        ),
        (["fluid.acceleration.[2]=0.5"], "[0.1, 0.0, 0.0]", "[0.1, 0, 0.5]"),
        (["domain.origin.[1]=2"], "size =", "origin = [0, 2, 0]; size ="),
        (["solver.precision=fp64"], "fp32", "fp64"),
        (['solver.precision="fp64"'], "fp32", "fp64"),
        (["output.fields=[pressure]"], "false;", 'false; fields = ["pressure"];'),
        (
            ["initial.pressure=(x == y) / 9"],
            "time =",
            'initial = { pressure = "(x == y) / 9"; }; time =',
        ),
        (['boundaries.y_max={type="wall";}'], " velocity = [1.0, 0.0, 0.0];", ""),
        (
            ["boundaries.y_max.type=periodic", "boundaries.y_min.type=periodic"],
            CLEAN[CLEAN.index("  y_min") : CLEAN.index("};\noutput")],
            "",
        ),
    ],
)
def test_an_override_equals_an_edit(cpu, overrides, old, new):
    assert old in CLEAN
    speed = "reference = { velocity = 1; };"
    overridden = cpu.run(CLEAN + speed, *[f"--set={override}" for override in overrides])
    assert recorded(overridden) == recorded(cpu.run(CLEAN.replace(old, new) + speed))


def test_an_override_mends_a_bad_value(cpu):
    result = cpu.run(
        CLEAN.replace("viscosity = 1.0", "viscosity = -1"), "--set", "fluid.viscosity=1"
    )
    assert recorded(result) == recorded(cpu.run(CLEAN))


@pytest.mark.parametrize(
    ("formula", "exact"),
    [
        ("-x^2 + 2^-1 - 2^3^y", lambda x, y, z: -(x**2) + 0.5 - 2**3**y),
        (
            "pi * log(x) + exp(y) / sqrt(z)",
            lambda x, y, z: np.pi * np.log(x) + np.exp(y) / np.sqrt(z),
        ),
        ("sin (x) + cos(y) * tan(z)", lambda x, y, z: np.sin(x) + np.cos(y) * np.tan(z)),
        ("asin(x) + acos(y) * atan(z)", lambda x, y, z: np.arcsin(x) + np.arccos(y) * np.arctan(z)),
        ("sinh(x) + cosh(y) * tanh(z)", lambda x, y, z: np.sinh(x) + np.cosh(y) * np.tanh(z)),
        ("atan2(y, -x) + abs(z - 0.2)", lambda x, y, z: np.arctan2(y, -x) + np.abs(z - 0.2)),
        ("(0.5 && 1) + 2 * (0 || 0.5) + 4 * (1 && 0 || 0)", lambda x, y, z: 3),
        ("min(x, y) + max(z, 1e-1)", lambda x, y, z: np.minimum(x, y) + np.maximum(z, 0.1)),
        (
            "x <= 0.5 && y != x || z >= .4 ? 1 : 2",
            lambda x, y, z: 2 - ((x <= 0.5) & (y != x) | (z >= 0.4)),
        ),
    ],
)
def test_formulas(cpu, formula, exact):
    settings = ["solver.precision=fp64", "time.steps=0", f"initial.pressure={formula}"]
    start = cpu.run(CLEAN, *[f"--set={setting}" for setting in settings]).snapshot()
    assert_close(start.pressure, exact(*start.centres), absolute=1e-14)


@pytest.mark.parametrize("path", sorted(ROOT.glob("inputs/*.cfg")), ids=lambda path: path.name)
@pytest.mark.long
def test_the_examples_pass_their_check_without_a_warning(cpu, path):
    assert cpu.call(path, "--check").stderr == ""


def test_the_reference_page_lists_the_settings_as_they_are(cpu):
    assert cpu.call("--settings").stdout in (ROOT / "docs/case-file.md").read_text()
