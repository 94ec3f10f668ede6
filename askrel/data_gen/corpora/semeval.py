"""Marked pairs and their labels: SemEval-2010 task 8's layout, which PERLEX and NSURL share, or a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from askrel import files, tables
from askrel.errors import AskrelError, OnError, raise_error
from askrel.marks import TAG, parse_pair
from askrel.records import Pair
from askrel.tables.columns import cell_text

_COLUMNS = {"text": ("text", "sentence"), "id": ("id",), "label": ("label", "relation")}
_ID = re.compile(r'([^\t<]{1,200})\t+|(\d+)[,;| ] *(?=")')
_DIRECTION = r"\(\s*e[12]\s*[,;]\s*e[12]\s*\)"
_LABEL = re.compile(rf"[^\t]{{1,200}}{_DIRECTION}|[^\W\d][\w/:.-]{{0,200}}(?<!\.)", re.I)
_WORDY_LABEL = re.compile(rf"{_LABEL.pattern}|[^\W\d][\w/: -]{{0,60}}", re.I)  # In a cell of its own.
_ANSWER = re.compile(r'"?([^\t,;|" ]+)"?[\t,;| ]+"?(.{1,300}?)"?')
_TRIMMED = " \t,;|\ufeff"  # A spreadsheet fills short rows with separators.


def read_pairs(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[Pair]:
    """Each marked pair, with its label if it has one. Without ids, pairs are numbered from 1."""
    rows = _table_rows if files.suffix(path) in tables.SUFFIXES and not _starts_with_a_pair(path) else _rows
    number = 0
    for number, (place, id, marked, label) in enumerate(rows(path, on_error), 1):
        try:
            yield parse_pair(marked, id=id or str(number), label=label or None)
        except AskrelError as error:
            on_error(AskrelError(f"{place}: {error}"))
    if not number:
        raise AskrelError(f"{files.label(path)}: no line has a marked pair. Mark each with <e1> and <e2>.")


def read_labelled(paths: Iterable[str | Path], *, on_error: OnError = raise_error) -> Iterator[Pair]:
    for path in paths:
        for pair in read_pairs(path, on_error=on_error):
            if pair.label:
                yield pair
            else:
                on_error(AskrelError(f"{files.label(path)}: pair {pair.id} has no label. Give each one."))


def read_labels(path: str | Path) -> dict[str, str]:
    """The label of each id, from lines of the two, or from labelled pairs."""
    name = files.label(path)
    if files.suffix(path) in (".jsonl", ".ndjson", ".xlsx", ".parquet"):
        rows = tables.read_table(path, _COLUMNS, required=("id", "label"))
        found = [(row.place, cell_text(row.values["id"]), cell_text(row.values["label"])) for row in rows]
    else:
        lines = [(number, line.strip(_TRIMMED)) for number, line in files.lines(path)]
        if str(path) != "-" and any(TAG.search(line) for _, line in lines):
            found = [(name, pair.id, pair.label or "") for pair in read_labelled([path])]
        else:
            found = list(_answers(lines, name))
    labels: dict[str, str] = {}
    for place, id, label in found:
        if id in labels or not label:
            raise AskrelError(f"{place}: id {id} has {'a second' if label else 'no'} label. Give it one.")
        labels[id] = label
    if not labels:
        raise AskrelError(f"{name}: there are no labels. Write an id, a tab and a label on each line.")
    return labels


def _answers(lines: Iterable[tuple[int, str]], name: str) -> Iterator[tuple[str, str, str]]:
    begun = False
    for number, line in lines:
        row = _ANSWER.fullmatch(line)
        label = _WORDY_LABEL if "\t" in line else _LABEL
        # Before the first answer stand titles and headers.
        is_answer = row and label.fullmatch(row[2]) and row[2].casefold() not in _COLUMNS["label"]
        if row and is_answer and (begun or "\t" in line or any(map(str.isdigit, row[1]))):
            begun = True
            yield f"{name}, line {number}", row[1], row[2]
        elif line and (begun or re.search(rf"^\d|{_DIRECTION}|^other$", line, re.I)):
            raise AskrelError(
                f"{name}, line {number}: not an id and a label. Write them as in 7<tab>Cause-Effect(e1,e2)."
            )


def _starts_with_a_pair(path: str | Path) -> bool:
    """Whether a file that is named as a TSV table has no header."""
    if files.suffix(path) != ".tsv":
        return False
    return any(TAG.search(line) for _, line in islice(files.lines(path, on_error=lambda _: None), 1))


def _table_rows(path: str | Path, on_error: OnError) -> Iterator[tuple[str, str, str, str]]:
    for row in tables.read_table(path, _COLUMNS, required=("text",), on_error=on_error):
        id, text, label = (cell_text(row.values.get(role)) for role in ("id", "text", "label"))
        yield row.place, id, text, label


def _rows(path: str | Path, on_error: OnError) -> Iterator[tuple[str, str, str, str]]:
    """A line with a pair, then perhaps a line with its label and one with a comment."""
    row: list[str] = []
    for number, whole in files.lines(path, on_error=on_error):
        line = whole.strip(_TRIMMED)
        if not line or line.lstrip('"').casefold().startswith("comment:"):
            continue
        if row and not row[3] and not TAG.search(line) and _LABEL.fullmatch(line.strip('"')):
            row[3] = line.strip('"')
        elif row or TAG.search(line) or re.match(r"\d+\t", line):  # Otherwise it is a title.
            if row:
                yield row[0], row[1], row[2], row[3]
            row = [f"{files.label(path)}, line {number}", *_cells(line)]
    if row:
        yield row[0], row[1], row[2], row[3]


def _cells(line: str) -> tuple[str, str, str]:
    """A line's id, marked text and label."""
    start = _ID.match(line)
    text, label = line[start.end() if start else 0 :], ""
    if (last := text.rpartition("\t"))[0] and _WORDY_LABEL.fullmatch(last[2].strip('"')):
        text, label = last[0].strip(), last[2].strip('"')
    if len(text) > 1 and text[0] == text[-1] == '"':
        text = text[1:-1]
    return (start[1] or start[2]).strip('" ') if start else "", text, label
