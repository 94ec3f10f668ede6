"""What a document shows about two of its entities: their names, their kinds and the words between them."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import regex
from rapidfuzz import fuzz

from askrel.data_gen.corpora.harem import HaremDocument, Mention
from askrel.extract.merging import name_key
from askrel.relate.expansion import Facet
from askrel.text import sentences

NEAR = 12
"""Entities within this many mentions of each other are compared."""
SALIENT = 40
"""This many of the most mentioned entities are compared with all."""
COMMON = 60
"""Entities whose names share a word are compared, unless more names than this have it."""

_LINKING = {"de", "do", "da", "dos", "das", "e", "em", "no", "na", "nos", "nas", "a", "o", "as", "os", "para"}
_CONTRACTIONS = {
    **dict.fromkeys(["do", "da", "dos", "das"], "de"),
    **dict.fromkeys(["no", "na", "nos", "nas"], "em"),
    **dict.fromkeys(["a", "as", "os"], "o"),
}
_TOKEN = regex.compile(r"\w+|\n|[^\w\s]")

Name = tuple[str, ...]


@dataclass(eq=False)
class Entity:
    """Mentions of one thing in one category, in the order of the text."""

    category: str
    mentions: list[Mention]
    names: list[Name]

    @cached_property
    def facets(self) -> list[Facet]:
        return list(dict.fromkeys(Facet(each.start, each.end, self.category) for each in self.mentions))

    @cached_property
    def kind(self) -> str:
        kinds = Counter(each.categories.get(self.category, "") for each in self.mentions)
        return f"{self.category} {kinds.most_common(1)[0][0]}".strip()

    @cached_property
    def starts(self) -> list[int]:
        return [each.start for each in self.mentions]

    @cached_property
    def anchor(self) -> Mention:
        """The mention that links lead to: if possible, one that no other segmentation can take away."""
        return min(self.mentions, key=lambda each: bool(each.alt or each.omitted))


def by_name(document: HaremDocument) -> list[Entity]:
    """One entity for each name and category."""
    entities: dict[tuple[Name, str], Entity] = {}
    for mention in sorted(document.mentions, key=_place):
        name = _name(document.text[mention.start : mention.end])
        for category in mention.categories or [""]:
            entities.setdefault((name, category), Entity(category, [], [name])).mentions.append(mention)
    return list(entities.values())


def joined(parts: Sequence[Entity]) -> Entity:
    mentions = sorted((mention for part in parts for mention in part.mentions), key=_place)
    return Entity(parts[0].category, mentions, [name for part in parts for name in part.names])


def _place(mention: Mention) -> tuple[int, int]:
    return mention.start, -mention.end


def _name(text: str) -> Name:
    words = regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", name_key(text, "other"))).split()
    return tuple(word for word in words if word not in _LINKING) or tuple(words) or (text,)


class Scene:
    """A document's entities. A clue is a string, which a model gives a weight."""

    def __init__(self, document: HaremDocument, entities: Sequence[Entity]) -> None:
        self.text = document.text
        self.entities = entities
        self._sentences = [start for start, _ in sentences(self.text)]
        self._paragraphs = [match.start() for match in regex.finditer("\n\n", self.text)]
        self._starts = sorted({mention.start for mention in document.mentions})
        self._kinds = Counter(entity.kind for entity in entities)
        self._holders: defaultdict[str, list[Entity]] = defaultdict(list)
        for entity in entities:
            for word in dict.fromkeys(key for name in entity.names for key in (*name, _initials(name))):
                self._holders[word].append(entity)
        self._salient = sorted(entities, key=lambda entity: -len(entity.facets))
        self._ranks: dict[Entity, int] = {}
        ahead: Counter[str] = Counter()
        for entity in self._salient:
            self._ranks[entity] = ahead[entity.category]
            ahead[entity.category] += 1
        self._in_sentences = {
            entity: {bisect_right(self._sentences, start) for start in entity.starts} for entity in entities
        }
        self._of_kind: defaultdict[str, list[int]] = defaultdict(list)
        for start, kind in sorted((start, entity.kind) for entity in entities for start in entity.starts):
            self._of_kind[kind].append(start)
        self._traits = {entity: list(self._describe(entity)) for entity in entities}
        self._words = {entity: list(self._wording(entity)) for entity in entities}

    def pairs(self) -> list[tuple[Entity, Entity]]:
        """The pairs worth comparing, each once. Their number grows with the document, not with its square."""
        order = {entity: number for number, entity in enumerate(self.entities)}
        line = sorted((start, order[entity]) for entity in self.entities for start in entity.starts)
        found = {(one, other) for at, (_, one) in enumerate(line) for _, other in line[at : at + NEAR]}
        found.update(product([order[entity] for entity in self._salient[:SALIENT]], order.values()))
        for holders in self._holders.values():
            if len(holders) <= COMMON:
                found.update(combinations([order[entity] for entity in holders], 2))
        numbers = sorted({(min(pair), max(pair)) for pair in found if pair[0] != pair[1]})
        return [(self.entities[one], self.entities[other]) for one, other in numbers]

    def alone(self, entity: Entity) -> list[str]:
        return list(dict.fromkeys(["", entity.category, *self._traits[entity], *self._words[entity]]))

    def clues(self, one: Entity, other: Entity) -> list[str]:
        """A general clue stands as it is, and again for the two categories and for the two kinds."""
        general = ["", *sorted(self._names(one, other)), *self._nearness(one, other)]
        general.append(f"meet {_size(len(self._in_sentences[one] & self._in_sentences[other]))}")
        particular = [f"names={' '.join(one.names[0])}>{' '.join(other.names[0])}"]
        for side, entity, partner in [("1", one, other), ("2", other, one)]:
            general += [f"{side} {trait}" for trait in self._traits[entity]]
            particular += [f"{side} {word}" for word in self._words[entity]]
            if self._is_nearest(entity, partner):
                general.append(f"{side} is the nearest")
        scopes = dict.fromkeys(["", f"{one.category}>{other.category}: ", f"{one.kind}>{other.kind}: "])
        return [scope + clue for scope in scopes for clue in general] + particular

    def _is_nearest(self, entity: Entity, to: Entity) -> bool:
        """Whether no rival of the entity's kind stands nearer to the other's first mention."""
        start, starts = to.starts[0], self._of_kind[entity.kind]
        before, after = bisect_left(starts, start), bisect_right(starts, start)
        around = starts[max(0, before - 1) : before] + starts[after : after + 1]
        return min(around, key=lambda at: abs(at - start), default=None) in entity.starts

    def _describe(self, entity: Entity) -> Iterator[str]:
        yield f"mentions {_size(len(entity.facets))}"
        yield f"rank {_size(self._ranks[entity])}"
        yield f"peers {_size(self._kinds[entity.kind])}"
        yield f"words {_size(min(map(len, entity.names)))}"
        if bisect_left(self._starts, entity.starts[0]) < 3:
            yield "opens"
        if all(len(mention.categories) > 1 for mention in entity.mentions):
            yield "vague"
        if all(mention.alt for mention in entity.mentions):
            yield "alternative"

    def _wording(self, entity: Entity) -> Iterator[str]:
        start = entity.starts[0]
        yield f"kind={entity.kind}"
        yield from dict.fromkeys(f"head={name[0]}" for name in entity.names)
        yield f"after={' '.join(_tokens(self.text[max(0, start - 20) : start])[-1:])}"

    def _names(self, one: Entity, other: Entity) -> set[str]:
        found = set()
        for ours, theirs in product(one.names, other.names):
            for side, short, long, holder in [("1", ours, theirs, other), ("2", theirs, ours, one)]:
                for clue in _within(short, long):
                    rivals = self._holders[short[-1]]
                    alone = len(rivals) <= COMMON and sum(each.kind == holder.kind for each in rivals) <= 2
                    found |= {f"{side} {clue}", f"{side} {clue}, {'no rival' if alone else 'rivals'}"}
            found.update(_alike(ours, theirs))
        return found or {"unlike"}

    def _nearness(self, one: Entity, other: Entity) -> Iterator[str]:
        ours, theirs = min(_neighbours(one, other), key=lambda pair: _gap(*pair))
        first, second = sorted((ours, theirs), key=_place)
        order = "1 2" if first is ours else "2 1"
        if second.start < first.end:
            yield "same words" if _place(ours) == _place(theirs) else f"{order} nested"
            return
        steps = bisect_left(self._starts, second.start) - bisect_left(self._starts, first.end)
        yield f"{order} steps {_size(steps)}"
        yield f"sentences {_size(_between(self._sentences, first, second))}"
        yield f"paragraphs {_size(_between(self._paragraphs, first, second))}"
        if first.alt and first.alt == second.alt:
            yield f"{order} in one name"
        if not _between(self._sentences, first, second):
            yield f"{order} in a sentence"
            gap = _tokens(self.text[first.end : min(second.start, first.end + 200)])
            if len(gap) <= 3:
                yield f"{order} gap {' '.join(gap)}"
            if steps <= 1:
                yield f"{order} gap begins {' '.join(gap[:1])}"
                yield f"{order} gap ends {' '.join(gap[-1:])}"


def _neighbours(one: Entity, other: Entity) -> Iterator[tuple[Mention, Mention]]:
    """The pairs of mentions among which the closest is."""
    rare, frequent = sorted((one, other), key=lambda entity: len(entity.mentions))
    for mention in rare.mentions:
        at = bisect_left(frequent.starts, mention.start)
        for near in frequent.mentions[max(0, at - 1) : at + 1]:
            yield (mention, near) if rare is one else (near, mention)


def _gap(one: Mention, other: Mention) -> int:
    return max(one.start, other.start) - min(one.end, other.end)


def _between(edges: Sequence[int], first: Mention, second: Mention) -> int:
    return bisect_right(edges, second.start) - bisect_right(edges, first.start)


def _size(count: int) -> int:
    """0, 1, 2 to 3, 4 to 7 and so on, as 0 to 5."""
    return min(count.bit_length(), 5)


def _tokens(text: str) -> list[str]:
    return [_CONTRACTIONS.get(token, token) for token in _TOKEN.findall(text.lower())]


def _initials(name: Name) -> str:
    return "".join(word[0] for word in name)


def _within(short: Name, long: Name) -> Iterator[str]:
    """The ways in which one name shortens another."""
    if len(short) < len(long) and set(short) <= set(long):
        yield "within"
        yield "begins" if long[0] == short[0] else "ends" if long[-1] == short[-1] else "inside"
    elif len(short) == 1 < len(long) and short[0] == _initials(long):
        yield "initials"
    elif len(short) == 1 < len(long) and _spells(short[0], long):
        yield "letters"
    elif len(short) > 1 and short != long and short[-1] == long[-1] and _abbreviates(short, long):
        yield "abbreviates"


def _spells(word: str, name: Name) -> bool:
    """Whether a short word takes its letters from the name in order, as "AdC" does."""
    letters = iter("".join(name))
    return 1 < len(word) < 8 and word[0] == name[0][0] and all(letter in letters for letter in word)


def _abbreviates(short: Name, long: Iterable[str]) -> bool:
    words = iter(long)
    return all(any(word.startswith(part) for word in words) for part in short)


def _alike(one: Name, other: Name) -> Iterator[str]:
    if one == other:
        yield "equal"
    elif (likeness := fuzz.ratio(" ".join(one), " ".join(other))) >= 70:
        yield f"alike {likeness // 10:.0f}"
    if set(one) & set(other) and set(one) - set(other) and set(other) - set(one):
        yield "same head" if one[0] == other[0] else "same end" if one[-1] == other[-1] else "shared word"
    ours, theirs = ({word for word in name if word[0].isdigit()} for name in (one, other))
    if ours and theirs:
        yield "same numbers" if ours == theirs else "other numbers"
