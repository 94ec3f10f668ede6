"""The recipe's steps. Each reads and writes the work folder, and resumes if it was stopped."""

import random
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from askrel import Reader
from askrel.errors import OnProgress
from askrel.eval.metrics import tally
from askrel.extract.mentions import tagged
from askrel.extract.scout import Scout
from askrel.rcmodel.checkpoint import STOCK
from askrel.rcmodel.trainer import Settings, train
from askrel.records import Example
from askrel.text import sentences
from recipe.prepare import Prepared
from recipe.probing import Prober
from recipe.records import Name, Probe, load, save
from recipe.scouting import train_scout

LARGE = "FacebookAI/roberta-large"
SHARDS = 6

TAGGER = Settings(base=LARGE, rank=None, epochs=5, learning_rate=4e-5, batch_tokens=3000)
TEACHER = Settings(base=LARGE, rank=None, epochs=1, learning_rate=3e-5, batch_tokens=8192, checks=1)
READER = Settings(rank=80, epochs=2, learning_rate=5e-4, batch_tokens=16384, checks=1)
SCOUT = Settings(rank=32, epochs=4, learning_rate=1e-3, batch_tokens=6144)


def tag(work: Path, settings: Settings = TAGGER) -> None:
    """Train a large tagger, and find the names in every text with it."""
    prepared: Prepared = load(work / "prepared")
    train_scout(prepared.names, (), work / "tagger", settings=settings, on_progress=_reporter("tagger"))
    tagger = Scout.load(work / "tagger")
    texts = [text for text, source in prepared.unlabelled.items() if source != "re-docred"]
    names: dict[str, list[Name]] = {}
    for start in range(0, len(texts), 4000):
        for text, survey in zip(
            texts[start : start + 4000], tagger.survey(texts[start : start + 4000]), strict=True
        ):
            names[text] = [(m.start, m.end, m.type) for m in tagged(text, survey, sentences(text))]
    save(prepared.names | names, work / "names")


def teach(work: Path, settings: Settings = TEACHER) -> None:
    """Train a large reader on the gold questions."""
    prepared: Prepared = load(work / "prepared")
    examples = _gold(prepared, written=0.35)
    train(examples, work / "teacher", settings=settings, on_progress=_reporter("teacher"))


def probe(work: Path, shard: int) -> None:
    """Choose one shard of the questions that the teacher will answer."""
    prepared: Prepared = load(work / "prepared")
    names = load(work / "names")
    texts = [(text, source, names[text]) for text, source in prepared.unlabelled.items()][shard::SHARDS]
    save(list(Prober(prepared.bank, prepared.stating).probes(texts, shard)), work / f"asked-{shard}")


def label(work: Path, shard: int) -> None:
    """Have the teacher answer one shard."""
    probes: list[Probe] = load(work / f"asked-{shard}")
    examples = (each.example() for each in probes)
    found = Reader(work / "teacher").spans(((e.question, e.text) for e in examples), floor=0.02)
    answers = ([(span.start, span.end, span.score) for span in spans] for spans in found)
    save(list(map(Probe.answered, probes, answers)), work / f"labelled-{shard}")


def replay(work: Path, model: str = STOCK) -> None:
    """Have the stock reader answer the spoiled SQuAD questions."""
    spoiled: list[Example] = load(work / "prepared").spoiled
    found = Reader(model).read(((e.question, e.text) for e in spoiled), floor=0.02)
    labelled = [
        replace(
            example,
            answers=tuple(span.text for span in spans[:1]),
            starts=tuple(span.start for span in spans[:1]),
            scores=tuple(span.score for span in spans[:1]),
        )
        for example, spans in zip(spoiled, found, strict=True)
    ]
    save(labelled, work / "replay")


def reader(work: Path, settings: Settings = READER, name: str = "reader") -> None:
    """Train the shipped reader on the gold questions and the teacher's answers."""
    prepared: Prepared = load(work / "prepared")
    rng = random.Random(0)
    # Most questions plainly have no answer, and a share of those is enough.
    taught = [p.example() for p in _labelled(work) if p.answers or rng.random() < 0.3]
    examples = [
        *_gold(prepared, written=0.6),
        *load(work / "replay"),
        *(replace(e, source=f"{e.source}, teacher") for e in taught),
    ]
    train(examples, work / name, settings=settings, on_progress=_reporter(name))


def scout(work: Path, settings: Settings = SCOUT, name: str = "scout") -> None:
    prepared: Prepared = load(work / "prepared")
    names = load(work / "names")
    probes = [*_labelled(work), *(each for each in prepared.probes if each.text in names)]
    train_scout(names, probes, work / name, settings=settings, on_progress=_reporter(name))


def dev_f1(model: Reader, examples: Sequence[Example], floor: float | None = None) -> float:
    found = model.read(((e.question, e.text) for e in examples), floor=floor)
    return tally(examples, ([span.text for span in spans] for spans in found)).f1


def _gold(prepared: Prepared, *, written: float) -> list[Example]:
    """With this share of the questions on our own text, whose lines repeat."""
    rng = random.Random(0)
    probes = (
        p
        for p in prepared.probes
        if p.source != "squad" and (p.source != "written" or rng.random() < written)
    )
    return [*prepared.examples, *(each.example() for each in probes)]


def _labelled(work: Path) -> Iterator[Probe]:
    for shard in range(SHARDS):
        yield from load(work / f"labelled-{shard}")


def _reporter(name: str) -> OnProgress:
    began = time.monotonic()

    def report(done: int, total: int | None) -> None:
        if done in (1, total) or done % 200 == 0:
            print(
                f"{name}: step {done} of {total}, {time.monotonic() - began:.0f} s",
                file=sys.stderr,
                flush=True,
            )

    return report
