"""What the user has decided: thresholds, facts, merges and splits. Extraction never deletes any of it.

Entities appear here as mention keys, which do not change as documents come and go.
"""

from collections.abc import Iterable

from askrel.store.database import Connection, Stale, mark

Triple = tuple[str, str, str]
"""Subject, relation, object."""


def thresholds(db: Connection) -> dict[str, float]:
    return dict(db.execute("SELECT relation, value FROM thresholds"))


def set_thresholds(db: Connection, relations: Iterable[str], value: float | None) -> None:
    for relation in relations:
        db.execute("DELETE FROM thresholds WHERE relation = ?", [relation])
        if value is not None:
            db.execute("INSERT INTO thresholds VALUES (?, ?)", (relation, value))
    mark(db, Stale.FACTS)


def decide(db: Connection, triples: Iterable[Triple], accepted: bool | None) -> None:
    if accepted is None:
        db.executemany("DELETE FROM decisions WHERE subject = ? AND relation = ? AND object = ?", triples)
    else:
        db.executemany("INSERT INTO decisions VALUES (?, ?, ?, ?)", [(*each, accepted) for each in triples])
    mark(db, Stale.FACTS)


def verdicts(db: Connection) -> dict[Triple, bool]:
    """Whether each decided fact between today's entities is accepted. The latest decision counts."""
    rows = db.execute(
        "SELECT s.entity, relation, o.entity, accepted FROM decisions"
        " JOIN mentions s ON s.key = subject JOIN mentions o ON o.key = object ORDER BY decisions.rowid"
    )
    return {(subject, relation, object): bool(accepted) for subject, relation, object, accepted in rows}


def merges(db: Connection) -> dict[str, tuple[str, str | None]]:
    """For each merged mention, the party that it joined and that party's name."""
    return {mention: (party, name) for mention, party, name in db.execute("SELECT * FROM merges")}


def merge(db: Connection, mentions: Iterable[str], name: str | None) -> None:
    """Make one party of the mentions and of all that were merged with any of them before."""
    mentions, earlier = set(mentions), merges(db)
    parties = {earlier[mention][0] for mention in mentions & earlier.keys()}
    mentions |= {mention for mention, (party, _) in earlier.items() if party in parties}
    (party,) = db.execute("SELECT lower(hex(randomblob(8)))").fetchone()
    db.executemany("INSERT INTO merges VALUES (?, ?, ?)", [(mention, party, name) for mention in mentions])
    mark(db, Stale.ENTITIES)


def splits(db: Connection) -> set[str]:
    return {mention for (mention,) in db.execute("SELECT mention FROM splits")}


def split(db: Connection, old: str, new: str) -> None:
    """Set `new` apart. It is all or part of the mention `old`, and keeps the decisions about that."""
    db.execute("INSERT INTO splits VALUES (?)", [new])
    db.execute("DELETE FROM merges WHERE mention = ?", [new])
    db.execute(
        "INSERT INTO decisions SELECT CASE subject WHEN ?1 THEN ?2 ELSE subject END, relation,"
        " CASE object WHEN ?1 THEN ?2 ELSE object END, accepted FROM decisions"
        " WHERE ?1 IN (subject, object) ORDER BY rowid",
        (old, new),
    )
    mark(db, Stale.ENTITIES)


def move(db: Connection, old_place: str, new_place: str) -> None:
    """Follow a document whose file has moved: the keys of its own mentions end in its place."""
    for column in ("decisions.subject", "decisions.object", "merges.mention", "splits.mention"):
        table, name = column.split(".")
        db.execute(
            f"UPDATE {table} SET {name} = replace({name}, ?1, ?2) WHERE instr({name}, ?1)",
            (old_place, new_place),
        )
