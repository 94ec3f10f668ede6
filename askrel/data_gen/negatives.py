"""The ways to turn a positive into a negative. Each gives None where its negative could be true."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

from askrel.data_gen.align import name_words
from askrel.data_gen.rewrite import juxtapose, reword
from askrel.data_gen.truth import Asked, Knowledge, Sentence

_JOINED = re.compile(r"\b(?:and|or|with|alongside|like|known|called|formerly|renamed|née|aka)\b|[&/]|^\W*$")
_ECHO = re.compile(r"\b(?:where|also|too|likewise|same|both|fellow)\b")
"""A word by which a sentence says of a second entity what it said of the first."""
_VALUES = ("date", "number")
_TRIES = 8
"""How many relations are tried for one negative."""


@dataclass(frozen=True, slots=True)
class Stated:
    """A positive: a sentence that states a relation of a subject."""

    knowledge: Knowledge
    sentence: Sentence
    subject: int
    asked: Asked
    answers: tuple[int, ...]

    def type_of(self, entity: int) -> str | None:
        """The entity's own type, else the one that the relation gives its end."""
        relation = self.asked.relation
        given = (
            relation.subject if entity == self.subject else relation.object if entity in self.answers else ()
        )
        return self.knowledge.text.entities[entity].type or (given[0] if len(given) == 1 else None)


class Negative(NamedTuple):
    asked: Asked
    subject: str
    text: str


Maker = Callable[[Stated, Sequence[Asked], Random], Negative | None]
"""Takes a positive, and the relations that its corpus has had positives of."""


def paper(stated: Stated, own: Sequence[Asked], random: Random) -> Negative | None:
    """Another of the subject's `own` relations, asked of a sentence that does not hold its answer."""
    knowledge, sentence = stated.knowledge, stated.sentence
    subject = sentence.name(stated.subject)
    words = {word[:5] for word in name_words(sentence.text.replace(subject, " "))}
    for asked in _some(own, random):
        answers = knowledge.answers(stated.subject, asked)
        names = (knowledge.text.entities[answer].name for answer in answers)
        if not (
            answers & sentence.mentions.keys()
            or sentence.cue_count(asked)
            or any(len(word) > 3 and word[:5] in words for name in names for word in name_words(name))
        ):
            return Negative(asked, subject, sentence.text)
    return None


def other_subject(stated: Stated, _: Sequence[Asked], random: Random) -> Negative | None:
    """The same question about another entity of the sentence, by preference one of the subject's type."""
    sentence = stated.sentence
    if _ECHO.search(sentence.text):
        return None
    others = [
        entity for entity in sentence.mentions if entity != stated.subject and entity not in stated.answers
    ]
    random.shuffle(others)
    for other in sorted(others, key=lambda other: stated.type_of(other) != stated.type_of(stated.subject)):
        first, second = sorted((sentence.mentions[other][0], sentence.mentions[stated.subject][0]))
        between = sentence.text[first[1] : second[0]]
        if not _JOINED.search(between) and (negative := _about(other, stated)):
            return negative
    return None


def reversed_(stated: Stated, _: Sequence[Asked], random: Random) -> Negative | None:
    """The same question about the answer."""
    return None if stated.asked.symmetric else _about(random.choice(stated.answers), stated, reverse=True)


def _about(entity: int, stated: Stated, *, reverse: bool = False) -> Negative | None:
    knowledge, sentence, asked = stated.knowledge, stated.sentence, stated.asked
    name, subject = sentence.name(entity), sentence.name(stated.subject)
    if (
        stated.type_of(entity) in _VALUES
        or name.islower()
        or name.lower() in subject.lower()
        or subject.lower() in name.lower()
        or knowledge.may_hold(entity, asked, sentence, spare_cues=_cues_taken(stated))
        or (not reverse and knowledge.share_facts(entity, stated.subject, asked))
    ):
        return None
    return Negative(asked, name, sentence.text)


def _cues_taken(stated: Stated) -> int:
    """One statement takes one telling word, or two with "by"."""
    return 1 + ("by" in stated.asked.cues and "by" in stated.sentence.marks())


def neighbour(stated: Stated, relations: Sequence[Asked], random: Random) -> Negative | None:
    """A relation between the same types: the sentence holds a fitting answer, but to another question."""
    own = stated.asked.relation
    alike = [
        asked
        for asked in relations
        if _meet(asked.relation.subject, own.subject) and _meet(asked.relation.object, own.object)
    ]
    return _unstated(stated, alike, random)


def cooccurrence(stated: Stated, relations: Sequence[Asked], random: Random) -> Negative | None:
    """The subject beside an unrelated entity of the answer's type: in the real sentence if its labels are
    complete, else in a written one."""
    knowledge, sentence, subject = stated.knowledge, stated.sentence, stated.subject
    if knowledge.text.complete:
        strangers = (other for other in sentence.mentions if other != subject)
        types = {stated.type_of(other) for other in strangers if not knowledge.are_linked(subject, other)}
        fitting = [
            asked
            for asked in relations
            if stated.type_of(subject) in asked.relation.subject and types.intersection(asked.relation.object)
        ]
        return _unstated(stated, fitting, random)
    name, answer = sentence.name(subject), stated.answers[0]
    pair = stated.type_of(subject) or "", stated.type_of(answer) or ""
    text = juxtapose(name, sentence.name(answer), pair, stated.asked, random)
    return Negative(stated.asked, name, text) if text and sentence.name(answer) not in name else None


def _unstated(stated: Stated, candidates: Sequence[Asked], random: Random) -> Negative | None:
    for asked in _some(candidates, random):
        if not stated.knowledge.may_hold(stated.subject, asked, stated.sentence):
            return Negative(asked, stated.sentence.name(stated.subject), stated.sentence.text)
    return None


def _reworded(kind: str, stated: Stated, _: Sequence[Asked], random: Random) -> Negative | None:
    """The sentence with its one answer denied, or only planned."""
    sentence, asked = stated.sentence, stated.asked
    possible = stated.knowledge.answers(stated.subject, asked) & sentence.mentions.keys()
    answer, subject = stated.answers[0], sentence.name(stated.subject)
    if possible != {answer} or sentence.text.count(sentence.name(answer)) > 1:
        return None
    if sentence.cue_count(asked) > _cues_taken(stated):
        return None
    places = sentence.mentions[stated.subject][0], sentence.mentions[answer][0]
    text = reword(kind, sentence.text, *places, asked, random)
    return Negative(asked, subject, text) if text and subject in text else None


def _meet(some: Sequence[str], others: Sequence[str]) -> bool:
    return some == others or any(name in others for name in some)


def _some(relations: Sequence[Asked], random: Random) -> list[Asked]:
    return random.sample(relations, min(len(relations), _TRIES))


MAKERS: dict[str, Maker] = {
    "other_subject": other_subject,
    "reversed": reversed_,
    "neighbour": neighbour,
    "cooccurrence": cooccurrence,
    "negated": partial(_reworded, "negated"),
    "planned": partial(_reworded, "planned"),
}
"""The made negatives, by their `Example.kind`."""
