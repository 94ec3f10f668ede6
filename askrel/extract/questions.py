"""Decide what to ask of each passage: types first, then the scout's screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from math import log
from typing import NamedTuple

import numpy as np

from askrel.extract.layout import Layout
from askrel.extract.mentions import POSSIBLE
from askrel.extract.passages import Passage
from askrel.extract.scout import Scout
from askrel.querify.relation import TAGGER_TYPES, Relation
from askrel.rcmodel.decode import Floats
from askrel.records import SUBJECT, Span
from askrel.text import collapse

SCREEN = -1.1
"""A question about a sentence of usual length is asked if the scout's log-odds of an answer reach this."""

GIVEN_SCREEN = -2.5
"""The same for a subject that the user named: those are few, and each of their facts is wanted."""

UNSURE = (0.2, 0.6)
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


class Setting(NamedTuple):
    """All that the type filters need to know of a passage."""

    types: frozenset[str]
    """The subject's."""
    own_types: frozenset[str]
    given: bool
    present: frozenset[str]
    """The types of whatever else the passage's focus names."""

    @classmethod
    def of(cls, layout: Layout, passage: Passage) -> "Setting":
        types = layout.survey.types
        around, own = layout.survey.words(*passage.focus), layout.survey.words(*passage.mention.place)
        others = np.concatenate(
            [types[around.start : own.start], types[max(own.stop, around.start) : around.stop]]
        )
        chances = zip(TAGGER_TYPES, others.max(0, initial=0).tolist(), strict=True)
        foreign = layout.is_foreign(passage)
        present = frozenset(name for name, chance in chances if foreign or chance >= POSSIBLE)
        if passage.antecedent:
            present = frozenset(passage.antecedent.types)
        subject = passage.subject
        return cls(subject.types, subject.own_types, layout.given is not None, present)

    def suits_subject(self, relation: Relation) -> bool:
        """A given subject passes unless the scout takes it for a name of another type."""
        if self.own_types:
            return not self.own_types.isdisjoint(relation.subject)
        if not relation.subject or (self.given and not (self.types and is_filter(relation.subject))):
            return True
        return not self.types.isdisjoint(relation.subject)

    def suits_object(self, relation: Relation) -> bool:
        return not is_filter(relation.object) or not self.present.isdisjoint(relation.object)


class Planner:
    def __init__(self, relations: Sequence[Relation], scout: Scout, *, screen: bool) -> None:
        self._relations = {relation.name: relation for relation in relations if relation.questions}
        self._screen = screen
        self._scout = scout
        self._suiting = lru_cache(maxsize=1024)(self._find_suiting)
        if screen:
            scout.vectors([template for relation in relations for template in relation.questions])

    def plan(self, layout: Layout, passage: Passage, names: tuple[str, ...]) -> Iterator[Inquiry]:
        """The inquiries worth making of a passage, for the relations with these names."""
        relations, vectors, firsts = self._suiting(names, Setting.of(layout, passage))
        if not relations:
            return
        promise: Floats = np.zeros(firsts[-1])
        screened = self._screen and not layout.is_foreign(passage)
        if screened:
            promise = self._promise(layout, passage, vectors)
        means = np.add.reduceat(promise, firsts[:-1]) / np.diff(firsts)  # The templates vote.
        name = asked_name(layout, passage)
        least = _least_odds(layout, passage) if screened else -np.inf
        for index in np.nonzero(means >= least)[0]:
            own = promise[firsts[index] : firsts[index + 1]]
            ranked = sorted(zip(-own, relations[index].questions, strict=True))
            yield Inquiry(
                passage, relations[index], [template.replace(SUBJECT, name) for _, template in ranked]
            )

    def _promise(self, layout: Layout, passage: Passage, vectors: Floats) -> Floats:
        if not passage.is_field:
            return layout.survey.promise(passage.mention.place, passage.focus, vectors)
        text = passage.text(layout.text)  # Its parts stand apart in the document, so the scout reads it anew.
        [survey] = self._scout.survey([text])
        start = len(text) - (passage.focus[1] - passage.mention.start) if passage.antecedent else 0
        subject = start, start + passage.mention.end - passage.mention.start
        return survey.promise(subject, (0, len(text)), vectors)

    def obstacle(self, layout: Layout, passage: Passage, relation: Relation) -> str | None:
        """The filter that keeps a relation from being asked of a passage, in words."""
        setting = Setting.of(layout, passage)
        if not relation.questions:
            return "No questions: the relation is only derived by rules."
        if not setting.suits_subject(relation):
            found, wanted = " or ".join(sorted(setting.types)), " or ".join(relation.subject)
            return f"Subject type: the subject is taken for {found}, and the relation wants {wanted}."
        if not setting.suits_object(relation):
            return f"Object type: no {' or '.join(relation.object)} is named in the sentence."
        if not any(self.plan(layout, passage, (relation.name,))):
            return "Screen: an answer looks too unlikely here. --no-screen asks all the same."
        return None

    def _find_suiting(
        self, names: tuple[str, ...], setting: Setting
    ) -> tuple[list[Relation], Floats, list[int]]:
        """The relations that pass the type filters, their templates' vectors, and where each one's begin."""
        named = (self._relations[name] for name in names if name in self._relations)
        relations = [each for each in named if setting.suits_subject(each) and setting.suits_object(each)]
        vectors = self._scout.vectors(
            [template for each in relations for template in each.questions if self._screen]
        )
        return relations, vectors, [0, *accumulate(len(each.questions) for each in relations)]


def _least_odds(layout: Layout, passage: Passage) -> float:
    """A long passage costs more to read, and one that hangs on a pronoun also finds less."""
    length = sum(end - start for start, end in passage.parts)
    usual = SCREEN if layout.given is None else GIVEN_SCREEN
    return usual + 0.7 * log(length / 150) + (1 if passage.is_field else len(passage.parts) - 1)


def is_filter(types: Sequence[str]) -> bool:
    """Only the scout's types rule anything out: it knows nothing of a schema's own."""
    return bool(types) and set(types) <= set(TAGGER_TYPES)


def asked_name(layout: Layout, passage: Passage) -> str:
    """The subject as the passage spells it."""
    return collapse(layout.text[slice(*passage.mention.place)])
