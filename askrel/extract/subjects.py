"""Find the subjects that the user named among a document's entities."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import regex

from askrel.extract.entities import Entity, MentionIndex, name_words, shortens
from askrel.extract.mentions import Mention, typed
from askrel.extract.scout import Survey
from askrel.text import collapse, find, word_keys

Names = Iterable[str] | Mapping[str, Sequence[str]]
"""Subjects, or each subject's aliases."""

_QUALIFIER = regex.compile(r"\s+\([^()]*\)$|(?<=\S)\s*（[^（）]*）$")
_JOINED = regex.compile(r"-\p{Lu}")


class NameList:
    def __init__(self, names: Names) -> None:
        names = [names] if isinstance(names, str) else names
        aliases = names if isinstance(names, Mapping) else dict.fromkeys(names, ())
        self.spellings = {
            collapse(name): list(dict.fromkeys([name, _QUALIFIER.sub("", name), *others]))
            for name, others in aliases.items()
        }
        # A long list costs little: a spelling is looked for only in a text that has its last word.
        self._by_word: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for name, spellings in self.spellings.items():
            for spelling in filter(str.strip, spellings):
                self._by_word[(word_keys(spelling) or [""])[-1]].append((name, spelling))

    def locate(self, text: str, survey: Survey, found: MentionIndex) -> list[Entity]:
        """The subjects that the text mentions, with the mentions of the entities that they are."""
        places: dict[str, set[Mention]] = defaultdict(set)
        for word in sorted({"", *word_keys(text)} & self._by_word.keys()):
            for name, spelling in self._by_word[word]:
                places[name].update(_mentions(spelling, text, survey, found))
        entities = [Entity(name, sorted(mentions)) for name, mentions in sorted(places.items()) if mentions]
        index = MentionIndex(entities)
        kept = (Entity(e.name, [m for m in e.mentions if not _inside_another(m, e, index)]) for e in entities)
        return [entity for entity in kept if entity.mentions]


def _mentions(spelling: str, text: str, survey: Survey, found: MentionIndex) -> list[Mention]:
    words = name_words(spelling)
    matches = _matches(spelling, text, survey)
    same: set[Entity] = set()
    longer: set[Entity] = set()
    free: set[Mention] = set()  # Matches that are no part of a longer name.
    for match in matches:
        hosts = [e for m, e in found.touching(match.start, match.end) if _covers(m, match)]
        if entity := found.at(match.start, match.end):
            same.add(entity)
            free.add(match)
        elif not hosts:
            free.add(match)
        elif not _JOINED.match(text, match.end):
            longer.update(e for e in hosts if shortens(words, name_words(e.name), e.type))
    if not matches and len(words) > 1:  # "Willi Schneider" for "Wilfried Willi Schneider".
        tails = (e for start, end in find(spelling.split()[-1], text) for _, e in found.touching(start, end))
        longer = {e for e in tails if e.type == "person" and shortens(words, name_words(e.name), "person")}
    adopted = same or (longer if len(longer) == 1 else set())
    if not (adopted or free):  # Only ever a part of longer names: the reader must judge.
        return [replace(m, types=()) for m in matches if not _JOINED.match(text, m.end)]
    matched, known = MentionIndex([Entity(spelling, matches)]), MentionIndex(adopted)
    kept = [m for m in matches if m in free or any(_covers(k, m) for k, _ in known.touching(*m.place))]
    return kept + [m for entity in adopted for m in entity.mentions if not matched.touching(*m.place)]


def _matches(spelling: str, text: str, survey: Survey) -> list[Mention]:
    """Letter case counts only where it tells a name from a word: "US" is not "us", nor "Will" "will"."""
    matches = []
    for start, end in find(spelling, text, ignore_case=True):
        mention = typed(survey, start, end)
        if spelling[:1].isupper() and text[start:end].islower() and " " not in spelling:
            if spelling.isupper():
                continue
            mention = replace(mention, types=("other",))
        matches.append(mention)
    return matches


def _covers(outer: Mention, inner: Mention) -> bool:
    return (
        outer.start <= inner.start
        and inner.end <= outer.end
        and outer.end - outer.start > inner.end - inner.start
    )


def _inside_another(mention: Mention, entity: Entity, index: MentionIndex) -> bool:
    """With "America" and "Bank of America" both on the list, the bank's name is no mention of the country."""
    return any(
        _covers(outer, mention)
        and not shortens(
            name_words(entity.name), name_words(other.name), "person" if other.type == "person" else None
        )
        for outer, other in index.touching(mention.start, mention.end)
        if other is not entity
    )
