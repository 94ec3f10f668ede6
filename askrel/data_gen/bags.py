"""Bags of sentences from a table or a GIDS file, and the scores that a system gave them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from askrel import files
from askrel.data_gen.corpora.gids import LAYOUT, RELATIONS, with_ids
from askrel.errors import AskrelError, OnError, raise_error
from askrel.records import Bag, Fact
from askrel.tables import Row, read_table
from askrel.tables.columns import as_list, cell_text, name_key
from askrel.text import collapse

MAX_NAME = 200
"""The most characters in a subject or an object."""

_NAMES = {"subject": ("subject", "head", "entity 1", "e1"), "object": ("object", "tail", "entity 2", "e2")}
_IDS = {"subject id": ("subject id", "e1 id"), "object id": ("object id", "e2 id")}
_BAGS = {  # In the order of GIDS's columns.
    **_IDS,
    **_NAMES,
    "label": ("label", "relation", "labels", "relations", "predicate", "rel"),
    "text": ("text", "sentence", "texts", "sentences", "passage", "paragraph", "context"),
}
_SCORES = _NAMES | {"relation": ("relation",), "score": ("score", "probability"), "id": ("document", "bag")}
_NO_RELATION = {"na", "none", "other", "norelation"}


def read_bags(path: str | Path, *, on_error: OnError = raise_error) -> list[Bag]:
    """Rows with the same subject and object are one bag, wherever they stand. Its labels are all theirs."""
    table = read_table(path, _BAGS, required=("subject", "object", "text"), layout=LAYOUT, on_error=on_error)
    groups: dict[tuple[str, ...], list[Bag]] = {}
    for row in _table_rows(table, on_error):
        groups.setdefault((row.id,) if row.id else names_of(row), []).append(row)
    if not groups:
        raise AskrelError(f"{files.label(path)}: there are no rows. Write subject, object and text on each.")
    return [_joined(group, f"bag {number}") for number, group in enumerate(groups.values(), 1)]


def names_of(pair: Bag | Fact) -> tuple[str, ...]:
    """The two names in a form that letter case, underscores and Unicode's variants do not change."""
    names = (unicodedata.normalize("NFKC", name).casefold() for name in (pair.subject, pair.object))
    return tuple(collapse(name.replace("_", " ")) for name in names)


def _joined(rows: list[Bag], id: str) -> Bag:
    known = [row.labels for row in rows if row.labels is not None]
    texts = tuple(text for row in rows for text in row.texts)
    return replace(
        rows[0], texts=texts, labels=frozenset().union(*known) if known else None, id=rows[0].id or id
    )


def _table_rows(table: Iterable[Row], on_error: OnError) -> Iterator[Bag]:
    for row in table:
        try:
            labels = [name.strip() for cell in _strings(row, "label") for name in re.split("[;|]", cell)]
            named = (RELATIONS.get(name, name) for name in labels if name_key(name) not in _NO_RELATION)
            if not (texts := _strings(row, "text")):
                raise AskrelError(f"{row.place}: the text is empty. Fill it in or remove the row.")
            known = (
                frozenset(filter(None, named)) if labels or as_list(row.values.get("label")) == [] else None
            )
            bag = Bag(_name(row, "subject"), _name(row, "object"), texts, known)
        except AskrelError as error:
            on_error(error)
        else:
            yield with_ids(bag, *(cell_text(row.values.get(role)) for role in _IDS))


def _strings(row: Row, role: str) -> tuple[str, ...]:
    cell = as_list(row.values.get(role, ""))
    cells = cell if isinstance(cell, list) else [cell]
    if not all(isinstance(each, str) for each in cells):
        raise AskrelError(f"{row.place}: the {role} is neither a string nor a list of them. Make it one.")
    return tuple(each for each in cells if each.strip())


def _name(row: Row, role: str) -> str:
    cell = row.values[role]
    if not isinstance(cell, str) or not 0 < len(name := collapse(cell)) <= MAX_NAME:
        raise AskrelError(f"{row.place}: the {role} is not a name of 1 to {MAX_NAME} characters. Mend it.")
    return name


def read_scores(path: str | Path) -> Iterator[Fact]:
    """Rows of subject, relation, object and score, as `askrel bags` writes them."""
    for row in read_table(path, _SCORES, required=("subject", "relation", "object", "score")):
        try:
            score = float(row.values["score"].replace(",", "."))
        except (ValueError, AttributeError):
            score = math.nan
        if not math.isfinite(score):
            raise AskrelError(f"{row.place}: the score is not a number. Write one, such as 0.85.")
        subject, relation, object = (_name(row, role) for role in ("subject", "relation", "object"))
        yield Fact(
            str(row.values.get("id", "")), subject, RELATIONS.get(relation, relation), object, score, ()
        )
