"""Finding relations in the built-in library, whose files are ordinary schemas."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from askrel.errors import AskrelError
from askrel.querify.names import did_you_mean, snake_case

LIBRARY = Path(__file__).with_name("library")


@cache
def _tables() -> dict[str, dict[str, Any]]:
    merged: dict[str, dict[str, Any]] = {"types": {}, "relations": {}}
    for path in sorted(LIBRARY.glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        for section, tables in merged.items():
            tables.update(data.get(section, {}))
    return merged


@cache
def aliases() -> dict[str, str]:
    """Each other name of a built-in relation, with the relation's own name."""
    data = tomllib.loads(LIBRARY.with_name("aliases.toml").read_text(encoding="utf-8"))
    return {alias: name for name, others in data.items() for alias in others}


def pick(names: Sequence[str]) -> dict[str, Any]:
    """The tables of the named relations (all, if none is named) and of the library's types.

    An inverse is kept only if it is picked too, so that no fact has a relation that nobody asked for.
    """
    relations = _tables()["relations"]
    picked = dict(map(_resolve, names or relations))
    shown_as = {own: shown for shown, own in picked.items()}
    tables = {
        shown: relations[own] | {"inverse": shown_as.get(relations[own].get("inverse"))}
        for shown, own in picked.items()
    }
    return {"types": _tables()["types"], "relations": tables}


def _resolve(typed: str) -> tuple[str, str]:
    """The name that the relation's facts will carry, and its name in the library."""
    relations = _tables()["relations"]
    name = snake_case(typed)
    if name in relations:
        return name, name
    if name in aliases():
        return name, aliases()[name]
    for own, table in relations.items():
        if table.get("wikidata") == name.upper():
            return own, own
    raise AskrelError(
        f"no built-in relation is called {typed!r}. {did_you_mean(name, [*relations, *aliases()])}"
        "Search with `askrel templates list WORD`, or write your own in a schema."
    )
