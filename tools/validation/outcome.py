"""What a benchmark finds: figures held against their references, and curves to draw."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from .runs import Runner


@dataclass
class Check:
    """The error is a share of the reference, unless that is zero or `absolute` is set."""

    quantity: str
    value: float | None  # a summary has null for what is undefined
    reference: float = 0
    tolerance: float = math.inf  # for a figure that is only reported
    absolute: bool = False
    or_more: bool = False  # any value above the reference passes

    @property
    def is_relative(self) -> bool:
        return self.reference != 0 and not self.absolute

    @property
    def error(self) -> float:
        difference = math.nan if self.value is None else self.value - self.reference
        return difference / self.reference if self.is_relative else difference

    @property
    def passed(self) -> bool:
        miss = -self.error if self.or_more else abs(self.error)
        return math.isfinite(miss) and miss <= self.tolerance


Curve = tuple[ArrayLike, ArrayLike]


@dataclass
class Plot:
    x_label: str
    y_label: str
    computed: Mapping[str, Curve]
    published: Mapping[str, Curve] = field(default_factory=dict)
    guides: Mapping[str, Curve] = field(default_factory=dict)
    x_scale: str = "linear"
    y_scale: str = "linear"


@dataclass
class Outcome:
    checks: list[Check]
    plots: list[Plot] = field(default_factory=list)


@dataclass
class Case:
    level: str
    title: str
    source: str
    measure: Callable[[Runner], Outcome]
