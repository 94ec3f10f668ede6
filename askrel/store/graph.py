"""The tables that follow from the reads and the user's choices: entities, claims and facts.

They can be built in the file, or as temporary tables that hide the file's from one connection.
"""

import json
from collections.abc import Collection, Iterable, Iterator
from sqlite3 import Row

from askrel.store.choices import Triple
from askrel.store.database import Connection, run_script

_TRIPLE = "subject TEXT NOT NULL, relation TEXT NOT NULL, object TEXT NOT NULL"
_KEY = "subject, relation, object"
_TABLES = {
    "entities": "key TEXT PRIMARY KEY, name TEXT NOT NULL, label TEXT NOT NULL, type TEXT",
    "mentions": "key TEXT PRIMARY KEY, entity TEXT NOT NULL",
    "spellings": "key TEXT, entity TEXT, mention TEXT, name TEXT, PRIMARY KEY (key, entity, mention, name)",
    "supports": f"{_TRIPLE}, document INTEGER, candidate INTEGER, score REAL NOT NULL, evidence TEXT,"
    f" PRIMARY KEY ({_KEY}, document, candidate)",
    "claims": f"{_TRIPLE}, score REAL NOT NULL, PRIMARY KEY ({_KEY})",
    "facts": f"{_TRIPLE}, score REAL NOT NULL, conflict INTEGER NOT NULL, rule TEXT, premises TEXT,"
    f" grounds TEXT, PRIMARY KEY ({_KEY})",
}
_INDEXED = {"mentions": ["entity"], "spellings": ["entity"], "facts": ["relation", "object"]}
_SUPPORTS = """
    SELECT supports.subject AS subject_key, relation, supports.object AS object_key, id, meta,
        candidates.subject, subject_type, candidates.object, object_type, supports.score,
        coalesce(supports.evidence, candidates.evidence) AS evidence
    FROM supports CROSS JOIN candidates ON candidates.key = candidate
    CROSS JOIN documents ON documents.key = document"""


def fill(db: Connection, table: str, rows: Iterable[tuple[object, ...]], *, temporary: bool) -> None:
    """Make the table anew, with these rows."""
    name = f"{'temp' if temporary else 'main'}.{table}"
    run_script(db, f"DROP TABLE IF EXISTS {name}; CREATE TABLE {name} ({_TABLES[table]}) WITHOUT ROWID")
    width = len(db.execute(f"SELECT * FROM {name}").description)
    db.executemany(f"INSERT OR IGNORE INTO {name} VALUES ({', '.join('?' * width)})", rows)
    for column in _INDEXED.get(table, ()):
        db.execute(f"CREATE INDEX {name}_by_{column} ON {table} ({column})")


def supports(db: Connection, triple: Triple | None = None) -> Iterator[Row]:
    """The candidates behind one claim, or behind each in turn."""
    key = "supports.subject, relation, supports.object"
    if triple is None:
        return db.execute(f"{_SUPPORTS} ORDER BY {key}")
    return db.execute(f"{_SUPPORTS} WHERE ({key}) = (?, ?, ?)", triple)


def claims(db: Connection) -> Iterator[Row]:
    return db.execute("SELECT * FROM claims")


def is_claim(db: Connection, triple: Triple) -> bool:
    return bool(db.execute(f"SELECT 1 FROM claims WHERE ({_KEY}) = (?, ?, ?)", triple).fetchone())


def facts(
    db: Connection, subjects: Collection[str] | None, relation: str | None, objects: Collection[str] | None
) -> Iterator[Row]:
    """The facts between any of the entities, by subject and relation, the likeliest first."""
    wanted = {"subject": subjects, "relation": None if relation is None else [relation], "object": objects}
    given = {column: json.dumps(list(keys)) for column, keys in wanted.items() if keys is not None}
    if subjects is not None or objects is not None:  # An entity narrows more than a relation does.
        given = {column.replace("relation", "+relation"): keys for column, keys in given.items()}
    tests = " AND ".join(f"{column} IN (SELECT value FROM json_each(?))" for column in given)
    return db.execute(
        f"SELECT facts.* FROM facts CROSS JOIN entities ON key = subject WHERE {tests or 1}"
        " ORDER BY label, relation, score DESC, object",
        list(given.values()),
    )


def entity(db: Connection, key: str) -> Row:
    return db.execute("SELECT * FROM entities WHERE key = ?", [key]).fetchone()


def entity_of(db: Connection, mention: str) -> str:
    return db.execute("SELECT entity FROM mentions WHERE key = ?", [mention]).fetchone()[0]


def mentions_of(db: Connection, entity: str) -> list[str]:
    return [key for (key,) in db.execute("SELECT key FROM mentions WHERE entity = ?", [entity])]


def spellings_of(db: Connection, entity: str) -> list[Row]:
    """Each way that the documents write the entity's name."""
    return db.execute("SELECT * FROM spellings WHERE entity = ? AND mention != ''", [entity]).fetchall()


def called(db: Connection, keys: Iterable[str]) -> list[Row]:
    """The entities with a name or label that has one of the name keys."""
    return db.execute(
        "SELECT * FROM entities WHERE key IN"
        " (SELECT entity FROM spellings WHERE key IN (SELECT value FROM json_each(?))) ORDER BY label",
        [json.dumps(list(keys))],
    ).fetchall()


def labels(db: Connection) -> list[str]:
    return [label for (label,) in db.execute("SELECT label FROM entities")]


def counts(db: Connection) -> dict[str, tuple[int, int, int, int]]:
    """For each relation, its numbers of claims, facts, derived facts and conflicts."""
    rows = db.execute(
        "SELECT relation, sum(claim), sum(1 - claim), count(rule), sum(conflict) FROM ("
        " SELECT relation, 1 AS claim, NULL AS rule, 0 AS conflict FROM claims"
        " UNION ALL SELECT relation, 0, rule, conflict FROM facts) GROUP BY relation"
    )
    return {row[0]: row[1:] for row in rows}
