"""Gaps in lists, which some releases of libconfig pass over."""

import pytest
from cases import cavity, render


@pytest.mark.parametrize(
    "cells", ["[8,, 8, 8]", "[, 8, 8, 8]", "(8, 8, 8,,)", "[8, /* 4 */, 8, 8]"]
)
def test_a_gap_in_a_list_is_refused(cpu, cells):
    case = render(cavity()).replace("[8, 8, 8]", cells)
    assert "input.cfg:1: domain.cells: a value is missing" in cpu.run(case, status=2).stderr


def test_a_lone_comma_is_not_an_empty_list(cpu):
    result = cpu.run(cavity(), "--set=output.fields=[,]", status=2)
    assert "output.fields: a value is missing" in result.stderr
