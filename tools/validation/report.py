"""An outcome as text, as a page of Markdown and as a picture."""

import math
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .outcome import Case, Check, Outcome, Plot
from .runs import Run

FEW_POINTS = 10


def cells(check: Check) -> list[str]:
    """The value, the reference, the error and its limit."""
    limit = f"{100 * check.tolerance:g}%" if check.is_relative else f"{check.tolerance:g}"
    error = f"{check.error:+.2%}" if check.is_relative else f"{check.error:+.2g}"
    return [
        f"{math.nan if check.value is None else check.value:.{5 if check.reference else 3}g}",
        f"{check.reference:.5g}" if check.reference else "",
        error if check.reference else "",
        limit if math.isfinite(check.tolerance) else "",
    ]


def verdict(check: Check) -> str:
    value, reference, error, limit = cells(check)
    mark = "MISS" if not check.passed else "ok" if limit else ""
    text = f"{mark:4} {check.quantity}: {value}"
    text += f" against {reference} ({error})" if reference else ""
    return text + (f", limit {limit}" if limit else "")


def report_table(case: Case, outcome: Outcome, runs: list[Run]) -> str:
    lines = [f"# {case.title}", "", f"Reference: {case.source}.", ""]
    lines += ["| Quantity | lbm3d | Reference | Error | Limit | |", "|---" * 6 + "|"]
    for check in outcome.checks:
        row = [check.quantity, *cells(check), "" if check.passed else "**Missed**"]
        lines.append(f"| {' | '.join(row)} |")
    lines += ["", "```sh"]
    for run in runs:
        summary = run.summary
        names = dict.fromkeys([summary.get("device_model"), summary["device_name"]])
        device = ", ".join([summary["device"].upper(), *filter(None, names)])
        lines.append(f"{run.command}   # {device}, {summary['seconds']['stepping']:.1f} s")
    return "\n".join([*lines, "```", ""])


def draw(plots: list[Plot], path: Path) -> None:
    figure = Figure(figsize=(4.8 * len(plots), 3.6), layout="constrained")
    for axes, plot in zip(figure.subplots(1, len(plots), squeeze=False)[0], plots, strict=True):
        for label, curve in plot.computed.items():
            axes.plot(*curve, ".-" if np.size(curve[0]) < FEW_POINTS else "-", label=label)
        for label, curve in plot.guides.items():
            axes.plot(*curve, "--", color="black", linewidth=1, label=label)
        for (label, curve), marker in zip(plot.published.items(), "os^", strict=False):
            axes.plot(*curve, marker, color="black", fillstyle="none", markersize=4, label=label)
        axes.set(xlabel=plot.x_label, ylabel=plot.y_label, xscale=plot.x_scale, yscale=plot.y_scale)
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small")
    figure.savefig(path, dpi=100)
