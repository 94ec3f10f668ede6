"""The systems that the experiments compare. Each is fitted on a split's train and dev parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from askrel.data_gen.split import Split
from askrel.data_gen.twins import family, family_of
from askrel.eval.outcomes import best_threshold, f1_on, judge
from askrel.eval.results import Result
from askrel.rcmodel.checkpoint import STOCK
from askrel.rcmodel.reader import Reader
from askrel.rcmodel.runtime import best_device
from askrel.records import Example, Span
from askrel.text import find, sentences

SYSTEMS = (
    "bidaf",
    "multiple-templates",
    "single-template",
    "relation-name",
    "relation-id",
    "untuned",
    "random-entity",
)
"""The slowest first."""
ENSEMBLE = 3
_FLOOR = 0.005

Answer = Callable[[Sequence[Example]], Iterable[Sequence[Span]]]


@dataclass(frozen=True, kw_only=True)
class Design:
    base: str = STOCK
    epochs: float = 2.0
    seed: int = 0
    device: str | None = None


def run(system: str, test: str, split: Split, design: Design, folder: Path) -> list[Result]:
    """One system's results on a split: `entities`, `templates` or `relations-N`."""
    random = Random(design.seed)
    split = _reworded(system, split, random)
    device = design.device or best_device()
    answers: dict[str, Answer] = {}
    if system == "random-entity":
        answers[system], seen = _random_entity(random, device), set()
    elif system == "bidaf":
        from askrel.eval.bidaf_training import train_bidaf

        answers[system] = train_bidaf(
            split, design.base, folder, epochs=4 * design.epochs, seed=design.seed, device=device
        )
        seen = set(map(family_of, split.train))
    else:
        reader = _reader(system, split, design, folder, device)
        seen = set(map(family, reader.relations_seen))
        floor = 0.0 if system == "untuned" else _FLOOR  # A stock reader's best threshold may be very low.
        answers[system] = lambda rows: reader.read(((row.question, row.text) for row in rows), floor=floor)
        if system == "multiple-templates" and test.startswith("relations"):
            answers["ensemble"] = lambda rows: reader.vote(_ballots(rows, random), floor=_FLOOR)

    tests = {test: (split.dev, split.test)}
    if (
        test == "templates"
    ):  # The same facts, asked with templates that training had and with ones it had not.
        known = _templates(split.train)
        dev, rows = ([row for row in part if row.relation in known] for part in (split.dev, split.test))
        familiar = [
            [replace(row, template=random.choice(known[row.relation])) for row in part]
            for part in (dev, rows)
        ]
        tests = {"unseen-templates": (dev, rows), "seen-templates": (familiar[0], familiar[1])}
    return [
        Result(
            name,
            row,
            best_threshold(judge(dev, answer(dev))),
            sorted({example.relation for example in rows if family_of(example) in seen}),
            judge(rows, answer(rows)),
        )
        for name, (dev, rows) in tests.items()
        for row, answer in answers.items()
    ]


def _templates(examples: Iterable[Example]) -> dict[str, list[str]]:
    found: dict[str, set[str]] = {}
    for example in examples:
        found.setdefault(example.relation, set()).add(example.template)
    return {relation: sorted(found[relation]) for relation in sorted(found)}


def _reworded(system: str, split: Split, random: Random) -> Split:
    """The split with the questions that the system is given."""

    def asking(rows: list[Example], questions: dict[str, str]) -> list[Example]:
        return [replace(row, template=questions[row.relation]) for row in rows]

    if system == "single-template":
        one = {relation: random.choice(known) for relation, known in _templates(split.train).items()}
        return split._replace(train=asking(split.train, one))
    if system in ("relation-id", "relation-name"):
        names = list(_templates(row for part in split for row in part))
        questions = {
            name: f"R{number}" if system == "relation-id" else name.replace("_", " ")
            for number, name in enumerate(random.sample(names, len(names)), 1)
        }
        return Split(*(asking(part, questions) for part in split))
    return split


def _reader(system: str, split: Split, design: Design, folder: Path, device: str) -> Reader:
    from askrel.rcmodel.trainer import train
    from askrel.rcmodel.training import Settings

    if system != "untuned":
        settings = Settings(
            base=design.base, epochs=design.epochs, batch_tokens=2048, seed=design.seed, device=device
        )
        train(split.train, folder, settings=settings, score=f1_on(split.dev))
    precision = "fp32" if device == "cpu" else None  # Compiling to int8 takes longer than one test set.
    return Reader(design.base if system == "untuned" else folder, device=device, precision=precision)


def _ballots(rows: Sequence[Example], random: Random) -> Iterator[tuple[list[str], str]]:
    """Each row's own question, and others of its relation."""
    known = _templates(rows)
    for row in rows:
        others = [template for template in known[row.relation] if template != row.template]
        chosen = random.sample(others, min(len(others), ENSEMBLE - 1))
        yield [row.question, *(replace(row, template=template).question for template in chosen)], row.text


def _random_entity(random: Random, device: str) -> Answer:
    """Answers with any name, date or number of the sentence that is no part of the subject."""
    from askrel.extract.mentions import tagged
    from askrel.extract.scout import Scout

    scout = Scout.load(device=device)

    def answer(rows: Sequence[Example]) -> Iterator[list[Span]]:
        for row in rows:
            survey, subject = next(scout.survey([row.text])), list(find(row.subject, row.text))
            names = [
                Span(row.text[name.start : name.end], name.start, name.end, 1.0)
                for name in tagged(row.text, survey, sentences(row.text))
                if not any(name.start < end and start < name.end for start, end in subject)
            ]
            yield random.sample(names, min(1, len(names)))

    return answer
