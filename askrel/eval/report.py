"""The experiments' results as Markdown tables."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from askrel.eval.markdown import cell, table
from askrel.eval.metrics import Tally
from askrel.eval.outcomes import interval, resampled_f1
from askrel.eval.results import ROWS, Result, Results

MAIN = "multiple-templates"
_MEASURES = ("Precision", "Recall", "F1 (95% interval)")
_SEEN = "Test relations seen in training"


def markdown(results: Results) -> str:
    settings = results.settings
    sections = [
        f"{settings['rows']:,} rows; base {results.base}; {settings['epochs']:g} epochs;"
        f" seed {settings['seed']}. Thresholds are chosen on dev."
        " Intervals resample rows, and in the relation folds whole relations.",
        table("Unseen entities and templates", ["Test set", "System", *_MEASURES, _SEEN], _familiar(results)),
        table("Unseen relations, by fold", ["System", "Fold", *_MEASURES, _SEEN], _folds(results)),
        table(
            "Unseen relations, mean of the folds",
            ["System", "Folds", _MEASURES[2], "Above untuned"],
            _means(results),
        ),
        table(
            "Unseen relations, by relation",
            ["Relation", "Fold", "Rows", *_MEASURES, "Untuned F1"],
            _relations(results),
        ),
    ]
    if leaked := sorted({name for row in ROWS for result in results.folds(row) for name in result.seen}):
        sections.append(f"**Not unseen:** the base model was trained on {cell(', '.join(leaked))}.")
    if missing := [title for row, title in ROWS.items() if not results.of(row)]:
        sections.append(f"Not run yet: {'; '.join(missing)}.")
    return "\n\n".join(filter(None, sections)) + "\n"


def _familiar(results: Results) -> Iterator[list[str]]:
    tests = {
        "entities": "Unseen entities",
        "seen-templates": "Seen templates",
        "unseen-templates": "Unseen templates",
    }
    for test, title in tests.items():
        for row in (MAIN, "untuned"):
            if result := results.find(test, row):
                yield [title, ROWS[row], *_measures(result.tally, result.resampled()), _seen(result)]


def _folds(results: Results) -> Iterator[list[str]]:
    for row, title in ROWS.items():
        for result in results.folds(row):
            yield [title, str(result.fold), *_measures(result.tally, result.resampled()), _seen(result)]


def _means(results: Results) -> Iterator[list[str]]:
    for row, title in ROWS.items():
        if len(folds := results.folds(row)) < 2:
            continue
        f1, samples = _mean(folds)
        gain = ""
        stock = [result for fold in folds if (result := results.find(fold.test, "untuned"))]
        if row != "untuned" and len(stock) == len(folds):
            stock_f1, stock_samples = _mean(stock)
            gain = _with_interval(f1 - stock_f1, samples - stock_samples, sign="+")
        yield [title, str(len(folds)), _with_interval(f1, samples), gain]


def _mean(folds: Sequence[Result]) -> tuple[float, NDArray[np.float64]]:
    return float(np.mean([fold.tally.f1 for fold in folds])), np.mean([fold.resampled() for fold in folds], 0)


def _relations(results: Results) -> Iterator[list[str]]:
    for result in results.folds(MAIN):
        stock = untuned.by_relation() if (untuned := results.find(result.test, "untuned")) else {}
        for name, rows in result.by_relation().items():
            before = f"{100 * sum(stock[name], Tally()).f1:.1f}" if stock else ""
            measures = _measures(sum(rows, Tally()), resampled_f1(rows))
            yield [
                name + " (seen)" * (name in result.seen),
                str(result.fold),
                str(len(rows)),
                *measures,
                before,
            ]


def _measures(tally: Tally, samples: NDArray[np.float64]) -> list[str]:
    return [f"{100 * tally.precision:.1f}", f"{100 * tally.recall:.1f}", _with_interval(tally.f1, samples)]


def _with_interval(value: float, samples: NDArray[np.float64], *, sign: str = "") -> str:
    low, high = interval(samples)
    return f"{100 * value:{sign}.1f} ({100 * low:{sign}.1f} to {100 * high:{sign}.1f})"


def _seen(result: Result) -> str:
    return f"{len(result.seen)} of {len(result.by_relation())}"
