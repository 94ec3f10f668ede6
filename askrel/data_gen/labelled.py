"""A text with the entities and triples known about it: what every source of triples is read into."""

from __future__ import annotations

from dataclasses import dataclass

Place = tuple[int, int]
"""Half-open character offsets."""


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    mentions: tuple[Place, ...] = ()
    """In the order of the text; none if the text does not name the entity."""
    type: str | None = None
    """person, organization, place, date, number, other, or a schema's own type; None if unknown."""
    wikidata: str = ""


@dataclass(frozen=True, slots=True)
class Triple:
    """A known fact. The text need not state it."""

    subject: int
    """An index into the text's entities, like `object`."""
    relation: str
    object: int
    wikidata: str = ""
    evidence: tuple[int, ...] = ()
    """The indices of the sentences that state it, if the source says."""


@dataclass(frozen=True, slots=True)
class LabelledText:
    id: str
    text: str
    sentences: tuple[Place, ...]
    entities: tuple[Entity, ...]
    triples: tuple[Triple, ...]
    source: str = ""
    complete: bool = False
    """Whether annotators listed every fact that the text states, among the corpus's relations."""
