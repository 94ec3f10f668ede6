"""`askrel split`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from askrel.commands.console import progress, skipping


def split(
    inputs: Annotated[list[Path], typer.Argument(help="Folders from `askrel generate`, UW rows or SQuAD.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    by: Annotated[
        Literal["entity", "template", "relation"], typer.Option(help="What to hold out.")
    ] = "entity",
    folds: Annotated[int, typer.Option(min=1, max=50, help="One fold tests a fifth; several test all.")] = 1,
    train_only: Annotated[
        list[Path] | None, typer.Option(help="More rows for training, less whatever is held out.")
    ] = None,
    seed: int = 0,
) -> None:
    """Cut examples into train, dev and test, and check that nothing leaks."""
    from askrel.data_gen.split import PARTS
    from askrel.data_gen.split_folders import write_split

    with skipping() as on_error:
        with progress("Rows") as on_progress:
            planned = write_split(
                inputs,
                output,
                by,
                folds=folds,
                seed=seed,
                train_only=train_only or (),
                on_error=on_error,
                on_progress=on_progress,
            )
        for number, fold in enumerate(planned, 1):
            sizes = ", ".join(f"{name} {fold.parts.count(part):,}" for part, name in enumerate(PARTS))
            lines = [f"{output / f'fold-{number}' if folds > 1 else output}: {sizes}; no leaks"]
            lines += (f"  left out {count:,} rows: {reason}" for reason, count in fold.left_out.items())
            print(*lines, sep="\n", file=sys.stderr)
        if few := planned[0].too_few_templates:
            print(
                f"Relations with too few templates ({len(few)}): {', '.join(map(repr, few))}", file=sys.stderr
            )
