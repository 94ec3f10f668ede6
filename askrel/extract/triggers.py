"""Where a text has a frame's trigger words, and which part of a sentence belongs to each trigger."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from askrel.extract.passages import Place
from askrel.text import words

_REACH = 400  # Of a longer sentence, only this many characters on each side of the trigger are read.
# What ends a clause, the surest sign first.
_BREAKS = [
    regex.compile(pattern, regex.I | regex.R)
    for pattern in (
        r"[;；]\s*",
        r",?\s+(?:while|whereas|but)\s+|,\s+(?:and|then)\s+",
        r"\s+(?:and|then|after|before|when|because)\s+",
        r"[,，]\s*",
    )
]
_NO_SUBJECT = regex.compile(r"(?:(?:and|then|later|also|has|have|had|was|were|\w+ly)\s+)*", regex.I)


class TriggerWords:
    """Finds phrases as whole words in any letter case, with the regular English endings."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases: set[tuple[str, ...]] = set()
        for phrase in phrases:
            first, *rest = (phrase[start:end].casefold() for start, end in words(phrase))
            self._phrases.update((form, *rest) for form in _forms(first))
            self._phrases.update((first, *rest[:-1], form) for last in rest[-1:] for form in _forms(last))
        self._firsts = {phrase[0] for phrase in self._phrases}
        self._sizes = sorted(set(map(len, self._phrases)), reverse=True)

    def find(self, places: Sequence[Place], folded: Sequence[str]) -> Iterator[Place]:
        """Among a sentence's words, in lower case. Of two phrases that overlap, the first and longer."""
        free = 0
        for index, word in enumerate(folded):
            for size in self._sizes if word in self._firsts and index >= free else ():
                if (phrase := tuple(folded[index : index + size])) in self._phrases:
                    free = index + len(phrase)
                    yield places[index][0], places[free - 1][1]
                    break


def _forms(word: str) -> set[str]:
    if len(word) < 3:
        return {word}
    if word.endswith("e"):
        return {word, word + "s", word + "d", word[:-1] + "ing"}
    if regex.search(r"[^aeiou]y$", word):
        return {word, word[:-1] + "ies", word[:-1] + "ied", word + "ing"}
    stems = {word + word[-1]} if regex.search(r"[^aeiou][aeiou][^aeiouwxy]$", word) else {word}
    if len(regex.findall("[aeiouy]+", word)) > 1:  # Stress decides: "visited", but "admitted".
        stems.add(word)
    plural = word + ("es" if regex.search(r"(?:[sxzo]|[cs]h)$", word) else "s")
    return {word, plural, *(stem + ending for stem in stems for ending in ("ed", "ing"))}


def clauses(text: str, sentence: Place, triggers: Sequence[Place]) -> Iterator[tuple[Place, list[Place]]]:
    """Each event's trigger, and the parts of the sentence to read for it.

    Triggers in one clause, as in "bought it at a purchase price of", are one event. A clause that begins with
    its trigger shares the subject of the one before.
    """
    kept, starts, ends = list(triggers[:1]), [sentence[0]], []
    for before, trigger in pairwise(triggers):
        gap = next(filter(None, (each.search(text, before[1], trigger[0]) for each in _BREAKS)), None)
        if gap or trigger[0] - kept[-1][1] > _REACH:
            kept.append(trigger)
            ends.append(gap.start() if gap else before[1])
            starts.append(gap.end() if gap else before[1])
    subject: list[Place] = []
    for trigger, start, end in zip(kept, starts, [*ends, sentence[1]], strict=False):
        if trigger[0] - start > _REACH:
            start = max(text.find(" ", trigger[0] - _REACH, trigger[0]) + 1, trigger[0] - _REACH)
        if end - trigger[1] > _REACH:
            end = max(text.rfind(" ", trigger[1], trigger[1] + _REACH), trigger[1] + _REACH // 2)
        if _NO_SUBJECT.fullmatch(text, start, trigger[0]):
            yield trigger, [*subject, (start, end)]
        else:
            subject = [(start, start + len(text[start : trigger[0]].rstrip()))]
            yield trigger, [(start, end)]
