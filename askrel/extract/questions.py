"""Decide what to ask of each passage: types first, then the scout's screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from askrel.extract.layout import Layout
from askrel.extract.mentions import POSSIBLE
from askrel.extract.passages import Passage
from askrel.extract.scout import Scout
from askrel.querify.relation import TAGGER_TYPES, Relation
from askrel.records import SUBJECT, Span
from askrel.text import collapse

SCREEN = -4.0
"""A question is asked where the scout's log-odds of an answer are at least this."""

UNSURE = (0.05, 0.9)
"""A relation's other templates are asked only if the first gives an answer with a score in this range."""


@dataclass(slots=True)
class Inquiry:
    """One relation of one subject in one passage."""

    passage: Passage
    relation: Relation
    questions: list[str]
    """The most promising first."""
    ballots: list[list[Span]] = field(default_factory=list)
    """The answers to those asked so far."""

    @property
    def unsure(self) -> bool:
        return any(UNSURE[0] <= span.score < UNSURE[1] for span in self.ballots[0])


class Planner:
    def __init__(self, relations: Sequence[Relation], scout: Scout, *, screen: bool) -> None:
        self._screen = screen
        self._scout = scout
        templates = sorted({template for relation in relations for template in relation.questions})
        self._vectors = dict(zip(templates, scout.encode(templates), strict=True)) if screen else {}
        self._fitting: dict[tuple[object, ...], tuple[list[Relation], np.ndarray, list[int]]] = {}

    def plan(self, layout: Layout, passage: Passage, relations: tuple[Relation, ...]) -> Iterator[Inquiry]:
        survey, mention = layout.survey, passage.mention
        fitting, vectors, firsts = self._by_type(layout, passage, relations)
        if not fitting:
            return
        name = asked_name(layout, passage)
        if not self._screen:
            for relation in fitting:
                yield Inquiry(passage, relation, [t.replace(SUBJECT, name) for t in relation.questions])
            return
        promise = survey.promise((mention.start, mention.end), passage.focus, vectors)
        # The templates vote, so it is their mean that counts.
        means = np.add.reduceat(promise, firsts[:-1]) / np.diff(firsts)
        for index in np.nonzero(means >= SCREEN)[0]:
            relation = fitting[index]
            ranked = sorted(zip(-promise[firsts[index] : firsts[index + 1]], relation.questions, strict=True))
            yield Inquiry(passage, relation, [template.replace(SUBJECT, name) for _, template in ranked])

    def _by_type(
        self, layout: Layout, passage: Passage, relations: tuple[Relation, ...]
    ) -> tuple[list[Relation], np.ndarray, list[int]]:
        """The relations that pass the type filters, their templates' vectors, and where each one's begin."""
        subject, given = passage.subject, layout.given is not None
        around = layout.survey.words(*passage.focus)
        own = layout.survey.words(passage.mention.start, passage.mention.end)
        rows = np.concatenate(
            [
                layout.survey.types[around.start : own.start],
                layout.survey.types[max(own.stop, around.start) : around.stop],
            ]
        )
        present = frozenset(np.array(TAGGER_TYPES)[rows.max(0, initial=0) >= POSSIBLE].tolist())
        key = (id(relations), frozenset(subject.types), frozenset(subject.own_types), given, present)
        if key not in self._fitting:
            fitting = [
                relation
                for relation in relations
                if subject_fits(relation, subject.types, subject.own_types, given=given)
                if not filters_object(relation) or present.intersection(relation.object)
            ]
            vectors = np.array([self._vectors[t] for r in fitting for t in r.questions if self._screen])
            self._fitting[key] = fitting, vectors, [0, *accumulate(len(r.questions) for r in fitting)]
        return self._fitting[key]


def subject_fits(relation: Relation, types: set[str], own_types: set[str], *, given: bool) -> bool:
    """A given subject passes unless the scout is sure that it is of another type."""
    if given:
        tagged_only = set(relation.subject) <= set(TAGGER_TYPES)
        return not (relation.subject and tagged_only and types) or not types.isdisjoint(relation.subject)
    if own_types:
        return not own_types.isdisjoint(relation.subject)
    return not relation.subject or not types.isdisjoint(relation.subject)


def filters_object(relation: Relation) -> bool:
    """Only the scout's types filter answers: the question itself asks for a schema's own type."""
    return bool(relation.object) and set(relation.object) <= set(TAGGER_TYPES)


def asked_name(layout: Layout, passage: Passage) -> str:
    """The subject as the passage spells it."""
    return collapse(layout.document.text[passage.mention.start : passage.mention.end])
