"""Where a text names something, and what type of thing it may be."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from askrel.extract.scout import Survey
from askrel.querify.relation import TAGGER_TYPES

VALUES = frozenset({"date", "number"})
POSSIBLE = 0.1
"""A type filter lets a name through if the scout gives one of its types this probability."""

_BULLET = regex.compile(r"^(?![-+.]\d)[^\p{L}\p{N}\p{Sc}]+")
_NO_NAME = regex.compile(r"[^\p{L}\p{N}]*|[Tt]he")
_SHORT_WORD = regex.compile(r"\b\p{Lu}\p{Ll}{0,4}\.$")
_STOP_AND_MARKS = regex.compile(r"\.[\p{P}]+$")  # One token, of which only the stop can be the name's.
_ABBREVIATION = regex.compile(r"(?:\.\p{L}|\b(?:Inc|Corp|Co|Ltd|Jr|Sr|Bros))\.$")


@dataclass(frozen=True, slots=True, order=True)
class Mention:
    start: int
    end: int
    types: tuple[str, ...] = ()
    """The types it may have, likeliest first; none if the scout does not take it for a name."""

    @property
    def place(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def type(self) -> str | None:
        return self.types[0] if self.types else None


def typed(survey: Survey, start: int, end: int) -> Mention:
    """These characters as a mention, with the types that the scout sees in them."""
    rows = survey.types[survey.words(start, end)]
    chances = rows.mean(0).tolist() if len(rows) else []
    if sum(chances) < 0.5:
        return Mention(start, end)
    ranked = sorted(zip(chances, TAGGER_TYPES, strict=True), reverse=True)
    return Mention(start, end, tuple(name for chance, name in ranked if chance >= POSSIBLE))


def tagged(text: str, survey: Survey, sentences: Sequence[tuple[int, int]]) -> list[Mention]:
    """The names, dates and numbers that the scout found, in order. None crosses the end of a sentence."""
    named = survey.types.sum(1) > 0.5
    opens = survey.begins | np.isin(survey.starts, [start for start, _ in sentences])
    opens[1:] |= ~named[:-1]
    opens[:1] = True
    closes = np.append(opens[1:] | ~named[1:], True)[: len(named)]
    places = zip(survey.starts[named & opens].tolist(), survey.ends[named & closes].tolist(), strict=True)
    last_places = {end for _, end in sentences}
    trimmed = (_trimmed(text, start, end, ends_sentence=end in last_places) for start, end in places)
    return [typed(survey, start, end) for start, end in trimmed if not _NO_NAME.fullmatch(text, start, end)]


def _trimmed(text: str, start: int, end: int, *, ends_sentence: bool) -> tuple[int, int]:
    """Without a bullet before the name, or punctuation after it that is the sentence's."""
    name = _BULLET.sub("", text[start:end])
    start, name = end - len(name), _STOP_AND_MARKS.sub(".", name).rstrip(",;:(-–—|")
    goes_on = not ends_sentence and _SHORT_WORD.search(name)  # As in "Portland, Ore., and".
    if not (goes_on or _ABBREVIATION.search(name)):
        name = name.rstrip(".")
    return start, start + len(name.rstrip())
