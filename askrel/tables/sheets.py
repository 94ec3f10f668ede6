"""Tables whose header has to be found: delimited text and worksheets."""

import csv
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import AskrelError, OnError
from askrel.tables.columns import Columns, Row, cell_text, name_key

HEAD = 50
"""The header must be among this many rows that are not empty."""

_EXCEL_ROWS = 1_048_576
_FENCE = "```"
_SEPARATORS = "\t,;|"
Cells = tuple[str, Sequence[Any] | AskrelError]
"""A row's place, and its cells or what is wrong with it."""


def worksheets(path: str | Path) -> Iterator[tuple[str, Iterator[Cells]]]:
    import openpyxl

    def cells(sheet: Any, name: str) -> Iterator[Cells]:
        with files.parsing(path, "XLSX"):
            sheet.reset_dimensions()  # Some programs state too small a size, which would cut rows off.
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                if number > _EXCEL_ROWS:
                    raise AskrelError(f"{name}: more than {_EXCEL_ROWS:,} rows. Save it as CSV.")
                yield f"{name}, row {number}", row

    # The library warns of styles and extensions that it drops; no cell's value depends on them.
    warnings.filterwarnings("ignore", module="openpyxl")
    with files.parsing(path, "XLSX"):
        files.check_zip(path)
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    try:
        for sheet in book.worksheets:
            name = f"{files.label(path)}, sheet {sheet.title!r}"
            yield name, cells(sheet, name)
    finally:
        book.close()


def delimited(path: str | Path, columns: Columns) -> Iterator[tuple[str, Iterator[Cells]]]:
    """The file as one sheet, split at whichever separator shows the header best."""
    name, lines = files.label(path), files.raw_lines(path)
    head = list(islice(lines, 4 * HEAD))
    if any(line.startswith(_FENCE) for _, line in head[:1]):  # Pasted from Markdown.
        lines = (each for each in chain(head[1:], lines) if each[1].rstrip() != _FENCE)
        head = list(islice(lines, 4 * HEAD))

    def fitness(separator: str) -> tuple[tuple[int, ...], int]:
        rows = [cells for _, cells in islice(_split(head, separator, name), HEAD)]
        width = sum(isinstance(cells, list) and len(cells) > 1 for cells in rows)
        best, at = columns.find_header(rows)
        return best, len(rows[at]) if best else width  # type: ignore[arg-type]

    yield name, _split(chain(head, lines), max(_SEPARATORS, key=fitness), name)


def _split(lines: Iterable[tuple[int, str]], separator: str, name: str) -> Iterator[Cells]:
    """Records of delimited text. A stray quotation mark costs its own line, not those it swallows."""
    csv.field_size_limit(max(csv.field_size_limit(), files.MAX_TEXT))
    source = iter(lines)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def take() -> str | None:
        if (line := again.popleft() if again else next(source, None)) is None:
            return None
        taken.append(line)
        return line[1]

    while True:
        taken.clear()
        cells: list[str] | None
        try:
            reader = csv.reader(iter(take, None), delimiter=separator, skipinitialspace=True, strict=True)
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            # Tab-separated files are often written with no quoting at all.
            cells = taken[0][1].rstrip("\r\n").split("\t") if separator == "\t" else None
        place = f"{name}, line {taken[0][0]}"
        try:
            files.check_text("".join(line for _, line in taken), place)
            if cells is None:
                raise AskrelError(f"{place}: a quotation mark is not closed. Double those inside a cell.")
        except AskrelError as error:
            yield place, error
        else:
            yield place, cells


def rows_under_headers(
    sheets: Iterable[tuple[str, Iterator[Cells]]], columns: Columns, on_error: OnError
) -> Iterator[Row]:
    """The rows of each sheet that has the header. Short sheets without it are covers and notes."""
    numbers = count(1)
    passed: list[tuple[AskrelError, bool]] = []
    any_read = False
    for name, sheet in sheets:
        rows = (row for row in sheet if isinstance(row[1], AskrelError) or any(map(cell_text, row[1])))
        if not (head := list(islice(rows, HEAD))):
            continue
        fitness, at = columns.find_header([cells for _, cells in head])
        place, header = head[at]
        if isinstance(header, AskrelError):
            passed.append((header, True))
        elif not fitness:
            readable = (cells for _, cells in head if not isinstance(cells, AskrelError))
            widest = max(readable, key=lambda cells: sum(map(bool, map(cell_text, cells))))
            passed.append((columns.missing(name, widest), len(head) == HEAD))
        else:
            any_read = True
            yield from _body(place, header, chain(head[at + 1 :], rows), columns, numbers, on_error)
    if passed and not any_read:
        raise passed[0][0]
    for error, is_long in passed:
        if is_long:
            on_error(error)


def _body(
    header_place: str,
    header: Sequence[Any],
    rows: Iterable[Cells],
    columns: Columns,
    numbers: Iterator[int],
    on_error: OnError,
) -> Iterator[Row]:
    given = [cell_text(cell) for cell in header]
    found, keys = columns.match(given), [name_key(name) for name in given]
    if twice := [name for name in found.values() if keys.count(name_key(name)) > 1]:
        raise AskrelError(f"{header_place}: two columns are called {twice[0]!r}. Rename one.")
    names: dict[str, None] = {}
    for index, name in enumerate(given, 1):
        names[name if name and name not in names else f"{name or 'column'} {index}"] = None
    for place, cells in rows:
        if isinstance(cells, AskrelError):
            next(numbers)
            on_error(cells)
        elif any(map(cell_text, cells[len(names) :])):
            next(numbers)
            on_error(
                AskrelError(
                    f"{place}: {len(cells)} cells under {len(names)} column names."
                    " Name every column, and quote cells that hold the separator."
                )
            )
        elif [cell_text(cell) for cell in cells] != given:  # Joined files repeat the header.
            yield columns.row(place, next(numbers), dict(zip(names, cells, strict=False)), found)
