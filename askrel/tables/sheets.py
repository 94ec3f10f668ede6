"""Worksheets, and the rows under the header of any sheet of cells."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, dropwhile, zip_longest
from operator import is_
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import AskrelError, OnError
from askrel.tables.columns import Columns, Row, cell_text, name_key

HEAD = 50
"""The header must be among this many rows that are not empty."""

_EXCEL_ROWS = 1_048_576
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
                yield f"{name}, row {number}", _tidied(row)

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


def _tidied(row: Sequence[Any]) -> list[Any]:
    """Without Excel's spelling of a carriage return, and the thousands of empty cells that a style adds."""
    cells = [None, *dropwhile(partial(is_, None), reversed(row))]  # One stays: no row looks unsplit.
    return [cell.replace("_x000D_", "") if isinstance(cell, str) else cell for cell in reversed(cells)]


def rows_under_headers(
    sheets: Iterable[tuple[str, Iterator[Cells]]], columns: Columns, on_error: OnError
) -> Iterator[Row]:
    """The rows of each sheet that has the header. Short sheets without it are covers and notes."""
    numbers = count(1)
    passed: list[tuple[AskrelError, bool]] = []
    any_read = False
    for name, sheet in sheets:
        rows = (row for row in sheet if isinstance(row[1], AskrelError) or any(map(cell_text, row[1])))
        head, _ = files.peek(rows, HEAD)
        if not head:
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
    lone_is_short = not columns.ragged and any(found[role] != given[0] for role in columns.required)
    for place, cells in rows:
        if isinstance(cells, AskrelError):
            fault = str(cells)
        elif not columns.ragged and any(map(cell_text, cells[len(names) :])):
            fault = (
                f"{place}: {len(cells)} cells under {len(names)} column names."
                " Name every column, and quote cells that hold the separator."
            )
        elif len(cells) == 1 and lone_is_short and re.search("[\t,;|]", cell_text(cells[0])):
            fault = f"{place}: the whole row is one cell. Separate its cells as the header does."
        else:
            if not _repeats(cells, given):
                named = chain(names, (f"column {n}" for n in count(len(names) + 1)))
                yield columns.row(place, next(numbers), dict(zip(named, cells, strict=False)), found)
            continue
        next(numbers)
        on_error(AskrelError(fault))


def _repeats(cells: Sequence[Any], header: Sequence[str]) -> bool:
    """Joined files have the header more than once."""
    return all(cell_text(cell) == name for cell, name in zip_longest(cells, header, fillvalue=""))
