"""What has been read: documents, the reads that each one needs, and the candidates that they gave."""

import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from sqlite3 import DataError, Row
from typing import Any, NamedTuple

from askrel.files import label
from askrel.records import Document, Evidence, Fact
from askrel.store import choices
from askrel.store.database import Connection, Stale, mark
from askrel.store.records import EVIDENCE_FIELDS

ADDED = "added by the user"
"""The fingerprint of a fact that no model read, and how the id of its document begins."""
FRAMED = "framed"
"""The key that marks the table of a frame or a role, whose questions the store does not keep."""

_CANDIDATES = """
    SELECT document, place, id, meta, relation, candidates.* FROM current_reads
    CROSS JOIN documents ON documents.key = document CROSS JOIN candidates USING (read)"""


class Origin(NamedTuple):
    """Where a document came from, whatever the working directory and however the path was typed."""

    source: str | None
    """Its file's real path; None if it came from a pipe or from Python."""
    name: str
    """What tells it from the others of its source."""

    @property
    def place(self) -> str:
        return _digest(*self)


def origin(document: Document) -> Origin:
    source, id = document.source, document.id
    if source is None:
        return Origin(None, id)
    made_up = id == source or id.startswith(f"{source}#")
    if source not in ("stdin", "text") and (file := file_of(source)).is_file():
        return Origin(
            real_path(file), id.removeprefix(source) if made_up else f"id {id.removeprefix(f'{source}:')}"
        )
    # Tomorrow's "stdin" is another text, not this one changed.
    return Origin(None, f"{id} {content_key(document)}" if made_up else id)


def file_of(source: str) -> Path:
    """The file that `label` gave this name, in which bytes that are not UTF-8 are escaped."""
    raw = re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes([int(byte[1], 16)]), os.fsencode(source))
    return Path(source if os.path.lexists(source) else os.fsdecode(raw))


def real_path(path: str | Path) -> str:
    """The absolute path, with no links in its folders."""
    path = Path(path)
    return label(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)


def absolute_path(path: str | Path) -> str:
    """The absolute path, through whatever links it was typed with."""
    return label(os.path.normpath(Path(path).absolute()))


def is_gone(source: str) -> bool:
    """Whether the file is known not to exist; one in a folder that cannot be entered may."""
    try:
        file_of(source).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def content_key(document: Document) -> str:
    """A hash of everything in a document that reading depends on."""
    return _digest(document.text, document.subjects, document.title, document.page_starts)


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:32]


def register(db: Connection, document: Document, fingerprints: Mapping[str, str]) -> tuple[int, list[str]]:
    """Note the document as it is now. Gives its key, and the relations that it has yet to be read for."""
    where, content = origin(document), content_key(document)
    row = {
        "place": where.place,
        "source": where.source,
        "path": absolute_path(document.source or "") if where.source else None,
        "name": where.name,
        "id": document.id,
        "content": content,
        "meta": json.dumps(dict(document.meta), default=str),
    }
    changes = db.total_changes
    old = db.execute("SELECT * FROM documents WHERE place = :place", row).fetchone() or _moved(db, row)
    key = old["key"] if old else None
    if not old or any(old[column] != value for column, value in row.items()):
        cursor = db.execute(
            f"INSERT INTO documents (key, {', '.join(row)}) VALUES (:key, :{', :'.join(row)})"
            f" ON CONFLICT (key) DO UPDATE SET {', '.join(f'{column} = :{column}' for column in row)}",
            row | {"key": key},
        )
        key = key or cursor.lastrowid
    assert key is not None
    db.executemany(
        "INSERT INTO wanted VALUES (?1, ?2, ?3) ON CONFLICT (document, relation) DO UPDATE"
        " SET fingerprint = ?3 WHERE fingerprint != ?3",
        [(key, *pair) for pair in fingerprints.items()],
    )
    if db.total_changes != changes:
        mark(db, Stale.ENTITIES)
    done = {name for (name,) in db.execute("SELECT relation FROM current_reads WHERE document = ?", [key])}
    return key, [name for name in fingerprints if name not in done]


def _moved(db: Connection, row: Mapping[str, Any]) -> Row | None:
    """The same document under a path that no longer exists, if its file was moved or renamed."""
    query = "SELECT * FROM documents WHERE content = :content AND name = :name AND source != :source LIMIT 20"
    for old in db.execute(query, row).fetchall():
        if is_gone(old["source"]):
            choices.move(db, old["place"], row["place"])
            return old
    return None


def save(
    db: Connection,
    document: Document,
    fingerprints: Mapping[str, str],
    candidates: Collection[Fact],
    *,
    given: Collection[str],
) -> None:
    """Keep one read of the document for each of the relations. `given` are the names that the user listed."""
    content, reads = content_key(document), {}
    for relation, fingerprint in fingerprints.items():
        cursor = db.execute(
            "INSERT OR IGNORE INTO reads VALUES (NULL, ?, ?, ?)", (content, relation, fingerprint)
        )
        if cursor.rowcount:  # Else a copy of the document, or another process, was first.
            reads[relation] = cursor.lastrowid

    def entity(name: str, type: str | None) -> tuple[str, str | None, bool]:
        return name, type, name in given or name in (document.subjects or ())

    db.executemany(
        "INSERT INTO candidates VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                reads[fact.relation],
                *entity(fact.subject, fact.subject_type),
                *entity(fact.object, fact.object_type),
                fact.score,
                evidence_json(fact),
            )
            for fact in candidates
            if fact.relation in reads
        ),
    )
    mark(db, Stale.ENTITIES)


def evidence_json(fact: Fact) -> str:
    """Without the document's id, since copies of a document share their reads."""
    return json.dumps([{name: getattr(each, name) for name in EVIDENCE_FIELDS[1:]} for each in fact.evidence])


def candidates(db: Connection, document: int | None = None) -> Iterator[Row]:
    """The candidates of one document or of all, each with its document's place, id and meta."""
    if document is None:
        return db.execute(f"{_CANDIDATES} ORDER BY document")
    return db.execute(f"{_CANDIDATES} WHERE document = ?", [document])


def as_fact(row: Row) -> Fact:
    try:
        evidence = tuple(Evidence(row["id"], **piece) for piece in json.loads(row["evidence"]))
        meta = json.loads(row["meta"])
    except (ValueError, TypeError) as error:
        raise DataError("unreadable evidence") from error
    return Fact(
        row["id"],
        row["subject"],
        row["relation"],
        row["object"],
        row["score"],
        evidence,
        subject_type=row["subject_type"],
        object_type=row["object_type"],
        meta=meta,
    )


def under(db: Connection, path: str | Path) -> list[Row]:
    """The documents that came from the file, or from any file in the folder."""
    select, real = "SELECT key, place, source FROM documents WHERE source = ?1", real_path(path)
    if Path(path).is_file():
        return db.execute(select, [real]).fetchall()
    folders = (folder.rstrip(os.sep) + os.sep for folder in (real, absolute_path(path)))
    return db.execute(
        f"{select} OR instr(source, ?2) = 1 OR instr(path, ?3) = 1", (real, *folders)
    ).fetchall()


def named(db: Connection, name: str) -> list[Row]:
    """The documents with this id; failing that, those of this file or folder."""
    found = db.execute("SELECT key, place, source FROM documents WHERE id = ?", [name]).fetchall()
    return found or (under(db, name) if name else [])


def remove(db: Connection, documents: Iterable[int]) -> None:
    """Drop the documents, and every read of a text that no document has any longer."""
    if db.executemany("DELETE FROM documents WHERE key = ?", [(key,) for key in documents]).rowcount > 0:
        mark(db, Stale.ENTITIES)
    db.execute("DELETE FROM reads WHERE content NOT IN (SELECT content FROM documents)")


def save_relation(db: Connection, name: str, definition: Mapping[str, Any], default_threshold: float) -> None:
    cursor = db.execute(
        "INSERT INTO relations VALUES (?1, ?2, ?3) ON CONFLICT (name) DO UPDATE"
        " SET definition = ?2, default_threshold = ?3 WHERE (definition, default_threshold) != (?2, ?3)",
        (name, json.dumps(definition), default_threshold),
    )
    if cursor.rowcount:
        mark(db, Stale.FACTS)


def drop_relation(db: Connection, name: str) -> None:
    """Forget the relation and its reads. Decisions about it stay, in case it comes back."""
    added = "SELECT document FROM wanted WHERE relation = ? AND fingerprint = ?"
    db.execute(f"DELETE FROM documents WHERE key IN ({added})", [name, ADDED])
    db.execute("DELETE FROM relations WHERE name = ?", [name])
    for table in ("wanted", "reads", "thresholds"):
        db.execute(f"DELETE FROM {table} WHERE relation = ?", [name])
    mark(db, Stale.ENTITIES)


def relations(db: Connection) -> Iterator[tuple[str, dict[str, Any], float]]:
    """Each relation's name, schema table and default threshold, as of its latest extraction."""
    for name, definition, default_threshold in db.execute("SELECT * FROM relations ORDER BY name"):
        yield name, json.loads(definition), default_threshold


def coverage(db: Connection) -> tuple[int, dict[str, int]]:
    """How many documents there are, and how many have been read for each relation."""
    added = "(SELECT document FROM wanted WHERE fingerprint = ?)"
    (total,) = db.execute(f"SELECT count(*) FROM documents WHERE key NOT IN {added}", [ADDED]).fetchone()
    query = f"SELECT relation, count(*) FROM current_reads WHERE document NOT IN {added} GROUP BY relation"
    return total, dict(db.execute(query, [ADDED]))
