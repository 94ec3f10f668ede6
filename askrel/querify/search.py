"""Searching a schema's relations by word."""

import re
from collections.abc import Mapping

from askrel.querify.names import near_names, snake_case
from askrel.querify.schema import Schema
from askrel.records import SUBJECT


def search(schema: Schema, query: str, *, aliases: Mapping[str, str] | None = None) -> list[str]:
    """The names of the relations that have a word beginning with each word of the query, best first.

    An exact name or Wikidata id comes first, then a match in a name, then one in the description, questions
    or types. If nothing matches, the names that are spelt most like the query are given.
    """
    names = {name: name for name in schema.relations} | dict(aliases or {})
    names_of: dict[str, list[str]] = {}
    for name, own in names.items():
        names_of.setdefault(own, []).append(snake_case(name))
    typed, words = snake_case(query), _words(query)
    ranks = {}
    for name, relation in schema.relations.items():
        about = [relation.description or "", *relation.questions, *relation.subject, *relation.object]
        if typed in names_of[name] or typed.upper() == relation.wikidata:
            ranks[name] = 0
        elif _has_all(words, names_of[name]):
            ranks[name] = 1
        elif _has_all(words, names_of[name] + about):
            ranks[name] = 2
    return sorted(ranks, key=ranks.__getitem__) or list(
        dict.fromkeys(names[near] for near in near_names(query, names))
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.replace(SUBJECT, " ").casefold())


def _has_all(words: list[str], texts: list[str]) -> bool:
    present = _words(" ".join(texts))
    return bool(words) and all(any(each.startswith(word) for each in present) for word in words)
