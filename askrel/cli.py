"""The `askrel` command. Each subcommand lives in `askrel.commands` and imports its library when it runs."""

from collections.abc import Callable
from typing import Annotated

import typer

from askrel.commands import (
    ask,
    bags,
    classify,
    evaluate,
    experiment,
    explain,
    export,
    extract,
    frames,
    generate,
    languages,
    papers,
    rerelem,
    serve,
    split,
    store,
    templates,
    train,
    tune,
)

app = typer.Typer(
    help="Write a relation as a question; get every fact that answers it, with evidence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

FIND, KNOWN, WRITE, TRAIN, MEASURE = (
    "Find facts",
    "Relate known entities",
    "Write and improve relations",
    "Train",
    "Measure",
)
PANELS: dict[str, tuple[Callable[..., None], ...]] = {
    FIND: (ask.ask, extract.extract, export.export, serve.serve),
    KNOWN: (classify.classify, bags.bags, rerelem.relate),
    WRITE: (explain.explain, tune.tune),
    TRAIN: (generate.generate, split.split, train.train, classify.train_classifier, frames.train_tagger),
    MEASURE: (evaluate.evaluate, experiment.experiment),
}
for panel, commands in PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(store.app, name="store", rich_help_panel=FIND)
app.add_typer(templates.app, name="templates", rich_help_panel=WRITE)
app.add_typer(papers.score, name="score", rich_help_panel=MEASURE)
app.add_typer(papers.reproduce, name="reproduce", rich_help_panel=MEASURE)
papers.score.command("semeval")(classify.score)
papers.score.command("gids")(bags.score)
papers.score.command("rerelem")(rerelem.score)
papers.reproduce.command("nsurl")(classify.reproduce)
papers.reproduce.command("gids")(bags.reproduce)
papers.reproduce.command("tagprime")(frames.reproduce)
papers.reproduce.command("rerelem")(rerelem.reproduce)
papers.reproduce.command("xquad")(languages.reproduce)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"askrel {version('askrel')}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass
