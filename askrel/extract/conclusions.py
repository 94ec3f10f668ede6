"""From a document's candidates to its facts: combined scores, thresholds, values, rules and conflicts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from askrel.extract.language import is_foreign
from askrel.extract.merging import name_key, value_of
from askrel.extract.rules import conflicts, derive, grounds
from askrel.records import EVENT, INTENT, Evidence, Fact
from askrel.store.choices import Triple

if TYPE_CHECKING:
    from askrel.querify.schema import Schema

_SURE = 0.88


def combine(evidence: Sequence[Evidence]) -> float:
    """The probability of a fact, given every read of it.

    One model's reads share its mistakes, so each further sentence counts half as much as the one before.
    All of them together are worth at most two independent reads, and copies of a sentence count once.
    """
    scores: dict[str, float] = {}
    for piece in evidence:
        wording = "".join(filter(str.isalnum, piece.sentence.casefold()))
        scores[wording] = max(piece.score, scores.get(wording, 0.0))
    total, *others = sorted(scores.values(), reverse=True) or [0.0]
    for rank, score in enumerate(others[:50], 1):  # Later weights vanish in floating point.
        total += (1 - total) * (1 - (1 - score) ** 0.5**rank)
    return total


def contested(candidates: Sequence[Fact]) -> list[Fact]:
    """One document's candidates, once relations have competed for each subject's answers.

    A question also draws the answers of its neighbours, less surely than they do. So an answer's odds shrink
    by the factor that another relation's exceed them. No rival counts as surer than `_SURE`, which
    leaves alone two relations that are both plainly stated. Frames' roles, which may nest, take no part.
    """
    best: defaultdict[tuple[str, int], dict[str, float]] = defaultdict(dict)
    for fact in candidates:
        for piece in () if fact.subject_type in (EVENT, INTENT) else fact.evidence:
            scores = best[fact.subject, piece.object_start]
            scores[fact.relation] = max(piece.score, scores.get(fact.relation, 0.0))

    def weighed(fact: Fact, piece: Evidence) -> Evidence:
        others = best[fact.subject, piece.object_start].items()
        rival = min(_SURE, max((score for name, score in others if name != fact.relation), default=0.0))
        if rival <= piece.score:
            return piece
        odds = (piece.score / (1 - piece.score)) ** 2 / (rival / (1 - rival))
        return replace(piece, score=odds / (1 + odds))

    facts = []
    for fact in candidates:
        evidence = tuple(weighed(fact, piece) for piece in fact.evidence)
        if evidence != fact.evidence:
            fact = replace(fact, evidence=best_first(evidence), score=combine(evidence))
        facts.append(fact)
    return facts


def pooled(candidates: Sequence[Fact]) -> Fact:
    """Several candidates for one fact as the best of them, with all their evidence and a combined score."""
    best = min(candidates, key=lambda fact: (-fact.score, fact.document, fact.subject, fact.object))
    if len(candidates) == 1:
        return best
    evidence = best_first(piece for fact in candidates for piece in fact.evidence)
    return replace(best, evidence=evidence, score=max(best.score, combine(evidence)))


def best_first(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    """The evidence without repeats, in an order that does not depend on the order it came in."""
    return tuple(
        sorted(
            set(evidence),
            key=lambda e: (-e.score, e.document, e.object_start, e.subject_start, e.question, e.sentence),
        )
    )


def conclude(
    candidates: Iterable[Fact], schema: Schema, *, threshold: float, rejected: Iterable[Triple] = ()
) -> list[Fact]:
    """One document's facts: the candidates that pass their threshold, then what the rules derive from them.

    `threshold` is for relations that set none. The `rejected` triples of names are never derived.
    """
    own = {name: each.threshold for name, each in schema.outputs.items() if each.threshold is not None}
    facts = [fact for fact in _merged(candidates) if fact.score >= own.get(fact.relation, threshold)]
    facts.sort(key=_reading_order)
    stated: dict[Triple, Fact] = {}
    entities: dict[str, tuple[str, str | None]] = {}
    for fact in sorted(facts, key=lambda fact: (-fact.score, fact.subject, fact.object)):
        subject, _, object = triple = _triple(fact)
        stated.setdefault(triple, fact)
        entities.setdefault(subject, (fact.subject, fact.subject_type))
        entities.setdefault(object, (fact.object, fact.object_type))

    def named(triple: Triple) -> Triple:
        return entities[triple[0]][0], triple[1], entities[triple[2]][0]

    refused = set(rejected)
    derived = derive(
        {triple: fact.score for triple, fact in stated.items()},
        schema.relations,
        allowed=lambda triple, score: score >= own.get(triple[1], 0) and named(triple) not in refused,
    )
    for triple, how in derived.items():
        behind = [stated[ground] for ground in grounds(triple, derived)]
        facts.append(
            Fact(
                behind[0].document,
                *named(triple),
                score=how.score,
                evidence=tuple(dict.fromkeys(piece for fact in behind for piece in fact.evidence)),
                subject_type=entities[triple[0]][1],
                object_type=entities[triple[2]][1],
                rule=how.rule,
                premises=tuple(map(named, how.premises)),
                meta=behind[0].meta,
            )
        )
    clashing = conflicts(stated, derived, schema.relations, name=lambda key: entities[key][0])
    return [with_value(replace(fact, conflict=_triple(fact) in clashing)) for fact in facts]


def with_value(fact: Fact) -> Fact:
    """The fact with its object's standard form, if that is a date or a number."""
    english = not any(is_foreign(piece.sentence) for piece in fact.evidence[:1])
    value = value_of(fact.object, fact.object_type, english=english)
    return replace(fact, value=value.standard) if value else fact


def _reading_order(fact: Fact) -> tuple[int, str, str, str]:
    first = min((piece.object_start for piece in fact.evidence), default=0)
    return first, fact.subject, fact.relation, fact.object


def _triple(fact: Fact) -> Triple:
    return name_key(fact.subject, fact.subject_type), fact.relation, name_key(fact.object, fact.object_type)


def _merged(candidates: Iterable[Fact]) -> Iterable[Fact]:
    """Candidates whose objects differ only in spelling, as "23 June 1912" and "June 23, 1912", are one."""
    groups: defaultdict[Triple, list[Fact]] = defaultdict(list)
    for fact in candidates:
        groups[fact.subject, fact.relation, name_key(fact.object, fact.object_type)].append(fact)
    return map(pooled, groups.values())
