"""`askrel train`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from askrel.commands import options
from askrel.commands.console import progress, skipping
from askrel.errors import AskrelError

Base = Annotated[
    str | None,
    typer.Option(
        help="The checkpoint to start from, by hub name or folder.", show_default="deepset/tinyroberta-squad2"
    ),
]
Epochs = Annotated[float, typer.Option(min=0.01, max=1000, help="Passes over the training examples.")]
Rank = Annotated[int, typer.Option(min=1, max=1024, help="The rank of LoRA.")]
Frozen = Annotated[int, typer.Option(min=0, help="How many of the lowest layers to leave as they are.")]
LearningRate = Annotated[float | None, typer.Option(min=0, show_default="4e-4; 5e-5 with --full")]


def train(
    inputs: Annotated[
        list[Path], typer.Argument(help="A split's folder, folders from `askrel generate`, UW rows or SQuAD.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write, for --model.")],
    dev: Annotated[
        Path | None,
        typer.Option(help="Rows on which the best weights are chosen.", show_default="the split's"),
    ] = None,
    base: Base = None,
    full: Annotated[
        bool, typer.Option("--full", help="Train every layer's weights instead of LoRA.")
    ] = False,
    rank: Rank = 16,
    frozen: Frozen = 0,
    epochs: Epochs = 1.0,
    learning_rate: LearningRate = None,
    device: options.Device = None,
    seed: int = 0,
) -> None:
    """Train a reader. After a kill, the same command goes on where it was."""
    from askrel.data_gen.split import row_key
    from askrel.data_gen.storage import read_examples

    splits = [path for path in inputs if (path / "train").is_dir() and (path / "dev").is_dir()]
    paths = [path / "train" if path in splits else path for path in inputs]
    dev_paths = [dev] if dev else [path / "dev" for path in splits]
    with skipping() as on_error:  # Every malformed row is named, and then nothing is trained.
        examples, held = (
            [example for path in group for example in read_examples(path, on_error=on_error)]
            for group in (paths, dev_paths)
        )
    for rows, group in ((examples, paths), (held, dev_paths)):
        if group and not any(example.answers for example in rows):
            lack = "no row has an answer" if rows else "there are no rows"
            raise AskrelError(f"{', '.join(map(str, group))}: {lack}. Give rows with positives among them.")
    if shared := set(map(row_key, held)).intersection(map(row_key, examples)):
        raise AskrelError(f"{len(shared):,} dev rows are training rows too. Make both with `askrel split`.")
    check_output(output)

    from askrel.eval.outcomes import f1_on
    from askrel.rcmodel import trainer
    from askrel.rcmodel.training import Settings

    settings = Settings(
        base=base or Settings.base,
        rank=None if full else rank,
        frozen=frozen,
        epochs=epochs,
        learning_rate=learning_rate,
        seed=seed,
        device=device,
    )
    print(f"Training on {len(examples):,} examples, with {len(held):,} for dev.", file=sys.stderr)
    with progress("Training") as on_progress:
        card = trainer.train(
            examples, output, settings=settings, score=f1_on(held) if held else None, on_progress=on_progress
        )
    kept = f"the best weights on dev, F1 {100 * card.figures['dev']:.1f}" if held else "the last weights"
    print(f"Wrote {output} with {kept}. Use it with --model {output}", file=sys.stderr)


def check_output(folder: Path) -> None:
    """Training writes a README.md, so the folder must be new or training's own."""
    names = [item.name for item in folder.iterdir()] if folder.exists() else []
    if names and not any(name == "card.json" or name.startswith("resume-") for name in names):
        raise AskrelError(f"{folder}: holds files that are not a reader's. Name a new folder.")
