"""The facts that a store's user has accepted or rejected, and the thresholds that follow from them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from sqlite3 import Row
from typing import NamedTuple

from askrel.authoring.thresholds import Point, best_point, check_precision
from askrel.errors import AskrelError, OnError, raise_error
from askrel.extract import building, corrections
from askrel.extract.conclusions import pooled
from askrel.extract.knowledge import KnowledgeBase
from askrel.querify.schema import Relation
from askrel.records import Fact
from askrel.store import choices, graph, reads
from askrel.tables import read_table
from askrel.tables.columns import cell_text

FEWEST = 10
"""A relation with fewer decisions keeps its threshold."""

_COLUMNS = {
    "subject": ("subject",),
    "relation": ("relation",),
    "object": ("object",),
    "verdict": ("verdict", "correct", "accept", "accepted", "decision", "right", "ok"),
}
_YES = ("yes", "y", "true", "1", "accept", "accepted", "right", "correct", "ok")
_NO = ("no", "n", "false", "0", "reject", "rejected", "wrong", "incorrect")


class Candidate(NamedTuple):
    fact: Fact
    """With the model's own score, whatever was decided."""
    accepted: bool | None


class Setting(NamedTuple):
    """What the decisions about a relation say of its threshold."""

    accepted: int
    rejected: int
    before: float
    point: Point | None
    """None if the threshold stays."""
    reason: str
    """Why it stays."""


def decided(base: KnowledgeBase) -> list[Candidate]:
    """The accepted and rejected facts that a document states. Derived ones have no score of their own."""
    found = []
    with base.snapshot() as db:
        for triple, accepted in sorted(choices.verdicts(db).items()):
            if facts := list(_read(graph.supports(db, triple))):
                subject, object = (graph.entity(db, key)["label"] for key in triple[::2])
                found.append(Candidate(replace(pooled(facts), subject=subject, object=object), accepted))
    return found


def undecided(base: KnowledgeBase) -> Iterator[Fact]:
    """Every other candidate, once for each document that gives it."""
    with base.snapshot() as db:
        verdicts = choices.verdicts(db)
        for triple, rows in groupby(graph.supports(db), key=lambda row: row[:3]):
            if triple not in verdicts:
                yield from _read(rows)


def _read(rows: Iterable[Row]) -> Iterator[Fact]:
    """The candidates that a model gave, without those that the user added."""
    return (fact for fact in map(reads.as_fact, rows) if not fact.document.startswith(reads.ADDED))


def stored_relations(base: KnowledgeBase, names: Iterable[str] | None = None) -> dict[str, Relation]:
    """The store's relations, or the named ones, as of their latest extraction."""
    with base.snapshot() as db:
        known = building.relations(db)
        for name in (names := list(known if names is None else names)):
            corrections.check_relation(db, name)
        return {name: known[name] for name in names if name in known}


def advise_thresholds(
    base: KnowledgeBase, *, precision: float, relations: Iterable[str] | None = None
) -> dict[str, Setting]:
    """For each relation, the threshold that keeps most of its accepted facts at this precision."""
    check_precision(precision)
    names, judged = stored_relations(base, relations), defaultdict(list)
    for fact, accepted in decided(base):
        judged[fact.relation].append((fact.score, bool(accepted)))
    if not any(judged[name] for name in names):
        raise AskrelError("No fact has been accepted or rejected. Judge 50 to 100 with `askrel store judge`.")
    present = base.info().relations
    return {name: _setting(judged[name], present[name].threshold or 0.0, precision) for name in names}


def _setting(judged: list[tuple[float, bool]], before: float, precision: float) -> Setting:
    accepted = sum(verdict for _, verdict in judged)
    point, reason = None, f"under {FEWEST} decisions"
    if len(judged) >= FEWEST:
        point = best_point(judged, precision=precision)
        reason = "" if point else "no threshold reaches that precision"
    if point and accepted == len(judged) and point.threshold > before:
        point = point._replace(threshold=before)  # Nothing speaks for raising it.
    return Setting(accepted, len(judged) - accepted, before, point, reason)


def judge(base: KnowledgeBase, path: str | Path, *, on_error: OnError = raise_error) -> int:
    """Accept or reject the facts of a table by its verdict column, unless it is blank. Gives how many."""
    rows = list(read_table(path, _COLUMNS, required=list(_COLUMNS), on_error=on_error))
    count = 0
    with base.correcting() as db:
        for row in rows:
            *triple, verdict = (_unguarded(cell_text(row.values[role])) for role in _COLUMNS)
            if not verdict:
                continue
            try:
                if verdict.lower() not in _YES + _NO:
                    raise AskrelError(f"{verdict!r} is not a verdict. Write yes or no, or leave it empty.")
                corrections.decide(db, *triple, accepted=verdict.lower() in _YES)
                count += 1
            except AskrelError as error:
                on_error(AskrelError(f"{row.place}: {error}"))
    return count


def _unguarded(cell: str) -> str:
    """Without the apostrophe that a CSV export puts before what a spreadsheet would take for a formula."""
    return re.sub(r"^'(?=[=+@-])", "", cell)
