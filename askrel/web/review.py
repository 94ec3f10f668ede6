"""What the workbench shows of a store or a pasted text: candidates to judge, and the resulting facts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from sqlite3 import Row
from typing import Any, TypeVar
from unicodedata import normalize

import regex

from askrel.extract import building
from askrel.extract.conclusions import conclude
from askrel.extract.extractor import Extractor
from askrel.extract.knowledge import KnowledgeBase
from askrel.records import Document, Fact
from askrel.store import choices, graph, reads
from askrel.store.choices import Triple
from askrel.store.database import Connection
from askrel.store.records import fact_to_dict

MAX_UNDECIDED = 300
"""A store's relation with more is shown as a sample, spread evenly over the scores."""
MAX_FACTS = 1000
MAX_EVIDENCE = 20

Listing = dict[str, Any]
"""`facts`, and the `total` that they were taken from."""
T = TypeVar("T")

_CLAIMS_AS_FACTS = """
    SELECT *, 0 AS conflict, NULL AS rule, NULL AS premises FROM claims WHERE relation = ?
    ORDER BY score DESC, subject, object"""


class Review(KnowledgeBase):
    """A store, in pieces that a page can hold."""

    def relations(self) -> dict[str, dict[str, Any]]:
        """Each relation's schema table, and the threshold in force. A frame or a role has no table."""
        with self.snapshot() as db:
            thresholds = building.thresholds(db, defaults=True)
            return {
                name: {"table": None if reads.FRAMED in table else table, "threshold": thresholds[name]}
                for name, table, _ in reads.relations(db)
            }

    def candidates(self, relation: str) -> Listing:
        """The decided and the undecided, best first, with the model's own scores."""
        with self.snapshot() as db:
            verdicts, claims = choices.verdicts(db), db.execute(_CLAIMS_AS_FACTS, [relation]).fetchall()
            sample = set(_spread([row[:3] for row in claims if row[:3] not in verdicts], MAX_UNDECIDED))
            shown = [row for row in claims if row[:3] in sample or row[:3] in verdicts]
            facts = building.as_facts(db, shown)
            records = [
                _record(fact) | {"accepted": verdicts.get(row[:3]), "names": _labels(db, row)}
                for row, fact in zip(shown, facts, strict=True)
            ]
        return {"facts": records, "total": len(claims)}

    def search(self, query: str) -> Listing:
        """The likeliest of the facts whose names hold every word of the query."""
        with self.snapshot() as db:
            rows = [
                row
                for row in graph.facts(db, None, None, None)
                if not query or _matches(query, _labels(db, row))
            ]
            best = nlargest(MAX_FACTS, rows, key=lambda row: row["score"])
            return {"facts": list(map(_record, building.as_facts(db, best))), "total": len(rows)}


def text_candidates(extractor: Extractor, text: str) -> Listing:
    """Every candidate in reading order, whatever its score."""
    records = [_record(fact) | {"names": _triple(fact)} for fact in _read(extractor, text)]
    return {"facts": records, "total": len(records)}


def text_facts(extractor: Extractor, text: str, verdicts: Mapping[Triple, bool], query: str) -> Listing:
    """What extraction gives, with the user's decisions as a store would apply them."""
    kept = (
        replace(fact, score=1.0) if _triple(fact) in verdicts else fact
        for fact in _read(extractor, text)
        if verdicts.get(_triple(fact), True)
    )
    rejected = [triple for triple, accepted in verdicts.items() if not accepted]
    facts = conclude(kept, extractor.schema, threshold=extractor.threshold, rejected=rejected)
    facts = [fact for fact in facts if _matches(query, _triple(fact))]
    best = nlargest(MAX_FACTS, facts, key=lambda fact: fact.score)
    return {"facts": list(map(_record, best)), "total": len(facts)}


def _read(extractor: Extractor, text: str) -> list[Fact]:
    return next(extractor.candidates([Document("text", text)]))


def _record(fact: Fact) -> dict[str, Any]:
    """With its exact score, so that the page and the library agree about every threshold."""
    record = fact_to_dict(replace(fact, evidence=fact.evidence[:MAX_EVIDENCE]))
    return record | {"score": float(fact.score), "passages": len(fact.evidence)}


def _triple(fact: Fact) -> Triple:
    return fact.subject, fact.relation, fact.object


def _labels(db: Connection, row: Row) -> Triple:
    """The names by which a decision finds this fact."""
    return (
        graph.entity(db, row["subject"])["label"],
        row["relation"],
        graph.entity(db, row["object"])["label"],
    )


def _matches(query: str, triple: Triple) -> bool:
    names = _folded(" ".join(triple))
    return all(word in names for word in _folded(query).split())


def _folded(text: str) -> str:
    return regex.sub(r"\p{M}", "", normalize("NFD", text)).casefold().replace("_", " ")


def _spread(items: Sequence[T], count: int) -> Sequence[T]:
    return (
        items if len(items) <= count else [items[n * (len(items) - 1) // (count - 1)] for n in range(count)]
    )
