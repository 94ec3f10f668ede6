"""Facts as plain JSON values: the shape that every export and the HTTP API share."""

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

from askrel.records import Evidence, Fact
from askrel.text import collapse

EVIDENCE_FIELDS = [field.name for field in fields(Evidence)]
_OPTIONAL_FIELDS = ("subject_type", "object_type", "value", "conflict", "rule")


def fact_to_dict(fact: Fact) -> dict[str, Any]:
    """The six fixed fields, then the others that are not empty. Scores have four decimals."""
    record = {
        "document": collapse(fact.document),
        "subject": collapse(fact.subject),
        "relation": collapse(fact.relation),
        "object": collapse(fact.object),
        "score": round(float(fact.score), 4),
        "evidence": [_evidence_to_dict(evidence) for evidence in fact.evidence],
    }
    optional = {name: getattr(fact, name) for name in _OPTIONAL_FIELDS}
    optional["premises"] = [[collapse(part) for part in premise] for premise in fact.premises]
    optional["meta"] = dict(fact.meta)
    return record | {name: value for name, value in optional.items() if value}


def _evidence_to_dict(evidence: Evidence) -> dict[str, Any]:
    record = {name: value for name in EVIDENCE_FIELDS if (value := getattr(evidence, name)) is not None}
    return record | {"document": collapse(evidence.document), "score": round(float(evidence.score), 4)}


def by_document(fact: Fact) -> Iterator[Fact]:
    """The fact once for each document that states it, with that document's evidence."""
    groups: dict[str, list[Evidence]] = {}
    for evidence in fact.evidence:
        groups.setdefault(evidence.document, []).append(evidence)
    if not groups:
        yield fact
    for document, found in groups.items():
        meta = fact.meta if document == fact.document else {}  # Those columns are one document's.
        yield replace(fact, document=document, evidence=tuple(found), meta=meta)
