"""The store's SQLite file: its tables, its version, and transactions. docs/store.md describes the format."""

import logging
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import IntEnum
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from askrel.errors import AskrelError
from askrel.files import label

APPLICATION_ID = int.from_bytes(b"askr")
VERSION = 1
WAIT_SECONDS = 600
"""How long to wait for another process to finish a write."""

_ROOM = 1 << 16  # Bytes that a reader needs beside the store, for the log's index.
_REPAIR = "restore a copy, or extract into a new file"


class Connection(sqlite3.Connection):
    """Waits for locks in Python. SQLite's own wait is deaf to Ctrl-C, and it does not wait for every lock."""

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        began, told = monotonic(), False
        while True:
            try:
                return super().execute(sql, parameters)
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or monotonic() > began + WAIT_SECONDS:
                    raise
            if not told and (told := monotonic() > began + 5):
                logging.getLogger(__name__).info("Waiting for another program to finish writing the store.")
            sleep(0.01)


class Stale(IntEnum):
    """How much of the graph is out of date."""

    NOTHING = 0
    FACTS = 1
    ENTITIES = 2


_TABLES = """
CREATE TABLE state (stale INTEGER NOT NULL);
INSERT INTO state VALUES (2);
CREATE TABLE relations (name TEXT PRIMARY KEY, definition TEXT NOT NULL, default_threshold REAL NOT NULL);
CREATE TABLE documents (
    key INTEGER PRIMARY KEY AUTOINCREMENT, place TEXT NOT NULL UNIQUE, source TEXT, path TEXT,
    name TEXT NOT NULL, id TEXT NOT NULL, content TEXT NOT NULL, meta TEXT NOT NULL);
CREATE INDEX documents_by_content ON documents (content, name);
CREATE INDEX documents_by_source ON documents (source);
CREATE TABLE wanted (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE, relation TEXT NOT NULL,
    fingerprint TEXT NOT NULL, PRIMARY KEY (document, relation)) WITHOUT ROWID;
CREATE TABLE reads (
    key INTEGER PRIMARY KEY, content TEXT NOT NULL, relation TEXT NOT NULL, fingerprint TEXT NOT NULL,
    UNIQUE (content, relation, fingerprint));
CREATE TABLE candidates (
    key INTEGER PRIMARY KEY, read INTEGER NOT NULL REFERENCES reads ON DELETE CASCADE,
    subject TEXT NOT NULL, subject_type TEXT, subject_given INTEGER NOT NULL,
    object TEXT NOT NULL, object_type TEXT, object_given INTEGER NOT NULL,
    score REAL NOT NULL, evidence TEXT NOT NULL);
CREATE INDEX candidates_by_read ON candidates (read);
CREATE VIEW current_reads AS
    SELECT documents.key AS document, reads.relation, reads.key AS read
    FROM documents CROSS JOIN wanted ON wanted.document = documents.key
    CROSS JOIN reads USING (content, relation, fingerprint);
CREATE TABLE thresholds (relation TEXT PRIMARY KEY, value REAL NOT NULL);
CREATE TABLE decisions (
    subject TEXT NOT NULL, relation TEXT NOT NULL, object TEXT NOT NULL, accepted INTEGER NOT NULL,
    UNIQUE (subject, relation, object) ON CONFLICT REPLACE);
CREATE TABLE merges (mention TEXT PRIMARY KEY ON CONFLICT REPLACE, party TEXT NOT NULL, name TEXT);
CREATE TABLE splits (mention TEXT PRIMARY KEY ON CONFLICT REPLACE)
"""


def prepare(path: Path, *, create: bool) -> None:
    """Check that the file is a store of this version. With `create`, a missing or empty file becomes one."""
    if path.is_dir() or not (path.exists() or (create and path.parent.is_dir())):
        cause = "this is a folder" if path.is_dir() else "no such folder" if create else "no such store"
        raise AskrelError(f"{label(path)}: {cause}. `askrel extract --store FILE` makes a store.")
    with connected(path, reading=path.exists() and path.stat().st_size > 0) as db:
        if create and _is_blank(db):
            db.execute("PRAGMA journal_mode = WAL")  # So that readers and a writer never wait for each other.
            with writing(db):
                if _is_blank(db):  # Unless another process was quicker.
                    run_script(db, _TABLES)
                    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    db.execute(f"PRAGMA user_version = {VERSION}")
        if one(db, "PRAGMA application_id") != APPLICATION_ID:
            raise AskrelError(f"{label(path)}: not an askrel store. Name another file.")
        if (version := one(db, "PRAGMA user_version")) != VERSION:
            raise AskrelError(
                f"{label(path)}: the store is version {version}, and this askrel reads {VERSION}."
                " Upgrade askrel."
            )
        if one(db, "PRAGMA quick_check(1)") != "ok":  # A query of a damaged file can simply miss rows.
            raise AskrelError(f"{label(path)}: {_CAUSES[sqlite3.SQLITE_CORRUPT]}.")


def _is_blank(db: Connection) -> bool:
    return not one(db, "SELECT count(*) FROM sqlite_master")


_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and run the same command again; it resumes",
    sqlite3.SQLITE_IOERR: "cannot be written or read. Check the free space and run the same command again",
    sqlite3.SQLITE_BUSY: "another program has locked the store. Close it and run the same command again",
    sqlite3.SQLITE_NOTADB: "not an askrel store. Name another file",
    sqlite3.SQLITE_CORRUPT: f"the store is damaged. {_REPAIR.capitalize()}",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check the permissions of the file and its folder",
    sqlite3.SQLITE_READONLY: "cannot be written. Check the permissions of the file and its folder",
}


@contextmanager
def connected(path: Path, *, reading: bool = False) -> Iterator[Connection]:
    """A connection of its own for one piece of work. What the user can mend becomes an `AskrelError`."""
    sealed = path.stat().st_mtime_ns if reading and _is_sealed(Path(os.path.realpath(path))) else None
    uri = path.absolute().as_uri() + ("" if sealed is None else "?immutable=1")
    try:
        db = sqlite3.connect(
            uri, timeout=0.5, factory=Connection, uri=True, isolation_level=None, check_same_thread=False
        )
        with closing(db):
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA synchronous = NORMAL")  # A power cut may cost the last reads, never the file.
            yield db
    except sqlite3.DatabaseError as error:
        cause = _CAUSES.get(_code(error), f"{error}. If the store is damaged, {_REPAIR}")
        raise AskrelError(f"{label(path)}: {cause}.") from error
    except UnicodeEncodeError as error:
        near = error.object[max(0, error.start - 30) : error.end + 30]
        raise AskrelError(f"{near!r} cannot be written as UTF-8. Remove the broken character.") from error
    if sealed is not None and sealed != path.stat().st_mtime_ns:
        raise AskrelError(f"{label(path)}: the store changed while it was read. Run the same command again.")


def _is_sealed(path: Path) -> bool:
    """Whether the file is the whole store, and SQLite could not make and remove the files of its locks."""
    log = path.with_name(f"{path.name}-wal")
    writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return not (writable and shutil.disk_usage(path.parent).free > _ROOM) and not log.exists()


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def writing(db: Connection, *, durable: bool = False) -> Iterator[None]:
    """All of the block's changes are kept, or none. `durable` ones are on the disk when it ends."""
    if durable:
        db.execute("PRAGMA synchronous = FULL")
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def run_script(db: Connection, script: str) -> None:
    """Unlike `executescript`, this stays inside the open transaction."""
    for statement in script.split(";"):
        db.execute(statement)


def one(db: Connection, query: str) -> Any:
    """The first cell of the first row."""
    return db.execute(query).fetchone()[0]


def staleness(db: Connection) -> Stale:
    return Stale(one(db, "SELECT stale FROM state"))


def mark(db: Connection, stale: Stale) -> None:
    db.execute("UPDATE state SET stale = ?1 WHERE stale < ?1", [stale])


def unmark(db: Connection, stale: Stale) -> None:
    """Note that the part of the graph has been built; what follows from it is still to do."""
    db.execute("UPDATE state SET stale = ?", [stale - 1])
