"""Distant supervision's measures: every (bag, relation) in one ranking, its curve, AUC and P@N."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from askrel.data_gen.bags import names_of
from askrel.errors import AskrelError
from askrel.eval.markdown import table
from askrel.querify.names import snake_case
from askrel.records import Bag, Fact

TOP = (100, 200, 300, 1000, 2000)
"""The N of each P@N."""


@dataclass(frozen=True)
class Curve:
    """A point after each distinct score, from the highest down. So the order of ties does not matter."""

    taken: np.ndarray
    right: np.ndarray
    gold: int

    @classmethod
    def of(cls, scores: ArrayLike, truth: ArrayLike) -> "Curve":
        """A score of NaN is a case that the system never gave."""
        scores, truth = np.ravel(scores), np.ravel(truth)
        given = ~np.isnan(scores)
        _, group, sizes = np.unique(-scores[given], return_inverse=True, return_counts=True)
        return cls(sizes.cumsum(), np.bincount(group, truth[given]).cumsum(), int(truth.sum()))

    @property
    def precision(self) -> np.ndarray:
        return self.right / self.taken

    @property
    def recall(self) -> np.ndarray:
        return self.right / max(self.gold, 1)

    @property
    def auc(self) -> float:
        """The area under the steps of the curve, which is average precision."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    def precision_at(self, n: int) -> float | None:
        """Among the best `n`; None if there are fewer."""
        if n > self.taken.max(initial=0):
            return None
        return float(np.interp(n, [0, *self.taken], [0, *self.right])) / n

    def figures(self) -> dict[str, float | None]:
        return {"auc": self.auc} | {f"p@{n}": self.precision_at(n) for n in TOP}


def markdown(title: str, curves: Mapping[str, Curve], minutes: Mapping[str, float] | None = None) -> str:
    """A row for each curve. A P@N that none reaches has no column."""
    tops = [n for n in TOP if any(curve.precision_at(n) is not None for curve in curves.values())]

    def row(name: str, curve: Curve) -> list[str]:
        shares = [curve.auc, *map(curve.precision_at, tops)]
        cost = [f"{minutes[name]:.1f}"] if minutes else []
        return [name, *("" if share is None else f"{share:.3f}" for share in shares), *cost]

    header = ["", "AUC", *(f"P@{n}" for n in tops), *(["CPU minutes"] if minutes else [])]
    return table(title, header, (row(name, curve) for name, curve in curves.items()))


def align(gold: Sequence[Bag], facts: Iterable[Fact]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The relations, and the scores and the truth as `[bags, relations]`. A score that is lacking is NaN."""
    if unlabelled := [bag for bag in gold if bag.labels is None]:
        raise AskrelError(
            f"The gold pair {unlabelled[0].subject!r}, {unlabelled[0].object!r} has no label."
            " Write its relation, or NA, in a column called label."
        )
    rows = defaultdict(list)
    for row, bag in enumerate(gold):
        rows[names_of(bag)].append(row)
    given: dict[tuple[int, str], float] = {}
    for fact in facts:
        if not (alike := rows.get(names_of(fact))):
            raise AskrelError(
                f"The pair {fact.subject!r}, {fact.object!r} has a score but is not among the gold bags."
                " Score the same file that was read."
            )
        for row in [row for row in alike if gold[row].id == fact.document] or alike:
            key = row, snake_case(fact.relation)
            given[key] = max(fact.score, given.get(key, -np.inf))
    labels = [set(map(snake_case, bag.labels or ())) for bag in gold]
    if not (known := set().union(*labels)):
        raise AskrelError("No gold bag has a relation, so there is nothing to find. Check the labels.")
    relations = sorted(known | {name for _, name in given})
    scores = [[given.get((row, name), np.nan) for name in relations] for row in range(len(gold))]
    return relations, np.array(scores), np.array([[name in own for name in relations] for own in labels])
