"""Fine-tuning the reader on a store's accepted and rejected facts, without losing its other relations."""

import random
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

from askrel.authoring.decisions import FEWEST, Candidate, decided, stored_relations, undecided
from askrel.errors import AskrelError, OnProgress
from askrel.eval.metrics import is_right
from askrel.extract.knowledge import KnowledgeBase
from askrel.querify.schema import Relation, Schema
from askrel.rcmodel import trainer
from askrel.rcmodel.checkpoint import SHIPPED
from askrel.rcmodel.decode import agrees, overlap
from askrel.rcmodel.reader import FLOOR, Reader
from askrel.rcmodel.training import Settings
from askrel.records import SUBJECT, Evidence, Example, Fact, Span
from askrel.text import collapse

HELD_OUT = 0.25
"""The share of the judged sentences that is measured on and not trained on."""

_PHRASINGS = 3
_SAMPLED = 40  # Undecided candidates of each relation to measure on; as many again are replayed.
_LEARNING_RATE = 6e-4
_STEPS = 60  # Few decisions go in small batches, since a handful of steps teaches nothing.


class Change(NamedTuple):
    """How many of `total` cases the reader got right, or kept as facts, before and after."""

    total: int
    before: int
    after: int


@dataclass(frozen=True)
class Tuning:
    trained_on: int
    """The number of decisions."""
    tuned: dict[str, Change]
    """For each tuned relation, the held-out decisions that the reader agrees with."""
    other_decisions: dict[str, Change]
    """The same for all the decisions about each other relation."""
    other_facts: dict[str, Change]
    """For each other relation, how many of a sample of its undecided candidates pass its threshold."""
    everyday: Change
    """Right answers, null included, to built-in relations' questions about askrel's own sentences."""


class _Case(NamedTuple):
    """A candidate in one passage, with offsets into that."""

    relation: str
    subject: str
    text: str
    span: Span
    accepted: bool | None


def tune(
    base: KnowledgeBase,
    out: Path,
    *,
    model: str | Path | None = None,
    relations: Iterable[str] | None = None,
    epochs: float = 3.0,
    device: str | None = None,
    seed: int = 0,
    on_progress: OnProgress | None = None,
) -> Tuning:
    """Write to `out` a reader tuned on the decisions about these relations; by default, about any."""
    rng, schema = random.Random(seed), stored_relations(base)
    judged = decided(base)
    names = {fact.relation for fact, _ in judged}.intersection(stored_relations(base, relations))
    cases = list(map(_case, judged))
    held_texts = _held_out([case for case in cases if case.relation in names], rng)
    taught = [case for case in cases if case.relation in names and case.text not in held_texts]
    if sum(case.relation in names for case in cases) < FEWEST or not any(case.accepted for case in taught):
        raise AskrelError(
            f"Tuning needs {FEWEST} decisions or more, with accepted facts among them."
            " Judge 50 to 100 with `askrel store judge`."
        )
    sampled = _samples(base, rng)
    watched = [case for name, some in sampled.items() if name not in names for case in some[::2]]
    unseen = held_texts | {case.text for case in watched}

    old = Reader(model, device=device)
    lessons = _lessons(old, taught, schema)
    replayed = [case for name, some in sampled.items() if name not in names for case in some[1::2]]
    replay = _replay([case for case in replayed if case.text not in unseen], taught, schema, names, rng)
    examples = [*lessons, *_as_read(old, replay[: max(len(lessons), 200)])]
    tokens = sum(len(each.question) + len(each.text) for each in examples) / 4
    start = str(model or SHIPPED / "reader")
    settings = Settings(
        base=start,
        rank=8,
        epochs=epochs,
        learning_rate=_LEARNING_RATE,
        batch_tokens=min(max(round(tokens * epochs / _STEPS), 64), 512),
        seed=seed,
        device=device,
    )
    card = trainer.train(examples, out, settings=settings, on_progress=on_progress)
    replace(card, threshold=old.threshold, calibration=old.calibration).save(out)

    readers = old, Reader(out, device=device)
    bars = {name: each.threshold or 0.0 for name, each in base.info().relations.items()}
    held = [case for case in cases if case.relation in names and case.text in held_texts]
    others = [case for case in cases if case.relation not in names]
    changes = (_changes(readers, some, schema, bars) for some in (held, others, watched))
    return Tuning(len(taught), next(changes), next(changes), next(changes), _everyday(readers))


def _case(candidate: Candidate) -> _Case:
    """A decision is about a fact, and only its best evidence is likely to be what was judged."""
    fact, piece = candidate.fact, max(candidate.fact.evidence, key=lambda piece: piece.score)
    start, end = _within(piece, piece.object_start, piece.object_end)
    subject = collapse(piece.sentence[slice(*_within(piece, piece.subject_start, piece.subject_end))])
    span = Span(piece.sentence[start:end], start, end, fact.score)
    return _Case(fact.relation, subject or fact.subject, piece.sentence, span, candidate.accepted)


def _within(piece: Evidence, start: int, end: int) -> tuple[int, int]:
    return max(start - piece.sentence_start, 0), max(end - piece.sentence_start, 0)


def _held_out(cases: Sequence[_Case], rng: random.Random) -> set[str]:
    texts = sorted({case.text for case in cases})
    return set(rng.sample(texts, int(HELD_OUT * len(texts))))


def _samples(base: KnowledgeBase, rng: random.Random) -> dict[str, list[_Case]]:
    """Some undecided candidates of each relation, drawn evenly and in bounded memory."""
    drawn: defaultdict[str, list[tuple[float, int, Fact]]] = defaultdict(list)
    for index, fact in enumerate(undecided(base)):
        (some := drawn[fact.relation]).append((rng.random(), index, fact))
        if len(some) > 4 * _SAMPLED:
            drawn[fact.relation] = nsmallest(2 * _SAMPLED, some)
    return {
        name: [_case(Candidate(fact, None)) for *_, fact in nsmallest(2 * _SAMPLED, some)]
        for name, some in sorted(drawn.items())
    }


def _as_read(reader: Reader, examples: Sequence[Example]) -> Iterator[Example]:
    """The examples with the network's own probabilities, so that training on them holds it in place."""
    found = reader.spans(((example.question, example.text) for example in examples), floor=FLOOR / 5)
    return map(_with_answers, examples, found)


def _with_answers(example: Example, spans: Sequence[Span]) -> Example:
    return replace(
        example,
        answers=tuple(span.text for span in spans),
        starts=tuple(span.start for span in spans),
        scores=tuple(span.score for span in spans),
    )


def _lessons(reader: Reader, cases: Sequence[_Case], schema: Mapping[str, Relation]) -> list[Example]:
    """Accepted answers become certain and rejected ones go. Other answers stay as they were read."""
    groups: defaultdict[tuple[str, str, str], list[_Case]] = defaultdict(list)
    for case in cases:
        groups[case[:3]].append(case)
    asked = [
        Example(name, template, subject, text, source="decisions")
        for name, subject, text in groups
        for template in schema[name].questions[:_PHRASINGS]
    ]
    lessons = []
    for example in _as_read(reader, asked):
        group = groups[example.relation, example.subject, example.text]
        read = zip(example.answers, example.starts, example.scores, strict=True)
        spans = (Span(text, start, start + len(text), score) for text, start, score in read)
        certain: list[Span] = []
        for case in group:
            if case.accepted and not any(overlap(case.span, span) for span in certain):
                certain.append(replace(case.span, score=1.0))
        rest = [span for span in spans if not any(agrees(span, case.span) for case in group)]
        lessons.append(_with_answers(example, certain + rest))
    return lessons


def _replay(
    others: Sequence[_Case],
    taught: Sequence[_Case],
    schema: Mapping[str, Relation],
    tuned: Collection[str],
    rng: random.Random,
) -> list[Example]:
    """Questions whose answers should not change: the store's other relations first, then built-in ones."""
    own = {template for name in tuned for template in schema[name].questions}
    library = [each for each in Schema.builtin().relations.values() if own.isdisjoint(each.questions)]
    library = [each for each in library if each.questions and each.name not in tuned]
    asked = [(schema[case.relation], case) for case in rng.sample(others, len(others))]
    asked += [(rng.choice(library), case) for case in rng.sample(taught, len(taught)) * 2]
    return [
        Example("", rng.choice(each.questions), case.subject, case.text, source="replay")
        for each, case in asked
    ]


def _votes(
    reader: Reader, asked: Iterable[tuple[Relation, str, str]], floor: float | None = None
) -> Iterator[list[Span]]:
    filled = (([t.replace(SUBJECT, subject) for t in each.questions], text) for each, subject, text in asked)
    return reader.vote(filled, floor=floor)


def _changes(
    readers: Sequence[Reader],
    cases: Sequence[_Case],
    schema: Mapping[str, Relation],
    bars: Mapping[str, float],
) -> dict[str, Change]:
    """For each relation, the cases that each reader keeps; of rejected ones, those that it does not keep."""
    counts = {case.relation: [0, 0, 0] for case in sorted(cases, key=lambda case: case.relation)}
    for case in cases:
        counts[case.relation][0] += 1
    for column, reader in enumerate(readers, 1):
        found = _votes(reader, ((schema[case.relation], case.subject, case.text) for case in cases), FLOOR)
        for case, spans in zip(cases, found, strict=True):
            kept = any(agrees(span, case.span) and span.score >= bars[case.relation] for span in spans)
            counts[case.relation][column] += kept == (case.accepted is not False)
    return {name: Change(*numbers) for name, numbers in counts.items()}


def _everyday(readers: Sequence[Reader]) -> Change:
    sentences = tomllib.loads(Path(__file__).with_name("everyday.toml").read_text("utf-8"))["sentences"]
    rows = [(text, *question) for text, questions in sentences.items() for question in questions]
    library = Schema.builtin(*(row[1] for row in rows)).relations

    def right(reader: Reader) -> int:
        found = _votes(reader, ((library[name], subject, text) for text, name, subject, *_ in rows))
        return sum(
            is_right([span.text for span in spans], row[3:]) if row[3:] else not spans
            for row, spans in zip(rows, found, strict=True)
        )

    return Change(len(rows), *map(right, readers))
