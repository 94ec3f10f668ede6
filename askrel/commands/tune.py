"""`askrel tune`: fine-tune the reader on a store's accepted and rejected facts."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from askrel.commands import options
from askrel.commands.console import progress
from askrel.commands.store import StoreArgument, counted, opened, print_columns
from askrel.commands.train import Epochs, check_output


def tune(
    store: StoreArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write, for --model.")],
    relation: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A relation to tune.", show_default="all that have decisions"),
    ] = None,
    epochs: Epochs = 3.0,
    model: options.Model = None,
    device: options.Device = None,
    seed: int = 0,
) -> None:
    """Fine-tune on a store's accepted and rejected facts, and show every relation before and after."""
    base = opened(store)
    check_output(output)
    from askrel.authoring import tuning

    with progress("Tuning") as on_progress:
        result = tuning.tune(
            base,
            output,
            model=model,
            relations=relation or None,
            epochs=epochs,
            device=device,
            seed=seed,
            on_progress=on_progress,
        )
    parts = {
        "tuned: held-out decisions agreed with": result.tuned,
        "other: decisions agreed with": result.other_decisions,
        "other: sampled candidates kept": result.other_facts,
        "other: everyday questions right": {"(built-in)": result.everyday},
    }
    print_columns(
        ["relation", "measure", "of", "before", "after"],
        [[name, measure, *change] for measure, changes in parts.items() for name, change in changes.items()],
    )
    if sum(change.after - change.before for change in result.tuned.values()) > 0:
        advice = f"extract again with --model {output}, then set its thresholds again"
    else:
        advice = "the held-out decisions show no gain, so keep the present model, or review more facts"
    decisions = counted(result.trained_on, "decision")
    print(f"Wrote {output}, tuned on {decisions}. The store is unchanged: {advice}.", file=sys.stderr)
