"""`askrel store`: look at a store and correct it. No command here loads a model."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askrel.commands.console import printable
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
    width = max(map(len, ["relation", *relations]))
    for index, (name, cells) in enumerate(relations.items()):
        if not index:
            print("relation".ljust(width), *(f"{heading:>10}" for heading in cells))
        shown = ("-" if cell is None else f"{round(cell, 4):,}" for cell in cells.values())
        print(printable(name).ljust(width), *(f"{cell:>10}" for cell in shown))


@app.command()
def accept(store: StoreArgument, subject: str, relation: str, object: str, undo: _Undo = False) -> None:
    """Keep a fact or a candidate whatever the threshold, with a score of 1."""
    base = opened(store)
    (base.undo if undo else base.accept)(subject, relation, object)


@app.command()
def reject(store: StoreArgument, subject: str, relation: str, object: str, undo: _Undo = False) -> None:
    """Leave a fact out, with whatever rules derived from it."""
    base = opened(store)
    (base.undo if undo else base.reject)(subject, relation, object)


@app.command()
def merge(
    store: StoreArgument,
    name: Annotated[str, typer.Argument(help="The entity whose name is kept.")],
    others: Annotated[list[str], typer.Argument(help="The entities that are the same one.")],
) -> None:
    """Make several entities one."""
    opened(store).merge(name, *others)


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


@app.command()
def threshold(
    store: StoreArgument,
    value: Annotated[float | None, typer.Argument(min=0, max=1, help="The lowest score of a fact.")] = None,
    relation: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A relation to set it for.", show_default="all")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the schema's or the model's.")] = False,
) -> None:
    """Change thresholds without reading again."""
    if reset == (value is not None):
        raise AskrelError("Give either a threshold or --reset. `askrel store info` shows the present ones.")
    opened(store).set_threshold(value, relations=relation or None)


@app.command()
def remove(
    store: StoreArgument,
    documents: Annotated[list[str], typer.Argument(help="Document ids, files or folders.")],
) -> None:
    """Remove documents and their facts from the store. Their files are not touched."""
    print(f"Removed {counted(opened(store).remove(*documents), 'document')}.", file=sys.stderr)
