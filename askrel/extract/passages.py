"""The pieces of a document in which to look for facts about each subject.

A subject is asked about in each sentence that names it, and in each later sentence whose "she" or "the
company" may mean it. There the reader also sees the sentence that named it and any that name a rival.
Other languages leave their pronouns out, so any of their sentences may mean it, and any may name a rival.
"""

from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

import regex

from askrel.extract.entities import Entity, MentionIndex
from askrel.extract.mentions import VALUES, Mention

Place = tuple[int, int]

REACH = 8
"""How many sentences after its last mention a subject can still be meant."""

LONG = 700  # Of a sentence longer than this, only the characters around the subject are read.
_MAX_RIVALS = 2
_PERSONAL = regex.compile(r"\b(?:he|she|his|her|him)\b", regex.I)
_HE, _SHE = (regex.compile(rf"\b{word}\b", regex.I) for word in ("he", "she"))
_THINGS = "[Cc]ompany|firm|group|business|band|team|club|school|film|album|song|book|series|drug"
_IMPERSONAL = regex.compile(
    rf"\b(?:[Ii]ts?|[Tt]hey|[Tt]heir)\b|(?:^|[,;] )[Tt]h(?:e|is) [\p{{Ll}}\d]|\b[Tt]h(?:e|is) (?:{_THINGS})\b"
)


@dataclass(frozen=True, slots=True)
class Passage:
    subject: Entity
    mention: Mention
    parts: tuple[Place, ...]
    """The sentences that the reader sees. Answers are taken from the last."""
    antecedent: Mention | None = None
    """If the subject is in the last part: the name in the first, which alone can be the answer."""
    is_field: bool = False
    """The parts are then a name, a key with one more character, and its value."""

    @property
    def focus(self) -> Place:
        return self.parts[-1]

    def text(self, document: str) -> str:
        if self.is_field:
            name, key, value = (document[start:end] for start, end in self.parts)
            return f"{name} {key[:-1]}: {value}"
        return joined(document, self.parts)

    def offset(self, index: int) -> int:
        """The place in the document of this character of `text`."""
        return place_in(self.parts, index)


def joined(document: str, parts: Sequence[Place]) -> str:
    return " ".join(document[start:end] for start, end in parts)


def place_in(parts: Sequence[Place], index: int) -> int:
    """The place in the document of this character of the `joined` parts."""
    for start, end in parts:
        if index <= end - start:
            break
        index -= end - start + 1
    return start + index


def passages(
    text: str,
    sentences: Sequence[Place],
    subjects: Sequence[Entity],
    everyone: MentionIndex,
    foreign: Container[Place] = (),
) -> Iterator[Passage]:
    starts = [start for start, _ in sentences]
    names = [[m for m, _ in everyone.touching(*sentence) if m.type not in VALUES] for sentence in sentences]
    pointing = {
        is_person: [end - start <= LONG and bool(pattern.search(text[start:end])) for start, end in sentences]
        for is_person, pattern in ((True, _PERSONAL), (False, _IMPERSONAL))
    }
    own_typed = MentionIndex(subject for subject in subjects if subject.own_types)
    for subject in subjects:
        named_in: dict[int, list[Mention]] = {}
        for mention in subject.mentions:
            named_in.setdefault(max(0, bisect_right(starts, mention.start) - 1), []).append(mention)
        is_person, kind = subject.type == "person", subject.type
        for index, mentions in named_in.items():
            start, end = sentences[index][0], max(sentences[index][1], mentions[-1].end)
            if end > sentences[index][1]:  # A name such as "Yahoo! Japan" seemed to end the sentence.
                end = sentences[bisect_right(starts, end - 1) - 1][1]
            if end - start > LONG:
                yield from _surroundings(text, (start, end), subject, mentions)
                continue
            yield Passage(subject, mentions[0], ((start, end),))

            earlier = [m for m in names[index] if m.end <= mentions[0].start]
            if subject.own_types:
                earlier += [m for m, _ in own_typed.touching(start, end) if m.end <= mentions[0].start]
            leads = not any(m.type == "person" or not is_person for m in earlier)
            reach = REACH if leads else int(is_person or kind == "organization")
            rivals: list[Place] = []
            for later in range(index + 1, min(index + 1 + reach, len(sentences))):
                if (
                    later in named_in
                    or len(rivals) > _MAX_RIVALS
                    or sentences[later][1] - starts[later] > LONG
                ):
                    break
                unseen = sentences[later] in foreign
                if (unseen or pointing[is_person][later]) and starts[later] >= end:
                    yield Passage(subject, mentions[0], ((start, end), *rivals, sentences[later]))
                if unseen or _brings_rival(names[later], starts[later], kind):
                    rivals.append(sentences[later])


def changes_person(words: str) -> bool:
    """Whether the words have both a man and a woman as their subject."""
    return bool(_HE.search(words) and _SHE.search(words))


def _brings_rival(names: Sequence[Mention], start: int, kind: str | None) -> bool:
    """Whether a sentence names someone else whom a later pronoun could mean."""
    if kind in ("person", "organization"):
        return any(kind in name.types for name in names)
    return any(name.type != "person" and name.start - start < 20 for name in names)


def _surroundings(
    text: str, sentence: Place, subject: Entity, mentions: Sequence[Mention]
) -> Iterator[Passage]:
    covered = -1
    for mention in mentions:
        if mention.start > covered:
            start = max(sentence[0], mention.start - LONG // 2)
            end = min(sentence[1], mention.end + LONG)
            if start > sentence[0]:
                start = max(text.find(" ", start, mention.start) + 1, start)
            if end < sentence[1] and (space := text.rfind(" ", mention.end, end)) > 0:
                end = space
            covered = mention.end + LONG // 2
            yield Passage(subject, mention, ((start, end),))
