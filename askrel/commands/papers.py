"""`askrel score` and `askrel reproduce`, to which each paper's module adds its own subcommand."""

from pathlib import Path
from typing import Annotated

import typer

from askrel import extras
from askrel.commands.console import complain
from askrel.errors import AskrelError

score = typer.Typer(help="Score predictions as a shared task's own scorer does.", no_args_is_help=True)
reproduce = typer.Typer(help="Train and measure what a paper's table reports.", no_args_is_help=True)

Data = Annotated[Path, typer.Argument(help="The folder that holds each corpus's own folder.")]
Work = Annotated[
    Path, typer.Option("--output", "-o", help="The folder for models and results. A second run resumes.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def can_plot() -> bool:
    """Without the plots extra, the tables are still worth having."""
    try:
        extras.require("plots")
    except AskrelError as error:
        complain(f"No plots were drawn. {error}")
        return False
    return True
