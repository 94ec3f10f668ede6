"""The commands for marked pairs: `classify`, `train-classifier`, `score semeval` and `reproduce nsurl`."""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from askrel.commands import options, papers
from askrel.commands.console import complain, printable, progress, skipping
from askrel.commands.output import Output, OutputOption
from askrel.commands.train import Epochs, Frozen, Rank, check_output
from askrel.errors import AskrelError, OnError
from askrel.records import Pair


def classify(
    inputs: Annotated[
        list[str] | None, typer.Argument(help="Files of marked pairs: SemEval's layout, lines, or a table.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="One text with <e1>…</e1> and <e2>…</e2>.")] = None,
    schema: options.SchemaFile = None,
    relations: options.Relations = None,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            help="A folder from `askrel train-classifier`; several are averaged. With a schema, the reader.",
        ),
    ] = None,
    either_way: Annotated[
        bool, typer.Option("--either-way/--e1-is-subject", help="Whether e2 may be the subject.")
    ] = True,
    threshold: options.Threshold = None,
    format: Annotated[str, typer.Option(help="tsv (id and label, as scorers read) or jsonl.")] = "tsv",
    output: OutputOption = None,
    device: options.Device = None,
    precision: options.Precision = None,
) -> None:
    """Name the directed relation between two marked entities, or Other."""
    from askrel import files
    from askrel.data_gen.corpora.semeval import read_pairs
    from askrel.marks import parse_pair
    from askrel.querify.relation import located

    if format.lower() not in ("tsv", "jsonl"):
        raise AskrelError(f"There is no format {format!r}. Choose tsv or jsonl.")
    model = models[0] if models else None
    trained = model and not (schema or relations)
    if len(models or ()) > 1 and not trained:
        raise AskrelError("A schema is asked of one reader. Give one --model.")
    if trained and (threshold is not None or not either_way):
        raise AskrelError("--threshold and --e1-is-subject are for a schema. Give one, or leave them out.")
    chosen = None if trained else options.chosen_schema(schema, relations or [], threshold)
    paths, out = options.input_paths(inputs, text), Output.chosen("jsonl", output)
    for path in (*paths, schema):
        out.spare(path, "an input")
    with located("--text"):
        given = [] if text is None else [parse_pair(text, id="text")]

    from askrel.extract.classifier import Classifier, Committee, TrainedClassifier
    from askrel.rcmodel.reader import Reader

    judge: Classifier | Committee
    if chosen:
        judge = Classifier(chosen, Reader(model, device=device, precision=precision), either_way=either_way)
    else:
        judge = Committee(
            TrainedClassifier.load(each, device=device, precision=precision) for each in models or ()
        )
    with skipping() as on_error, files.replacing(out.path) as file, progress("Pairs") as on_progress:
        pairs: Iterable[Pair] = chain(given, *(read_pairs(path, on_error=on_error) for path in paths))
        if model in options.ENGLISH_MODELS:
            pairs = _english(pairs, on_error)
        for done, verdict in enumerate(judge.stream(pairs), 1):
            if format.lower() == "tsv":
                print(printable(verdict.id), printable(verdict.label), sep="\t", file=file)
            else:
                record = asdict(verdict) | {"score": round(verdict.score, 4)}
                print(json.dumps(record, ensure_ascii=False), file=file)
            on_progress(done, None)


def _english(pairs: Iterable[Pair], on_error: OnError) -> Iterator[Pair]:
    from askrel.extract.language import foreign_language

    for pair in pairs:
        if language := foreign_language(pair.text):
            remedy = "Give a multilingual --model"
            on_error(AskrelError(f"pair {pair.id}: in {language}, and the reader knows English. {remedy}."))
        else:
            yield pair


def train_classifier(
    inputs: Annotated[list[Path], typer.Argument(help="Files of marked pairs with their labels.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write, for --model.")],
    dev: Annotated[Path | None, typer.Option(help="Pairs on which the best weights are chosen.")] = None,
    base: Annotated[
        str | None,
        typer.Option(help="The encoder to start from.", show_default="FacebookAI/xlm-roberta-base"),
    ] = None,
    oversample: Annotated[
        bool, typer.Option("--oversample", help="Repeat the pairs of small classes to match the largest.")
    ] = False,
    rank: Rank = 32,
    frozen: Frozen = 4,
    epochs: Epochs = 4.0,
    learning_rate: Annotated[float, typer.Option(min=0)] = 5e-4,
    device: options.Device = None,
    seed: int = 0,
) -> None:
    """Train a classifier of marked pairs. After a kill, the same command goes on where it was."""
    from dataclasses import replace

    from askrel.data_gen.corpora.semeval import read_labelled

    with skipping() as on_error:  # Every malformed row is named, and then nothing is trained.
        pairs = list(read_labelled(inputs, on_error=on_error))
        held = list(read_labelled([dev] if dev else [], on_error=on_error))
    if shared := {(p.text, p.e1, p.e2) for p in held} & {(p.text, p.e1, p.e2) for p in pairs}:
        raise AskrelError(f"{dev}: {len(shared):,} of its pairs are training pairs too. Remove them.")
    check_output(output)

    from askrel.eval.semeval import macro_f1_on
    from askrel.rcmodel import pair_trainer

    settings = replace(
        pair_trainer.SETTINGS,
        base=base or pair_trainer.SETTINGS.base,
        rank=rank,
        frozen=frozen,
        epochs=epochs,
        learning_rate=learning_rate,
        seed=seed,
        device=device,
    )
    print(f"Training on {len(pairs):,} pairs, with {len(held):,} for dev.", file=sys.stderr)
    with progress("Training") as on_progress:
        card = pair_trainer.train_classifier(
            pairs,
            output,
            settings=settings,
            oversample=oversample,
            dev=held,
            score=macro_f1_on(held),
            on_progress=on_progress,
        )
    kept = (
        f"the best weights on dev, macro F1 {100 * card.figures['dev']:.1f}" if held else "the last weights"
    )
    print(f"Wrote {output} with {kept}. Use it with `askrel classify --model {output}`", file=sys.stderr)


def score(
    key: Annotated[Path, typer.Argument(help="An id and a label on each line, or labelled pairs.")],
    predicted: Annotated[Path, typer.Argument(help="The same from a system, such as `askrel classify`.")],
    as_json: papers.Json = False,
) -> None:
    """SemEval-2010 task 8: macro F1 with direction, and each relation's figures."""
    from askrel.data_gen.corpora.semeval import read_labels
    from askrel.eval.semeval import score_labels
    from askrel.querify.relation import located

    gold, answers = read_labels(key), read_labels(predicted)
    with located(predicted):
        scores = score_labels(gold, answers)
    if scores.unknown:
        complain(
            f"{predicted}: the key has no {', '.join(scores.unknown[:10])}; such answers count as wrong."
        )
    print(json.dumps(scores.to_dict()) if as_json else scores.markdown())


def reproduce(
    data: papers.Data,
    output: papers.Work,
    only: Annotated[
        list[str] | None,
        typer.Option(help="Run just this part: persian, english-persian, english or zero-shot."),
    ] = None,
) -> None:
    """Marked pairs in Persian and English (NSURL 2021, PERLEX, SemEval), and zero-shot on FewRel."""
    from askrel.eval.nsurl import reproduce

    with progress("Working") as on_progress:
        print(reproduce(data, output, only=only or (), on_progress=on_progress))
