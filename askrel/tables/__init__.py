"""Rows of CSV, TSV, XLSX, Parquet and JSONL files, with the header and the wanted columns found by name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import OnError, raise_error
from askrel.tables.columns import Columns, Row
from askrel.tables.sheets import delimited, rows_under_headers, worksheets

__all__ = ["SUFFIXES", "Columns", "Row", "json_rows", "read_rows", "read_table"]

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".ndjson")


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
    return read_rows(path, Columns(columns, required), on_error)


def read_rows(path: str | Path, wanted: Columns, on_error: OnError) -> Iterator[Row]:
    suffix = files.suffix(path)
    if suffix in (".jsonl", ".ndjson", ".json"):
        return json_rows(files.json_lines(path, on_error=on_error), files.label(path), wanted, on_error)
    if suffix == ".parquet":
        return _parquet_rows(path, wanted)
    sheets = worksheets(path) if suffix == ".xlsx" else delimited(path, wanted)
    return rows_under_headers(sheets, wanted, on_error)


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
