"""Mentions in many documents as entities. A mention key names a mention, whatever else the store holds."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from askrel.extract.merging import company_stem, is_local, name_key
from askrel.store.reads import ADDED
from askrel.text import collapse


class Mention(NamedTuple):
    name: str
    type: str | None
    given: bool
    """The user named it as a subject."""


def mention_key(mention: Mention, place: str, splits: Collection[str]) -> str:
    """Equal for mentions that are one entity by their names. `place` stands for the mention's document."""
    key = name_key(mention.name, mention.type)
    local = local_key(key, place)
    if local in splits or (not mention.given and is_local(mention.name, mention.type)):
        return local
    return spelling if (spelling := spelling_key(mention.name)) in splits else key


def local_key(key: str, place: str) -> str:
    """The key of a name that counts only within one document."""
    return f"{key}@{place}"


def spelling_key(name: str) -> str:
    """The key of one spelling that the user has set apart from its like."""
    return f'"{collapse(name)}"'


def is_value(key: str) -> bool:
    return key.startswith(":")


@dataclass(slots=True)
class Entity:
    key: str
    mentions: list[str] = field(default_factory=list)
    name: str = ""
    label: str = ""
    """The name, with a document's id if other entities have it too."""
    type: str | None = None


def resolve(
    seen: Mapping[str, Counter[Mention]],
    documents: Mapping[str, str],
    *,
    merges: Mapping[str, tuple[str, str | None]],
    splits: Collection[str],
) -> list[Entity]:
    """The entities of the `seen` mention keys. `documents` has the id of each local key's document."""
    roots: dict[str, str] = {}

    def root(key: str) -> str:
        while key in roots:
            key = roots[key]
        return key

    parties: dict[str, str] = {}
    merged = [(key, parties.setdefault(merges[key][0], key)) for key in sorted(merges) if key in seen]
    for pair in (*_companies(seen, splits), *merged):
        first, second = sorted(map(root, pair))
        if first != second:
            roots[second] = first
    entities: dict[str, Entity] = {}
    for key in sorted(seen):
        entities.setdefault(root(key), Entity(root(key))).mentions.append(key)
    for entity in entities.values():
        counts = [pair for key in entity.mentions for pair in seen[key].items()]
        chosen = {merges[key][1] for key in entity.mentions if key in merges}
        entity.name = entity.label = _best_name(counts, chosen)
        entity.type = _usual_type(counts)
    _tell_apart([entity for entity in entities.values() if not is_value(entity.key)], documents)
    return list(entities.values())


def _companies(seen: Mapping[str, Counter[Mention]], splits: Collection[str]) -> Iterator[tuple[str, str]]:
    """Acme is Acme Inc., unless there is also an Acme Ltd, or Acme is mostly a place or a plain word."""
    forms = defaultdict(list)
    for key in seen:
        if (stem := company_stem(key)) and stem in seen:
            forms[stem].append(key)
    for stem, (key, *others) in forms.items():
        votes = sum(
            -count if mention.type in ("person", "place") or mention.name.islower() else count
            for mention, count in seen[stem].items()
        )
        if votes > 0 and not others and stem not in splits and key not in splits:
            yield stem, key


def _best_name(counts: list[tuple[Mention, int]], chosen: Collection[str | None]) -> str:
    """The user's name for it; else the one with most words, not in capitals, that is written most often."""

    def rank(pair: tuple[Mention, int]) -> tuple[object, ...]:
        (name, type, given), count = pair
        words = len(name_key(name, type).split())
        return collapse(name) in chosen, given, words, not name.isupper(), count, name

    return collapse(max(counts, key=rank)[0].name)


def _usual_type(counts: list[tuple[Mention, int]]) -> str | None:
    types: Counter[str] = Counter()
    for mention, count in counts:
        if mention.type:
            types[mention.type] += count
    return max(sorted(types), key=types.__getitem__, default=None)


def _tell_apart(entities: list[Entity], documents: Mapping[str, str]) -> None:
    """Exports know an entity by its label alone, so no two may share one."""
    namesakes = Counter(entity.name for entity in entities)
    taken: Counter[str] = Counter()
    for entity in entities:
        if namesakes[entity.name] > 1 and all(key in documents for key in entity.mentions):
            ids = (documents[key] for key in entity.mentions)
            entity.label += f" ({collapse(min(ids, key=lambda id: (id.startswith(ADDED), id)))})"
        taken[entity.label] += 1
        if taken[entity.label] > 1:
            entity.label += f" ({taken[entity.label]})"
