"""Choosing a threshold from scores that someone has judged. Nothing is read again."""

from collections.abc import Iterable
from itertools import groupby
from math import floor
from typing import NamedTuple

from askrel.errors import AskrelError


class Point(NamedTuple):
    threshold: float
    precision: float
    recall: float
    """The share of the accepted that is kept. Facts that were never candidates are not known."""
    kept: int


def curve(judged: Iterable[tuple[float, bool]]) -> list[Point]:
    """From (score, accepted) pairs, a point at each score, from the highest down."""
    ranked = sorted(judged, reverse=True)
    accepted = sum(verdict for _, verdict in ranked)
    points, kept, right = [], 0, 0
    for score, group in groupby(ranked, key=lambda pair: pair[0]):
        verdicts = [verdict for _, verdict in group]
        kept, right = kept + len(verdicts), right + sum(verdicts)
        points.append(Point(score, right / kept, right / accepted if accepted else 0.0, kept))
    return points


def best_point(judged: Iterable[tuple[float, bool]], *, precision: float) -> Point | None:
    """The point with the most recall at this precision or better; None if no threshold reaches it.

    Its threshold lies midway between the lowest score that it keeps and the next, since new facts fall there.
    """
    check_precision(precision)
    points = curve(judged)
    if not (reaching := [point for point in points if point.precision >= precision]):
        return None
    best = max(reaching, key=lambda point: (point.recall, point.threshold))
    below = max((point.threshold for point in points if point.threshold < best.threshold), default=-1.0)
    middle = (below + best.threshold) / 2 if below >= 0 else best.threshold
    rounded = (floor(middle * 10**digits) / 10**digits for digits in range(2, 9))
    return best._replace(threshold=next((r for r in rounded if below < r <= best.threshold), best.threshold))


def choose(judged: Iterable[tuple[float, bool]], *, precision: float) -> float | None:
    """The threshold of `best_point`."""
    point = best_point(judged, precision=precision)
    return point.threshold if point else None


def check_precision(precision: float) -> None:
    if not 0 < precision <= 1:
        raise AskrelError(f"The precision {precision} is not a share. Give one above 0 and up to 1, as 0.9.")
