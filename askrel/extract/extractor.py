"""documents → passages → subjects → questions → screen → reader → facts"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from askrel.errors import AskrelError, OnProgress
from askrel.extract import foreign
from askrel.extract.answers import admissible, candidates
from askrel.extract.conclusions import conclude, contested
from askrel.extract.frames import FrameReader, with_tagger
from askrel.extract.layout import Layout
from askrel.extract.mentions import Mention
from askrel.extract.questions import Inquiry, Planner
from askrel.extract.scout import Scout
from askrel.extract.subjects import NameList, Names
from askrel.querify.schema import Schema
from askrel.rcmodel.reader import FLOOR, Reader
from askrel.rcmodel.tagger import Tagger
from askrel.records import MAX_CHARACTERS, Document, Fact

Job = tuple[Document, Sequence[str]]
"""A document, and the names of the relations to read it for."""

_METHOD = 3  # Raise it when a change to this package gives other candidates, so that stores read again.
_CHUNK = 30_000  # Characters of documents in hand at a time.


class Extractor:
    """Finds a schema's facts in documents.

    `subjects` are the only names to ask about, or a mapping from each to its aliases; by default every name
    is asked about. `threshold` is for relations that set none. With `screen=False`, every template that
    passes the type filters is asked, which is several times slower. A `tagger` adds its frames to the schema,
    which may then be left out.
    """

    def __init__(
        self,
        schema: Schema | None = None,
        reader: Reader | None = None,
        *,
        subjects: Names | None = None,
        threshold: float | None = None,
        screen: bool = True,
        scout: Scout | None = None,
        tagger: Tagger | None = None,
    ) -> None:
        if tagger:
            schema = with_tagger(schema, tagger, threshold)
        if schema is None:
            raise AskrelError("Say what to look for, with a schema or a tagger.")
        self.schema = schema
        self.reader = reader or Reader()
        self._frames = FrameReader(schema, self.reader, tagger)
        self.scout = scout or Scout.load(device=self.reader.device, threads=self.reader.threads)
        self.threshold = self.reader.threshold if threshold is None else threshold
        self.screen = screen
        self.names = None if subjects is None else NameList(subjects)
        self.planner = Planner(list(schema.relations.values()), self.scout, screen=screen)

    def extract(self, text: str, subjects: Iterable[str] | None = None) -> list[Fact]:
        """The facts of one text, about `subjects` if they are given."""
        if not isinstance(text, str):
            raise TypeError(
                "extract takes one text. For files or many texts, use stream with read_documents."
            )
        given = None if subjects is None else (subjects,) if isinstance(subjects, str) else tuple(subjects)
        return list(self.stream([Document("text", text, given)]))

    def stream(
        self, documents: Iterable[Document | str], *, on_progress: OnProgress | None = None
    ) -> Iterator[Fact]:
        """Each document's facts, lazily and in bounded memory. A plain text's id is its position, from 0."""
        numbered = (
            Document(str(n), each) if isinstance(each, str) else each for n, each in enumerate(documents)
        )
        for done, found in enumerate(self.candidates(numbered), 1):
            if on_progress:
                on_progress(done, None)
            yield from conclude(found, self.schema, threshold=self.threshold)

    def candidates(self, documents: Iterable[Document]) -> Iterator[list[Fact]]:
        """Each document's candidates with their final scores, those below the threshold included."""
        names = tuple(self.schema.outputs)
        return (contested(found) for _, found in self.read((document, names) for document in documents))

    def read(self, jobs: Iterable[Job]) -> Iterator[tuple[Document, list[Fact]]]:
        """Each document with what the reader found in it, before relations compete.

        A relation's candidates do not depend on the other relations or documents.
        """
        chunk: list[Job] = []
        size = 0
        for job in jobs:
            if len(job[0].text) > MAX_CHARACTERS:
                raise AskrelError(f"{job[0].id}: over {MAX_CHARACTERS:,} characters. Split it into parts.")
            chunk.append(job)
            if (size := size + len(job[0].text) + 50) > _CHUNK:
                yield from self._read_chunk(chunk)
                chunk, size = [], 0
        yield from self._read_chunk(chunk)

    def fingerprint(self, relation: str) -> str:
        """Changes with whatever changes this relation's candidates; not with thresholds or rules."""
        each = self.schema.relations.get(relation)
        parts = (
            [_METHOD, self._frames.fingerprint(relation)]
            if each is None
            else [
                _METHOD,
                each.questions,
                each.subject,
                each.object,
                [self.schema.types.get(name) for name in each.subject],
                sorted(self.names.spellings.items()) if self.names else None,
                self.reader.fingerprint,
                self.scout.fingerprint,
                self.screen,
            ]
        )
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]

    def _read_chunk(self, jobs: Sequence[Job]) -> Iterator[tuple[Document, list[Fact]]]:
        if not self.schema.frames:
            yield from self._read_relations(jobs)
            return
        own = [[name for name in names if name in self.schema.relations] for _, names in jobs]
        rest = [set(names).difference(some) for (_, names), some in zip(jobs, own, strict=True)]
        related = self._read_relations(
            [(job[0], names) for job, names in zip(jobs, own, strict=True) if names]
        )
        framed = iter(self._frames.read([job[0] for job, names in zip(jobs, rest, strict=True) if names]))
        for (document, _), relations, roles in zip(jobs, own, rest, strict=True):
            facts = next(related)[1] if relations else []
            yield (
                document,
                facts + [fact for fact in (next(framed) if roles else ()) if fact.relation in roles],
            )

    def _read_relations(self, jobs: Sequence[Job]) -> Iterator[tuple[Document, list[Fact]]]:
        documents = [document for document, _ in jobs]
        layouts = Layout.of(documents, self.scout, self.names, english=self.reader.english_only)
        plans: list[tuple[Layout, list[Inquiry]]] = []

        def planned() -> Iterator[tuple[Layout, Inquiry]]:  # Lazy, so that the reader starts meanwhile.
            for layout, (_, names) in zip(layouts, jobs, strict=True):
                foreign.check(layout, self)
                relations = tuple(names)
                plans.append((layout, []))
                for passage in layout.passages(self._members(layout, relations)):
                    for inquiry in self.planner.plan(layout, passage, relations):
                        plans[-1][1].append(inquiry)
                        yield layout, inquiry

        self._ask(planned(), slice(0, 1))
        again = ((layout, each) for layout, plan in plans for each in plan if each.unsure or not self.screen)
        self._ask(again, slice(1, None))
        for layout, plan in plans:
            yield layout.document, candidates(layout, plan)

    def _ask(self, inquiries: Iterable[tuple[Layout, Inquiry]], which: slice) -> None:
        """Put some of each inquiry's questions to the reader, and note the answers in it."""
        asked: list[tuple[Layout, Inquiry]] = []

        def pairs() -> Iterator[tuple[str, str]]:
            for layout, inquiry in inquiries:
                for question in inquiry.questions[which]:
                    asked.append((layout, inquiry))
                    yield question, inquiry.passage.text(layout.text)

        for index, answers in enumerate(self.reader.read(pairs(), floor=FLOOR)):
            layout, inquiry = asked[index]
            inquiry.ballots.append(admissible(layout, inquiry, answers))

    def _members(self, layout: Layout, relations: Sequence[str]) -> dict[str, list[Mention]]:
        """Where the document mentions the schema's own types that the relations' subjects have."""
        used = {
            name for each in relations for name in self.schema.relations[each].subject
        } & self.schema.types.keys()
        text, places = layout.text, layout.sentences
        names = sorted(used) if layout.given is None else []
        answers = self.reader.vote((self.schema.types[n], text[a:b]) for n in names for a, b in places)
        return {
            name: sorted(
                Mention(start + span.start, start + span.end)
                for (start, _), spans in zip(places, islice(answers, len(places)), strict=True)
                for span in spans
            )
            for name in names
        }


def load_models(model: str | Path | None, tagger: str | Path | None, **options: Any) -> dict[str, Any]:
    """An `Extractor`'s reader and tagger, from their names and the `Reader`'s options."""
    return {"reader": Reader(model, **options), "tagger": Tagger(tagger, **options) if tagger else None}
