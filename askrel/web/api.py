"""The public API: `/api/ask` and `/api/extract`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from askrel.authoring.add import load_if_written
from askrel.errors import AskrelError
from askrel.extract.conclusions import conclude
from askrel.extract.extractor import Extractor
from askrel.extract.language import foreign_language
from askrel.extract.scout import Scout
from askrel.querify.relation import located
from askrel.querify.schema import Schema
from askrel.rcmodel.reader import Reader
from askrel.records import Document, Fact, Span
from askrel.store.records import fact_to_dict
from askrel.web.batching import Batcher
from askrel.web.shapes import Answers, AskBody, DocumentBody, ExtractBody, Facts, Problem, Reply

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": cause}
    for status, cause in {
        401: "The token is missing or wrong.",
        403: "The Host or Origin is foreign.",
        413: "The body is too large.",
        422: "The request cannot be understood.",
        429: "Too many requests are waiting.",
    }.items()
}


@dataclass(frozen=True)
class _Asking:
    """Equal for the questions that can share a call."""

    reader: Reader
    threshold: float | None

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[Span]]:
        return self.reader.read(pairs, floor=self.threshold)


@dataclass(frozen=True)
class _Extracting:
    """Equal for the extractions that can share a call."""

    key: str
    schema: Schema = field(compare=False)
    subjects: tuple[str, ...] | None
    build: Callable[["_Extracting"], Extractor]

    def __call__(self, requests: Sequence[list[Document]]) -> Iterator[list[Fact]]:
        extractor = self.build(self)
        read = extractor.candidates(document for documents in requests for document in documents)
        for documents in requests:
            yield [
                fact
                for candidates in islice(read, len(documents))
                for fact in conclude(candidates, self.schema, threshold=extractor.threshold)
            ]


def routes(reader: Reader, scout: Scout, batcher: Batcher, *, schema_path: Path | None) -> APIRouter:
    router = APIRouter(prefix="/api", responses=_PROBLEMS)

    @lru_cache(maxsize=8)  # Each has encoded its templates.
    def build(work: _Extracting) -> Extractor:
        return Extractor(work.schema, reader, subjects=work.subjects, scout=scout)

    def prepare(body: ExtractBody) -> tuple[_Extracting, list[Document]]:
        schema, documents = _schema(body, schema_path), _documents(body, english_only=reader.english_only)
        subjects = None if body.documents is None else _names(body.subjects)
        return _Extracting(repr(schema), schema, subjects, build), documents

    @router.post("/ask", response_model=Answers)
    async def ask(body: AskBody) -> Reply:
        """Every answer that a text gives to a question."""
        spans = await batcher.run(_Asking(reader, body.threshold), (body.question, body.text))
        return Reply({"answers": [asdict(span) | {"score": round(span.score, 4)} for span in spans]})

    @router.post("/extract", response_model=Facts)
    async def extract(body: ExtractBody) -> Reply:
        """A schema's facts in a text or in documents, each with its evidence and a probability."""
        facts = await batcher.run(*await run_in_threadpool(prepare, body))
        return Reply({"facts": [fact_to_dict(fact) for fact in facts]})

    return router


def _schema(body: ExtractBody, default: Path | None) -> Schema:
    if body.tables is not None:
        with located("schema"):
            whole = (
                Schema.loads(body.tables) if isinstance(body.tables, str) else Schema.from_dict(body.tables)
            )
        schema = whole.only(body.relations) if body.relations else whole
    elif body.relations:
        schema = Schema.builtin(*body.relations)
    elif body.relations is None and default and (served := load_if_written(default)):
        schema = served
    else:
        raise AskrelError('Say what to look for, with "relations": ["educated_at"] or with "schema".')
    return schema.with_threshold(body.threshold)


def _documents(body: ExtractBody, *, english_only: bool) -> list[Document]:
    if body.text is not None and body.documents is None:
        return [Document("text", body.text, _names(body.subjects))]
    if body.text is not None or body.documents is None:
        raise AskrelError('Give either "text" or "documents".')
    given = (DocumentBody(text=each) if isinstance(each, str) else each for each in body.documents)
    documents = [
        Document(each.id or str(n), each.text, _names(each.subjects), meta=each.meta)
        for n, each in enumerate(given)
    ]
    counts = Counter(document.id for document in documents)
    for document in documents:
        if counts[document.id] > 1:
            raise AskrelError(f"Several documents have the id {document.id!r}. Give each its own.")
        if english_only and (language := foreign_language(document.text)):
            raise AskrelError(
                f"Document {document.id!r} is in {language}, and the model reads English."
                " Translate it, or serve a model that reads it."
            )
    return documents


def _names(subjects: list[str] | None) -> tuple[str, ...] | None:
    if subjects and not all(name.strip() for name in subjects):
        raise AskrelError("A subject is empty. Give a name.")
    return None if subjects is None else tuple(subjects)
