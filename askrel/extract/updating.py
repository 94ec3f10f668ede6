"""Bringing a store up to date: read only what is new or changed, and find what has been removed."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from askrel.errors import AskrelError, OnProgress
from askrel.querify.schema import Schema
from askrel.records import Document
from askrel.store import reads
from askrel.store.database import Connection, writing

if TYPE_CHECKING:
    from askrel.extract.extractor import Extractor, Job


@dataclass(frozen=True, slots=True)
class Update:
    """What one call of `add` or `sync` did."""

    schema: Schema
    threshold: float
    documents: tuple[int, ...]
    """The store's key for each document given, in order."""
    read: int
    """How many of them the model had to read."""
    removed: int = 0


def add(
    db: Connection, documents: Iterable[Document], extractor: Extractor, on_progress: OnProgress | None
) -> Update:
    """Each document's reads are committed as they arrive, so a broken run keeps those it finished."""
    relations = extractor.schema.outputs
    fingerprints = {name: extractor.fingerprint(name) for name, each in relations.items() if each.questions}
    listed = extractor.names.spellings if extractor.names else ()
    with writing(db):
        for name, relation in relations.items():
            framed = {} if name in extractor.schema.relations else {reads.FRAMED: True}
            reads.save_relation(db, name, relation.to_dict() | framed, extractor.threshold)
    keys: dict[int, None] = {}
    waiting: deque[list[str]] = deque()
    read = 0

    def report() -> None:
        if on_progress:
            on_progress(len(keys) - len(waiting), None)

    def jobs() -> Iterator[Job]:
        for document in documents:
            with writing(db):
                key, unread = reads.register(db, document, fingerprints)
                if key in keys:
                    raise AskrelError(f"Two documents have the id {document.id!r}. Give each its own.")
            keys[key] = None
            if unread:
                waiting.append(unread)
                yield document, unread
            report()

    for document, candidates in extractor.read(jobs()):
        with writing(db):
            reads.save(
                db,
                document,
                {name: fingerprints[name] for name in waiting.popleft()},
                candidates,
                given=listed,
            )
        read += 1
        report()
    return Update(extractor.schema, extractor.threshold, tuple(keys), read)


def lost(
    db: Connection, paths: Iterable[str | Path], met: Collection[int], read: Callable[..., Iterator[Document]]
) -> list[int]:
    """The stored documents of these paths that were not `met`, and that their files surely no longer have."""
    unmet: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for path in paths:
        for key, place, source in reads.under(db, path):
            if key not in met:
                unmet[source][place] = key
    for source, places in unmet.items():
        if reads.is_gone(source):
            continue
        try:  # A second look, at this file alone: a line that cannot be read may be the missing document.
            for document in read([str(reads.file_of(source))], english_only=False):
                places.pop(reads.origin(document).place, None)
        except AskrelError:
            places.clear()
    return [key for places in unmet.values() for key in places.values()]
