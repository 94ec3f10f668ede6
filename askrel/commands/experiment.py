"""`askrel experiment`"""

import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from askrel.commands import options, papers
from askrel.commands.console import progress, skipping
from askrel.commands.train import Base, Epochs


def experiment(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for results, table and plots.")],
    rows: Annotated[
        list[Path] | None,
        typer.Argument(help="UW rows or folders of examples. With none, the table and plots are redrawn."),
    ] = None,
    base: Base = None,
    epochs: Epochs = 2.0,
    folds: Annotated[int, typer.Option(min=1, max=5, help="How many of the five relation folds to run.")] = 3,
    sample: Annotated[int, typer.Option(min=1, help="The most rows to use; drawn at random.")] = 200_000,
    skip: Annotated[
        list[str] | None,
        typer.Option(
            help="A system to leave for later: random-entity, relation-id, relation-name, single-template,"
            " multiple-templates, untuned or bidaf."
        ),
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="Runs at a time; several can share a GPU.")] = 1,
    device: options.Device = None,
    seed: int = 0,
) -> None:
    """Run the experiments of Levy et al. (2017). After a kill, the same command goes on where it was."""
    from askrel import files
    from askrel.eval.report import markdown
    from askrel.eval.results import Results

    with skipping() as on_error:
        if rows:
            from askrel.data_gen.storage import read_examples, read_inverses
            from askrel.eval.experiments import Design, draw, run_experiments

            with skipping() as on_bad_row:
                read = chain.from_iterable(read_examples(path, on_error=on_bad_row) for path in rows)
                examples, total = draw(read, sample, seed=seed)
            print(f"Using {len(examples):,} of {total:,} rows, one for each fact.", file=sys.stderr)
            design = Design(base=base or Design.base, epochs=epochs, seed=seed, device=device)
            with progress("Runs") as on_progress:
                run_experiments(
                    examples,
                    output,
                    design,
                    folds=folds,
                    skip=skip or (),
                    inverses=read_inverses(rows),
                    jobs=jobs,
                    on_error=on_error,
                    on_progress=on_progress,
                )
        results = Results.load(output)
        with files.replacing(output / "table.md") as file:
            file.write(table := markdown(results))
        print(table)
        if papers.can_plot():
            from askrel.eval.plots import plot

            plot(results, output)
