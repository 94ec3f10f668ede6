"""The recipe's steps. Each reads and writes the work folder, and resumes if it was stopped."""

import random
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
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
from recipe.distilling import distil
from recipe.probing import by_scout, by_words, choose
from recipe.spacing import Spaced
from recipe.records import Name, Probe, load, save
from recipe.scouting import train_scout

LARGE = "FacebookAI/roberta-large"
SHARDS = 6
_DISTANT = ("fewrel", "wiki80", "tekgen")
"""Sources whose labels are noisy or partial: the teacher answers their questions anew."""

TAGGER = Settings(base=LARGE, rank=None, epochs=5, learning_rate=4e-5, batch_tokens=3000)
TEACHER = Settings(base=LARGE, rank=10, epochs=1.4, learning_rate=5e-4, batch_tokens=10_000)
READER = Settings(rank=64, learning_rate=3e-4, batch_tokens=20_000)
SCOUT = Settings(rank=32, epochs=4, learning_rate=1e-3, batch_tokens=6144)


def tag(work: Path, settings: Settings = TAGGER) -> None:
    """Train a large tagger, and find the names in every text with it."""
    prepared: Prepared = load(work / "prepared")
    train_scout(prepared.names, (), work / "tagger", settings=settings, on_progress=_reporter("tagger"))
    tagger = Scout.load(work / "tagger")
    texts = [text for text, source in prepared.unlabelled.items() if source != "docred"]
    names: dict[str, list[Name]] = {}
    for start in range(0, len(texts), 4000):
        for text, survey in zip(
            texts[start : start + 4000], tagger.survey(texts[start : start + 4000]), strict=True
        ):
            names[text] = [(m.start, m.end, m.type) for m in tagged(text, survey, sentences(text))]
    save(prepared.names | names, work / "names")


def teach(work: Path, settings: Settings = TEACHER) -> None:
    """Train the large reader on the gold questions."""
    prepared: Prepared = load(work / "prepared")
    probes = _gold_probes(prepared, written=0.25, without=["tekgen"])
    examples = [*prepared.examples, *load(work / "replay")[::3], *map(Probe.example, _spaced(probes))]
    train(examples, work / "teacher", settings=settings, on_progress=_reporter("teacher"))


def probe(work: Path, shard: int, name: str = "asked") -> None:
    """Choose one shard of questions: by their words at first, and with the draft scout once there is one."""
    prepared: Prepared = load(work / "prepared")
    bank, names = prepared.bank, load(work / "names") | prepared.names
    texts = [(text, source, names[text]) for text, source in prepared.unlabelled.items()][shard::SHARDS]
    rank = by_words(bank, prepared.stating) if name == "asked" else by_scout(bank, Scout.load(work / "draft"))
    common = {relation for relation in bank if len(prepared.stating.get(relation, ())) >= 150}
    save(list(choose(texts, bank, rank, common, shard)), work / f"{name}-{shard}")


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


def reader(work: Path, settings: Settings = READER) -> None:
    """Distil the large reader into the small one, on the gold questions and the mined ones."""
    prepared: Prepared = load(work / "prepared")
    mined = [each for shard in range(SHARDS) for each in load(work / f"mined-{shard}")]
    gold = _gold_probes(prepared, written=0.4, without=())
    # The large reader never met SQuAD 2.0, so on whole paragraphs the gold and the stock reader decide.
    examples = [(e, 1.0 if len(e.text) > 400 else 0.5) for e in [*prepared.examples, *load(work / "replay")]]
    examples += [(p.example(), 0.0 if p.source in _DISTANT else 0.5) for p in _spaced(gold)]
    examples += [(p.example(), 0.0) for p in _spaced(mined)]
    distil(examples, work / "teacher", work / "reader", settings=settings, on_progress=_reporter("reader"))


def scout(work: Path, settings: Settings = SCOUT, name: str = "scout") -> None:
    prepared: Prepared = load(work / "prepared")
    names = load(work / "names")
    probes = [*_labelled(work), *(each for each in prepared.probes if each.text in names)]
    train_scout(names, probes, work / name, settings=settings, on_progress=_reporter(name))


def dev_f1(model: Reader, examples: Sequence[Example], floor: float | None = None) -> float:
    found = model.read(((e.question, e.text) for e in examples), floor=floor)
    return tally(examples, ([span.text for span in spans] for spans in found)).f1


def _gold_probes(prepared: Prepared, *, written: float, without: Sequence[str]) -> list[Probe]:
    """With a share of the questions on our own text, whose lines repeat, and without some sources."""
    rng = random.Random(0)
    kept = (probe for probe in prepared.probes if probe.source not in ("squad", *without))
    return [probe for probe in kept if probe.source != "written" or rng.random() < written]


def _spaced(probes: Iterable[Probe]) -> Iterator[Probe]:
    """The probes, with the punctuation of one text in ten spaced out."""
    for text, group in groupby(probes, key=lambda probe: probe.text):
        yield from map(Spaced(text).probe, group) if len(text) % 10 == 0 else group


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
