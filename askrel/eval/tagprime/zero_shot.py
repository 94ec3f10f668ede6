"""What `extract` finds in the corpora's texts, with a schema and no training."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from askrel.extract.extractor import Extractor
from askrel.extract.layout import Layout
from askrel.querify.schema import Schema
from askrel.rcmodel.reader import Reader
from askrel.records import Document, Fact, Frame, Framed, Span
from askrel.store.frames import frames_of

_ENTITY_TYPES = {"person": "Peop", "organization": "Org", "place": "Loc"}


def schema_of(corpus: str) -> Schema:
    return Schema.load(Path(__file__).with_name(f"{corpus}.toml"))


def predict(corpus: str, texts: Sequence[str], reader: Reader) -> list[Framed]:
    extractor = Extractor(schema_of(corpus), reader)
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    facts: dict[str, list[Fact]] = defaultdict(list)
    for fact in extractor.stream(documents):
        facts[fact.document].append(fact)
    if extractor.schema.frames:
        return [Framed(each.text, tuple(frames_of(facts[each.id]))) for each in documents]
    return [_entities(each, facts[each.document.id]) for each in Layout.of(documents, extractor.scout, None)]


def _entities(layout: Layout, facts: Sequence[Fact]) -> Framed:
    """The scout's names as frames, and the relations that each is the subject of as its roles."""
    text = layout.document.text
    roles: dict[tuple[int, int], dict[str, tuple[Span, ...]]] = defaultdict(dict)
    for fact in facts:
        for each in fact.evidence:
            own, start, end = roles[each.subject_start, each.subject_end], each.object_start, each.object_end
            own[fact.relation] = (*own.get(fact.relation, ()), Span(text[start:end], start, end, each.score))
    frames = (
        Frame(
            _ENTITY_TYPES.get(m.type or "", "Other"),
            Span(text[m.start : m.end], *m.place, 1.0),
            roles[m.place],
        )
        for entity in layout.found
        for m in entity.mentions
    )
    return Framed(text, tuple(frames))
