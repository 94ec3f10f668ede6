"""Rows of CSV, TSV, XLSX, Parquet and JSONL files, with the header and the wanted columns found by name."""

import csv
import math
import re
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import AskrelError, OnError, raise_error

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".ndjson")
HEAD = 50
"""The header must be among this many rows that are not empty."""

_SEPARATORS = "\t,;|"
_Cells = tuple[str, Sequence[Any] | AskrelError]
"""A row's place, and its cells or what is wrong with it."""


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """The file and the line or row, for messages."""
    values: dict[str, Any]
    """The cell of each role that has a column: a string ("" if empty), or a JSON list or object."""
    others: dict[str, Any]
    """The other columns' cells that are not empty, as JSON values."""
    number: int = 0
    """The line of a JSONL file; elsewhere the row's count among those with data, from 1."""


@dataclass(frozen=True)
class Columns:
    """The header names that mean each role, the likeliest first, and the roles that a table must have."""

    names: Mapping[str, Sequence[str]]
    required: Sequence[str]

    def match(self, header: Iterable[str]) -> dict[str, str]:
        """Each role's name in `header`. Letter case, spaces and punctuation do not count."""
        free = {_key(name): name for name in reversed(list(header))}
        found = {}
        for role in sorted(self.names, key=lambda role: role not in self.required):
            if key := next((key for key in map(_key, self.names[role]) if key in free), None):
                found[role] = free.pop(key)
        return found

    def fitness(self, cells: Sequence[Any] | AskrelError) -> tuple[int, ...]:
        """How much a row looks like the header; () if it cannot be."""
        header = [] if isinstance(cells, AskrelError) else [cell for cell in map(_string, cells) if cell]
        found = self.match(header)
        if not found or any(role not in found for role in self.required):
            return ()
        rank = sum([*map(_key, self.names[role])].index(_key(name)) for role, name in found.items())
        return len(found), -rank, len(cells) > 1, len(header) > 1  # type: ignore[arg-type]

    def missing(self, place: str, header: Iterable[Any]) -> AskrelError:
        names = [name for name in map(_string, header) if name]
        role = next((role for role in self.required if role not in self.match(names)), next(iter(self.names)))
        seen = ", ".join(repr(name[:30]) for name in names[:12]) or "none"
        wanted = " or ".join(map(repr, self.names[role][:3]))
        return AskrelError(f"{place}: no {role} column (found {seen}). Name a column {wanted}.")

    def row(self, place: str, number: int, record: Mapping[str, Any], found: Mapping[str, str]) -> Row:
        cells = {name: _json_value(cell) for name, cell in record.items()}
        values = {role: cells.pop(name, None) for role, name in found.items()}
        return Row(
            place,
            {
                role: cell if isinstance(cell, str | list | dict) else _string(cell)
                for role, cell in values.items()
            },
            {name: cell for name, cell in cells.items() if cell not in (None, "")},
            number,
        )


def read_table(
    path: str | Path,
    columns: Mapping[str, Sequence[str]],
    *,
    required: Sequence[str],
    on_error: OnError = raise_error,
) -> Iterator[Row]:
    """Stream a table's rows. `columns` maps each role to the header names that mean it.

    A bad row goes to `on_error`. A file that is unreadable or lacks a required column raises.
    """
    wanted, suffix = Columns(columns, required), files.suffix(path)
    if suffix in (".jsonl", ".ndjson", ".json"):
        return json_rows(files.json_lines(path, on_error=on_error), files.label(path), wanted, on_error)
    if suffix == ".parquet":
        return _parquet_rows(path, wanted)
    sheets = _worksheets(path) if suffix == ".xlsx" else _delimited(path, wanted)
    return _rows_under_headers(sheets, wanted, on_error)


def json_rows(
    records: Iterable[tuple[int, dict[str, Any]]], name: str, columns: Columns, on_error: OnError
) -> Iterator[Row]:
    """The rows of numbered JSON objects from the file called `name`."""
    keys, found = None, {}
    for number, record in records:
        if record.keys() != keys:
            keys, found = record.keys(), columns.match(record)
        if all(role in found for role in columns.required):
            yield columns.row(f"{name}, line {number}", number, record, found)
        else:
            on_error(columns.missing(f"{name}, line {number}", record))


def _parquet_rows(path: str | Path, columns: Columns) -> Iterator[Row]:
    import pyarrow.parquet

    name = files.label(path)
    with files.parsing(path, "Parquet"), Path(path).open("rb") as file:
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        header = table.schema_arrow.names
        found = columns.match(header)
        if any(role not in found for role in columns.required):
            raise columns.missing(name, header)
        records = chain.from_iterable(batch.to_pylist() for batch in table.iter_batches(batch_size=256))
        for number, record in enumerate(records, 1):
            yield columns.row(f"{name}, row {number}", number, record, found)


def _worksheets(path: str | Path) -> Iterator[tuple[str, Iterator[_Cells]]]:
    import openpyxl

    def cells(sheet: Any, name: str) -> Iterator[_Cells]:
        with files.parsing(path, "XLSX"):
            sheet.reset_dimensions()  # Some programs state too small a size, which would cut rows off.
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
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


def _delimited(path: str | Path, columns: Columns) -> Iterator[tuple[str, Iterator[_Cells]]]:
    """The file as one sheet, split at whichever separator shows the header best."""
    name, lines = files.label(path), files.raw_lines(path)
    head = list(islice(lines, 4 * HEAD))

    def fitness(separator: str) -> tuple[tuple[int, ...], int]:
        rows = [cells for _, cells in islice(_split(head, separator, name), HEAD)]
        width = sum(isinstance(cells, list) and len(cells) > 1 for cells in rows)
        best = max(map(columns.fitness, rows), default=())
        return best, 0 if best else width

    yield name, _split(chain(head, lines), max(_SEPARATORS, key=fitness), name)


def _split(lines: Iterable[tuple[int, str]], separator: str, name: str) -> Iterator[_Cells]:
    """Records of delimited text. A stray quotation mark costs its own line, not the lines that it swallows."""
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


def _rows_under_headers(
    sheets: Iterable[tuple[str, Iterator[_Cells]]], columns: Columns, on_error: OnError
) -> Iterator[Row]:
    """The rows of each sheet that has the header. Short sheets without it are covers and notes."""
    numbers = count(1)
    passed: list[tuple[AskrelError, bool]] = []
    any_read = False
    for name, sheet in sheets:
        rows = (row for row in sheet if isinstance(row[1], AskrelError) or any(map(_string, row[1])))
        if not (head := list(islice(rows, HEAD))):
            continue
        at = max(range(len(head)), key=lambda index: columns.fitness(head[index][1]))
        place, header = head[at]
        if isinstance(header, AskrelError):
            passed.append((header, True))
        elif not columns.fitness(header):
            readable = (cells for _, cells in head if not isinstance(cells, AskrelError))
            widest = max(readable, key=lambda cells: sum(bool(_string(cell)) for cell in cells))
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
    rows: Iterable[_Cells],
    columns: Columns,
    numbers: Iterator[int],
    on_error: OnError,
) -> Iterator[Row]:
    given = [_string(cell) for cell in header]
    found, keys = columns.match(given), [_key(name) for name in given]
    if twice := [name for name in found.values() if keys.count(_key(name)) > 1]:
        raise AskrelError(f"{header_place}: two columns are called {twice[0]!r}. Rename one.")
    names: dict[str, None] = {}
    for index, name in enumerate(given, 1):
        names[name if name and name not in names else f"{name or 'column'} {index}"] = None
    for place, cells in rows:
        if isinstance(cells, AskrelError):
            next(numbers)
            on_error(cells)
        elif any(map(_string, cells[len(names) :])):
            next(numbers)
            on_error(
                AskrelError(
                    f"{place}: {len(cells)} cells under {len(names)} column names."
                    " Name every column, and quote cells that hold the separator."
                )
            )
        elif [_string(cell) for cell in cells] != given:  # Joined files repeat the header.
            yield columns.row(place, next(numbers), dict(zip(names, cells, strict=False)), found)


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def _string(cell: Any) -> str:
    cell = _json_value(cell)
    if isinstance(cell, float) and cell.is_integer():  # pandas makes floats of an id column with a gap.
        cell = int(cell)
    return "" if cell is None else str(cell).strip()


def _json_value(cell: Any) -> Any:
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    if isinstance(cell, dict):
        return {str(key): _json_value(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple):
        return [_json_value(value) for value in cell]
    if isinstance(cell, datetime) and cell.time() == time() and not cell.tzinfo:  # How Excel keeps a date.
        return cell.date().isoformat()
    if isinstance(cell, date | time):
        return cell.isoformat()
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
