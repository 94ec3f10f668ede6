"""The directed relation between two marked entities: zero-shot from a schema, or by a trained classifier."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product, tee
from pathlib import Path
from statistics import fmean

from askrel.errors import AskrelError
from askrel.marks import directed, parse_label, parse_pair
from askrel.querify.schema import Relation, Schema
from askrel.rcmodel.card import CLASSIFIER
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.pairs import labels_of, probabilities
from askrel.rcmodel.reader import Reader
from askrel.rcmodel.runtime import Runtime, load_runtime
from askrel.records import OTHER, SUBJECT, Pair, Verdict
from askrel.text import collapse

Ask = tuple[str, bool]
"""A template, and whether it is asked about e2."""

_HOPELESS = 0.01  # A relation whose first question scores less is asked no more.
_REACH = 1000  # Characters read before and after the pair.
_LONGEST_NAME = 120  # Characters of an entity that go into a question.
_CHUNK = 2000  # Labels in hand at a time.


class _Judge(ABC):
    def classify(self, marked: str) -> Verdict:
        """The relation in a text with `<e1>` and `<e2>` tags."""
        return next(self.stream([marked]))

    def stream(self, pairs: Iterable[Pair | str]) -> Iterator[Verdict]:
        """`classify` for each pair, lazily."""
        ahead, behind = tee(parse_pair(each) if isinstance(each, str) else each for each in pairs)
        for scores, pair in zip(self.scores(ahead), behind, strict=True):
            label, score = self._choose(scores)
            relation, backward = parse_label(label)
            names = [collapse(pair.text[start:end]) for start, end in (pair.e1, pair.e2)]
            yield Verdict(pair.id, label, relation, names[backward], names[not backward], score)

    @abstractmethod
    def scores(self, pairs: Iterable[Pair]) -> Iterator[dict[str, float]]:
        """Each pair's probability for every label, lazily."""

    def _choose(self, scores: Mapping[str, float]) -> tuple[str, float]:
        return max(scores.items(), key=lambda item: item[1])


class Classifier(_Judge):
    """Asks each relation's questions about one entity, and scores how surely the other is the answer.

    `relations` are those of the schema to choose from; by default all. `threshold` is for relations that set
    none. With `either_way=False`, e1 is known to be the subject.
    """

    def __init__(
        self,
        schema: Schema,
        reader: Reader | None = None,
        *,
        relations: Iterable[str] | None = None,
        threshold: float | None = None,
        either_way: bool = True,
    ) -> None:
        names = list(schema.relations if relations is None else relations)
        chosen = [each for each in schema.only(names).relations.values() if each.name in names]
        self.reader = reader or Reader()
        threshold = self.reader.threshold if threshold is None else threshold
        self._asks: dict[str, list[Ask]] = {}
        self._thresholds: dict[str, float] = {}
        for backward, relation in product((False, True)[: 1 + either_way], chosen):
            if relation.questions and not (backward and relation.symmetric):
                label = directed(relation.name, backward=backward)
                self._asks[label] = [(template, backward) for template in relation.questions]
                self._asks[label] += [(template, not backward) for template in _mirrored(relation, schema)]
                self._thresholds[label] = threshold if relation.threshold is None else relation.threshold
        if not self._asks:
            raise AskrelError("The schema has no relation with questions. Add one to classify pairs by.")

    def scores(self, pairs: Iterable[Pair]) -> Iterator[dict[str, float]]:
        pairs = iter(pairs)
        while chunk := list(islice(pairs, _CHUNK // len(self._asks) + 1)):
            heard: list[dict[Ask, float]] = [{} for _ in chunk]
            every = self._asks.values()
            self._ask(chunk, heard, [[asks[0] for asks in every]] * len(chunk))
            hopeful = [[a for asks in every if known[asks[0]] > _HOPELESS for a in asks] for known in heard]
            self._ask(chunk, heard, hopeful)
            for known in heard:
                yield {
                    label: fmean(known[ask] for ask in (asks if known[asks[0]] > _HOPELESS else asks[:1]))
                    for label, asks in self._asks.items()
                }

    def _ask(
        self, pairs: Sequence[Pair], heard: Sequence[dict[Ask, float]], wanted: Sequence[Sequence[Ask]]
    ) -> None:
        """Put the questions that are not yet in each pair's `heard`, and note the scores there."""
        new = [
            (n, ask) for n, asks in enumerate(wanted) for ask in dict.fromkeys(asks) if ask not in heard[n]
        ]
        scores = self.reader.weigh(_claim(pairs[n], *ask) for n, ask in new)
        for (n, ask), score in zip(new, scores, strict=True):
            heard[n][ask] = score

    def _choose(self, scores: Mapping[str, float]) -> tuple[str, float]:
        passed = {label: score for label, score in scores.items() if score >= self._thresholds[label]}
        return super()._choose(passed or {OTHER: 1 - max(scores.values())})


def _mirrored(relation: Relation, schema: Schema) -> Iterator[str]:
    """The templates that ask for a relation's subject, given its object."""
    for other in schema.relations.values():
        inverse = relation.inverse == other.name or other.inverse == relation.name
        if inverse or (relation.symmetric and other is relation):
            yield from other.questions


def _claim(pair: Pair, template: str, backward: bool) -> tuple[str, str, tuple[int, int]]:
    subject, (start, end) = (pair.e2, pair.e1) if backward else (pair.e1, pair.e2)
    name = collapse(pair.text[subject[0] : subject[1]])[:_LONGEST_NAME]
    left = max(0, start - _REACH)
    return template.replace(SUBJECT, name), pair.text[left : end + _REACH], (start - left, end - left)


class TrainedClassifier(_Judge):
    """A classifier from `askrel train-classifier`. It knows the relations that it was trained on."""

    def __init__(self, runtime: Runtime, relations: Sequence[str]) -> None:
        self.runtime = runtime
        self.relations = tuple(relations)

    @classmethod
    def load(
        cls,
        folder: str | Path,
        *,
        device: str | None = None,
        precision: str | None = None,
        threads: int | None = None,
    ) -> "TrainedClassifier":
        checkpoint = Checkpoint.find(folder)
        if not checkpoint.card or checkpoint.task != CLASSIFIER:
            raise AskrelError(
                f"{folder} is a {checkpoint.task}. Give a folder from `askrel train-classifier`, "
                "or a schema for a reader to ask from."
            )
        runtime = load_runtime(checkpoint, device=device, precision=precision, threads=threads)
        return cls(runtime, checkpoint.card.details["relations"])

    def scores(self, pairs: Iterable[Pair]) -> Iterator[dict[str, float]]:
        labels = labels_of(self.relations)
        for row in probabilities(pairs, self.runtime, len(self.relations)):
            yield dict(zip(labels, row.tolist(), strict=True))


class Committee(_Judge):
    """Several classifiers, whose probabilities are averaged. A label that one lacks has none from it."""

    def __init__(self, members: Iterable[_Judge]) -> None:
        self.members = list(members)

    def scores(self, pairs: Iterable[Pair]) -> Iterator[dict[str, float]]:
        copies = tee(pairs, len(self.members))
        streams = (member.scores(copy) for member, copy in zip(self.members, copies, strict=True))
        return map(averaged, zip(*streams, strict=True))


def averaged(opinions: Sequence[Mapping[str, float]]) -> dict[str, float]:
    labels = dict.fromkeys(label for scores in opinions for label in scores)
    return {label: fmean(scores.get(label, 0.0) for scores in opinions) for label in labels}
