"""Where a triple's relation gets its templates."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from askrel.data_gen.corpora.uw import read_templates
from askrel.data_gen.twins import property_id
from askrel.querify.names import snake_case
from askrel.querify.schema import Relation, Schema


class Questions:
    """Relations by name or Wikidata id. Of several sources, the first that has the relation gives it."""

    def __init__(self, *sources: Iterable[Relation]) -> None:
        self._sources: list[dict[str, Relation]] = []
        for source in sources:
            asked = [relation for relation in source if relation.questions]
            by_id = {relation.wikidata or "": relation for relation in reversed(asked)}
            self._sources.append(by_id | {snake_case(relation.name): relation for relation in asked})
        self._found: dict[tuple[str, str], Relation | None] = {}

    @classmethod
    def load(cls, *, schema: str | Path | None = None, templates: str | Path | None = None) -> Questions:
        """The schema's relations, else the built-in library's, else those of a UW templates file."""
        rows = read_templates(templates) if templates else {}
        return cls(
            Schema.load(schema).relations.values() if schema else (),
            Schema.builtin().relations.values(),
            (Relation(name, tuple(asked), wikidata=code or None) for (name, code), asked in rows.items()),
        )

    def inverses(self) -> dict[str, str]:
        """The declared inverse of each relation found so far."""
        return {found.name: found.inverse for found in self._found.values() if found and found.inverse}

    def find(self, name: str, wikidata: str = "") -> Relation | None:
        if (name, wikidata) not in self._found:
            keys = [key for key in (snake_case(name), wikidata or property_id(name)) if key]
            found = (source[key] for source in self._sources for key in keys if key in source)
            self._found[name, wikidata] = next(found, None)
        return self._found[name, wikidata]


def wikidata_of(relation: Relation) -> str:
    return relation.wikidata or property_id(relation.name)
