"""Every method's bias against its cost, beside what noise buys at the same cost."""

from collections.abc import Sequence

from matplotlib.ticker import LogFormatter

from fairkit.experiments.plan import Plan
from fairkit.report.figures import look, panels
from fairkit.report.trials import Column, Row

MARGIN = 1.04


def plot_trade_off(
    plan: Plan, methods: Sequence[Row], noise: Sequence[Row], biases: Sequence[Column], cost: Column
) -> None:
    # Heavy noise costs thousands of times more than any method, and would crush them into a corner.
    in_view = [cost.values(plan, row)[0] for row in (methods[0].base, *methods, *noise[:1])]
    limits = min(in_view) / MARGIN, max(in_view) * MARGIN
    with panels(len(biases), 1, 1.2 + 2.3 * len(biases), sharex=True) as grid:
        for axes, bias in zip(grid[:, 0], biases, strict=True):
            damaged = [methods[0].base, *noise]
            path = [[column.values(plan, row)[0] for row in damaged] for column in (cost, bias)]
            axes.plot(*path, ".-", color="0.6", label="noise")
            axes.plot(path[0][0], path[1][0], "X", color="black", markersize=9, label="untuned")
            for number, row in enumerate(methods):
                for result in bias.results(plan, row):
                    [across], marks = cost.values(plan, row), look(number)
                    axes.vlines(across, result.low, result.high, color=marks["color"], alpha=0.4)
                    hollow = {"fillstyle": "none"} if "placebo" in row.label.lower() else {}
                    axes.plot(across, result.score, ls="", label=row.label, **marks | hollow)
            axes.set(xscale="log", xlim=limits, ylabel=bias.title)
            axes.xaxis.set_major_formatter("{x:g}")  # the default labels are TeX
            axes.xaxis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 1)))
        grid[-1, 0].set_xlabel(f"{cost.title}, on a log scale")
