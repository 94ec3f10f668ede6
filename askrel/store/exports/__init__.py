"""Facts as files for other programs."""

import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from askrel.errors import AskrelError
from askrel.files import label
from askrel.records import Fact
from askrel.store.exports import graphs, report, rows, turtle, workbook

FORMATS: dict[str, Callable[[Iterable[Fact], Path | None], None]] = {
    "jsonl": rows.write_jsonl,
    "csv": rows.write_csv,
    "wide": rows.write_wide,
    "xlsx": workbook.write_xlsx,
    "parquet": rows.write_parquet,
    "turtle": turtle.write_turtle,
    "neo4j": graphs.write_neo4j,
    "graphml": graphs.write_graphml,
    "html": report.write_html,
    "frames": rows.write_frames,
}

_SUFFIXES = {f".{name}": name for name in ("jsonl", "csv", "xlsx", "parquet", "graphml", "html")}
_SUFFIXES |= {".ttl": "turtle", ".htm": "html"}
_OTHER_FORMATS = re.compile(
    r"\.(xlsm?|ods|tsv|feather|arrow|pkl|db|sql(ite3?)?|gexf|gml|dot|gv|cypher|xml|rdf|owl|nt|n3|jsonld"
    r"|ya?ml|toml|md|pdf|docx?|png|svg|gz|zip)"
)


def export(facts: Iterable[Fact], format: str, path: str | Path | None = None) -> None:
    """Write facts to `path`, or to stdout if it is None or "-". An old file is replaced only on success."""
    target = None if path is None or str(path) == "-" else Path(path)
    check_format(format, target)
    FORMATS[format](facts, target)


def check_format(format: str, path: Path | None) -> None:
    """Refuse a format that does not exist, or cannot go there."""
    if format not in FORMATS:
        raise AskrelError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if format == "neo4j" and (path is None or path.is_file()):
        raise AskrelError("Neo4j import files go in a folder. Name one with -o.")
    if format in ("parquet", "xlsx") and path is None and sys.stdout.isatty():
        raise AskrelError(f"The {format} format is not text. Name a file with -o.")


def format_for(path: str | Path) -> str:
    """The format that a file's name asks for; JSONL if it asks for none."""
    if _OTHER_FORMATS.fullmatch(suffix := Path(path).suffix.lower()):
        raise AskrelError(
            f"{label(path)}: askrel does not export {suffix} files. End the name in one of"
            f" {' '.join(_SUFFIXES)}, or name a format."
        )
    return _SUFFIXES.get(suffix, "jsonl")
