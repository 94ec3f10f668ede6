"""Facts as files for other programs."""

from collections.abc import Callable, Iterable
from pathlib import Path

from askrel.errors import AskrelError
from askrel.records import Fact
from askrel.store.exports import graphs, report, rows, turtle

FORMATS: dict[str, Callable[[Iterable[Fact], Path | None], None]] = {
    "jsonl": rows.write_jsonl,
    "csv": rows.write_csv,
    "wide": rows.write_wide,
    "parquet": rows.write_parquet,
    "turtle": turtle.write_turtle,
    "neo4j": graphs.write_neo4j,
    "graphml": graphs.write_graphml,
    "html": report.write_html,
    "frames": rows.write_frames,
}

_SUFFIXES = {f".{name}": name for name in ("jsonl", "csv", "parquet", "graphml", "html")} | {".ttl": "turtle"}


def export(facts: Iterable[Fact], format: str, path: str | Path | None = None) -> None:
    """Write facts to `path`, or to stdout if it is None or "-". An old file is replaced only on success."""
    if format not in FORMATS:
        raise AskrelError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    FORMATS[format](facts, None if path is None or str(path) == "-" else Path(path))


def format_for(path: str | Path | None) -> str | None:
    """The format that a file's name asks for, if it asks for one."""
    return _SUFFIXES.get(Path(path or "").suffix.lower())
