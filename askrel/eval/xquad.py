"""Train a multilingual reader on English alone, and measure it on XQuAD."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from askrel.data_gen.corpora.squad import read_squad
from askrel.data_gen.course import course
from askrel.data_gen.storage import replacing_folder, write_examples
from askrel.errors import AskrelError, OnProgress
from askrel.eval.markdown import table
from askrel.eval.overlap import exact_and_f1
from askrel.eval.stages import Stage, stage
from askrel.rcmodel.reader import Reader
from askrel.records import Example

LANGUAGES = ("en", "de", "es", "ar", "zh")
SAMPLE = 119
"""How many questions the English reader gets. Another script is several tokens a letter to it."""
BASE = "FacebookAI/xlm-roberta-base"
SETTINGS: dict[str, Any] = {"rank": 32, "frozen": 4, "learning_rate": 5e-4}

_LIKELY = 0.01


def reproduce(
    data: Path,
    folder: Path,
    *,
    languages: Sequence[str] = LANGUAGES,
    every: int = 1,
    base: str = BASE,
    on_progress: OnProgress | None = None,
) -> str:
    """Train into `folder/reader`, and give the table of results in Markdown. `every=2` asks half of XQuAD."""
    if unknown := set(languages) - set(LANGUAGES):
        raise AskrelError(f"XQuAD is not read in {min(unknown)!r}. Choose among {', '.join(LANGUAGES)}.")
    tests = {code: list(read_squad(data / f"xquad/xquad.{code}.json.gz"))[::every] for code in languages}
    examples, dev = course(data)
    training = train_reader(examples, folder, base=base, on_progress=on_progress)
    ours, english = Reader(folder / "reader"), Reader()

    def read(name: str, reader: Reader, some: Sequence[Example]) -> Stage:
        recipe = (reader.fingerprint, reader.threshold, _digest(some))
        return stage(folder, name, recipe, lambda: best_answers(reader, some, on_progress))

    held = read("dev", ours, dev)
    rows = [[f"SQuAD, {len(dev)}", *_figures(dev, held.result, "en"), f"{held.minutes:.1f}", "", ""]]
    for code, test in tests.items():
        step = max(1, len(test) // SAMPLE)
        whole, sample = read(f"xquad-{code}", ours, test), test[::step]
        rival = read(f"english-reader-{code}", english, sample)
        beside = [_figures(sample, answers, code)[1] for answers in (whole.result[::step], rival.result)]
        rows.append(
            [f"{code}, {len(test):,}", *_figures(test, whole.result, code), f"{whole.minutes:.1f}", *beside]
        )
    header = ["Questions", "EM", "F1", "Answered", "CPU minutes", "F1 on a sample", "English reader's"]
    title = f"XQuAD, after {training.minutes:.0f} CPU minutes on {training.result:,} English questions"
    return table(title, header, rows)


def train_reader(
    examples: Sequence[Example], folder: Path, *, base: str = BASE, on_progress: OnProgress | None = None
) -> Stage:
    """Write `folder/examples`, and do to them what `askrel train` does with `SETTINGS`: `folder/reader`."""

    def work() -> int:
        from askrel.rcmodel.trainer import train
        from askrel.rcmodel.training import Settings

        with replacing_folder(folder / "examples") as draft:
            write_examples(examples, draft)
        train(examples, folder / "reader", settings=Settings(base=base, **SETTINGS), on_progress=on_progress)
        return len(examples)

    return stage(folder, "training", (base, SETTINGS, _digest(examples)), work)


def best_answers(
    reader: Reader, examples: Sequence[Example], on_progress: OnProgress | None = None
) -> list[tuple[str, bool]]:
    """Each question's likeliest span however unlikely, and whether the reader would have given it.

    A question that is too long for the reader has no answer.
    """
    answers = []
    for example in examples:
        pair = example.question, example.text
        try:
            spans = next(reader.read([pair], floor=_LIKELY))
            given = bool(spans) and spans[0].score >= reader.threshold
            spans = spans or next(reader.read([pair], floor=0))
        except AskrelError:
            spans, given = [], False
        answers.append((spans[0].text if spans else "", given))
        if on_progress:
            on_progress(len(answers), len(examples))
    return answers


def _figures(examples: Sequence[Example], answers: Sequence[tuple[str, bool]], language: str) -> list[str]:
    """EM, F1 and the share answered."""
    judged = [
        (*exact_and_f1(text, example.answers[0], language), given)
        for example, (text, given) in zip(examples, answers, strict=True)
    ]
    return [f"{100 * fmean(column):.1f}" for column in zip(*judged, strict=True)]


def _digest(examples: Sequence[Example]) -> str:
    content = repr([(e.question, e.text, e.answers, e.starts) for e in examples])
    return hashlib.sha256(content.encode()).hexdigest()
