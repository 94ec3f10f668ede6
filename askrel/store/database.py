"""The store's SQLite file: its tables, its version, and transactions. docs/store.md describes the format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import IntEnum
from pathlib import Path
from time import monotonic, sleep

from askrel.errors import AskrelError
from askrel.files import label

APPLICATION_ID = int.from_bytes(b"askr")
VERSION = 1
WAIT_SECONDS = 600
"""How long to wait for another process to finish a write."""

Connection = sqlite3.Connection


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
    if path.is_dir() or not (path.exists() or (create and path.resolve().parent.is_dir())):
        cause = "this is a folder" if path.is_dir() else "no such folder" if create else "no such store"
        raise AskrelError(f"{label(path)}: {cause}. `askrel extract --store FILE` makes a store.")
    with connected(path) as db:
        if create and _is_blank(db):
            _use_write_ahead_log(db)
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


def _is_blank(db: Connection) -> bool:
    return not one(db, "SELECT count(*) FROM sqlite_master")


def _use_write_ahead_log(db: Connection) -> None:
    """So that readers and a writer never wait for each other. SQLite does not itself wait for this lock."""
    deadline = monotonic() + WAIT_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or monotonic() > deadline:
                raise
            sleep(0.05)


_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and run the same command again; it resumes",
    sqlite3.SQLITE_IOERR: "cannot be written or read. Check the free space and run the same command again",
    sqlite3.SQLITE_BUSY: "another program has locked the store. Close it and run the same command again",
    sqlite3.SQLITE_NOTADB: "not an askrel store. Name another file",
    sqlite3.SQLITE_CORRUPT: "the store is damaged. Restore a copy, or extract into a new file",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check the permissions of the file and its folder",
    sqlite3.SQLITE_READONLY: "cannot be written. Check the permissions of the file and its folder",
}


@contextmanager
def connected(path: Path) -> Iterator[Connection]:
    """A connection of its own for one piece of work. What the user can mend becomes an `AskrelError`."""
    try:
        db = sqlite3.connect(path.absolute(), WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        with closing(db):
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA synchronous = NORMAL")  # A power cut may cost the last reads, never the file.
            yield db
    except sqlite3.DatabaseError as error:
        if cause := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise AskrelError(f"{label(path)}: {cause}.") from error
        raise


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


def one(db: Connection, query: str, *parameters: object) -> int:
    """The first cell of the first row."""
    return db.execute(query, parameters).fetchone()[0]


def staleness(db: Connection) -> Stale:
    return Stale(one(db, "SELECT stale FROM state"))


def mark(db: Connection, stale: Stale) -> None:
    db.execute("UPDATE state SET stale = ?1 WHERE stale < ?1", [stale])


def unmark(db: Connection, stale: Stale) -> None:
    """Note that the part of the graph has been built; what follows from it is still to do."""
    db.execute("UPDATE state SET stale = ?", [stale - 1])
