"""`askrel export`: a store's facts, each once, for people or for other programs."""

from typing import Annotated

import typer

from askrel.commands.output import FormatOption, Output, OutputOption
from askrel.commands.store import StoreArgument, opened


def export(
    store: StoreArgument,
    format: FormatOption = None,
    output: OutputOption = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, help="The lowest score to give, for every relation.", show_default="the store's"
        ),
    ] = None,
    subject: Annotated[str | None, typer.Option(metavar="NAME", help="Only facts about this entity.")] = None,
    relation: Annotated[str | None, typer.Option(metavar="NAME", help="Only facts of this relation.")] = None,
    object: Annotated[str | None, typer.Option(metavar="NAME", help="Only facts with this object.")] = None,
) -> None:
    """Write a store's facts, merged across documents, with all their evidence."""
    out = Output.chosen(format, output)
    out.spare_store(store)
    facts = opened(store).facts(subject=subject, relation=relation, object=object, threshold=threshold)
    out.write(facts, by_document=False)
