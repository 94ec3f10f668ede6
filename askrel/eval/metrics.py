"""The measures of Levy et al. (2017): precision, recall and F1 over whole answers."""

import string
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from askrel.records import Example

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_IGNORED = {"a", "an", "the", "and", ""}


def answer_words(answers: Iterable[str]) -> frozenset[str]:
    """The words that count: in lower case, without ASCII punctuation, articles and "and"."""
    return frozenset(" ".join(answers).lower().translate(_NO_PUNCTUATION).split()) - _IGNORED


def is_right(predicted: Sequence[str], gold: Sequence[str]) -> bool:
    """A prediction must have exactly the words of all the gold answers. A right null earns nothing."""
    words = answer_words(gold)
    return bool(words) and words == answer_words(predicted)


def is_right_span(predicted: str, gold: Sequence[str]) -> bool:
    """Whether one answer, taken alone, is one of the gold answers or all of them."""
    return is_right([predicted], gold) or any(is_right([predicted], [answer]) for answer in gold)


def calibration_error(judged: Iterable[tuple[float, bool]], *, bins: int = 10) -> float:
    """The gap between score and share right, in bins of equal width weighted by their size."""
    gaps, count = [0.0] * bins, 0
    for score, right in judged:
        gaps[min(int(score * bins), bins - 1)] += score - right
        count += 1
    return sum(map(abs, gaps)) / count if count else 0.0


@dataclass(frozen=True)
class Tally:
    """How many predictions are right, how many were made, and how many there should be."""

    right: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.right + other.right, self.predicted + other.predicted, self.gold + other.gold)

    @property
    def precision(self) -> float:
        return self.right / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.predicted + self.gold) if self.right else 0.0

    def figures(self) -> dict[str, float]:
        """The measures as `percent`, then the counts."""
        shares = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return {name: percent(share) for name, share in shares.items()} | vars(self)


def percent(share: float) -> float:
    """To two places, as shared tasks' scorers print it."""
    return round(100 * share, 2)


def tally_by_relation(examples: Iterable[Example], predictions: Iterable[Sequence[str]]) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    for example, predicted in zip(examples, predictions, strict=True):
        right = is_right(predicted, example.answers)
        tallies[example.relation] += Tally(int(right), int(bool(predicted)), int(bool(example.answers)))
    return dict(tallies)


def tally(examples: Iterable[Example], predictions: Iterable[Sequence[str]]) -> Tally:
    """Micro-averaged over all rows."""
    return sum(tally_by_relation(examples, predictions).values(), Tally())
