"""The files of Levy et al. (2017): rows and templates, as published or as a table with a header."""

import re
from collections.abc import Iterator
from pathlib import Path

from askrel.data_gen.twins import property_id
from askrel.errors import AskrelError, OnError, raise_error
from askrel.records import SUBJECT, Example
from askrel.tables import Layout, Row, read_table
from askrel.tables.columns import as_list, cell_text

_PLACEHOLDER = "XXX"
_LAYOUT = Layout(re.compile(r"XXX|\{x\}|\?\t"))
_ASKED = {"relation": ("relation", "property"), "template": ("template", "question", "question template")}
_FIELDS = _ASKED | {"subject": ("subject", "entity"), "sentence": ("sentence", "text", "context")}
_ROWS = _FIELDS | {"answers": ("answers", "answer", "answer 1", "object")}
_TEMPLATES = {"id": ("id", "wikidata", "property id")} | _ASKED
_MORE_ANSWERS = re.compile(r"(?:answers?|column)[\W_]*\d+", re.IGNORECASE)


def read_uw(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[Example]:
    """Rows of relation, template, subject, sentence and any answers. A row without answers is a negative."""
    for row in read_table(path, _ROWS, required=[*_FIELDS], layout=_LAYOUT, ragged=True, on_error=on_error):
        relation, template, subject, text = cells = [cell_text(row.values[field]) for field in _FIELDS]
        if fault := _fault(cells):
            on_error(AskrelError(f"{row.place}: {fault}"))
            continue
        answers = _answers(row)
        yield Example(
            relation,
            template.replace(_PLACEHOLDER, SUBJECT),
            subject,
            text,
            answers,
            wikidata=property_id(relation),
            source="uw",
            kind="positive" if answers else "paper",
        )


def _answers(row: Row) -> tuple[str, ...]:
    first = as_list(row.values.get("answers", ""))
    more = [cell for column, cell in row.others.items() if _MORE_ANSWERS.fullmatch(column)]
    return tuple(filter(None, map(cell_text, [*(first if isinstance(first, list) else [first]), *more])))


def _fault(cells: list[str]) -> str | None:
    if not cells[-1]:
        return (
            f"{sum(map(bool, cells))} of the 4 fields that a row needs. Write relation, template, subject,"
            " sentence and any answers, separated by tabs."
        )
    if not all(cells):
        return f"the {[*_FIELDS][cells.index('')]} is empty. Fill it in or remove the row."
    if not any(mark in cells[1] for mark in (_PLACEHOLDER, SUBJECT, cells[2])):
        return f"the template has no {_PLACEHOLDER}. Write {_PLACEHOLDER} where the subject belongs."
    return None


def read_templates(path: str | Path) -> dict[tuple[str, str], list[str]]:
    """The templates of each (relation, Wikidata id), from rows of id, relation and template."""
    found: dict[tuple[str, str], list[str]] = {}
    for row in read_table(path, _TEMPLATES, required=[*_ASKED], layout=_LAYOUT):
        cells = list(filter(None, (cell_text(row.values.get(role)) for role in _TEMPLATES)))
        if len(cells) < 2 or SUBJECT not in (template := cells[-1].replace(_PLACEHOLDER, SUBJECT)):
            raise AskrelError(
                f"{row.place}: not a template row. Write the Wikidata id, the relation and a question with"
                f" {_PLACEHOLDER}, separated by tabs."
            )
        # The name decides: the published file gives "brother" the id of "sibling".
        code = property_id(cells[-2]) or property_id(cells[0])
        found.setdefault((cells[-2], code), []).append(template)
    return found
