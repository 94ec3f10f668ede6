"""Marked pairs and their labels: SemEval-2010 task 8's layout, which PERLEX and NSURL share, or a table."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from askrel import files
from askrel.errors import AskrelError, OnError, raise_error
from askrel.marks import TAG, parse_pair
from askrel.records import Pair
from askrel.tables import Layout, read_table
from askrel.tables.columns import cell_text
from askrel.tables.delimited import in_order, unquoted
from askrel.tables.sheets import Cells

_COLUMNS = {
    "id": ("id", "sentence id", "pair id"),
    "text": ("text", "sentence"),
    "label": ("label", "relation"),
}
_ID = re.compile(r'([^\t<]{1,200})\t+|(\d+)[,;| ] *(?=")')
_DIRECTION = r"\(\s*e[12]\s*[,;]\s*e[12]\s*\)"
_LABEL = re.compile(rf"[^\t]{{1,200}}{_DIRECTION}|[^\W\d][\w/:.-]{{0,200}}(?<!\.)", re.I)
_WORDY_LABEL = re.compile(rf"{_LABEL.pattern}|[^\W\d][\w/: -]{{0,60}}", re.I)  # In a cell of its own.
_ANSWER = re.compile(r'"?([^\t,;|" ]++)"?[\t,;| ]++"?(.{1,300}?)"?')
_LAST_CELL = re.compile(rf'[,;|]"?(?:[\w/: -]{{1,200}}{_DIRECTION}|other)"?$', re.I)
_TRIMMED = " \t,;|"  # A spreadsheet fills short rows with separators.


def read_pairs(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[Pair]:
    """Each marked pair, with its label if it has one. Without ids, pairs are numbered from 1."""
    rows = read_table(path, _COLUMNS, required=["text"], layout=Layout(TAG, _pairs), on_error=on_error)
    number = 0
    for number, row in enumerate(rows, 1):
        id, marked, label = (cell_text(row.values.get(role)) for role in _COLUMNS)
        try:
            pair = parse_pair(marked, id=id or str(number), label=label or None)
        except AskrelError as error:
            on_error(AskrelError(f"{row.place}: {error}"))
        else:
            yield pair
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
    labels: dict[str, str] = {}
    for number, row in enumerate(read_table(path, _COLUMNS, required=["label"], layout=Layout(TAG, _key)), 1):
        id, marked, label = (cell_text(row.values.get(role)) for role in _COLUMNS)
        if not (id or marked):
            raise AskrelError(f"{row.place}: there is no id. Give each label one, in a column called 'id'.")
        if (id := id or str(number)) in labels or not label:
            raise AskrelError(f"{row.place}: id {id} has {'a second' if label else 'no'} label. Give it one.")
        labels[id] = label
    if not labels:
        raise AskrelError(f"{files.label(path)}: no labels. Write an id, a tab and a label on each line.")
    return labels


def _key(lines: files.Lines, name: str) -> Iterator[Cells]:
    head, lines = files.peek(lines)
    return (_pairs if any(TAG.search(line) for _, line in head) else _answers)(lines, name)


def _answers(lines: files.Lines, name: str) -> Iterator[Cells]:
    begun = False
    for number, whole in lines:
        row = _ANSWER.fullmatch(line := whole.strip(_TRIMMED))
        label = _WORDY_LABEL if "\t" in line else _LABEL
        # Before the first answer stand titles.
        if row and label.fullmatch(row[2]) and (begun or "\t" in line or any(map(str.isdigit, row[1]))):
            begun = True
            yield f"{name}, line {number}", (row[1], "", row[2])
        elif line and (begun or re.search(rf"^\d|{_DIRECTION}|^other$", line, re.I)):
            raise AskrelError(
                f"{name}, line {number}: not an id and a label. Write them as in 7<tab>Cause-Effect(e1,e2)."
            )


def _pairs(lines: files.Lines, name: str) -> Iterator[Cells]:
    """A line with a pair, then perhaps a line with its label and one with a comment; or a CSV file's rows."""
    head, lines = files.peek(lines)
    first = next((line.strip(_TRIMMED) for _, line in head if TAG.search(line)), "")
    if "\t" not in first and (files.suffix(name) == ".csv" or _LAST_CELL.search(first)):
        for place, cells in in_order(lines, name, TAG):
            yield place, ["", *cells] if isinstance(cells, list) and TAG.search(cells[0]) else cells
        return
    place, row = "", list[str]()
    for number, whole in lines:
        line = whole.strip(_TRIMMED)
        if not line or line.lstrip('"').casefold().startswith("comment:"):
            continue
        if row and not row[2] and not TAG.search(line) and _LABEL.fullmatch(line.strip('"')):
            row[2] = line.strip('"')
        elif row or TAG.search(line) or re.match(r"\d+\t", line):  # Otherwise it is a title.
            if row:
                yield place, row
            place, row = f"{name}, line {number}", _cells(line)
    if row:
        yield place, row


def _cells(line: str) -> list[str]:
    """A line's id, marked text and label."""
    start = _ID.match(line)
    text, label = line[start.end() if start else 0 :], ""
    if (last := text.rpartition("\t"))[0] and _WORDY_LABEL.fullmatch(last[2].strip('" ')):
        text, label = last[0].strip(), last[2].strip('" ')
    if len(text) > 1 and text[0] == text[-1] == '"':  # SemEval does not double the quotes inside.
        text = unquoted(text) if unquoted(text) != text else text[1:-1]
    return [(start[1] or start[2]).strip('" ') if start else "", text, label]
