"""A knowledge base: documents go in once, and come out as entities and facts that the user can correct."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from askrel.errors import AskrelError, OnError, OnProgress, raise_error
from askrel.extract import additions, building, corrections, updating
from askrel.extract.updating import Update
from askrel.records import Document, Fact
from askrel.store import choices, database, exports, graph, reads
from askrel.store.database import Connection, Stale

if TYPE_CHECKING:
    from askrel.extract.extractor import Extractor


class RelationInfo(NamedTuple):
    threshold: float | None
    """None for an inverse that the schema only names."""
    documents: int
    """How many have been read for it."""
    candidates: int
    facts: int
    derived: int
    conflicts: int


class Info(NamedTuple):
    documents: int
    decisions: int
    relations: dict[str, RelationInfo]


class KnowledgeBase:
    """The store at `path`, which is made if it is missing, unless `create` is false.

    Nothing stays open between calls, so threads and processes can share one.
    """

    def __init__(self, path: str | Path, *, create: bool = True) -> None:
        database.prepare(Path(path), create=create)
        self.path = Path(path).absolute()

    def add(
        self,
        documents: Iterable[Document | str],
        extractor: Extractor,
        *,
        on_progress: OnProgress | None = None,
    ) -> Update:
        """Read the documents for the extractor's relations, unless they have been. Other documents stay."""
        numbered = (
            Document(f"text#{n}", each, source="text") if isinstance(each, str) else each
            for n, each in enumerate(_several(documents))
        )
        with self._updating() as db:
            return updating.add(db, numbered, extractor, on_progress)

    def sync(
        self,
        paths: Iterable[str | Path],
        extractor: Extractor,
        *,
        read: Callable[..., Iterator[Document]] | None = None,
        on_error: OnError = raise_error,
        on_progress: OnProgress | None = None,
    ) -> Update:
        """`add` the documents of files and folders, and remove those that they no longer have.

        `read` is `read_documents` with its options filled in; by default, `english_only` if the reader is.
        """
        from askrel.extract.inputs import read_documents

        paths = list(_several(paths))
        read = read or partial(read_documents, english_only=extractor.reader.english_only)
        with self._updating() as db:
            update = updating.add(db, read(paths, on_error=on_error), extractor, on_progress)
            lost = updating.lost(db, paths, set(update.documents), read)
            with database.writing(db):
                reads.remove(db, lost)
        return replace(update, removed=len(lost))

    def remove(self, *documents: str) -> int:
        """Remove documents, given by id, file or folder, with their facts. Gives how many there were."""
        with self._updating() as db, database.writing(db):
            keys = {row["key"] for name in documents for row in corrections.documents_called(db, name)}
            reads.remove(db, keys)
        return len(keys)

    def drop(self, *relations: str) -> None:
        """Remove relations, with their facts."""
        with self._updating() as db, database.writing(db):
            for name in dict.fromkeys(relations):
                corrections.check_relation(db, name, inverses=False)
                reads.drop_relation(db, name)

    def facts(
        self,
        *,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        threshold: float | None = None,
    ) -> Iterator[Fact]:
        """Each fact once, with its evidence from every document.

        Any of an entity's names finds it. `threshold` replaces every relation's, for this call only.
        """
        corrections.check_threshold(threshold)
        with self.snapshot(threshold) as db:
            if relation is not None:
                corrections.check_relation(db, relation)
            subjects, objects = (
                None if name is None else [row["key"] for row in corrections.entities_called(db, name)]
                for name in (subject, object)
            )
            for name, found in ((subject, subjects), (object, objects)):
                if name is not None and not found:
                    logging.getLogger(__name__).info(corrections.no_entity(db, name).strip())
            yield from building.as_facts(db, graph.facts(db, subjects, relation, objects))

    def export(self, path: str | Path, *, format: str | None = None) -> None:
        """Write every fact to a file, by default in the format that its name asks for."""
        if Path(path).exists() and self.path.samefile(path):
            raise AskrelError(f"{path}: this is the store. Name another file.")
        exports.export(self.facts(), format or exports.format_for(path), path)

    def facts_of(self, update: Update) -> Iterator[Fact]:
        """What `Extractor.stream` gives for an update's documents, but with the user's choices."""
        with self.snapshot() as db:
            yield from building.document_facts(
                db, update.documents, update.schema, threshold=update.threshold
            )

    def info(self) -> Info:
        """The store in numbers."""
        with self.snapshot() as db:
            total, read = reads.coverage(db)
            bars, counts = building.thresholds(db, defaults=True), graph.counts(db)
            relations = {
                name: RelationInfo(bars.get(name), read.get(name, 0), *counts.get(name, (0, 0, 0, 0)))
                for name in sorted(bars | counts)
            }
            return Info(total, len(choices.verdicts(db)), relations)

    def set_threshold(self, threshold: float | None, *, relations: Iterable[str] | None = None) -> None:
        """Keep this threshold for some relations, or all. None goes back to the schema's or the model's."""
        corrections.check_threshold(threshold)
        with self._updating() as db, database.writing(db, durable=True):
            names = list(building.relations(db) if relations is None else _several(relations))
            for name in names:
                corrections.check_relation(db, name)
            choices.set_thresholds(db, names, threshold)

    def add_fact(self, subject: str, relation: str, object: str) -> None:
        """Keep a fact that was missed, with a score of 1. Its evidence says that the user added it."""
        with self.correcting() as db:
            additions.add(db, subject, relation, object)

    def accept(self, subject: str, relation: str, object: str) -> None:
        """Keep a fact or a candidate whatever the threshold, with a score of 1."""
        with self.correcting() as db:
            corrections.decide(db, subject, relation, object, accepted=True)

    def reject(self, subject: str, relation: str, object: str) -> None:
        """Leave a fact out, with whatever rules derived from it."""
        with self.correcting() as db:
            corrections.decide(db, subject, relation, object, accepted=False)

    def undo(self, subject: str, relation: str, object: str) -> None:
        """Take back an `accept` or a `reject`."""
        with self.correcting() as db:
            corrections.decide(db, subject, relation, object, accepted=None)

    def merge(self, name: str, *others: str) -> None:
        """Make entities one, under the first one's name."""
        with self.correcting() as db:
            corrections.merge(db, name, others)

    def split(self, name: str, *, documents: Sequence[str] = ()) -> None:
        """Make a new entity of its mentions in the `documents`; with none, of this one of its names."""
        with self.correcting() as db:
            corrections.split(db, name, list(_several(documents)))

    @contextmanager
    def _updating(self) -> Iterator[Connection]:
        """For changes, which the file's graph then follows."""
        with database.connected(self.path) as db:
            yield db
            for stale in (Stale.ENTITIES, Stale.FACTS):
                with database.writing(db):
                    building.refresh(db, stale)

    @contextmanager
    def correcting(self) -> Iterator[Connection]:
        """For changes that speak of today's entities: one transaction, and one rebuild after it."""
        with self._updating() as db, database.writing(db, durable=True):
            building.refresh(db, Stale.ENTITIES)
            yield db

    @contextmanager
    def snapshot(self, threshold: float | None = None) -> Iterator[Connection]:
        """For reading. If the file's graph is behind, as during an extraction, a private one is built."""
        with database.connected(self.path, reading=True) as db:
            db.execute("BEGIN")
            stale = database.staleness(db)
            if stale >= Stale.ENTITIES:
                building.build_claims(db, temporary=True)
            if stale or threshold is not None:
                building.build_facts(db, temporary=True, threshold=threshold)
            yield db


def _several(items: Any) -> Iterable[Any]:
    """A lone text, path or document stands for a list of one."""
    return [items] if isinstance(items, str | Path | Document) else items
