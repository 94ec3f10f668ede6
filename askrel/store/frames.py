"""The facts of frames, grouped into frames again."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import groupby
from typing import Any

from askrel.records import EVENT, INTENT, Evidence, Fact, Frame, Span
from askrel.text import collapse


def frames_of(facts: Iterable[Fact]) -> Iterator[Frame]:
    """The frames among the facts of an extraction or a store, lazily. Other facts are passed over."""
    return (each for each in grouped(facts) if isinstance(each, Frame))


def grouped(facts: Iterable[Fact]) -> Iterator[Frame | Fact]:
    """For each document, the facts that are no part of a frame, and then its frames."""
    for _, run in groupby(facts, key=lambda fact: fact.document):
        frames: dict[tuple[str, int, int, str], list[tuple[Fact, Evidence]]] = {}
        for fact in run:
            if fact.subject_type not in (EVENT, INTENT):
                yield fact
                continue
            for each in fact.evidence:
                key = each.document, each.subject_start, each.subject_end, fact.relation.partition(".")[0]
                frames.setdefault(key, []).append((fact, each))
        yield from (_frame(key[3], frames[key]) for key in sorted(frames))


def _frame(name: str, parts: list[tuple[Fact, Evidence]]) -> Frame:
    def span(evidence: Evidence, start: int, end: int, score: float) -> Span:
        return Span(
            evidence.sentence[start - evidence.sentence_start : end - evidence.sentence_start],
            start,
            end,
            score,
        )

    roles: dict[str, tuple[Span, ...]] = {}
    for fact, each in sorted(parts, key=lambda part: part[1].object_start):
        if role := fact.relation.partition(".")[2]:
            roles[role] = (*roles.get(role, ()), span(each, each.object_start, each.object_end, fact.score))
    fact, first = max(parts, key=lambda part: part[0].score)
    trigger = span(first, first.subject_start, first.subject_end, fact.score)
    return Frame(name, trigger if fact.subject_type == EVENT else None, roles, fact.score, first.document)


def frame_to_dict(frame: Frame) -> dict[str, Any]:
    """As `--format frames` prints it. Scores have four decimals."""

    def span(each: Span) -> dict[str, Any]:
        return asdict(each) | {"score": round(float(each.score), 4)}

    return {
        "document": collapse(frame.document),
        "frame": frame.name,
        "score": round(float(frame.score), 4),
        "trigger": span(frame.trigger) if frame.trigger else None,
        "roles": {role: list(map(span, spans)) for role, spans in frame.roles.items()},
    }
