"""Passages whose answer is a pronoun. Only with an earlier sentence does "She founded Acme" say who did."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import regex

from askrel.extract.entities import MentionIndex
from askrel.extract.mentions import VALUES, Mention
from askrel.extract.passages import LONG, REACH, Passage, Place

_POINTERS = {
    regex.compile(r"\b(?:he|his|him)\b", regex.I): "person",
    regex.compile(r"\b(?:she|her)\b", regex.I): "person",
    regex.compile(r"\b(?:[Ii]ts?|[Tt]he (?:company|firm|group|business|band))\b"): "organization",
}
_UNNAMED = regex.compile(
    r"\b(?:[Aa]n?|[Hh]is|[Hh]er|\w+['’]s) (?:\w+ )?"
    r"(?:(?:grand|step)?(?:mother|father|daughter|son)|sister|brother|wife|husband|aunt|uncle|niece|nephew"
    r"|cousin|friend|colleague|partner|assistant|neighbou?r|boss)\b(?!,? \p{Lu})"
)
"""Someone without a name, who may be meant instead."""


def with_antecedents(
    passages: Iterable[Passage], text: str, sentences: Sequence[Place], everyone: MentionIndex
) -> Iterator[Passage]:
    """The passages. One with a pronoun for someone else comes again, after the sentence that names them."""

    def lead(index: int, pointer: regex.Pattern[str]) -> Mention | None:
        """A sentence's first name that the pointing word could mean, unless the word itself comes first."""
        start, end = sentences[index]
        word = pointer.search(text, start, end)
        names = (name for name, _ in everyone.touching(start, word.start() if word else end))
        personal = _POINTERS[pointer] == "person"
        return next((n for n in names if (n.type == "person" if personal else n.type not in VALUES)), None)

    @cache
    def meant(index: int) -> list[tuple[Place, Mention]]:
        """The names in earlier sentences that this one's pointing words mean."""
        found = []
        for pointer, kind in _POINTERS.items():
            if pointer.search(text, *sentences[index]) and not lead(index, pointer):
                leads = ((sentences[n], lead(n, pointer)) for n in reversed(range(index)[-REACH:]))
                nearest = next(((place, name) for place, name in leads if name), None)
                if nearest and nearest[1].type == kind and nearest[0][1] - nearest[0][0] <= LONG:
                    since = text[nearest[1].end : sentences[index][1]]
                    if kind != "person" or not _UNNAMED.search(since):
                        found.append(nearest)
        return found

    for passage in passages:
        yield passage
        index = bisect_right(sentences, (passage.focus[1], 0)) - 1
        if passage.parts == (sentences[index],):
            for place, name in meant(index):
                if not passage.subject.near(*name.place):
                    yield Passage(passage.subject, passage.mention, (place, passage.focus), name)
