"""Which relations are the same one: under another name or id, in a narrower form, or read backwards."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from askrel.querify import builtin
from askrel.querify.names import snake_case
from askrel.records import Example

_ID = re.compile(r"[Pp][1-9][0-9]*")


@cache
def _tables() -> tuple[dict[str, str], dict[str, str], dict[str, tuple[str, int]]]:
    """Ids by name, names by id, and each id's family and side."""
    data = tomllib.loads(Path(__file__).with_name("twins.toml").read_text(encoding="utf-8"))
    return (
        {snake_case(name): code for code, names in data["names"].items() for name in names},
        {code: names[0] for code, names in data["names"].items()},
        {
            code: (sides[0][0], side)
            for sides in data["families"]
            for side, codes in enumerate(sides)
            for code in codes
        },
    )


@cache
def _library_ids() -> dict[str, str]:
    """The ids of the built-in library's names and aliases."""
    ids = {name: table.get("wikidata", "") for name, table in builtin.pick(())["relations"].items()}
    return {alias: ids[name] for alias, name in builtin.aliases().items()} | ids


@lru_cache(maxsize=4096)
def property_id(relation: str) -> str:
    """The Wikidata id of a relation given by name or id; empty if it is not known."""
    relation = relation.strip()
    if _ID.fullmatch(relation):
        return relation.upper()
    name = snake_case(relation)
    return _tables()[0].get(name) or _library_ids().get(name, "")


def property_name(code: str) -> str:
    """The name of a Wikidata property; the id itself if it is not known."""
    return _tables()[1].get(code, code)


@lru_cache(maxsize=4096)
def family(relation: str) -> str:
    """One key for a relation, given by name or Wikidata id, and for all its twins and inverses.

    "sister", "Sibling" and "P3373" have the same family. An unknown name is a family of its own.
    """
    return _place(relation)[0]


def is_backwards(relation: str) -> bool:
    """Whether the relation is an inverse of the one that names its family."""
    return bool(_place(relation)[1])


def _place(relation: str) -> tuple[str, int]:
    key = _key(relation)
    if key in _tables()[2]:
        return _tables()[2][key]
    first = min(key, _library_inverses().get(key, key))
    return first, int(key != first)


def _key(relation: str) -> str:
    name = snake_case(relation)
    return property_id(relation) or builtin.aliases().get(name, name)


@cache
def _library_inverses() -> dict[str, str]:
    relations = builtin.pick(())["relations"]
    return {_key(name): _key(table["inverse"]) for name, table in relations.items() if table.get("inverse")}


def family_of(example: Example) -> str:
    """The family of an example's relation; empty for general reading comprehension."""
    return family(example.wikidata or example.relation)
