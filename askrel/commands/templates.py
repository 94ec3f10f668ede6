"""`askrel templates`: the relations of the built-in library or of a schema."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askrel.commands import authoring
from askrel.errors import AskrelError

if TYPE_CHECKING:
    from askrel.querify.schema import Schema

app = typer.Typer(help="Show, write and try out relations and their questions.", no_args_is_help=True)


class Format(StrEnum):
    TABLE = "table"
    TOML = "toml"
    JSON = "json"


@app.command("list")
def list_templates(
    query: Annotated[
        list[str] | None,
        typer.Argument(
            help="Words to look for in names, descriptions, questions and types; or a Wikidata id."
        ),
    ] = None,
    schema: Annotated[
        Path | None, typer.Option(metavar="FILE", help="List this schema instead of the built-in library.")
    ] = None,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="toml prints a schema that you can save and edit.")
    ] = Format.TABLE,
) -> None:
    """Show the built-in relations, or those that match a query."""
    from askrel import files
    from askrel.querify.builtin import aliases
    from askrel.querify.schema import Schema
    from askrel.querify.search import search

    shown = Schema.load(schema) if schema else Schema.builtin()
    if words := " ".join(query or ()).strip():
        names = search(shown, words, aliases=None if schema else aliases())
        if not names:
            raise AskrelError(f"no relation matches {words!r}. Try another word, or none to list them all.")
        shown = shown.only(names) if schema else Schema.builtin(*names)
    with files.replacing(None) as out:
        if format is Format.TOML:
            out.write(shown.dumps())
        elif format is Format.JSON:
            print(json.dumps(shown.to_dict(), indent=2, ensure_ascii=False), file=out)
        else:
            _print_table(shown)


for command in (authoring.add, authoring.suggest, authoring.check):
    app.command()(command)


def _print_table(schema: "Schema") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in ("Relation", "Subject → object", "Questions"):
        table.add_column(heading, overflow="fold")
    for relation in schema.relations.values():
        sides = (", ".join(side) or "any" for side in (relation.subject, relation.object))
        chains = (f"derived from {', then '.join(chain)}" for chain in relation.chains)
        table.add_row(
            Text.assemble((relation.name, "bold"), (f"\n{relation.wikidata or ''}".rstrip(), "dim")),
            Text("\n→ ".join(sides)),
            Text("\n".join([*relation.questions, *chains])),
        )
    for frame in schema.frames.values():
        kind, found_by = "intent" if frame.intent else "event", [", ".join(frame.triggers), *frame.questions]
        table.add_row(
            Text.assemble((frame.name, "bold"), f" ({kind})"), "", Text("\n".join(filter(None, found_by)))
        )
        for role, questions in frame.roles.items():
            table.add_row(Text(f"{frame.name}.{role}"), "", Text("\n".join(questions)))
    for name, questions in schema.types.items():
        table.add_row(Text(f"{name} (type)"), "", Text("\n".join(questions)))
    # Piped output is not wrapped, so that grep finds whole names and questions.
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)
