"""The experiments' plots."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from askrel import files
from askrel.eval.metrics import Tally
from askrel.eval.outcomes import curve, interval, resampled_f1
from askrel.eval.ranking import Curve
from askrel.eval.report import MAIN
from askrel.eval.results import ROWS, Results


def plot(results: Results, folder: Path) -> None:
    """Write systems.png, precision-recall.png and relations.png, for the runs that there are."""
    relations = sum(len(result.by_relation()) for result in results.folds(MAIN))
    for name, draw, height in (
        ("systems", _systems, 4.0),
        ("precision-recall", _curves, 5.0),
        ("relations", _relations, min(1.5 + 0.2 * relations, 100)),
    ):
        figure = Figure((7.5, height), layout="constrained")
        draw(results, axes := figure.subplots())
        if axes.has_data():
            axes.spines[["top", "right"]].set_visible(False)
            figure.savefig(folder / f"{name}.png", dpi=130)


def _systems(results: Results, axes: Axes) -> None:
    found = [result for row in reversed(ROWS) if (result := results.find("relations-1", row))]
    _bars(axes, [(ROWS[one.row], one.tally.f1, interval(one.resampled())) for one in found])
    axes.set_title("Unseen relations, fold 1")


def _curves(results: Results, axes: Axes) -> None:
    for row, title in ROWS.items():
        if result := results.find("relations-1", row):
            points = [tally for _, tally in curve(result.outcomes) if tally.predicted >= 10]
            (line,) = axes.plot(
                [100 * p.recall for p in points], [100 * p.precision for p in points], label=title
            )
            axes.plot(100 * result.tally.recall, 100 * result.tally.precision, "o", color=line.get_color())
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 100), ylim=(0, 101))
    axes.set_title("Unseen relations, fold 1; dots are the thresholds chosen on dev")
    if axes.has_data():
        axes.legend(frameon=False, fontsize="small")


def _relations(results: Results, axes: Axes) -> None:
    bars = [
        (name.replace("$", r"\$"), sum(rows, Tally()).f1, interval(resampled_f1(rows)))
        for result in results.folds(MAIN)
        for name, rows in result.by_relation().items()
    ]
    _bars(axes, sorted(bars, key=lambda bar: bar[1]))
    axes.set_title("Each unseen relation, multiple templates")


def _bars(axes: Axes, bars: list[tuple[str, float, tuple[float, float]]]) -> None:
    for place, (_, f1, (low, high)) in enumerate(bars):
        axes.barh(place, 100 * f1, color="C0")
        axes.hlines(place, 100 * low, 100 * high, color="black")
    axes.set_yticks(range(len(bars)), [name for name, *_ in bars])
    axes.margins(y=0.02)
    axes.set(xlabel="F1, with its 95% interval", xlim=(0, 100))


def plot_rankings(curves: Mapping[str, Curve], path: Path) -> None:
    """Write precision-recall curves as a PNG file."""
    figure = Figure((7.5, 5.0), layout="constrained")
    axes = figure.subplots()
    for name, each in curves.items():
        shown = each.taken >= min(20, each.gold // 10)  # The first few points only jump about.
        label = f"{name} ({each.auc:.3f})".replace("$", r"\$")
        axes.plot(each.recall[shown], each.precision[shown], label=label)
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.01))
    axes.legend(frameon=False, fontsize="small", loc="lower left", title="AUC")
    axes.spines[["top", "right"]].set_visible(False)
    with files.replacing(path, "wb") as file:
        figure.savefig(file, format="png", dpi=130)
