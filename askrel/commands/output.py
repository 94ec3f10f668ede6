"""Where `extract` and `export` put their facts, and in which format."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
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
        help="table, jsonl, frames (a JSON line per frame), csv, xlsx, wide (subject by relation),"
        " parquet, turtle, neo4j, graphml or html.",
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
        from askrel.store.exports import check_format, format_for

        path = None if str(path) == "-" else path
        format = (
            format or (format_for(path) if path else "table" if sys.stdout.isatty() else "jsonl")
        ).lower()
        if format != "table":
            check_format(format, path)
        if path and format != "neo4j":
            if path.is_dir():
                raise AskrelError(f"{label(path)}: this is a folder. Name a file to write.")
            if (path.is_file() or not path.exists()) and not _is_writable_folder(_real(path).parent):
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
            self.spare(f"{_real(store)}{ending}", "the store")

    def write(self, facts: Iterable[Fact], *, by_document: bool) -> None:
        """Whatever stops the first fact comes before the first byte of output."""
        first = list(islice(facts := iter(facts), 1))
        if self.format == "table":
            from askrel.commands.table import write_table

            write_table(chain(first, facts), self.path, by_document=by_document)
        else:
            from askrel.store.exports import export

            export(chain(first, facts), self.format, self.path)
            if not first and (self.path or sys.stderr.isatty()):
                print("No facts.", file=sys.stderr)


def same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else _real(one) == _real(other)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, this bears a loop of links.


def _is_writable_folder(folder: Path) -> bool:
    return folder.is_dir() and os.access(folder, os.W_OK)
