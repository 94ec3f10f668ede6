"""Options that several commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askrel.commands.console import complain
from askrel.errors import AskrelError

if TYPE_CHECKING:
    from askrel.querify.schema import Schema

SchemaFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A TOML schema.")]
Relations = Annotated[
    list[str] | None,
    typer.Option(
        metavar="A,B",
        help="Built-in relations; with --schema, those of it to use. Only these compete for an answer.",
    ),
]
Model = Annotated[
    str | None,
    typer.Option(
        help="`large`, or an extractive QA checkpoint by hub name or folder.",
        show_default="askrel's own reader",
    ),
]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or mps.", show_default="a GPU if there is one")]
Precision = Annotated[
    str | None, typer.Option(help="int8, fp16, bf16 or fp32.", show_default="int8 on a CPU, fp16 on a GPU")
]
Threshold = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="The lowest score to keep.", show_default="chosen for the model"),
]

ENGLISH_MODELS = (None, "large")
"""askrel's own readers. Another model may read any language."""


def warn_if_foreign(text: str | None, model: str | None) -> None:
    """A file in another language is skipped. A text that the user typed is read all the same."""
    from askrel.extract.language import is_foreign

    if text and model in ENGLISH_MODELS and is_foreign(text):
        complain("The text is not English, and the model reads English. Give a multilingual --model.")


def input_paths(inputs: list[str] | None, text: str | None) -> list[str]:
    """The paths to read: stdin if no file or text is given, unless that is a terminal."""
    from askrel.files import check_text

    check_text(text or "", "--text")
    if text is None and not inputs and sys.stdin.isatty():
        raise AskrelError("There is nothing to read. Give files, or --text TEXT, or pipe a text in.")
    return inputs or (["-"] if text is None else [])


def chosen_schema(path: Path | None, relations: list[str], threshold: float | None) -> "Schema":
    """The chosen relations. A threshold on the command line comes before those in the schema."""
    from askrel.querify.schema import Schema

    names = [name.strip() for each in relations for name in each.split(",") if name.strip()]
    if path is None and not names:
        raise AskrelError(
            "Say what to look for, with --schema FILE or --relations a,b. `askrel templates list` shows the"
            " built-in relations."
        )
    schema = Schema.load(path) if path else Schema.builtin(*names)
    if path and names:
        schema = schema.only(names)
    return schema.with_threshold(threshold)
