"""The recipe's steps. Each reads and writes the work folder, and training resumes if it was stopped."""

import random
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from askrel import Reader
from askrel.errors import OnProgress
from askrel.extract.mentions import tagged
from askrel.extract.scout import Scout
from askrel.rcmodel.checkpoint import STOCK
from askrel.rcmodel.trainer import train
from askrel.rcmodel.training import Settings
from askrel.text import sentences
from recipe.distilling import distil
from recipe.prepare import Prepared
from recipe.probing import by_scout, by_words, choose
from recipe.records import Name, Probe, load, save
from recipe.scouting import train_scout
from recipe.spacing import Spaced

LARGE = "FacebookAI/roberta-large"
TAGGER = Settings(base=LARGE, rank=None, epochs=5, learning_rate=4e-5, batch_tokens=3000)
TEACHER = Settings(base=LARGE, rank=10, epochs=1.4, learning_rate=5e-4, batch_tokens=10_000)
READER = Settings(rank=64, learning_rate=3e-4, batch_tokens=20_000)
SCOUT = Settings(rank=32, epochs=3, learning_rate=1e-3, batch_tokens=6144)

_DISTANT = ("fewrel", "wiki80", "tekgen")
"""Sources whose labels are noisy or partial: the teacher's answers replace them."""


@dataclass(frozen=True)
class Round:
    """One pass of distillation, on its own fills of our text and its own mined questions."""

    number: int
    written: float
    """The share of the gold questions on our own text, whose lines repeat."""
    written_weight: float
    """How much their gold answers count beside the teacher's."""
    settings: Settings
    broad: bool
    """Whether to ask about every property, or only those that have labels or are in the library."""

    def prepared(self, work: Path) -> Prepared:
        return load(work / f"prepared-{self.number}")


FIRST = Round(1, 0.4, 0.5, READER, broad=True)
SECOND = Round(2, 0.9, 0.7, replace(READER, learning_rate=4e-4, seed=1), broad=False)


def tag(work: Path, settings: Settings = TAGGER) -> None:
    """Train a large tagger, and find the names in every text with it."""
    prepared = FIRST.prepared(work)
    train_scout(prepared.names, (), work / "tagger", settings=settings, on_progress=_reporter("tagger"))
    tagger = Scout.load(work / "tagger")
    texts = [text for text in prepared.unlabelled if text not in prepared.names]
    names: dict[str, list[Name]] = {}
    for chunk in (texts[start : start + 4000] for start in range(0, len(texts), 4000)):
        for text, survey in zip(chunk, tagger.survey(chunk), strict=True):
            names[text] = [(m.start, m.end, m.type) for m in tagged(text, survey, sentences(text))]
    save(names, work / "names")


def replay(work: Path, model: str = STOCK) -> None:
    """Have the stock reader answer the spoiled SQuAD questions."""
    spoiled = FIRST.prepared(work).spoiled
    found = (spans[:1] for spans in Reader(model).read(((e.question, e.text) for e in spoiled), floor=0.02))
    labelled = [
        replace(
            example,
            answers=tuple(span.text for span in spans),
            starts=tuple(span.start for span in spans),
            scores=tuple(span.score for span in spans),
        )
        for example, spans in zip(spoiled, found, strict=True)
    ]
    save(labelled, work / "replay")


def teach(work: Path, settings: Settings = TEACHER) -> None:
    """Train the large reader on the gold questions."""
    prepared = FIRST.prepared(work)
    probes = _gold_probes(prepared, written=0.25, without=["tekgen"])
    examples = [*prepared.examples, *load(work / "replay")[::3], *map(Probe.example, _spaced(probes))]
    train(examples, work / "teacher", settings=settings, on_progress=_reporter("teacher"))


def ask_by_words(work: Path) -> None:
    """Choose questions by their likeness to each sentence, and have the large reader answer them."""
    prepared = FIRST.prepared(work)
    rank = by_words(prepared.bank, prepared.stating)
    probes = list(choose(_texts(work, prepared), prepared.bank, rank, _common(prepared), seed=0))
    save(answered(probes, Reader(work / "teacher")), work / "labelled-0")


def draft_scout(work: Path, settings: Settings = SCOUT) -> None:
    _scout(work, FIRST.prepared(work), load(work / "labelled-0"), "draft", settings)


def mine(work: Path, turn: Round) -> None:
    """Choose the questions that the draft scout would let through."""
    prepared = turn.prepared(work)
    known = prepared.stating.keys() | prepared.library
    bank = {name: groups for name, groups in prepared.bank.items() if turn.broad or name in known}
    rank = by_scout(bank, Scout.load(work / "draft"))
    probes = choose(_texts(work, prepared), bank, rank, _common(prepared), seed=turn.number)
    save(list(probes), work / f"mined-{turn.number}")


def reader(work: Path, turn: Round) -> None:
    """Distil the large reader into the small one, on the gold questions and the mined ones."""
    prepared, mined = turn.prepared(work), load(work / f"mined-{turn.number}")
    if turn.broad:
        mined += [
            p._replace(answers=()) for p in load(work / "labelled-0") if p.answers and p.source != "written"
        ]
    weights = dict.fromkeys(_DISTANT, 0.0) | {"written": turn.written_weight, "docred": 0.5}
    # The large reader never met SQuAD 2.0, so on whole paragraphs the gold and the stock reader decide.
    examples = [(e, 1.0 if len(e.text) > 400 else 0.5) for e in [*prepared.examples, *load(work / "replay")]]
    examples += [
        (p.example(), weights[p.source]) for p in _spaced(_gold_probes(prepared, written=turn.written))
    ]
    examples += [(p.example(), 0.0) for p in _spaced(mined)]
    distil(
        examples,
        work / "teacher",
        work / f"reader-{turn.number}",
        settings=turn.settings,
        earlier=work / f"reader-{turn.number - 1}" if turn.number > 1 else None,
        on_progress=_reporter("reader"),
    )


def label(work: Path) -> None:
    """Have the small reader answer mined questions, for the scout to learn from."""
    save(answered(load(work / "mined-2"), Reader(work / "reader-1")), work / "labelled-2")


def scout(work: Path, settings: Settings = SCOUT) -> None:
    rng = random.Random(0)
    broad = [
        p for p in load(work / "labelled-0") if p.source != "written" and (p.answers or rng.random() < 0.4)
    ]
    _scout(work, SECOND.prepared(work), [*broad, *load(work / "labelled-2")], "scout", settings)


def answered(probes: Sequence[Probe], model: Reader) -> list[Probe]:
    found = model.spans(((e.question, e.text) for e in map(Probe.example, probes)), floor=0.02)
    return list(map(Probe.answered, probes, ([(s.start, s.end, s.score) for s in spans] for spans in found)))


def _scout(work: Path, prepared: Prepared, labelled: Sequence[Probe], name: str, settings: Settings) -> None:
    names = {text: found for text, _, found in _texts(work, prepared)}
    probes = _spaced([*labelled, *(each for each in prepared.probes if each.text in names)])
    for text in [text for text in names if _is_spaced(text)]:
        spaced = Spaced(text)
        names[spaced.text] = [(*spaced.place(start, end), kind) for start, end, kind in names.pop(text)]
    train_scout(names, probes, work / name, settings=settings, on_progress=_reporter(name))


def _texts(work: Path, prepared: Prepared) -> list[tuple[str, str, list[Name]]]:
    names = load(work / "names") | prepared.names
    return [(text, source, names[text]) for text, source in prepared.unlabelled.items()]


def _common(prepared: Prepared) -> set[str]:
    return {relation for relation, texts in prepared.stating.items() if len(texts) >= 150}


def _gold_probes(prepared: Prepared, *, written: float, without: Sequence[str] = ()) -> list[Probe]:
    rng = random.Random(0)
    kept = (probe for probe in prepared.probes if probe.source not in ("squad", *without))
    return [probe for probe in kept if probe.source != "written" or rng.random() < written]


def _is_spaced(text: str) -> bool:
    return len(text) % 10 == 0


def _spaced(probes: Iterable[Probe]) -> Iterator[Probe]:
    """The probes, with the punctuation of one text in ten spaced out."""
    for text, group in groupby(probes, key=lambda probe: probe.text):
        yield from map(Spaced(text).probe if _is_spaced(text) else lambda probe: probe, group)


def _reporter(name: str) -> OnProgress:
    began = time.monotonic()

    def report(done: int, total: int | None) -> None:
        if done in (1, total) or done % 200 == 0:
            print(f"{name}: step {done} of {total}, {time.monotonic() - began:.0f} s", file=sys.stderr)

    return report
