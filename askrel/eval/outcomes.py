"""What a system got right at every threshold: choosing one, curves and bootstrap intervals."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from askrel.eval.metrics import Tally, is_right, tally
from askrel.records import Example, Span

if TYPE_CHECKING:
    from askrel.rcmodel.reader import Reader

RESAMPLES = 2000


class Outcome(NamedTuple):
    """One row's result."""

    relation: str
    positive: bool
    steps: Sequence[tuple[float, bool]]
    """Each answer's score, best first, and whether the prediction that ends with that answer is right."""

    def at(self, threshold: float) -> Tally:
        verdicts = [right for score, right in self.steps if score >= threshold]
        return Tally(int(verdicts[-1]) if verdicts else 0, int(bool(verdicts)), int(self.positive))


def judge(examples: Iterable[Example], predictions: Iterable[Sequence[Span]]) -> list[Outcome]:
    outcomes = []
    for example, spans in zip(examples, predictions, strict=True):
        ranked = sorted(spans, key=lambda span: -span.score)
        texts = [span.text for span in ranked]
        steps = [
            (round(span.score, 9), is_right(texts[:n], example.answers)) for n, span in enumerate(ranked, 1)
        ]
        outcomes.append(Outcome(example.relation, bool(example.answers), steps))
    return outcomes


def total(outcomes: Iterable[Outcome], threshold: float) -> Tally:
    return sum((outcome.at(threshold) for outcome in outcomes), Tally())


def curve(outcomes: Sequence[Outcome]) -> list[tuple[float, Tally]]:
    """The tally at each threshold that changes it, from the highest down."""
    changes = []
    for outcome in outcomes:
        was_right = False
        for index, (score, right) in enumerate(outcome.steps):
            changes.append((score, Tally(right - was_right, int(index == 0))))
            was_right = right
    points, running = [], Tally(gold=sum(outcome.positive for outcome in outcomes))
    for score, group in groupby(sorted(changes, key=lambda change: -change[0]), lambda change: change[0]):
        running = sum((change for _, change in group), running)
        points.append((score, running))
    return points


def best_threshold(outcomes: Sequence[Outcome]) -> float:
    """The threshold with the best F1, halfway to the next score below."""
    points = curve(outcomes)
    if not points:
        return 0.5
    best = max(range(len(points)), key=lambda index: points[index][1].f1)
    return (points[best][0] + (points[best + 1][0] if best + 1 < len(points) else 0)) / 2


def resampled_f1(units: Sequence[Tally], *, seed: int = 0) -> NDArray[np.float64]:
    """F1 on each bootstrap resample of the units. Systems with equal units and seeds are paired."""
    counts = np.array([(unit.right, unit.predicted + unit.gold) for unit in units])
    random = np.random.default_rng(seed)
    right, claimed = np.array(
        [counts[random.integers(len(counts), size=len(counts))].sum(0) for _ in range(RESAMPLES)]
    ).T
    return 2 * right / np.maximum(claimed, 1)


def interval(samples: NDArray[np.float64]) -> tuple[float, float]:
    """The central 95%."""
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def f1_on(examples: Sequence[Example]) -> Callable[[Reader], float]:
    """The trainer's scoring callback: F1 on these rows at the reader's own threshold."""

    def score(reader: Reader) -> float:
        found = reader.read((example.question, example.text) for example in examples)
        return tally(examples, ([span.text for span in spans] for spans in found)).f1

    return score
