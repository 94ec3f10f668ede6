"""What the workbench's page asks of the server. The page holds the draft; these calls keep no state of it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter

from askrel.authoring import add, thresholds
from askrel.authoring.check import check
from askrel.authoring.decisions import FEWEST
from askrel.authoring.explain import explain
from askrel.authoring.suggest import suggest
from askrel.errors import AskrelError
from askrel.extract.extractor import Extractor
from askrel.extract.language import foreign_language
from askrel.extract.scout import Scout
from askrel.querify.schema import TAGGER_TYPES, Relation, Schema
from askrel.rcmodel.reader import Reader
from askrel.web import messages
from askrel.web.batching import Batcher
from askrel.web.memory import remembering
from askrel.web.review import Listing, Review, text_candidates, text_facts
from askrel.web.schema_file import SchemaFile

MAX_TEXT = 50_000
"""Characters. The page reads again at every edit."""
STARTER = ("educated_at", "place_of_birth", "employer", "doctoral_advisor")


def routes(
    reader: Reader, scout: Scout, batcher: Batcher, *, schema_path: Path | None, store: Review | None
) -> APIRouter:
    router = APIRouter(prefix="/api/workbench")
    file = SchemaFile(schema_path) if schema_path else None
    router.include_router(_schema_routes(reader, file, store))
    router.include_router(_reading_routes(remembering(reader), remembering(scout), batcher))
    if store:
        router.include_router(_store_routes(store))
    return router


def _schema_routes(reader: Reader, file: SchemaFile | None, store: Review | None) -> APIRouter:
    router = APIRouter()

    @router.post("/start")
    def start() -> dict[str, Any]:
        library = Schema.builtin()
        schema, revision = file.load() if file else (None, "")
        if not (file or store):
            schema = Schema.builtin(*STARTER)
        return {
            "schema": schema.to_dict() if schema else None,
            "file": file.path.name if file else None,
            "revision": revision,
            "store": {"name": store.path.name, "relations": store.relations()} if store else None,
            "threshold": reader.threshold,
            "fewest": FEWEST,
            "types": TAGGER_TYPES,
            "library": {name: each.description for name, each in library.relations.items()},
            "library_types": library.to_dict().get("types", {}),
        }

    @router.post("/library")
    def library(body: messages.Named) -> dict[str, Any]:
        return Schema.builtin(body.name).to_dict()

    @router.post("/template")
    def template(body: messages.Wording) -> dict[str, Any]:
        made = add.make_template(body.question, body.subject)
        others = [Relation(name, tuple(questions)) for name, questions in body.others.items() if questions]
        return {"template": made, "duplicates": add.near_duplicates(made, Schema(others)) if others else []}

    @router.post("/curve")
    def curve(body: messages.Judged) -> dict[str, Any]:
        return {
            "points": [point._asdict() for point in thresholds.curve(body.judged)],
            "chosen": thresholds.choose(body.judged, precision=body.precision),
        }

    @router.post("/toml")
    def toml(body: messages.Draft) -> str:
        return body.parsed().dumps()

    @router.post("/save")
    def save(body: messages.Saving) -> str:
        if file is None:
            raise AskrelError(
                "There is no file to save to. Download the schema, or serve with --schema FILE."
            )
        return file.save(body.parsed(), body.revision)

    return router


def _reading_routes(reader: Reader, scout: Scout, batcher: Batcher) -> APIRouter:
    router = APIRouter()

    def extractor(body: messages.Reading) -> Extractor:
        if len(body.text) > MAX_TEXT:
            raise AskrelError(
                f"The text is over {MAX_TEXT:,} characters. Paste a part, or read it all with"
                " `askrel extract --store FILE` and serve that store."
            )
        return Extractor(body.parsed(), reader, scout=scout)

    @router.post("/candidates")
    async def candidates(body: messages.Reading) -> Listing:
        found = await batcher.call(lambda: text_candidates(extractor(body), body.text))
        return found | {"language": foreign_language(body.text) if reader.english_only else None}

    @router.post("/facts")
    async def facts(body: messages.Searching) -> Listing:
        return await batcher.call(
            lambda: text_facts(extractor(body), body.text, dict(body.verdicts), body.query)
        )

    @router.post("/explain")
    async def explanation(body: messages.Explaining) -> dict[str, Any]:
        return asdict(
            await batcher.call(lambda: explain(extractor(body), body.text, body.subject, body.relation))
        )

    @router.post("/check")
    async def verify(body: messages.Checking) -> dict[str, Any]:
        report = await batcher.call(
            lambda: check(reader, [body.question], body.examples(), threshold=body.threshold)
        )
        return asdict(report.templates[0])

    @router.post("/suggest")
    async def suggestions(body: messages.Suggesting) -> list[str]:
        found = await batcher.call(
            lambda: suggest(
                body.relation, description=body.description, examples=body.examples(), reader=reader
            )
        )
        return [each.template for each in found]

    return router


def _store_routes(store: Review) -> APIRouter:
    router = APIRouter(prefix="/store")

    @router.post("/candidates")
    def candidates(body: messages.Named) -> Listing:
        return store.candidates(body.name)

    @router.post("/facts")
    def facts(body: messages.Query) -> Listing:
        return store.search(body.query)

    @router.post("/decide")
    def decide(body: messages.Decision) -> None:
        {True: store.accept, False: store.reject, None: store.undo}[body.accepted](*body.names)

    @router.post("/threshold")
    def threshold(body: messages.Threshold) -> None:
        store.set_threshold(body.threshold, relations=[body.name])

    return router
