"""A document's frames as candidate facts: one for the frame, and one for each answer to a role."""

from base64 import b32encode
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import islice

from askrel.extract.conclusions import contested
from askrel.extract.filling import Filler, Filling
from askrel.extract.passages import Place
from askrel.extract.readable import readable
from askrel.querify.frame import FrameType
from askrel.querify.schema import Schema
from askrel.rcmodel.reader import FLOOR, Reader
from askrel.rcmodel.tagger import Tagger
from askrel.records import EVENT, INTENT, Document, Evidence, Fact, Span
from askrel.text import collapse, sentences

_BATCH = 256  # Sentences in hand at a time.
_SHOWN = 1000  # Of a longer sentence, evidence has only this many characters around trigger and answer.


def with_tagger(schema: Schema | None, tagger: Tagger, threshold: float | None) -> Schema:
    """The schema with the tagger's frames, which replace their namesakes but keep their thresholds."""
    frames = dict(schema.frames) if schema else {}
    for name, roles in tagger.inventory.roles.items():
        bars = (frames[name].threshold if name in frames else None, threshold, tagger.threshold)
        frames[name] = FrameType(
            name,
            roles=dict.fromkeys(roles, ()),
            intent=name in tagger.inventory.intents,
            threshold=next(bar for bar in bars if bar is not None),
            trained=True,
        )
    return Schema(schema.relations if schema else (), schema.types if schema else None, frames)


class FrameReader:
    def __init__(self, schema: Schema, reader: Reader, tagger: Tagger | None) -> None:
        self._frames, self._reader, self._tagger = schema.frames, reader, tagger
        self._asked = [frame for frame in schema.frames.values() if not frame.trained]
        self._filler = Filler(self._asked, reader)

    def fingerprint(self, relation: str) -> object:
        """Whatever changes the candidates of a frame's relation."""
        frame = self._frames[relation.partition(".")[0]]
        if frame.trained and self._tagger:
            return self._tagger.fingerprint
        rivals = [each for each in self._asked if each is frame or (each.intent and frame.intent)]
        return self._reader.fingerprint, [replace(each, threshold=None, description=None) for each in rivals]

    def read(self, documents: Sequence[Document]) -> list[list[Fact]]:
        """Each document's candidates."""
        found: list[list[Fact]] = [[] for _ in documents]
        split = [sentences(document.text) for document in documents]
        if self._asked:
            texts = [readable(document.text) for document in documents]
            pieces = ((index, place) for index, places in enumerate(split) for place in places)
            while batch := list(islice(pieces, _BATCH)):
                filled = self._filler.fill([(texts[index], place) for index, place in batch])
                for (index, _), fillings in zip(batch, filled, strict=True):
                    for filling in fillings:
                        found[index] += _facts(documents[index], filling, competing=True)
        for index, filling in _tagged(self._tagger, documents, split) if self._tagger else ():
            found[index] += _facts(documents[index], filling, competing=False)
        return found


def _tagged(
    tagger: Tagger, documents: Sequence[Document], split: Sequence[list[Place]]
) -> Iterator[tuple[int, Filling]]:
    """The tagger reads as many sentences at a time as its training texts had."""
    step = tagger.inventory.sentences
    pieces = [
        (index, places[first][0], places[first : first + step][-1][1])
        for index, places in enumerate(split)
        for first in range(0, len(places), step)
    ]
    read = tagger.read((documents[index].text[start:end] for index, start, end in pieces), floor=FLOOR)
    for (index, start, end), framed in zip(pieces, read, strict=True):
        for frame in framed.frames:
            trigger = frame.trigger or Span(framed.text, 0, end - start, frame.score)
            roles = [
                (role, _moved(span, start, min(span.score, frame.score)), role)
                for role, spans in frame.roles.items()
                for span in spans
            ]
            yield (
                index,
                Filling(
                    frame.name, (start, end), _moved(trigger, start, frame.score), not frame.trigger, roles
                ),
            )


def _moved(span: Span, by: int, score: float) -> Span:
    return Span(span.text, span.start + by, span.end + by, score)


def _facts(document: Document, filling: Filling, *, competing: bool) -> list[Fact]:
    """With `competing`, roles compete for an answer as relations do."""
    text, trigger = document.text, filling.trigger

    def shown(span: Span) -> Place:
        start, end = min(trigger.start, span.start), max(trigger.end, span.end)
        return max(filling.sentence[0], start - _SHOWN), min(filling.sentence[1], end + _SHOWN)

    # The code tells this event from others with the same trigger word, in any document, and outlasts edits.
    start, end = shown(trigger)
    digest = sha256(ascii([filling.name, text[start:end], trigger.start - start]).encode()).digest()
    name = filling.name if filling.intent else collapse(text[trigger.start : trigger.end])
    subject = f"{name} #{b32encode(digest[:5]).decode().lower()}"

    def fact(relation: str, span: Span, question: str) -> Fact:
        start, end = shown(span)
        places = (trigger.start, trigger.end, span.start, span.end)
        page = bisect_right(document.page_starts, span.start) or None
        evidence = Evidence(document.id, text[start:end], start, question, *places, span.score, page)
        object = collapse(text[span.start : span.end])
        return Fact(document.id, subject, relation, object, span.score, (evidence,), meta=document.meta)

    roles = [fact(f"{filling.name}.{role}", span, question) for role, span, question in filling.roles]
    facts = [fact(filling.name, trigger, filling.name), *(contested(roles) if competing else roles)]
    kind = INTENT if filling.intent else EVENT
    return [replace(each, subject_type=kind) for each in facts if each.score >= FLOOR]
