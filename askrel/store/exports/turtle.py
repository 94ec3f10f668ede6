"""Facts as RDF in Turtle: each is a plain triple, and an `rdf:Statement` with its score and evidence."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from askrel.files import replacing
from askrel.records import Fact
from askrel.store.records import fact_to_dict

_PREFIXES = """\
@prefix askrel: <urn:askrel:v1:> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
_DATATYPES = {
    "date": ((r"\d{4}-\d\d-\d\d", "date"), (r"\d{4}-\d\d", "gYearMonth"), (r"\d{4}", "gYear")),
    "number": ((r"-?\d+", "integer"), (r"-?\d+\.\d+", "decimal")),
}


def write_turtle(facts: Iterable[Fact], path: Path | None) -> None:
    described: set[str] = set()
    with replacing(path) as file:
        file.write(_PREFIXES)
        for fact in facts:
            file.write("\n" + "".join(_statements(fact_to_dict(fact), described)))


def _statements(fact: dict[str, Any], described: set[str]) -> Iterator[str]:
    literal = _object_literal(fact)
    for role in ("subject",) if literal else ("subject", "object"):
        if (entity := _iri("entity", fact[role])) not in described:
            described.add(entity)
            yield f"{entity} rdfs:label {_literal(fact[role])} .\n"
        if kind := fact.get(f"{role}_type"):
            line = f"{entity} a {_iri('type', kind)} .\n"
            if line not in described:
                described.add(line)
                yield line
    subject, relation = _iri("entity", fact["subject"]), _iri("relation", fact["relation"])
    target = literal or _iri("entity", fact["object"])
    yield f"{subject} {relation} {target} .\n"
    parts = [f"rdf:subject {subject}", f"rdf:predicate {relation}", f"rdf:object {target}"]
    parts += _properties(
        {name: fact[name] for name in ("score", "object", "conflict", "rule") if name in fact}
    )
    for premise in fact.get("premises", ()):
        names = dict(zip(("subject", "relation", "object"), premise, strict=True))
        parts.append(f"askrel:premise [ {' ; '.join(_properties(names))} ]")
    parts += [f"askrel:evidence [ {' ; '.join(_properties(piece))} ]" for piece in fact["evidence"]]
    yield "[] a rdf:Statement ;\n    " + " ;\n    ".join(parts) + " .\n"


def _object_literal(fact: dict[str, Any]) -> str | None:
    """A date or a number as a literal, typed if it has a standard form; None for an entity."""
    kind, value = fact.get("object_type"), fact.get("value", "")
    if kind not in _DATATYPES and (kind or not value):
        return None
    # With no type to go by, 1815 is a number.
    for pattern, datatype in _DATATYPES[kind] if kind else (*_DATATYPES["number"], *_DATATYPES["date"]):
        if re.fullmatch(pattern, value):
            return f'"{value}"^^xsd:{datatype}'
    return _literal(fact["object"])


def _properties(values: dict[str, Any]) -> list[str]:
    return [f"askrel:{name} {_literal(value)}" for name, value in values.items()]


def _iri(kind: str, name: str) -> str:
    return f"<urn:askrel:{kind}:{quote(name, safe='')}>"


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)  # JSON's strings, numbers and booleans are Turtle's too.
