"""The `askrel` command. Each subcommand lives in `askrel.commands` and imports its library when it runs."""

import sys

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
from askrel.commands.console import complain, show_notices
from askrel.errors import AskrelError

app = typer.Typer(
    help="Write a relation as a question; get every fact that answers it, with evidence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(ask.ask)
app.command()(extract.extract)
app.command()(export.export)
app.command()(classify.classify)
app.command()(bags.bags)
app.command()(rerelem.relate)
app.command()(explain.explain)
app.command()(generate.generate)
app.command()(split.split)
app.command()(train.train)
app.command()(classify.train_classifier)
app.command()(frames.train_tagger)
app.command()(tune.tune)
app.command()(evaluate.evaluate)
app.command()(experiment.experiment)
app.command()(serve.serve)
papers.reproduce.command("xquad")(languages.reproduce)
papers.score.command("semeval")(classify.score)
papers.reproduce.command("nsurl")(classify.reproduce)
papers.reproduce.command("tagprime")(frames.reproduce)
papers.score.command("gids")(bags.score)
papers.reproduce.command("gids")(bags.reproduce)
papers.score.command("rerelem")(rerelem.score)
papers.reproduce.command("rerelem")(rerelem.reproduce)
app.add_typer(papers.score, name="score")
app.add_typer(papers.reproduce, name="reproduce")
app.add_typer(store.app, name="store")
app.add_typer(templates.app, name="templates")


def main() -> None:
    """Run the command line; what the user can mend ends in one line and exit status 1."""
    show_notices()
    try:
        app()
    except AskrelError as error:
        complain(error)
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        complain(f"{place}{error.strerror or error}. Check the path, its permissions and the free space.")
        sys.exit(1)
