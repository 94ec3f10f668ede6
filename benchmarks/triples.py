"""Corpora of gold triples, and the scoring of extracted facts against them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from askrel import Document, Extractor, Fact, Schema
from askrel.data_gen.corpora.docred import read_docred
from askrel.data_gen.corpora.frames import read_conll04
from askrel.data_gen.detokenise import detokenise
from askrel.eval import tagprime
from askrel.eval.metrics import Tally, answer_words

SCHEMAS = Path(__file__).with_name("schemas")
CONLL04 = Path(tagprime.__file__).with_name("conll04.toml")


@dataclass(frozen=True)
class Item:
    document: Document
    entities: list[tuple[str, list[str]]]
    """Each entity's type, and the text of each of its mentions."""
    triples: set[tuple[int, str, int]]


def docred(data: Path, schema: Schema, start: int, stop: int) -> list[Item]:
    names = {relation.wikidata: name for name, relation in schema.relations.items()}
    return [
        Item(
            Document(str(number), each.text),
            [(e.type or "", [each.text[a:b] for a, b in e.mentions]) for e in each.entities],
            {(t.subject, names[t.wikidata], t.object) for t in each.triples if t.wikidata in names},
        )
        for number, each in enumerate(read_docred(data / "re-docred/dev_revised.json.gz"))
        if start <= number < stop
    ]


def sentence_corpus(path: Path, *, reverse: bool = False) -> list[Item]:
    """CoNLL04 or ADE. ADE's head is the effect, so it is read in `reverse`."""
    items = []
    for each in read_conll04(path, natural=True):
        entities = [(frame.trigger.text, frame.name) for frame in each.frames]
        triples = [
            (frame.trigger.text, relation, tail.text)[:: -1 if reverse else 1]
            for frame in each.frames
            for relation, tails in frame.roles.items()
            for tail in tails
        ]
        items.append(_item(len(items), each.text, entities, triples))
    return items


def crossre(paths: Iterable[Path]) -> list[Item]:
    items = []
    for row in (json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()):
        text, places = detokenise(row["sentence"])
        names = {(a, b): text[places[a][0] : places[b][1]] for a, b, _ in row["ner"]}
        entities = [(names[a, b], kind) for a, b, kind in row["ner"]]
        triples = [(names[a, b], relation, names[c, d]) for a, b, c, d, relation, *_ in row["relations"]]
        items.append(_item(len(items), text, entities, triples))
    return items


def _item(number: int, text: str, entities: Sequence[tuple], triples: Sequence[tuple]) -> Item:
    """Mentions that are spelt alike are one entity."""
    types = dict(entities)
    order = {each: index for index, each in enumerate(types)}
    return Item(
        Document(str(number), text),
        [(kind, [each]) for each, kind in types.items()],
        {(order[head], relation, order[tail]) for head, relation, tail in triples},
    )


def extract(extractor: Extractor, items: Sequence[Item]) -> list[Fact]:
    return list(extractor.stream(item.document for item in items))


def extract_about(extractor: Extractor, items: Sequence[Item], subject_types: dict[str, str]) -> list[Fact]:
    """Ask each relation about the gold entities of its subject's type."""
    jobs = [
        (
            replace(item.document, subjects=tuple(names[0] for t, names in item.entities if t == kind)),
            [relation],
        )
        for relation, kind in subject_types.items()
        for item in items
    ]
    return [fact for _, facts in extractor.read(jobs) for fact in facts if fact.score >= extractor.threshold]


def judge(items: Sequence[Item], facts: Iterable[Fact]) -> list[tuple[Fact, bool]]:
    """Each fact, and whether it is a gold triple. A second fact that names the same triple is left out.

    A name must have exactly the words of one of its entity's mentions.
    """
    by_id = {item.document.id: item for item in items}
    verdicts, found = [], defaultdict(set)
    for fact in sorted(facts, key=lambda fact: -fact.score):
        item = by_id[fact.document]
        subjects, objects = (
            [n for n, (_, names) in enumerate(item.entities) if answer_words([name]) in map(_words, names)]
            for name in (fact.subject, fact.object)
        )
        matches = {(s, fact.relation, o) for s in subjects for o in objects} & item.triples
        if fresh := matches - found[fact.document]:
            found[fact.document].add(min(fresh))
        if fresh or not matches:
            verdicts.append((fact, bool(fresh)))
    return verdicts


def _words(name: str) -> frozenset[str]:
    return answer_words([name])


def score(items: Sequence[Item], facts: Iterable[Fact]) -> Tally:
    verdicts = judge(items, facts)
    return Tally(sum(right for _, right in verdicts), len(verdicts), sum(len(item.triples) for item in items))
