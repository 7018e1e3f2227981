"""The source's own rules: no cycles among its files, and one meaning for each name."""

import graphlib
import re
from collections import defaultdict

from harness import ROOT

SOURCES = sorted(
    path
    for folder in ("src", "include", "kernels")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".c", ".h", ".cu", ".cuh")
)


def unit_of(path):
    """A header and the source that implements it are one unit, such as "lbm/lattice"."""
    name = path.relative_to(ROOT).with_suffix("").as_posix()
    return re.sub("^(src|include/lbm3d)/", "", name)


def included_by(path):
    for name in re.findall(r'(?m)^#include "(.*)"', path.read_text()):
        (found,) = {place / name for place in (path.parent, ROOT / "include", ROOT)} & {*SOURCES}
        yield found


def test_no_files_include_one_another_in_a_cycle():
    uses = defaultdict(set)
    for path in SOURCES:
        uses[unit_of(path)] |= {unit_of(found) for found in included_by(path)} - {unit_of(path)}
    assert "lbm/lattice" in uses["lbm/step"]
    graphlib.TopologicalSorter(uses).prepare()


def test_no_two_files_define_a_function_of_one_name():
    """The linker would take either one from the static libraries, without a word."""
    places = defaultdict(set)
    for path in (ROOT / "src").rglob("*.c"):
        for name in re.findall(
            r"(?m)^(?!static)\w[\w *]*[ *](\w+)\([^;{]*\)\n\{", path.read_text()
        ):
            places[name].add(path.name)
    assert places.pop("gpu_open") == {"gpu.c", "gpu_absent.c"}
    assert {name: files for name, files in places.items() if len(files) > 1} == {}


def test_a_type_s_name_has_one_meaning():
    places = defaultdict(set)
    for path in SOURCES:
        if "kernels" not in path.relative_to(ROOT).parts[:1] or path.name == "arguments.h":
            for name in re.findall(r"(?m)^\} (\w+);", path.read_text()):
                places[name].add(unit_of(path))
    assert "Simulation" in places
    assert {name: units for name, units in places.items() if len(units) > 1} == {}
