"""Bad input gets status 2 and one line with its place and remedy, and nothing is written."""

import re

import pytest

GOOD = """\
domain = { size = [1, 1, 1]; cells = [8, 8, 8]; };
fluid = { viscosity = 0.1; };
boundaries = { y_min = { type = "wall"; };
  y_max = { type = "wall"; velocity = [1, 0, 0]; }; };
time = { steps = 10; };
"""


def assert_refused(solver, arguments, pattern):
    before = set(solver.folder.iterdir())
    result = solver.call(*arguments, status=2)
    assert re.fullmatch(f"{pattern}.*\n", result.stderr), result.stderr
    assert set(solver.folder.iterdir()) == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "viscosity",
            "viscocity",
            r"2: fluid.viscocity: unknown setting; did you mean fluid.viscosity\?",
        ),
        ("fluid", "Fluid", r"2: Fluid: unknown setting; did you mean fluid\?"),
        ("y_min", "ymin", "3: boundaries.ymin: .*did you mean boundaries.y_min"),
        ("steps = 10", "steps = 10; tau = 1", "5: time.tau: .*did you mean solver.tau"),
        (
            "steps = 10",
            "steps = 10; colour = 1",
            "5: time.colour: unknown setting; time has end, steps, steady",
        ),
        ("viscosity = 0.1;", "", "2: fluid.viscosity: missing; give a number above 0"),
        ("fluid = { viscosity = 0.1; };", "", " fluid.viscosity: missing"),
        ("steps = 10;", "", "5: time: missing; give time.end or time.steps"),
        ("{ viscosity = 0.1; }", "0.1", "2: fluid: must be a group"),
        ("0.1", '"0.1"', '2: fluid.viscosity: must be a number above 0, not "0.1"'),
        ("0.1", "0", "2: fluid.viscosity: must be a number above 0, not 0"),
        ("0.1", "[0.1]", "2: fluid.viscosity: must be a number"),
        ("0.1", "true", "2: fluid.viscosity: must be a number"),
        ("0.1", "1e999", "2: fluid.viscosity: .*finite"),
        ("0.1", "1e-999", "2: fluid.viscosity: .*range"),
        ("0.1", "nan", "2: fluid.viscosity: .*finite"),
        ("0.1", ".", "2: fluid.viscosity: . is not a number"),
        ("0.1", "1/6", "2: fluid.viscosity: 1/6 is not a number"),
        ("0.1", "1.0f", "2: fluid.viscosity: 1.0f is not a number"),
        ("0.1", "0,1", "2: fluid.viscosity: .*no commas"),
        ("0.1", "\u22120.1", "2: fluid.viscosity: .*ASCII"),
        ("0.1", "", "2: fluid.viscosity: unexpected ;"),
        ("0.1;", "0.1;;", "2: fluid.viscosity: unexpected ;"),
        ("0.1;", "0.1;\nviscosity = 1;", "3: fluid.viscosity: is given twice"),
        ("10", "2.7", "5: time.steps: must be a whole number"),
        ("10", "-1", "5: time.steps: must be a whole number from 0"),
        ("10", "010", "5: time.steps: .*leading zero"),
        ("10", "12345678901234567890", "5: time.steps: must be a whole number"),
        ("10", "12345678901234567890L", "5: time.steps: must be a whole number"),
        ("10;", "10;\nend = 1;", "6: time.end: conflicts with time.steps"),
        ("steps = 10", "end = 1e300", "5: time.end: .*limit"),
        ("[1, 0, 0]", "[0,1, 0,2]", "4: boundaries.y_max.velocity: must be three formulas"),
        ("[1, 0, 0]", "[1 0 0]", "4: boundaries.y_max.velocity: unexpected 0.*commas"),
        ("[1, 0, 0]", "[1, 0, 0)", r"4: boundaries.y_max.velocity: .*close that with \]"),
        ("[1, 0, 0]", "{1, 0, 0}", r"4: boundaries.y_max.velocity: .*\[1, 2, 3\]"),
        ("[1, 0, 0]", "[1, 1, 0]", "4: boundaries.y_max.velocity: .*make the y component 0"),
        ("[1, 0, 0]", "[0, 0, 0]", " reference.velocity: needed to choose the time step"),
        (
            '"wall"; velocity',
            '"periodic"; velocity',
            '4: boundaries.y_max.velocity: applies only to type "wall"',
        ),
        ('type = "wall"; velocity', "velocity", "4: boundaries.y_max.type: missing"),
        (
            'y_min = { type = "wall"; };',
            "",
            "4: boundaries.y_max: the opposite face is periodic.*y_min",
        ),
        ('"wall"; };', '"wal"; };', '3: boundaries.y_min.type: must be "periodic", "wall", "slip"'),
        ('"wall"; };', "wall; };", '3: boundaries.y_min.type: .*as in "wall"'),
        ('"wall"; };', "'wall'; };", "3: boundaries.y_min.type: .*straight double quotes"),
        ('"wall"; };', "“wall”; };", "3: boundaries.y_min.type: .*straight double quotes"),
        ("[8, 8, 8]", "[8, 8, 5]", r"1: domain.cells: .*nearest fit is cells = \[8, 8, 8\]"),
        (
            "cells = [8, 8, 8]",
            "spacing = 0.3",
            r"1: domain.spacing: .*\[3, 3, 3\] with size = \[0.9, 0.9, 0.9\]",
        ),
        ("cells = [8, 8, 8]", "spacing = 1e-300", "1: domain.spacing: .*limit"),
        ("[8, 8, 8];", "[8, 8, 8]; spacing = 0.25;", "1: domain.cells: .*nearest fit"),
        ("[8, 8, 8]", "[8, 8, 5000000000]", "1: domain.cells: must be three whole numbers"),
        (" cells = [8, 8, 8];", "", "1: domain: give two of"),
        ("time = { steps = 10; }", "time.steps = 10", "5: .*write time = { steps"),
        ("10; };", "10;", "5: time: this { is never closed"),
        ("10; };", "10; }; };", "5: .*closes nothing"),
    ],
)
def test_a_faulty_line(cpu, old, new, message):
    assert old in GOOD
    assert_refused(cpu, [cpu.write(GOOD.replace(old, new, 1))], f"input.cfg:{message}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("/* output = {};", ".*comment never ends"),
        ('" output = {};', ".*string does not end"),
        ("output =", "output: ends too soon"),
        (r'output = { directory = "C:\new\test"; };', "output.directory: a backslash"),
        ('output = { directory = "a\tb"; };', "output.directory: must be a path"),
        ('output = { fields = ["velocity" "pressure"]; };', "output.fields: put a comma"),
        ('output = { fields = ["speed"]; };', "output.fields: must be a list of any of"),
        ("output = { pictures = 1; };", "output.pictures: must be true or false"),
        ("output = { every = 1; every_steps = 1; };", "output.every_steps: conflicts"),
        ("solver = { tau = 0.5; };", "solver.tau: must be a number above 0.5"),
        ("solver = { tau = 1; time_step = 1; };", "solver.time_step: conflicts with solver.tau"),
        ("solver = { time_step = 1; };", "solver.time_step: .*speed of sound"),
        ("solver = { time_step = 1e-200; };", "solver.precision: .*beyond its range"),
        ('solver = { collision = "mrt"; };', 'solver.collision: must be "cumulant", "trt" or'),
        ("solver = { magic = 0.25; };", 'solver.magic: applies only to collision "trt"'),
        ('@include "absent.cfg"', "cannot read absent.cfg"),
        ('@include "."', "cannot read .: Is a directory"),
        ('@include "input.cfg"', ".*include itself"),
        ("@include other.cfg", "@include takes a path in double quotes"),
        ("@include\noutput = {};", "@include takes a path in double quotes"),
        ("a = " + "(" * 100000, "a: brackets nest more than 16 deep"),
        ("a = {" + "".join(f"k{i} = 1;" for i in range(2000)), ".*at most 1000 settings"),
    ],
    ids=lambda value: value[:40],
)
def test_an_added_line(cpu, line, message):
    assert_refused(cpu, [cpu.write(GOOD + line)], f"input.cfg:6: {message}")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("0,5", "write 0.5"),
        ("x=3", "cannot assign"),
        ("0 < x < 1", "do not chain"),
        ("x**2", r"write \^"),
        ("x % 2", "only operators"),
        ("t", "unknown name t"),
        ("_pi", "unknown name _pi"),
        ("ln(x)", "unknown name ln"),
        ("sin(x", "bad formula"),
        ("sin(0,5)", "bad formula"),
        ("2x", "bad formula"),
        pytest.param("x & x" + " + x" * 1000, "the only operators", id="a long one with &"),
        pytest.param(".1e999" + " + x" * 1000, "too large", id="a long one with an overflow"),
        ("1 2", "bad formula"),
        ("", "bad formula"),
        ("(" * 100, "nest"),
        ("1/0", "not finite"),
        ("sqrt(0.9 - x * y * z / 0.9)", r"not finite in cell \(7, 7, 7\)"),
    ],
)
def test_a_bad_formula(cpu, formula, message):
    case = GOOD + f'initial = {{ velocity = [0, "{formula}", 0]; }};'
    assert_refused(cpu, [cpu.write(case)], f"input.cfg:6: initial.velocity: .*{message}")


def test_a_fault_in_an_included_file_is_placed_there(cpu):
    cpu.write("\n\noutput = { every = -1; };", "parts/output.cfg")
    case = cpu.write('@include "parts/output.cfg"\n' + GOOD)
    assert_refused(cpu, [case], "parts/output.cfg:3: output.every: must be")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "input.cfg: fluid.viscosity: missing"),
        (GOOD.encode("utf-16"), "lbm3d: input.cfg is not .*UTF-8"),
        (GOOD.encode() + b" " * 2**20, "lbm3d: input.cfg is too large"),
    ],
    ids=["empty", "utf-16", "large"],
)
def test_a_file_that_is_no_case(cpu, content, message):
    assert_refused(cpu, [cpu.write(content)], message)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "lbm3d: no case file"),
        ("absent.cfg", "lbm3d: cannot read absent.cfg: No such file"),
        (".", "lbm3d: cannot read .: Is a directory"),
        ("input.cfg other.cfg", "lbm3d: one case file at a time"),
        ("input.cfg --over", "lbm3d: unknown option --over"),
        ("input.cfg --frobnicate", "lbm3d: unknown option --frobnicate"),
        ("input.cfg --output", "lbm3d: missing argument for --output"),
        ("input.cfg --output --overwrite", "lbm3d: --output needs a value"),
        ("input.cfg --resume --restart a.h5", "lbm3d: --restart and --resume"),
        ("input.cfg --device tpu", "lbm3d: --device takes auto, gpu or cpu"),
        ("input.cfg --set time.steps", "lbm3d: --set takes KEY=VALUE"),
        ("input.cfg --set time.step=1", "--set: time.step: .*did you mean time.steps"),
        ("input.cfg --set time.steps.x=1", "--set: time.steps.x: unknown setting"),
        ("input.cfg --set time.steps=many", '--set: time.steps: must be a whole number.*"many"'),
        ("input.cfg --set time.steps==1", "--set: time.steps: unexpected ="),
        ("input.cfg --set time.steps=1;end=2", "--set: time.steps: takes one value"),
        ("input.cfg --set domain.cells=8,8,8", r"--set: domain.cells: .*\[1, 2, 3\]"),
        ("input.cfg --set domain.cells.[3]=8", r"--set: domain.cells: has no element \[3\]"),
        ("input.cfg --set domain.cells.[0]=4", "--set: domain.cells: .*nearest fit"),
    ],
)
def test_a_bad_command_line(cpu, arguments, message):
    cpu.write(GOOD)
    assert_refused(cpu, arguments.split(), message)


def test_help_and_version_need_no_case(cpu):
    assert "--overwrite" in cpu.call("--help").stdout
    assert re.fullmatch(r"lbm3d \d+\.\d+\.\d+\n", cpu.call("--version").stdout)
