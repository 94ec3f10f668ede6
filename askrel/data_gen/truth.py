"""Whether a question may have an answer in a sentence. A negative is made only where it cannot.

Three things count: every triple known of the subject, read through twins, inverses, symmetry and chains;
words in the sentence that could state the relation; and how complete the source's labels are.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from askrel.data_gen.labelled import LabelledText, Place, Triple
from askrel.data_gen.questions import Questions, wikidata_of
from askrel.data_gen.twins import family, is_backwards, property_id
from askrel.querify.names import snake_case
from askrel.querify.schema import Relation
from askrel.records import SUBJECT

_WORD = re.compile(r"['’]s\b|[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ings?|ers?|ors?|ied|ies|ed|es|s|e|y)$")
_YEAR = re.compile(r"[12]\d{3}")


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    word = _ENDING.sub("", word.lower().replace("’", "'"))
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def stems(text: str) -> set[str]:
    return set(map(stem, _WORD.findall(text)))


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("truth.toml").read_text(encoding="utf-8"))


@cache
def _listed(section: str) -> frozenset[str]:
    return frozenset(_table()[section].split())


@cache
def _grouped(section: str, key: str) -> frozenset[str]:
    return frozenset(code for group in map(str.split, _table()[section]) if key in group for code in group)


@dataclass(frozen=True, eq=False)
class Asked:
    """A relation that has templates, with what bears on the truth of its answers."""

    relation: Relation
    wikidata: str
    key: str
    """The Wikidata id, else the standard spelling of the name."""
    cues: frozenset[str]
    implicit: bool
    symmetric: bool

    @classmethod
    def of(cls, relation: Relation) -> Asked:
        code = wikidata_of(relation)
        wording = " ".join([relation.name, *relation.questions]).replace(SUBJECT, " ")
        cues = stems(wording) - set(map(stem, _listed("plain")))
        for codes, words in _table()["cues"].items():
            if code in codes.split():
                cues.update(map(stem, words.split()))
        symmetric = relation.symmetric or relation.identity or code in _listed("symmetric")
        key = code or snake_case(relation.name)
        return cls(relation, code, key, frozenset(cues), code in _listed("implicit"), symmetric)


class Catalogue:
    """Each relation that triples name, looked up once."""

    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        self._asked: dict[Relation, Asked] = {}
        self._named: dict[tuple[str, str], tuple[Asked | None, str]] = {}
        self._bearings: dict[tuple[Asked, str], tuple[bool, bool]] = {}

    def look_up(self, triple: Triple) -> tuple[Asked | None, str]:
        """The triple's relation if it has templates, and its key in any case."""
        named = triple.relation, triple.wikidata
        if named not in self._named:
            relation = self._questions.find(*named)
            asked = self._asked.setdefault(relation, Asked.of(relation)) if relation else None
            key = asked.key if asked else triple.wikidata or property_id(named[0]) or snake_case(named[0])
            self._named[named] = asked, key
        return self._named[named]

    def key(self, name: str) -> str:
        return self.look_up(Triple(0, name, 0))[1]

    def bearing(self, asked: Asked, key: str) -> tuple[bool, bool]:
        """Whether a triple of relation `key` may answer the question about its subject; about its object."""
        if (asked, key) not in self._bearings:
            twin = family(key) == family(asked.key)
            same_way = is_backwards(key) == is_backwards(asked.key)
            excluded = key != asked.key and key in _grouped("exclusive", asked.key)
            forward = (twin and same_way and not excluded) or key in _grouped("overlapping", asked.key)
            inverses = {self.key(asked.relation.inverse)} if asked.relation.inverse else set()
            others = (other for other in list(self._asked.values()) if other.relation.inverse)
            inverses |= {other.key for other in others if self.key(other.relation.inverse or "") == asked.key}
            backward = (twin and (not same_way or asked.symmetric)) or key in inverses
            self._bearings[asked, key] = forward, backward
        return self._bearings[asked, key]


class Sentence:
    """A sentence of a labelled text, with the mentions in it at its own offsets."""

    def __init__(self, index: int, text: str) -> None:
        self.index, self.text = index, text
        self.mentions: dict[int, list[Place]] = {}
        self._marks: list[str] | None = None

    def name(self, entity: int) -> str:
        """The entity as the sentence first writes it."""
        start, end = self.mentions[entity][0]
        return self.text[start:end]

    def marks(self) -> list[str]:
        """The stems of the words outside known entities, with "#" for each year and "^" for each name."""
        if self._marks is None:
            rest = self.text
            for start, end in (place for places in self.mentions.values() for place in places):
                rest = rest[:start] + "0".ljust(end - start) + rest[end:]
            words = _WORD.findall(rest)
            self._marks = [*map(stem, words), *("^" for word in words[1:] if word[0].isupper())]
            self._marks += ("#" for word in words if _YEAR.fullmatch(word))
        return self._marks

    def cue_count(self, asked: Asked) -> int:
        return sum(mark in asked.cues for mark in self.marks())


class Knowledge:
    """All that is known of one text's entities."""

    def __init__(self, text: LabelledText, catalogue: Catalogue) -> None:
        self.text, self._catalogue = text, catalogue
        self._links: dict[int, list[tuple[str, int, bool]]] = {}
        """Each entity's triples: the relation's key, the other end, and whether that end is the object."""
        self._sharing = set(_listed("sharing"))
        for triple in text.triples:
            asked, key = catalogue.look_up(triple)
            self._links.setdefault(triple.subject, []).append((key, triple.object, True))
            self._links.setdefault(triple.object, []).append((key, triple.subject, False))
            if asked and (asked.relation.identity or asked.relation.transitive):
                self._sharing.add(key)

    def answers(self, subject: int, asked: Asked) -> set[int]:
        """Every entity that the triples make a possible answer, whether or not the text says so."""
        found = self._step([subject], asked)
        for chain in asked.relation.chains:
            ends = {subject}
            for key in map(self._catalogue.key, chain):
                ends = {
                    end
                    for at in ends
                    for link, end, ahead in self._links.get(at, ())
                    if ahead and link == key
                }
            found |= ends
        while asked.relation.transitive and (further := self._step(found, asked) - found):
            found |= further
        return found

    def _step(self, subjects: Iterable[int], asked: Asked) -> set[int]:
        return {
            end
            for subject in subjects
            for key, end, ahead in self._links.get(subject, ())
            if self._catalogue.bearing(asked, key)[not ahead]
        }

    def may_hold(self, subject: int, asked: Asked, sentence: Sentence, *, spare_cues: int = 0) -> bool:
        """Whether the sentence may answer the question. `spare_cues` belong to a fact that it states."""
        if self.answers(subject, asked):
            return True
        if self.text.complete:
            return not spare_cues and sentence.cue_count(asked) > 0
        return asked.implicit or sentence.cue_count(asked) > spare_cues

    def share_facts(self, one: int, other: int, asked: Asked) -> bool:
        """Whether an answer about one is likely to be true of the other: relatives, or part and whole."""
        keys = {key for key, end, _ in self._links.get(one, ()) if end == other}
        kin = _listed("kinship")
        return bool(keys & self._sharing) or (asked.key in kin and bool(keys & kin))

    def are_linked(self, one: int, other: int) -> bool:
        return any(end == other for _, end, _ in self._links.get(one, ()))
