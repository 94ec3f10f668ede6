"""The user's corrections to a store, from the names that they type to the mention keys that are kept."""

from collections.abc import Sequence
from itertools import product
from sqlite3 import Row

from askrel.errors import AskrelError
from askrel.extract import building
from askrel.extract.linking import local_key, spelling_key
from askrel.extract.merging import name_key
from askrel.querify.names import did_you_mean
from askrel.store import choices, graph, reads
from askrel.store.database import Connection, Stale
from askrel.text import collapse


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise AskrelError(f"The threshold {threshold} is not a probability. Give a number from 0 to 1.")


def check_relation(db: Connection, name: str, *, inverses: bool = True) -> None:
    relations = building.relations(db)
    named = {each.inverse: each.name for each in relations.values() if each.inverse}
    if not inverses and name in named and name not in relations:
        raise AskrelError(f"{name!r} only follows from {named[name]!r}, as its inverse. Name that relation.")
    known = sorted({*relations, *named})
    if name not in known:
        raise AskrelError(
            f"The store has no relation {name!r}. {did_you_mean(name, known)}`askrel store info` lists them."
        )


def documents_called(db: Connection, name: str) -> list[Row]:
    if not (found := reads.named(db, name)):
        raise AskrelError(
            f"The store has no document {name!r}. Give its id, or the path of its file or folder."
        )
    return found


def entities_called(db: Connection, name: str) -> list[Row]:
    """The entities that go by the name, in any letter case and punctuation."""
    return graph.called(db, {name_key(name), name_key(name, "other")})


def no_entity(db: Connection, name: str) -> str:
    return f"The store has no entity {name!r}. {did_you_mean(name, graph.labels(db))}"


def entity_meant(db: Connection, name: str) -> Row:
    return _the_one(name, _meant(db, name))


def _meant(db: Connection, name: str) -> list[Row]:
    """An exact label means its entity alone."""
    if not (found := entities_called(db, name)):
        raise AskrelError(f"{no_entity(db, name)}`askrel store add` adds a fact that was missed.")
    return [entity for entity in found if entity["label"] == collapse(name)] or found


def _the_one(name: str, entities: Sequence[Row]) -> Row:
    if len(labels := list({each["key"]: repr(each["label"]) for each in entities}.values())) > 1:
        raise AskrelError(f"{len(labels)} entities are called {name!r}. Name one: {', '.join(labels[:8])}.")
    return entities[0]


def decide(db: Connection, subject: str, relation: str, object: str, *, accepted: bool | None) -> None:
    check_relation(db, relation)
    pairs = list(product(_meant(db, subject), _meant(db, object)))

    def exists(one: str, other: str) -> bool:
        if graph.is_claim(db, (one, relation, other)) or (one, relation, other) in choices.verdicts(db):
            return True
        building.refresh(db, Stale.FACTS)
        return any(graph.facts(db, [one], relation, [other]))

    if not (pairs := [(one, other) for one, other in pairs if exists(one["key"], other["key"])]):
        raise AskrelError(
            f"The store has no fact or candidate {subject!r} {relation} {object!r}."
            " `askrel export --threshold 0` lists them all, and `askrel store add` adds one."
        )
    ends = (
        _the_one(name, found) for name, found in zip((subject, object), zip(*pairs, strict=True), strict=True)
    )
    subjects, objects = (graph.mentions_of(db, entity["key"]) for entity in ends)
    choices.decide(db, product(subjects, [relation], objects), accepted)


def merge(db: Connection, name: str, others: Sequence[str]) -> None:
    entities = [entity_meant(db, each) for each in (name, *others)]
    mentions = [key for entity in entities for key in graph.mentions_of(db, entity["key"])]
    written = {collapse(row["name"]) for row in graph.spellings_of(db, entities[0]["key"])}
    choices.merge(db, mentions, collapse(name) if collapse(name) in written else entities[0]["name"])


def split(db: Connection, name: str, documents: Sequence[str]) -> None:
    entity = entity_meant(db, name)
    if documents:
        _split_documents(db, entity, documents)
        return
    spellings = graph.spellings_of(db, entity["key"])
    name = entity["name"] if name == entity["label"] else collapse(name)
    exact = {row["mention"] for row in spellings if collapse(row["name"]) == name}
    alike = exact or {row["mention"] for row in spellings if row["key"] == name_key(name, "other")}
    if alike and len(graph.mentions_of(db, entity["key"])) > 1:
        for mention in alike:
            choices.split(db, mention, mention)
    elif exact and any(collapse(row["name"]) != name for row in spellings):
        choices.split(db, exact.pop(), spelling_key(name))
    else:
        raise AskrelError(
            f"{name!r} is not one of several spellings of its entity."
            " Name the documents in which it means someone or something else."
        )


def _split_documents(db: Connection, entity: Row, documents: Sequence[str]) -> None:
    mentions, splits = set(graph.mentions_of(db, entity["key"])), choices.splits(db)
    moves = set()
    for name in documents:
        found = {
            (key, local_key(name_key(mention.name, mention.type), document["place"]))
            for document in documents_called(db, name)
            for candidate in reads.candidates(db, document["key"])
            for key, mention in building.mentions_in(candidate, splits)
            if key in mentions
        }
        if not found:
            raise AskrelError(f"{name}: no fact there is about {entity['label']!r}. Name another document.")
        moves |= found
    for old, new in sorted(moves):
        choices.split(db, old, new)
    choices.merge(db, (new for _, new in moves), None)
