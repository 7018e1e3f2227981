"""Input beyond each limit that the manual states is refused, in little memory."""

import re
import resource

import pytest
from cases import cavity, render, sphere

GOOD = render(cavity())
PERIODIC = render(cavity(boundaries={}, reference={"velocity": 1}))


def body(text):
    return f'{GOOD}geometry = ( {{ name = "a"; {text} }} );'


def sparse(path, start, size):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)


BEYOND = {
    "case bytes": (GOOD + "#" * 2**20, "may have 1 MiB"),
    "endless include": ('@include "/dev/zero"', "not a case file"),
    "include depth": ('@include "input.cfg"', "nests more than 16 deep"),
    "included bytes": ('@include "many.cfg"\n' * 1000, "may have 1 MiB"),
    "brackets": ("a = " + "(" * 17, "nest more than 16 deep"),
    "group": ("".join(f"k{i} = 1;" for i in range(1001)), "at most 1000 settings"),
    "formula depth": (GOOD + f'initial = {{ pressure = "{"(" * 65}x{")" * 65}"; }};', "nest"),
    "formula length": (
        GOOD + f'initial = {{ pressure = "{"x+" * 400000}x"; }};',
        "initial.pressure",
    ),
    "cells": (render(cavity(100000001)), "domain.cells"),
    "spacing": (render(cavity(domain={"size": [1, 1, 1], "spacing": 1e-300})), "domain"),
    "steps": (render(cavity(time={"steps": 2e15})), "time.steps"),
    "end": (render(cavity(time={"end": 1e300})), "time.end"),
    "name": (render(cavity(geometry=[sphere([0.5] * 3, 0.2, "n" * 101)])), "100 bytes"),
    "points": (
        GOOD + 'probes = ({ name = "a"; from = [0,0,0]; to = [1,1,1]; points = 100001; });',
        "100000",
    ),
    "images": (PERIODIC + render({"geometry": [sphere([0] * 3, 15, wrap=True)]}), "geometry.[0]"),
    "triangles": (body('type = "stl"; file = "huge.stl";'), "more than 50000000 triangles"),
    "voxels": (body('type = "voxels"; file = "huge.stl"; cells = [8, 8, 8];'), "2500000134"),
}


def assert_refused(solver, case, message):
    def confine():
        if b"__asan_init" not in solver.program.read_bytes():  # which needs unlimited memory
            resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    result = solver.run(case, status=2, preexec_fn=confine)
    assert message in result.stderr
    assert len(result.stderr) < 500
    assert not result.folder.exists()


@pytest.mark.parametrize("limit", BEYOND)
def test_beyond_a_limit(cpu, limit):
    triangles = 50000001
    sparse(
        cpu.folder / "huge.stl", bytes(80) + triangles.to_bytes(4, "little"), 84 + 50 * triangles
    )
    cpu.write("#" * 2000, "many.cfg")
    assert_refused(cpu, *BEYOND[limit])


@pytest.mark.long
def test_the_triangles_of_a_text_are_counted_before_they_are_read(cpu):
    """Each has only its last word, since whole ones would take 4 GB."""
    path = cpu.folder / "huge.stl"
    with path.open("wb") as file:
        file.writelines([b"solid\nENDFACET\n", *[b"endfacet\n" * 10**6] * 50])
    assert_refused(cpu, *BEYOND["triangles"])
    path.unlink()


def under_address_limit(solver, case, megabytes):
    if b"__asan_init" in solver.program.read_bytes():
        pytest.skip("the address sanitizer needs unlimited memory")

    def confine():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6,) * 2)

    return solver.run(case, status=None, preexec_fn=confine, threads=1)


def with_lines(count):
    line = {"from": [0, 0, 0], "to": [1, 1, 1], "points": 100000}
    probes = [line | {"name": f"line{index}"} for index in range(count)]
    return cavity(probes=probes, time={"steps": 0})


def test_the_host_s_memory_is_planned(cpu):
    result = under_address_limit(cpu, with_lines(20), 1500)
    assert result.status == 1
    assert "use fewer points in probes" in result.stderr
    assert not result.folder.exists()


@pytest.mark.long
def test_a_case_that_the_plan_lets_through_fits(cpu):
    """The limit is raised by just what the refusal says is lacking."""
    refusal = under_address_limit(cpu, with_lines(2), 600).stderr
    needed, free = map(int, re.findall(r"\((\d+) bytes\)", refusal))
    result = under_address_limit(cpu, with_lines(2), 602 + (needed - free) // 10**6)
    assert result.status == 0, result.stderr
