"""The files of Levy et al. (2017): rows, and templates. Both are tab-separated without quoting."""

import re
from collections.abc import Iterator
from pathlib import Path

from askrel import files
from askrel.data_gen.twins import property_id
from askrel.errors import AskrelError, OnError, raise_error
from askrel.records import SUBJECT, Example

_PLACEHOLDER = "XXX"
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_HEADER = ("relation", "template"), ("relation", "question")


def read_uw(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[Example]:
    """Rows of relation, template, subject, sentence and any answers. A row without answers is a negative."""
    name = files.label(path)
    for number, line in files.lines(path, on_error=on_error):
        cells = unquoted_cells(line)
        if tuple(cell.strip().lower() for cell in cells[:2]) in _HEADER:
            continue
        if fault := _fault(cells):
            on_error(AskrelError(f"{name}, line {number}: {fault}"))
            continue
        relation, template, subject, text, *rest = cells
        answers = tuple(answer for answer in map(str.strip, rest) if answer)
        yield Example(
            relation.strip(),
            template.strip().replace(_PLACEHOLDER, SUBJECT),
            subject.strip(),
            text,
            answers,
            wikidata=property_id(relation),
            source="uw",
            kind="positive" if answers else "paper",
        )


def unquoted_cells(line: str) -> list[str]:
    """The format has no quoting, so quotes are removed only where a spreadsheet has plainly added them."""
    cells = line.split("\t")
    if '""' not in line and not line.startswith('"'):
        return cells
    return [
        cell[1:-1].replace('""', '"')
        if _QUOTED.fullmatch(cell) and ('""' in cell or line[0] == '"')
        else cell
        for cell in cells
    ]


def _fault(cells: list[str]) -> str | None:
    if len(cells) < 4:
        return (
            f"{len(cells)} of the 4 fields that a row needs. Write relation, template, subject, sentence"
            " and any answers, separated by tabs."
        )
    for field, cell in zip(("relation", "template", "subject", "sentence"), cells, strict=False):
        if not cell.strip():
            return f"the {field} is empty. Fill it in or remove the row."
    if not any(mark in cells[1] for mark in (_PLACEHOLDER, SUBJECT, cells[2].strip())):
        return f"the template has no {_PLACEHOLDER}. Write {_PLACEHOLDER} where the subject belongs."
    return None


def read_templates(path: str | Path) -> dict[tuple[str, str], list[str]]:
    """The templates of each (relation, Wikidata id), from rows of id, relation and template."""
    found: dict[tuple[str, str], list[str]] = {}
    for number, line in files.lines(path):
        cells = [cell.strip() for cell in unquoted_cells(line.rstrip())]
        if number == 1 and cells[-1].lower() in ("template", "question"):
            continue
        template = cells[-1].replace(_PLACEHOLDER, SUBJECT)
        if len(cells) not in (2, 3) or SUBJECT not in template:
            raise AskrelError(
                f"{files.label(path)}, line {number}: not a template row. Write the Wikidata id, the"
                f" relation and a question with {_PLACEHOLDER}, separated by tabs."
            )
        # The name decides: the published file gives "brother" the id of "sibling".
        code = property_id(cells[-2]) or property_id(cells[0])
        found.setdefault((cells[-2], code), []).append(template)
    return found
