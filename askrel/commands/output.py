"""Where `extract` and `export` put their facts, and in which format."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from askrel.errors import AskrelError
from askrel.records import Fact

FormatOption = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="FORMAT",
        help="table, jsonl, frames (a JSON line per frame), csv, wide (subject by relation), parquet, turtle,"
        " neo4j, graphml or html.",
        show_default="from the output's ending; a table on a terminal; else jsonl",
    ),
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
]


@dataclass(frozen=True)
class Output:
    format: str
    path: Path | None

    @classmethod
    def chosen(cls, format: str | None, path: Path | None) -> "Output":
        """The output that the options ask for, refused now if it could not be written later."""
        from askrel.files import label
        from askrel.store.exports import FORMATS, format_for

        path = None if str(path) == "-" else path
        format = (
            format or format_for(path) or ("jsonl" if path or not sys.stdout.isatty() else "table")
        ).lower()
        if format not in ("table", *FORMATS):
            raise AskrelError(f"There is no format {format!r}. Choose from table, {', '.join(FORMATS)}.")
        if format == "neo4j" and (path is None or path.is_file()):
            raise AskrelError("Neo4j import files go in a folder. Name one with -o.")
        if format == "parquet" and path is None and sys.stdout.isatty():
            raise AskrelError("Parquet is not text. Name a file with -o.")
        if path and format != "neo4j":
            if path.is_dir():
                raise AskrelError(f"{label(path)}: this is a folder. Name a file to write.")
            if (path.is_file() or not path.exists()) and not _is_writable_folder(path.resolve().parent):
                raise AskrelError(f"{label(path)}: cannot be written. Check its folder and permissions.")
        return cls(format, path)

    @property
    def files(self) -> list[Path]:
        if self.path is None:
            return [redirected] if (redirected := Path("/dev/stdout")).is_file() else []
        return (
            [self.path / "nodes.csv", self.path / "relationships.csv"]
            if self.format == "neo4j"
            else [self.path]
        )

    def spare(self, path: str | Path | None, role: str) -> None:
        """Refuse to write over a file that the command needs, under whatever name."""
        if path is not None and any(same_file(file, Path(path)) for file in self.files):
            raise AskrelError(f"{self.path or 'stdout'}: this is {role}. Send the output somewhere else.")

    def spare_store(self, store: Path) -> None:
        for ending in ("", "-wal", "-shm"):
            self.spare(f"{store.resolve()}{ending}", "the store")

    def write(self, facts: Iterable[Fact], *, by_document: bool) -> None:
        if self.format == "table":
            from askrel.commands.table import write_table

            write_table(facts, self.path, by_document=by_document)
        else:
            from askrel.store.exports import export

            export(facts, self.format, self.path)


def same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def _is_writable_folder(folder: Path) -> bool:
    return folder.is_dir() and os.access(folder, os.W_OK)
