"""Facts as rows: JSONL, CSV, a subject-by-relation table, and Parquet."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from askrel.files import replacing
from askrel.records import Fact, Frame
from askrel.store.frames import frame_to_dict, grouped
from askrel.store.records import by_document, fact_to_dict
from askrel.text import collapse

CSV_COLUMNS = (
    *("document", "subject", "relation", "object", "score"),
    *("sentence", "question", "page", "subject_start", "subject_end", "object_start", "object_end"),
    *("subject_type", "object_type", "value", "conflict", "rule", "premises"),
    *("evidence_count", "documents", "meta"),
)

_FORMULA = re.compile(r"\s*[=+@＝＋－＠-]|[\t\r\n]")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SIGNED_NUMBER = re.compile(r"[-+]\d+(\.\d+)?")


def write_jsonl(facts: Iterable[Fact], path: Path | None) -> None:
    _write_lines(facts, path)


def write_frames(facts: Iterable[Fact], path: Path | None) -> None:
    """As `write_jsonl`, but all the facts of a frame make one line."""
    _write_lines(grouped(facts), path)


def _write_lines(items: Iterable[Fact | Frame], path: Path | None) -> None:
    with replacing(path) as file:
        for item in items:
            for record in (
                [frame_to_dict(item)] if isinstance(item, Frame) else map(fact_to_dict, by_document(item))
            ):
                line = json.dumps(record, ensure_ascii=False)
                for separator in "\x85\u2028\u2029":  # Some readers end a line at these.
                    line = line.replace(separator, f"\\u{ord(separator):04x}")
                file.write(line + "\n")
            if path is None:  # The next program in a pipe gets each fact as it is found.
                file.flush()


def flatten(fact: Fact) -> dict[str, Any]:
    """A fact and its best evidence as single cells, named as in `CSV_COLUMNS`. Empty ones are left out."""
    record = fact_to_dict(fact)
    evidence = record.pop("evidence")
    best: dict[str, Any] = max(
        evidence, key=lambda piece: (piece["document"] == record["document"], piece["score"]), default={}
    )
    cells = best | record
    cells |= {
        "sentence": collapse(best.get("sentence", "")),
        "conflict": "true" if fact.conflict else "false",
        "premises": "; ".join(" | ".join(premise) for premise in record.get("premises", ())),
        "evidence_count": len(evidence),
        "documents": "; ".join(dict.fromkeys(piece["document"] for piece in evidence)),
        "meta": json.dumps(record["meta"], ensure_ascii=False) if fact.meta else "",
    }
    return {name: cells[name] for name in CSV_COLUMNS if cells.get(name, "") != ""}


def xml_text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def write_csv(facts: Iterable[Fact], path: Path | None) -> None:
    def rows() -> Iterator[Iterable[Any]]:
        yield CSV_COLUMNS
        for cells in map(flatten, facts):
            yield map(cells.get, CSV_COLUMNS)

    _write_spreadsheet(rows(), path)


def write_wide(facts: Iterable[Fact], path: Path | None) -> None:
    """A row per subject and a column per relation. A cell lists its objects, the likeliest first."""

    def rows() -> Iterator[Iterable[str]]:
        table: dict[str, dict[str, dict[str, float]]] = {}
        for fact in facts:
            scores = table.setdefault(collapse(fact.subject), {}).setdefault(fact.relation, {})
            name = collapse(fact.object)
            scores[name] = max(fact.score, scores.get(name, 0))
        relations = sorted({relation for row in table.values() for relation in row})
        yield ["subject", *relations]
        for subject, row in sorted(table.items()):
            cells = (row.get(relation, {}) for relation in relations)
            yield [subject, *("; ".join(sorted(cell, key=cell.__getitem__, reverse=True)) for cell in cells)]

    _write_spreadsheet(rows(), path)


def _write_spreadsheet(rows: Iterable[Iterable[Any]], path: Path | None) -> None:
    with replacing(path) as file:
        csv.writer(file, lineterminator="\n").writerows(map(_inert, row) for row in rows)


def _inert(cell: Any) -> Any:
    """The cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def write_parquet(facts: Iterable[Fact], path: Path | None) -> None:
    """A row per fact, with all its evidence as a list of structs."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def typed(kind: Any, names: str) -> list[tuple[str, Any]]:
        return [(name, kind) for name in names.split()]

    evidence = [
        *typed(pa.string(), "document sentence question"),
        *typed(pa.int64(), "sentence_start subject_start subject_end object_start object_end page"),
        ("score", pa.float64()),
    ]
    columns = [
        *typed(pa.string(), "document subject relation object"),
        ("score", pa.float64()),
        ("evidence", pa.list_(pa.struct(evidence))),
        *typed(pa.string(), "subject_type object_type value rule meta"),
        ("conflict", pa.bool_()),
        ("premises", pa.list_(pa.list_(pa.string()))),
    ]
    schema = pa.schema(columns, metadata={"askrel.format": "1"})
    records = (
        fact_to_dict(fact)
        | {
            "conflict": fact.conflict,
            "meta": json.dumps(dict(fact.meta), ensure_ascii=False) if fact.meta else None,
        }
        for fact in facts
    )
    with replacing(path, "wb") as file, pq.ParquetWriter(file, schema) as writer:
        while batch := list(islice(records, 10_000)):
            writer.write_table(pa.Table.from_pylist(batch, schema))
