"""Facts as a table for people, with the subject and object highlighted in the evidence."""

import sys
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, pairwise
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from askrel.commands.console import printable
from askrel.files import replacing
from askrel.records import Evidence, Fact

CONTEXT = 80
"""Characters of evidence shown on each side of a highlighted name."""

_SUBJECT, _OBJECT = "bold cyan", "bold green"


def write_table(facts: Iterable[Fact], path: Path | None, *, by_document: bool) -> None:
    """Rows appear as they come, in columns of fixed width: under each document's id, or with it."""
    with replacing(path) as file:
        console = Console(file=file, width=None if file.isatty() else 160, highlight=False)

        def show(item: Table | Text) -> None:
            with console.capture() as capture:  # Printing directly would go around a progress bar's guard.
                console.print(item)
            file.writelines(f"{line.rstrip()}\n" for line in capture.get().splitlines())

        first = True
        for document, group in groupby(facts, key=lambda fact: fact.document if by_document else None):
            if first:
                show(_table(console.width, [], header=True))
            if document is not None and not (first and document in ("text", "stdin")):
                show(Text(printable(document), "underline"))
            while rows := [_row(fact, cite=not by_document) for fact in islice(group, 200)]:
                show(_table(console.width, rows, header=False))
            first = False
    if first:
        print("No facts.", file=sys.stderr)


def _table(width: int, rows: list[list[Text]], *, header: bool) -> Table:
    table = Table(box=None, show_header=header, expand=True, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in ("Subject", "Relation", "Object"):
        table.add_column(heading, width=min(28, max(width // 6 + 1, 6)), overflow="fold")
    table.add_column("Score", width=5)
    table.add_column("Evidence", ratio=1, overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _row(fact: Fact, *, cite: bool) -> list[Text]:
    """Every cell is `Text`, so that nothing in a document is taken for markup."""
    object = Text(printable(fact.object), _OBJECT)
    if fact.value and fact.value != fact.object:
        object.append(f" ({fact.value})", "not bold dim")
    if fact.conflict:
        object.append(" conflict", "red")
    if fact.rule:
        premises = "; ".join(" ".join(premise) for premise in fact.premises)
        evidence = Text(printable(f"Derived ({fact.rule}) from {premises}"), "italic")
    else:
        best = max(fact.evidence, key=lambda piece: piece.score)
        evidence = Text.assemble(*_highlighted(best))
        notes = [best.document] * cite + [f"page {best.page}"] * bool(best.page)
        notes += [f"{len(fact.evidence) - 1} more"] * (len(fact.evidence) > 1)
        evidence.append(f" ({printable(', '.join(notes))})" if notes else "", "dim")
    subject = Text(printable(fact.subject), _SUBJECT)
    return [subject, Text(printable(fact.relation)), object, Text(f"{fact.score:.2f}"), evidence]


def _highlighted(evidence: Evidence) -> Iterator[tuple[str, str]]:
    """The sentence in pieces, each with its style. Long stretches between the names are cut short."""
    text, offset = evidence.sentence, evidence.sentence_start
    marks = {
        _OBJECT: range(evidence.object_start - offset, evidence.object_end - offset),
        _SUBJECT: range(evidence.subject_start - offset, evidence.subject_end - offset),
    }
    cuts = {cut for mark in marks.values() for cut in (mark.start, mark.stop) if 0 < cut < len(text)}
    for start, end in pairwise(sorted({0, len(text), *cuts})):
        piece, style = text[start:end], next((style for style, mark in marks.items() if start in mark), "")
        if not style and len(piece) > 2 * CONTEXT:
            head, tail = piece[:CONTEXT].rpartition(" ")[0], piece[-CONTEXT:].partition(" ")[2]
            piece = f"{head if start else ''} … {tail if end < len(text) else ''}"
        lead, trail = start and piece[0].isspace(), piece[-1].isspace() and not piece.isspace()
        yield " " * lead + printable(piece) + " " * trail, style
