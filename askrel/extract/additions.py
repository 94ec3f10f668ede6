"""Facts that the user states. Each is a document of its own, so that it is treated like any other."""

from itertools import product

from askrel.errors import AskrelError
from askrel.extract import corrections
from askrel.extract.linking import Mention, local_key, mention_key
from askrel.extract.merging import name_key
from askrel.records import Document, Evidence, Fact
from askrel.store import choices, graph, reads
from askrel.store.database import Connection
from askrel.text import collapse


def add(db: Connection, subject: str, relation: str, object: str) -> None:
    """State the fact, or accept it if it is a candidate. A name that the store lacks is a new entity."""
    corrections.check_relation(db, relation, inverses=False)
    (first, subjects), (second, objects) = (_end(db, collapse(name)) for name in (subject, object))
    if not (first.name and second.name) or subjects == objects:
        raise AskrelError("A fact needs a subject and an object that differ. Give two names.")
    stated = graph.is_claim(db, (min(subjects), relation, min(objects)))
    choices.decide(db, product(subjects, [relation], objects), True if stated else None)
    if stated:
        return
    id = collapse(f"{reads.ADDED}: {subject} | {relation} | {object}")
    place = reads.origin(_state(db, id, first, relation, second)).place
    for end, mentions in ((first, subjects), (second, objects)):
        if mention_key(end, place, choices.splits(db)) not in mentions:  # Such as one of several Smiths.
            own = local_key(name_key(end.name, end.type), place)
            choices.split(db, own, own)
            choices.merge(db, [own, *mentions], end.name)


def _end(db: Connection, name: str) -> tuple[Mention, list[str]]:
    """The name as a mention, and the mention keys of its entity. The least of them is the entity's key."""
    if not corrections.entities_called(db, name):
        return Mention(name, None, True), [name_key(name)]
    entity = corrections.entity_meant(db, name)
    return Mention(entity["name"], entity["type"], True), graph.mentions_of(db, entity["key"])


def _state(db: Connection, id: str, subject: Mention, relation: str, object: Mention) -> Document:
    text = f"{subject.name} | {relation} | {object.name}"
    document, read = Document(id, text, (subject.name, object.name)), {relation: reads.ADDED}
    offsets = (0, len(subject.name), len(text) - len(object.name), len(text))
    evidence = Evidence(id, text, 0, "", *offsets, 1.0)
    fact = Fact(id, subject.name, relation, object.name, 1.0, (evidence,), subject.type, object.type)
    reads.register(db, document, read)
    reads.save(db, document, read, [fact], given=())
    return document
