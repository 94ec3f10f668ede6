"""The table of the NSURL 2021 shared task, with English and zero-shot figures beside it."""

import random
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from askrel.data_gen.corpora.semeval import read_labelled, read_labels, read_pairs
from askrel.errors import AskrelError, OnProgress
from askrel.eval import fewrel
from askrel.eval.markdown import table
from askrel.eval.semeval import macro_f1_on
from askrel.eval.stages import stage
from askrel.extract.classifier import Classifier, TrainedClassifier, averaged
from askrel.querify.schema import Schema
from askrel.rcmodel.pair_trainer import SETTINGS, train_classifier
from askrel.rcmodel.training import Settings
from askrel.records import Pair

PERSIAN, ENGLISH = "perlex/train.txt", "semeval2010/TRAIN_FILE.TXT"
MODELS = {
    "persian": ([PERSIAN], SETTINGS),
    "english-persian": ([PERSIAN, ENGLISH], replace(SETTINGS, epochs=3.0)),
    "english": ([ENGLISH], replace(SETTINGS, base="FacebookAI/roberta-base")),
}
ZERO_SHOT = "zero-shot"
COMMITTEES = ({"persian", "english-persian"}, {"english", "english-persian"})
TESTS = {"NSURL": PERSIAN, "PERLEX": PERSIAN, "SemEval": ENGLISH}
"""Each test set, and the training set in its language."""
SCHEMA = Path(__file__).with_name("semeval.toml")

_DEV_EVERY = 20  # By id, so that a sentence and its translation are held out together.
_ZERO_SHOT_ROWS = 500


def reproduce(data: Path, folder: Path, *, only: Collection[str] = (), on_progress: OnProgress) -> str:
    """Train and measure, or take what `folder` already has, and give the tables in Markdown."""
    parts = [*MODELS, ZERO_SHOT]
    if stray := set(only).difference(parts):
        raise AskrelError(f"There is no part {stray.pop()!r}. Choose from {', '.join(parts)}.")
    tests, tables, rows = read_tests(data), [], []
    opinions: dict[str, dict[str, list[dict[str, float]]]] = {}
    minutes: dict[str, float] = {}
    for name in (name for name in MODELS if name in (only or parts)):
        paths, settings = MODELS[name]
        work = partial(_train, [data / path for path in paths], folder / name, settings, on_progress)
        trained = stage(folder, f"train-{name}", MODELS[name], work)
        own = {test: pairs for test, pairs in tests.items() if TESTS[test] in paths}
        opinions[name] = stage(folder, f"test-{name}", trained, partial(_test, folder / name, own)).result
        minutes[name] = trained.minutes
    for names in [*([name] for name in opinions), *(both for both in COMMITTEES if both <= opinions.keys())]:
        f1s = (_f1(pairs, [opinions[name].get(test) for name in names]) for test, pairs in tests.items())
        rows.append([" + ".join(sorted(names)), *f1s, f"{sum(minutes[name] for name in names):.0f}"])
    if ZERO_SHOT in (only or parts):
        f1 = stage(folder, "semeval", SCHEMA.read_text("utf-8"), partial(_zero_shot, tests["SemEval"])).result
        rows.append([f"zero-shot, {_ZERO_SHOT_ROWS} rows", "", "", f"{100 * f1:.2f}", "0"])
        work_fewrel = partial(fewrel.zero_shot, data / "fewrel", on_progress)
        ways = stage(folder, "fewrel", fewrel.SCHEMA.read_text("utf-8"), work_fewrel).result
        cells = [
            [count, f"{100 * mean:.1f}", f"{100 * spread:.1f}"] for count, (mean, spread) in ways.items()
        ]
        tables.append(table("FewRel, zero-shot", ["Relations", "Macro F1", "Standard deviation"], cells))
    return "\n\n".join([table("Macro F1", ["Model", *TESTS, "CPU minutes of training"], rows), *tables])


def read_tests(data: Path) -> dict[str, list[Pair]]:
    key = read_labels(data / "nsurl2021/key.txt")
    return {
        "NSURL": [replace(pair, label=key.get(pair.id)) for pair in read_pairs(data / "nsurl2021/test.txt")],
        "PERLEX": list(read_labelled([data / "perlex/test.txt"])),
        "SemEval": list(read_labelled([data / "semeval2010/TEST_FILE_FULL.TXT"])),
    }


def _train(paths: Sequence[Path], out: Path, settings: Settings, on_progress: OnProgress) -> float:
    pairs = list(read_labelled(paths))
    dev = [pair for pair in pairs if int(pair.id) % _DEV_EVERY == 0]
    rest = [pair for pair in pairs if int(pair.id) % _DEV_EVERY]
    card = train_classifier(
        rest, out, settings=settings, dev=dev, score=macro_f1_on(dev), on_progress=on_progress
    )
    return card.figures["dev"]


def _test(model: Path, tests: dict[str, list[Pair]]) -> dict[str, list[dict[str, float]]]:
    classifier = TrainedClassifier.load(model)
    return {name: list(classifier.scores(pairs)) for name, pairs in tests.items()}


def _f1(pairs: Sequence[Pair], opinions: Sequence[list[dict[str, float]] | None]) -> str:
    """Of these models together; blank unless each has read the pairs."""
    if not all(opinions):
        return ""
    means = map(averaged, zip(*filter(None, opinions), strict=True))
    return f"{100 * macro_f1_on(pairs)([max(scores, key=scores.__getitem__) for scores in means]):.2f}"


def _zero_shot(pairs: Sequence[Pair]) -> float:
    pairs = random.Random(0).sample(pairs, min(len(pairs), _ZERO_SHOT_ROWS))
    return macro_f1_on(pairs)([verdict.label for verdict in Classifier(Schema.load(SCHEMA)).stream(pairs)])
