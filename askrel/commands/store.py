"""`askrel store`: look at a store and correct it. No command here loads a model."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askrel.commands.console import printable, skipping
from askrel.errors import AskrelError

if TYPE_CHECKING:
    from askrel.extract.knowledge import KnowledgeBase

app = typer.Typer(
    help="Look at a store and correct it. Corrections outlast re-extraction.", no_args_is_help=True
)

StoreArgument = Annotated[Path, typer.Argument(help="A file that `askrel extract --store` made.")]
_Undo = Annotated[bool, typer.Option("--undo", help="Take the decision back.")]


def opened(store: Path) -> "KnowledgeBase":
    from askrel.extract.knowledge import KnowledgeBase

    return KnowledgeBase(store, create=False)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def print_columns(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Text to the left, and numbers to the right. None is a dash."""

    def shown(cell: object) -> str:
        if isinstance(cell, int | float):
            return f"{round(cell, 4):,}"
        return "-" if cell is None else printable(str(cell))

    columns = []
    for heading, *cells in zip(headings, *rows, strict=True):
        texts = list(map(shown, [heading, *cells]))
        pad = str.ljust if any(isinstance(cell, str) for cell in cells) else str.rjust
        width = max(map(len, texts))
        columns.append([pad(text, width) for text in texts])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())


@app.command()
def info(
    store: StoreArgument, as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False
) -> None:
    """Count the documents, and each relation's candidates and facts."""
    found = opened(store).info()
    relations = {name: each._asdict() for name, each in found.relations.items()}
    if as_json:
        print(json.dumps(found._asdict() | {"relations": relations}))
        return
    print(f"{counted(found.documents, 'document')}, {counted(found.decisions, 'decision')}")
    if relations:
        headings = ["relation", *next(iter(relations.values()))]
        print_columns(headings, [[name, *cells.values()] for name, cells in relations.items()])


@app.command()
def accept(store: StoreArgument, subject: str, relation: str, object: str, undo: _Undo = False) -> None:
    """Keep a fact or a candidate whatever the threshold, with a score of 1."""
    base = opened(store)
    (base.undo if undo else base.accept)(subject, relation, object)
    _say(f"{'Undecided' if undo else 'Accepted'}: {subject} | {relation} | {object}")


@app.command()
def reject(store: StoreArgument, subject: str, relation: str, object: str, undo: _Undo = False) -> None:
    """Leave a fact out, with whatever rules derived from it."""
    base = opened(store)
    (base.undo if undo else base.reject)(subject, relation, object)
    _say(f"{'Undecided' if undo else 'Rejected'}: {subject} | {relation} | {object}")


@app.command()
def add(store: StoreArgument, subject: str, relation: str, object: str) -> None:
    """Add a fact that was missed, marked as yours. `reject` takes it out again."""
    opened(store).add_fact(subject, relation, object)
    _say(f"Added: {subject} | {relation} | {object}")


@app.command()
def judge(
    store: StoreArgument,
    table: Annotated[Path, typer.Argument(help="Columns subject, relation, object and verdict (yes or no).")],
) -> None:
    """Accept and reject many facts at once, such as an export that you marked in a spreadsheet."""
    from askrel.authoring import decisions

    with skipping() as on_error:
        count = decisions.judge(opened(store), table, on_error=on_error)
        _say(f"Recorded {counted(count, 'decision')}.")


@app.command()
def merge(
    store: StoreArgument,
    name: Annotated[str, typer.Argument(help="The entity whose name is kept.")],
    others: Annotated[list[str], typer.Argument(help="The entities that are the same one.")],
) -> None:
    """Make several entities one."""
    opened(store).merge(name, *others)
    _say(f"Merged into {name}: {'; '.join(others)}")


@app.command()
def split(
    store: StoreArgument,
    name: str,
    document: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A document, file or folder where the name means another entity."),
    ] = None,
) -> None:
    """Part a name from the others of its entity, or part its mentions in some documents."""
    opened(store).split(name, documents=document or ())
    _say(f"Set apart: {name}")


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise AskrelError(f"{text!r} is not a threshold. Write it as in: 0.5 --relation NAME") from None


@app.command()
def threshold(
    store: StoreArgument,
    value: Annotated[
        float | None, typer.Argument(parser=_number, metavar="[VALUE]", help="The lowest score of a fact.")
    ] = None,
    relation: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A relation to set it for.", show_default="all")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the schema's or the model's.")] = False,
    precision: Annotated[
        float | None,
        typer.Option(metavar="0.9", help="Choose each relation's from its accepted and rejected facts."),
    ] = None,
) -> None:
    """Change thresholds without reading again: to a value, or to reach a precision."""
    if reset + (value is not None) + (precision is not None) != 1:
        raise AskrelError(
            "Give either a threshold or --reset or --precision. `askrel store info` shows the present ones."
        )
    if precision is None:
        opened(store).set_threshold(value, relations=relation or None)
        _say(
            f"The threshold of {', '.join(relation or ['every relation'])} is {'reset' if reset else value}."
        )
    else:
        _reach(opened(store), precision, relation or None)


def _reach(base: "KnowledgeBase", precision: float, relations: list[str] | None) -> None:
    from askrel.authoring.decisions import advise_thresholds

    rows, settings = [], advise_thresholds(base, precision=precision, relations=relations)
    for name, (accepted, rejected, before, point, reason) in settings.items():
        if point:
            base.set_threshold(point.threshold, relations=[name])
        after = (
            [point.threshold, round(point.precision, 2), round(point.recall, 2)]
            if point
            else [before, None, None]
        )
        rows.append([name, accepted, rejected, before, *after, reason and f"unchanged: {reason}"])
    print_columns(["relation", "accepted", "rejected", "before", "after", "precision", "recall", ""], rows)
    if not any(each.point for each in settings.values()):
        raise AskrelError("No threshold was set. Judge more facts, or ask for a lower precision.")


@app.command()
def remove(
    store: StoreArgument,
    documents: Annotated[list[str], typer.Argument(help="Document ids, files or folders.")],
) -> None:
    """Remove documents and their facts from the store. Their files are not touched."""
    _say(f"Removed {counted(opened(store).remove(*documents), 'document')}.")


@app.command()
def drop(store: StoreArgument, relations: list[str]) -> None:
    """Remove relations and their facts from the store."""
    opened(store).drop(*relations)
    _say(f"Dropped {', '.join(relations)}.")


def _say(done: str) -> None:
    print(printable(done), file=sys.stderr)
