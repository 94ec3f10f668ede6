"""Options that several commands share."""

import sys
from typing import Annotated

import typer

from askrel.errors import AskrelError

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


def input_paths(inputs: list[str] | None, text: str | None) -> list[str]:
    """The paths to read: stdin if no file or text is given, unless that is a terminal."""
    if text is None and not inputs and sys.stdin.isatty():
        raise AskrelError("There is nothing to read. Give files, or --text TEXT, or pipe a text in.")
    return inputs or (["-"] if text is None else [])
