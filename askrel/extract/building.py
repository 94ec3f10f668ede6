"""Building a store's graph from its candidates, and giving its rows back as facts."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, product
from sqlite3 import Row

from askrel.extract.conclusions import conclude, contested, pooled, with_value
from askrel.extract.linking import Mention, is_value, mention_key, resolve
from askrel.extract.merging import name_key
from askrel.extract.rules import conflicts, derive, grounds
from askrel.querify.schema import Relation, Schema
from askrel.records import Fact
from askrel.store import choices, graph, reads
from askrel.store.choices import Triple
from askrel.store.database import Connection, Stale, staleness, unmark


def refresh(db: Connection, part: Stale) -> None:
    """Build this part of the file's graph, if it is the next that is out of date."""
    if staleness(db) == part:
        (build_claims if part is Stale.ENTITIES else build_facts)(db, temporary=False)
        unmark(db, part)


def mentions_in(candidate: Row, splits: Collection[str]) -> Iterator[tuple[str, Mention]]:
    """The subject and the object, each with its mention key."""
    for end in ("subject", "object"):
        mention = Mention(candidate[end], candidate[f"{end}_type"], candidate[f"{end}_given"])
        yield mention_key(mention, candidate["place"], splits), mention


def _contested(rows: Iterable[Row]) -> Iterator[tuple[Row, Fact]]:
    """One document's candidates, each with its fact as scored once relations have competed."""
    rows = list(rows)
    return zip(rows, contested(list(map(reads.as_fact, rows))), strict=True)


def build_claims(db: Connection, *, temporary: bool) -> None:
    """Merge mentions into entities, and candidates of any score into claims about them."""
    splits = choices.splits(db)
    seen: defaultdict[str, Counter[Mention]] = defaultdict(Counter)
    documents = {}
    for candidate in reads.candidates(db):
        for key, mention in mentions_in(candidate, splits):
            seen[key][mention] += 1
            if key.endswith(candidate["place"]):
                documents[key] = candidate["id"]
    entities = resolve(seen, documents, merges=choices.merges(db), splits=splits)
    entity_of = {key: entity.key for entity in entities for key in entity.mentions}

    def spellings() -> Iterator[tuple[str, str, str, str]]:
        for entity in entities:
            if entity.label != entity.name:
                yield name_key(entity.label), entity.key, "", entity.label
            for key in entity.mentions:
                yield from ((name_key(name, type), entity.key, key, name) for name, type, _ in seen[key])

    def supports() -> Iterator[tuple[object, ...]]:
        for _, group in groupby(reads.candidates(db), key=lambda row: row["document"]):
            for row, fact in _contested(group):
                subject, object = (entity_of[key] for key, _ in mentions_in(row, splits))
                if subject != object:
                    evidence = None if fact.score == row["score"] else reads.evidence_json(fact)
                    yield subject, row["relation"], object, row["document"], row["key"], fact.score, evidence

    def claims() -> Iterator[tuple[object, ...]]:
        for triple, group in groupby(graph.supports(db), key=lambda row: row[:3]):
            rows = list(group)
            yield (
                *triple,
                rows[0]["score"] if len(rows) == 1 else pooled(list(map(reads.as_fact, rows))).score,
            )

    graph.fill(db, "entities", ((e.key, e.name, e.label, e.type) for e in entities), temporary=temporary)
    graph.fill(db, "mentions", entity_of.items(), temporary=temporary)
    graph.fill(db, "spellings", spellings(), temporary=temporary)
    graph.fill(db, "supports", supports(), temporary=temporary)
    graph.fill(db, "claims", claims(), temporary=temporary)


def relations(db: Connection) -> dict[str, Relation]:
    return {
        name: Relation.from_dict(name, {key: value for key, value in table.items() if key != reads.FRAMED})
        for name, table, _ in reads.relations(db)
    }


def thresholds(db: Connection, *, defaults: bool) -> dict[str, float]:
    """The user's threshold for each relation; else the schema's; else, with `defaults`, the extractor's."""
    stored = [each for each in reads.relations(db) if defaults or "threshold" in each[1]]
    return {name: table.get("threshold", default) for name, table, default in stored} | choices.thresholds(db)


def _rejected_frames(db: Connection, verdicts: Mapping[Triple, bool]) -> set[str]:
    """The events and intents that the user has rejected. Their roles go with them."""
    frames = {name for name, table, _ in reads.relations(db) if reads.FRAMED in table and "." not in name}
    return {subject for (subject, name, _), accepted in verdicts.items() if name in frames and not accepted}


def build_facts(db: Connection, *, temporary: bool, threshold: float | None = None) -> None:
    """Apply thresholds and decisions to the claims, then the rules. `threshold` replaces every other."""
    verdicts, schema = choices.verdicts(db), relations(db)
    bars, set_bars = thresholds(db, defaults=True), thresholds(db, defaults=False)
    if threshold is not None:
        bars = set_bars = dict.fromkeys(bars, threshold)
    stated: dict[Triple, float] = {}
    gone = _rejected_frames(db, verdicts)
    for claim in graph.claims(db):
        if claim[0] not in gone and verdicts.get(claim[:3], claim["score"] >= bars[claim["relation"]]):
            stated[claim[:3]] = 1.0 if claim[:3] in verdicts else claim["score"]
    derived = derive(
        stated,
        schema,
        allowed=lambda triple, score: verdicts.get(triple, score >= set_bars.get(triple[1], 0)),
    )
    name = lru_cache(maxsize=65536)(lambda key: graph.entity(db, key)["name"])
    clashing = conflicts(stated, derived, schema, name=name)

    def rows() -> Iterator[tuple[object, ...]]:
        for triple, score in stated.items():
            yield *triple, score, triple in clashing, None, None, None
        for triple, how in derived.items():
            behind = map(json.dumps, (how.premises, grounds(triple, derived)))
            yield *triple, 1.0 if triple in verdicts else how.score, triple in clashing, how.rule, *behind

    graph.fill(db, "facts", rows(), temporary=temporary)


def as_facts(db: Connection, rows: Iterable[Row]) -> Iterator[Fact]:
    """Rows of the facts table, with their entities' labels and their evidence."""
    entity = lru_cache(maxsize=4096)(lambda key: graph.entity(db, key))

    @lru_cache(maxsize=1024)
    def claim(triple: Triple) -> Fact:
        return pooled([reads.as_fact(row) for row in graph.supports(db, triple)])

    def labelled(triple: Triple) -> Triple:
        return entity(triple[0])["label"], triple[1], entity(triple[2])["label"]

    for row in rows:
        behind = (
            [claim(tuple(each)) for each in json.loads(row["grounds"])] if row["rule"] else [claim(row[:3])]
        )
        subject, relation, object = labelled(row[:3])
        as_written = is_value(row["object"]) and not row["rule"]  # A date keeps its own document's words.
        yield with_value(
            replace(
                behind[0],
                subject=subject,
                relation=relation,
                object=behind[0].object if as_written else object,
                score=row["score"],
                evidence=tuple(dict.fromkeys(piece for fact in behind for piece in fact.evidence)),
                subject_type=entity(row["subject"])["type"],
                object_type=behind[0].object_type if as_written else entity(row["object"])["type"],
                conflict=bool(row["conflict"]),
                rule=row["rule"],
                premises=tuple(map(labelled, json.loads(row["premises"] or "[]"))),
            )
        )


def document_facts(
    db: Connection, documents: Iterable[int], schema: Schema, *, threshold: float
) -> Iterator[Fact]:
    """Each document's own facts, under its own names for things, with the user's thresholds and decisions."""
    splits, verdicts, chosen = choices.splits(db), choices.verdicts(db), choices.thresholds(db)
    for name, each in schema.outputs.items():
        if each.threshold not in (None, chosen.get(name, each.threshold)):
            logging.getLogger(__name__).warning(
                f"The store's threshold for {name}, {chosen[name]:g}, overrides the schema's"
                f" {each.threshold:g}. `askrel store threshold --reset` drops it."
            )
    schema = Schema(
        (replace(each, threshold=chosen.get(name, each.threshold)) for name, each in schema.outputs.items()),
        schema.types,
    )
    rejected, gone = defaultdict(list), _rejected_frames(db, verdicts)
    for (subject, relation, object), accepted in verdicts.items():
        if not accepted:
            rejected[subject].append((relation, object))
    for document in documents:
        candidates, names = [], defaultdict(set)
        rows = (row for row in reads.candidates(db, document) if row["relation"] in schema.relations)
        for row, fact in _contested(rows):
            subject, object = (graph.entity_of(db, key) for key, _ in mentions_in(row, splits))
            names[subject].add(fact.subject)
            names[object].add(fact.object)
            verdict = verdicts.get((subject, fact.relation, object))
            if verdict is not False and subject not in gone:
                candidates.append(replace(fact, score=1.0) if verdict else fact)
        refused = [
            triple
            for subject in names
            for relation, object in rejected.get(subject, ())
            for triple in product(names[subject], [relation], names.get(object, ()))
        ]
        yield from conclude(candidates, schema, threshold=threshold, rejected=refused)
