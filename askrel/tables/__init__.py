"""Rows of CSV, TSV, XLSX, Parquet and JSONL files, with the header and the wanted columns found by name."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from askrel import files
from askrel.errors import OnError, raise_error
from askrel.tables.columns import Columns, Row
from askrel.tables.delimited import Layout, delimited
from askrel.tables.objects import json_objects, sniff_json
from askrel.tables.sheets import rows_under_headers, worksheets

__all__ = ["SUFFIXES", "Columns", "Layout", "Row", "json_rows", "read_rows", "read_table"]

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".ndjson")
_JSON = (".jsonl", ".ndjson", ".json")


def read_table(
    path: str | Path,
    columns: Mapping[str, Sequence[str]],
    *,
    required: Sequence[str],
    layout: Layout | None = None,
    ragged: bool = False,
    on_error: OnError = raise_error,
) -> Iterator[Row]:
    """Stream a table's rows. `columns` maps each role to the header names that mean it.

    A text file in the `layout` needs no header: its columns are in the order of the roles.
    A bad row goes to `on_error`. A file that is unreadable or lacks a required column raises.
    """
    return read_rows(path, Columns(columns, required, ragged=ragged), on_error, layout)


def read_rows(
    path: str | Path, columns: Columns, on_error: OnError, layout: Layout | None = None
) -> Iterator[Row]:
    name, suffix = files.label(path), files.suffix(path)
    if suffix == ".parquet":
        yield from _parquet_rows(path, columns)
    elif suffix == ".xlsx":
        yield from rows_under_headers(worksheets(path), columns, on_error)
    else:
        is_json, lines = sniff_json(files.raw_lines(path))
        if is_json or suffix in _JSON:
            yield from json_rows(lines, name, columns, on_error)
        else:
            sheet = delimited(lines, name, columns, layout, on_error)
            yield from rows_under_headers([(name, sheet)], columns, on_error)


def json_rows(lines: files.Lines, name: str, columns: Columns, on_error: OnError) -> Iterator[Row]:
    """The rows of the JSON objects in the file called `name`."""
    keys, found = None, {}
    for place, number, record in json_objects(lines, name, on_error):
        if record.keys() != keys:
            keys, found = record.keys(), columns.match(record)
        if all(role in found for role in columns.required):
            yield columns.row(place, number, record, found)
        else:
            on_error(columns.missing(place, record))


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
