"""The commands for bags of sentences: `bags`, `score gids` and `reproduce gids`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from heapq import nlargest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askrel import extras
from askrel.commands import options, papers
from askrel.commands.console import complain, printable, progress, skipping
from askrel.commands.output import FormatOption, Output, OutputOption
from askrel.errors import AskrelError, OnError
from askrel.records import Bag, Fact

if TYPE_CHECKING:
    from askrel.extract.bags.scorer import BagScorer, Reading

HEATED = 20
"""How many facts a heat map shows."""


def bags(
    input: Annotated[Path, typer.Argument(help="A table of subject, object and text, or a GIDS file.")],
    schema: options.SchemaFile = None,
    relations: options.Relations = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            help="`reader`, `large`, a QA checkpoint or a trained classifier. Can be repeated.",
            show_default="reader",
        ),
    ] = None,
    fit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Fit ensemble weights on the labels; write only them.")
    ] = None,
    weights: Annotated[Path | None, typer.Option(metavar="FILE", help="Use weights from --fit.")] = None,
    heatmap: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"Write word importance for the best {HEATED} facts, as HTML."),
    ] = None,
    threshold: options.Threshold = None,
    format: FormatOption = None,
    output: OutputOption = None,
    device: options.Device = None,
    precision: options.Precision = None,
) -> None:
    """Decide a pair's relations from all the sentences that name both."""
    if fit and (weights or heatmap or output or format or threshold is not None):
        raise AskrelError("--fit only writes weights. Use them in a second command, with --weights.")
    chosen, out = options.chosen_schema(schema, relations or [], threshold), Output.chosen(format, output)
    extra = Output.chosen("jsonl", fit or heatmap)
    for target in (out, extra):
        for path in (input, schema, weights):
            target.spare(path, "an input")
    if heatmap:
        if not (extra.path or out.path):
            raise AskrelError("The facts and the heat map both go to stdout. Name a file for one.")
        out.spare(extra.path, "the heat map too")

    from askrel.data_gen.bags import read_bags
    from askrel.extract.bags.ensemble import load_weights, save_weights
    from askrel.extract.bags.heatmap import write_importance
    from askrel.extract.bags.members import load_models
    from askrel.extract.bags.scorer import BagScorer

    blends = load_weights(weights) if weights else None
    with skipping() as on_error:
        given = read_bags(input) if fit else read_bags(input, on_error=on_error)
        if all(name in ("reader", *options.ENGLISH_MODELS) for name in model or ()):
            given = list(_english(given, on_error))
        scorer = BagScorer(
            chosen, load_models(model or (), device=device, precision=precision), weights=blends
        )
        with progress("Bags") as on_progress:
            if fit:
                save_weights(scorer.fit(given, on_progress=on_progress), fit)
                print(printable(f"Fitted on {len(given):,} bags. Use --weights {fit}"), file=sys.stderr)
                return
            best: list[tuple[Fact, Reading]] = []
            out.write(_facts(scorer, scorer.read(given, on_progress=on_progress), best), by_document=False)
        if heatmap:
            write_importance(scorer, best, heatmap)


def _english(given: Iterable[Bag], on_error: OnError) -> Iterator[Bag]:
    """The bags with their texts in other languages blanked, which keeps the others' numbers."""
    from askrel.extract.language import foreign_language

    for bag in given:
        languages = list(map(foreign_language, bag.texts))
        if language := next(filter(None, languages), None):
            on_error(
                AskrelError(
                    f"{bag.subject}, {bag.object}: a text is in {language}, and the reader knows English."
                    " Give a multilingual --model."
                )
            )
        yield replace(
            bag, texts=tuple("" if lang else t for t, lang in zip(bag.texts, languages, strict=True))
        )


def _facts(
    scorer: BagScorer, readings: Iterable[Reading], best: list[tuple[Fact, Reading]]
) -> Iterator[Fact]:
    """The facts that pass. The likeliest few are kept in `best`."""
    unread = []
    for reading in readings:
        facts = list(filter(scorer.passes, scorer.facts(reading)))
        best[:] = nlargest(HEATED, [*best, *((fact, reading) for fact in facts)], lambda kept: kept[0].score)
        unread += [] if reading.excerpts else [reading.bag]
        yield from facts
    if unread:
        complain(
            f"Pairs with no text that has both names: {len(unread):,}, such as {unread[0].subject!r} and"
            f" {unread[0].object!r}. They have no score. Spell the names as the texts do."
        )


def score(
    gold: Annotated[Path, typer.Argument(help="Labelled bags: a GIDS file, or a table with a label column.")],
    predicted: Annotated[Path, typer.Argument(help="Scores, as from `askrel bags --threshold 0`.")],
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the curves in this PNG.")] = None,
    as_json: papers.Json = False,
) -> None:
    """Bags of sentences: the area under the precision-recall curve, and P@N."""
    import numpy as np

    from askrel.data_gen.bags import read_bags, read_scores
    from askrel.eval.ranking import Curve, align, markdown

    if plot:
        if plot.suffix.lower() != ".png":
            raise AskrelError(f"{plot}: the plot is a PNG image. End its name with .png.")
        extras.require("plots")
    relations, scores, truth = align(read_bags(gold), read_scores(predicted))
    if lacking := int(np.isnan(scores).sum()):
        complain(
            f"{predicted}: {lacking:,} of {scores.size:,} scores are lacking, and count as never found."
            " `askrel bags --threshold 0` writes every score."
        )
    overall = Curve.of(scores, truth)
    each = {name: Curve.of(scores[:, n], truth[:, n]) for n, name in enumerate(relations)}
    if as_json:
        figures = {name: curve.figures() for name, curve in each.items()}
        print(json.dumps({"bags": len(truth), **overall.figures(), "relations": figures}))
    else:
        print(markdown(f"{len(truth):,} bags", each | {"all relations": overall}))
    if plot:
        from askrel.eval.plots import plot_rankings

        plot_rankings({"all relations": overall} | each, plot)


def reproduce(
    data: papers.Data,
    output: papers.Work,
    only: Annotated[
        list[str] | None,
        typer.Option(help="Run just this part: published, zero-shot, baselines, lexical or classifier."),
    ] = None,
    folds: Annotated[int, typer.Option(min=1, max=3, help="How many of the classifier's folds to run.")] = 3,
    dev: Annotated[bool, typer.Option("--dev", help="Give dev's figures, and leave test unread.")] = False,
) -> None:
    """Bags of sentences on GIDS: the authors' ensemble, baselines, zero-shot, and askrel's ensemble."""
    from askrel.eval.gids import reproduce

    with progress("Working") as on_progress:
        table, curves = reproduce(
            data / "gids",
            output,
            only=only or (),
            split="dev" if dev else "test",
            folds=folds,
            on_progress=on_progress,
        )
    print(table)
    if papers.can_plot():
        from askrel.eval.plots import plot_rankings

        plot_rankings(curves, output / "precision-recall.png")
