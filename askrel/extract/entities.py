"""Gather one document's mentions into entities. In doubt, they stay apart."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import regex

from askrel.extract.mentions import VALUES, Mention
from askrel.extract.merging import company_stem, name_key
from askrel.text import collapse

_SMALL_WORDS = {"of", "the", "and", "for", "de", "on", "in"}
_GENERATIONS = {"jr", "sr", "ii", "iii", "iv"}
_WIFE = regex.compile(r"\b(?:Mrs|Lady|Mme|Madame)\.?\s+$")
_LONGEST_NAME = 300
_MAX_RIVALS = 50  # A word shared by more names than this is nobody's short name.


@dataclass(eq=False)
class Entity:
    name: str
    mentions: list[Mention] = field(default_factory=list)
    own_types: frozenset[str] = frozenset()
    """The schema's own types that it has."""

    @cached_property
    def type(self) -> str | None:
        """The type that most of its mentions have."""
        votes = Counter(mention.type for mention in self.mentions if mention.type)
        return max(votes, key=votes.__getitem__) if votes else None

    @cached_property
    def types(self) -> frozenset[str]:
        """Every type that it may have."""
        return frozenset(name for mention in self.mentions for name in mention.types)

    def near(self, start: int, end: int) -> list[Mention]:
        """Its mentions that touch these characters."""
        first, last = (bisect_left(self.mentions, Mention(at, 0)) for at in (start - _LONGEST_NAME, end))
        return [mention for mention in self.mentions[first:last] if mention.end > start]


class MentionIndex:
    """Finds entities by place."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        self._items = sorted(((m, e) for e in entities for m in e.mentions), key=lambda item: item[0])
        self._starts = [mention.start for mention, _ in self._items]
        self._longest = max((mention.end - mention.start for mention, _ in self._items), default=0)

    def touching(self, start: int, end: int) -> list[tuple[Mention, Entity]]:
        near = self._items[bisect_left(self._starts, start - self._longest) : bisect_left(self._starts, end)]
        return [item for item in near if item[0].end > start]

    def at(self, start: int, end: int) -> Entity | None:
        """The entity that has exactly these characters as a mention."""
        return next((e for m, e in self.touching(start, end) if m.place == (start, end)), None)


def name_words(name: str) -> list[str]:
    return name_key(name, "other").split()


def shortens(short: list[str], full: list[str], type: str | None) -> bool:
    """Whether people call a thing of this type by these of its name's words."""
    if not 0 < len(short) < len(full):
        return False
    if type == "person":
        if full[-1] in _GENERATIONS and short[-1] != full[-1]:
            return len(short) == 1 and shortens(short, full[:-1], type)
        rest = iter(full)
        in_order = all(any(word in (other, other[0]) for other in rest) for word in short)
        return (in_order and short[-1] == full[-1]) or short == [full[0]]
    return type == "organization" and full[: len(short)] == short and full[len(short)] != "of"


def gather(text: str, mentions: Iterable[Mention]) -> list[Entity]:
    """Entities in order of appearance, each under its longest name.

    Mentions that are spelt alike are one entity. A short name or acronym joins a longer name only if it fits
    just one, and is of the same type.
    """
    groups: dict[tuple[str, bool], Entity] = {}
    for mention in mentions:
        name = collapse(text[mention.start : mention.end])
        surname = mention.type == "person" and " " not in name and not _is_wife(text, mention)
        groups.setdefault((name_key(name, mention.type), surname), Entity(name)).mentions.append(mention)

    index = MentionIndex(groups.values())
    homes: dict[Entity, Entity] = {}
    longer: dict[str, list[tuple[list[str], str | None, Entity]]] = defaultdict(list)  # By word and acronym.
    spelled = [(name_words(each.name), each) for each in groups.values() if each.type not in VALUES]
    for words, entity in sorted(spelled, key=lambda pair: -len(pair[0])):
        kind = entity.type
        acronym = len(words) == 1 and entity.name.isupper() and kind != "person"
        rivals = longer[words[-1]] if words and len(longer[words[-1]]) <= _MAX_RIVALS else []
        fits = {
            homes.get(other, other)
            for full, other_kind, other in rivals
            if other_kind == kind
            and (shortens(words, full, kind) or (acronym and words[0] in _acronyms(full)))
        }
        if kind == "organization":  # Acme is Acme Inc., even beside Acme Labs.
            fits = {other for other in fits if company_stem(name_key(other.name)) == " ".join(words)} or fits
        if acronym and (defined := _defined_as(text, entity, index)):
            fits = {homes.get(defined, defined)}
        if len(fits) == 1 and not all(_is_wife(text, mention) for mention in entity.mentions):
            homes[entity] = fits.pop()
        for word in {*words, *_acronyms(words)}:
            longer[word].append((words, kind, entity))

    for entity, home in homes.items():
        home.mentions += entity.mentions
    entities = [entity for entity in groups.values() if entity not in homes]
    return sorted(
        (Entity(e.name, sorted(e.mentions)) for e in entities), key=lambda entity: entity.mentions[0]
    )


def _acronyms(words: Sequence[str]) -> set[str]:
    initials = ("".join(word[0] for word in words if word not in skip) for skip in ((), _SMALL_WORDS))
    return {letters for letters in initials if len(letters) > 1}


def _is_wife(text: str, mention: Mention) -> bool:
    """Mrs Smith is seldom the John Smith of the same text."""
    return bool(_WIFE.search(text[max(0, mention.start - 10) : mention.start]))


def _defined_as(text: str, acronym: Entity, index: MentionIndex) -> Entity | None:
    """The name that defines this acronym by standing before it, as in "Deutsche Bahn AG (DB)"."""
    start = acronym.mentions[0].start
    if text[max(0, start - 2) : start] != " (":
        return None
    for _, other in index.touching(start - 3, start - 2):
        letters = iter(other.name.upper())
        spelt = all(letter in letters for letter in acronym.name if letter.isalpha())
        if spelt and other.name[0].upper() == acronym.name[0] and len(name_words(other.name)) > 1:
            return other
    return None
