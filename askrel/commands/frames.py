"""`askrel train-tagger` and `askrel reproduce tagprime`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from askrel.commands import options, papers
from askrel.commands.console import progress, skipping
from askrel.commands.train import Base, Frozen, Rank, check_output
from askrel.errors import AskrelError


def train_tagger(
    inputs: Annotated[list[Path], typer.Argument(help="JSON lines of texts with their frames.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write, for --model.")],
    dev: Annotated[Path | None, typer.Option(help="Other texts, on which the tagger is scored.")] = None,
    corpus: Annotated[
        Literal["mtop", "phee", "conll04"] | None, typer.Option(help="The files are this corpus's own.")
    ] = None,
    priming: Annotated[
        Literal["none", "condition", "relationship"],
        typer.Option(help="What a pass is told: nothing, the frame and its trigger, or also one role."),
    ] = "condition",
    split: Annotated[
        int, typer.Option(min=0, help="With relationship priming: the low layers that all roles share.")
    ] = 0,
    base: Base = None,
    rank: Rank = 32,
    frozen: Frozen = 1,
    epochs: Annotated[
        float | None,
        typer.Option(
            min=0.01, max=1000, help="Passes over the texts.", show_default="3 to 40; more for fewer texts"
        ),
    ] = None,
    learning_rate: Annotated[float | None, typer.Option(min=0, show_default="2.5e-4")] = None,
    device: options.Device = None,
    seed: int = 0,
) -> None:
    """Train a tagger of frames. After a kill, the same command goes on where it was."""
    from askrel.data_gen.corpora.frames import READERS
    from askrel.data_gen.framed import read_framed

    with skipping() as on_error:  # Every malformed row is named, and then nothing is trained.
        texts, held = (
            [
                each
                for path in group
                for each in (
                    READERS[corpus](path, natural=True, on_error=on_error)
                    if corpus
                    else read_framed(path, on_error=on_error)
                )
            ]
            for group in (inputs, [dev] if dev else [])
        )
    seen = {each.text for each in texts}
    if dev and not (held := [each for each in held if each.text not in seen]):
        raise AskrelError(f"{dev}: has no text that is not a training text. Give other texts.")
    check_output(output)

    from askrel.rcmodel import tag_trainer
    from askrel.rcmodel.training import Settings

    settings = Settings(
        base=base or Settings.base,
        rank=rank,
        frozen=frozen,
        epochs=epochs or tag_trainer.enough_epochs(texts),
        learning_rate=learning_rate or tag_trainer.LEARNING_RATE,
        batch_tokens=tag_trainer.batch_tokens(texts),
        seed=seed,
        device=device,
    )
    method = tag_trainer.Method(priming=priming, split=split)
    print(f"Training on {len(texts):,} texts for {settings.epochs:g} epochs.", file=sys.stderr)
    with progress("Training") as on_progress:
        tag_trainer.train_tagger(texts, output, settings=settings, method=method, on_progress=on_progress)
    print(f"Wrote {output}. Use it with `askrel extract --model {output}`", file=sys.stderr)
    if held:
        from askrel.eval.tagprime.scores import tallies
        from askrel.rcmodel.tagger import Tagger

        found = tallies(held, Tagger(output, device=device).read(each.text for each in held))
        shown = {"Intent": "intents", "Tri-C": "triggers", "Arg-C": "roles"}
        scores = (f"{word} {100 * found[name].f1:.1f}" for name, word in shown.items() if found[name].gold)
        print(f"F1 on {len(held):,} dev texts that training did not see: {', '.join(scores) or 'no frames'}.")


def reproduce(
    data: papers.Data,
    output: papers.Work,
    only: Annotated[Literal["mtop", "conll04", "phee"] | None, typer.Option(help="Just this corpus.")] = None,
    dev: Annotated[bool, typer.Option("--dev", help="Score the dev splits in place of test.")] = False,
    reader: Annotated[
        str | None,
        typer.Option(help="The zero-shot reader of es, fr and de.", show_default="askrel's own, English one"),
    ] = None,
) -> None:
    """Train TagPrime on MTOP, CoNLL04 and PHEE, and score it beside zero-shot extraction."""
    from askrel.eval.tagprime.tables import Reproduction

    with progress("Training") as on_progress:
        run = Reproduction(data, output, "dev" if dev else "test", reader, on_progress)
        for corpus in [only] if only else ("mtop", "conll04", "phee"):
            print(getattr(run, corpus)(), end="\n\n", flush=True)
