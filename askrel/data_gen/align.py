"""Finding known entities in a text: names despite small differences, and dates and numbers by value."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from askrel import text as texts
from askrel import values
from askrel.data_gen.labelled import Entity, LabelledText, Place, Triple

_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+[+#]*|&")
_QUALIFIER = re.compile(r"(?<=\S)\s+\([^()]*\)$")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_VALUE = re.compile(
    rf"(?<![\w.,])(?=[\dA-Z])(?:(?:{_DAY}\s+(?:of\s+)?{_MONTH}|{_MONTH}(?:\s+{_DAY})?),?\s+\d{{3,4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d+(?:[.,]\d+)*(?:\s+(?:thousand|[mbt]r?illion))?)(?!\w)"
)
_TIME_OF_DAY = re.compile(r"^\+?(\d{4}(?:-(?!00)\d\d)*)(?:-00)*(?:[T ]00:00:00Z?)?$")
_DATE = re.compile(r"\d{3,4}(-\d\d){0,2}")
_NAME_BREAK = re.compile(r"\n\s*\n|[;|]|(?<=\w{4})\.\s")
_OPENER = re.compile(
    "the|an?|in|on|at|from|to|by|with|for|of|after|before|since|when|while|as|(al)?though|but|and|if|because"
    "|later|then|today|there|both"
)
"""A word that is capitalised only because it begins a sentence."""
_MIN_MISSPELT = 6
"""Shorter words that differ by a letter are different names, like John and Joan."""

_normalise = lru_cache(maxsize=65536)(values.normalise)


@dataclass(frozen=True, slots=True)
class Claim:
    """A triple by its names, not yet found in a text."""

    subject: str
    relation: str
    object: str
    wikidata: str = ""
    subject_type: str | None = None
    object_type: str | None = None


def align(
    key: str,
    text: str,
    claims: Iterable[Claim],
    *,
    about: Collection[str] = (),
    source: str = "",
    sentences: Sequence[Place] | None = None,
) -> LabelledText:
    """The text with every claim as a triple, and each entity's mentions. `about` names its topics."""
    types: dict[str, str | None] = {}
    claims = list(dict.fromkeys(claims))
    for claim in claims:
        types[claim.subject] = types.get(claim.subject) or claim.subject_type
        types[claim.object] = types.get(claim.object) or claim.object_type
    finder = Finder(text)
    found = {
        name: finder.mentions(name, is_person=kind == "person", is_topic=name in about)
        for name, kind in types.items()
    }
    inner = _nested(place for places in found.values() for place in places)
    entities = []
    for name, kind in types.items():
        if not kind and (value := _value(name)):
            kind = "date" if _DATE.fullmatch(value) else "number"
        entities.append(Entity(name, tuple(sorted(set(found[name]) - inner)), kind))
        if kind == "person":  # A shared surname goes to the first person, who is the text's subject.
            inner.update(found[name])
    index = {name: number for number, name in enumerate(types)}
    triples = (Triple(index[c.subject], c.relation, index[c.object], c.wikidata) for c in claims)
    places = texts.sentences(text) if sentences is None else sentences
    return LabelledText(key, text, tuple(places), tuple(entities), tuple(triples), source)


def _nested(places: Iterable[Place]) -> set[Place]:
    """The places that lie inside another, as Cambridge does in University of Cambridge."""
    inner, reach = set(), 0
    for start, end in sorted(set(places), key=lambda place: (place[0], -place[1])):
        if end <= reach:
            inner.add((start, end))
        reach = max(reach, end)
    return inner


@lru_cache(maxsize=65536)
def _fold(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "and" if word == "&" else "".join(char for char in letters if not unicodedata.combining(char))


def name_words(name: str) -> list[str]:
    """A name's words without letter case, accents, punctuation, or a qualifier in brackets."""
    return [_fold(word) for word in _WORD.findall(_QUALIFIER.sub("", name))]


def _value(name: str) -> str | None:
    if not (name[:1] in "+-" or name[:1].isdigit() or name[-1:].isdigit()):
        return None
    return _normalise(_TIME_OF_DAY.sub(r"\1", name))


class Finder:
    """Finds many names in one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._places = [match.span() for match in _WORD.finditer(text)]
        self._words = [_fold(text[start:end]) for start, end in self._places]
        self.positions: dict[str, list[int]] = {}
        """Where each word stands, counted in words."""
        for position, word in enumerate(self._words):
            self.positions.setdefault(word, []).append(position)

    def mentions(self, name: str, *, is_person: bool = False, is_topic: bool = False) -> list[Place]:
        """Where the text names the entity. A person may also go with middle names, or by the surname."""
        if (value := _value(name)) and (found := self._by_value(value)):
            return found
        words = name_words(name)
        if not words or (value and len(words) == 1):
            return []
        runs = self._runs([[word] for word in words]) or self._runs([self._spellings(word) for word in words])
        if is_person and len(words) > 1:
            runs += self._with_middle_names(words)
        found = [self._place(name, run) for run in runs if self._is_name(name, *run)]
        if is_person and len(words) > 1 and (found or is_topic):
            surname = [(at, at + 1) for at in self.positions.get(words[-1], ())]
            found += [self._places[at] for at, end in surname if self._is_name("Surname", at, end)]
        if not found and not name.isascii():  # Scripts without spaces have no words to compare.
            return list(texts.find(name, self.text)) if name in self.text else []
        return found

    @cached_property
    def _values(self) -> list[tuple[Place, str]]:
        found = ((match.span(), _normalise(match[0])) for match in _VALUE.finditer(self.text))
        return [(place, value) for place, value in found if value]

    def _by_value(self, value: str) -> list[Place]:
        """The mentions that give the value exactly or in more detail; failing those, its month or year."""
        found = [place for place, seen in self._values if f"{seen}-".startswith(f"{value}-")]
        if not found and "-" in value and _DATE.fullmatch(value):
            return [place for place, seen in self._values if seen == value[:-3]] or [
                place for place, seen in self._values if seen == value.partition("-")[0]
            ]
        return found

    def _spellings(self, word: str) -> list[str]:
        """The text's words that are this one but for a slip inside it. Ends tell Francesco from Francesca."""
        if word in self.positions or len(word) < _MIN_MISSPELT or not word.isalpha():
            return [word]
        near = process.extract(word, self.positions.keys(), scorer=OSA.distance, score_cutoff=1)
        return [other for other, *_ in near if (other[0], other[-1]) == (word[0], word[-1])]

    def _runs(self, spellings: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
        size = len(spellings)
        return [
            (first, first + size)
            for word in spellings[0]
            for first in self.positions.get(word, ())
            if first + size <= len(self._words)
            and all(self._words[first + step] in spellings[step] for step in range(1, size))
        ]

    def _with_middle_names(self, words: Sequence[str]) -> list[tuple[int, int]]:
        return [
            (first, last + 1)
            for first in self.positions.get(words[0], ())
            for last in range(first + len(words), min(first + len(words) + 3, len(self._words)))
            if self._words[last] == words[-1]
            and all(self._is_capital(at) for at in range(first, last))
            and "," not in self.text[self._places[first][0] : self._places[last][0]]
        ]

    def _is_capital(self, position: int) -> bool:
        return self.text[self._places[position][0]].isupper()

    def _is_name(self, name: str, first: int, end: int) -> bool:
        """False across a full stop, and for a lone word that is a common noun or part of a longer name."""
        start, stop = self._places[first][0], self._places[end - 1][1]
        if end - first > 1:
            return not _NAME_BREAK.search(self.text, start, stop) or bool(_NAME_BREAK.search(name))
        if not name[0].isupper():
            return True
        if self.text[start].islower():
            return False
        if end < len(self._words) and self._is_capital(end) and self._gap(end) == " ":
            return False
        if first == 0 or not self._is_capital(first - 1) or self._gap(first) != " ":
            return True
        return bool(_OPENER.fullmatch(self._words[first - 1]))

    def _gap(self, position: int) -> str:
        return self.text[self._places[position - 1][1] : self._places[position][0]]

    def _place(self, name: str, run: tuple[int, int]) -> Place:
        """The run's characters, with the marks that end the name, as in "U.S." and "Help!"."""
        start, end = self._places[run[0]][0], self._places[run[1] - 1][1]
        if name[-1] in ".!?)'\"" and self.text[end : end + 1] == name[-1] and not _QUALIFIER.search(name):
            end += 1
        return start, end
