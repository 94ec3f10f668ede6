"""`askrel explain`: why a text gives, or does not give, a fact."""

from __future__ import annotations

import json
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askrel.commands import options
from askrel.commands.console import printable, skipping
from askrel.errors import AskrelError
from askrel.records import Document

if TYPE_CHECKING:
    from askrel.authoring.explain import Explanation


def explain(
    subject: Annotated[str, typer.Argument(help="A name, as the text spells it.")],
    relation: Annotated[str, typer.Argument(help="A relation of the schema, or a built-in one.")],
    inputs: Annotated[list[str] | None, typer.Argument(help="Files, folders, or - for stdin.")] = None,
    text: Annotated[str | None, typer.Option(help="Read this text.")] = None,
    schema: Annotated[Path | None, typer.Option(metavar="FILE", help="A TOML schema.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON line for each document.")] = False,
    threshold: options.Threshold = None,
    model: options.Model = None,
    device: options.Device = None,
    precision: options.Precision = None,
) -> None:
    """Show each template's best span against null, near misses, and any filter that stopped a question."""
    paths = options.input_paths(inputs, text)
    if not subject.strip():
        raise AskrelError("The subject is empty. Give a name.")
    from askrel.authoring import explain as explaining
    from askrel.authoring.add import with_keys
    from askrel.extract.extractor import Extractor
    from askrel.extract.inputs import read_documents
    from askrel.querify.schema import Schema
    from askrel.rcmodel.reader import Reader

    chosen = Schema.load(schema) if schema else Schema.builtin(relation)
    own = chosen.only(relation) if schema else chosen
    if own.frames:
        raise AskrelError(
            f"{relation!r} is a frame. To see its doubtful answers, extract with --threshold 0.05."
        )
    name = next(iter(own.relations))
    chosen = Schema(chosen.relations, chosen.types)  # The other relations compete; frames do not.
    if threshold is not None:
        chosen = with_keys(chosen, name, threshold=threshold)
    options.warn_if_foreign(text, model)
    with skipping() as on_error:
        documents = read_documents(paths, on_error=on_error, english_only=model in options.ENGLISH_MODELS)
        extractor = Extractor(chosen, Reader(model, device=device, precision=precision))
        mentioned = False
        for document in chain([] if text is None else [Document("text", text)], documents):
            found = explaining.explain(extractor, document.text, subject, name)
            mentioned |= found.mentioned
            if as_json:
                print(json.dumps({"document": document.id, **asdict(found)}))
            elif found.mentioned:
                _print(found, document.id if inputs else "")
        if not mentioned and not as_json:
            print(printable(f"No question was asked: the text does not mention {subject!r}."))


def _print(found: Explanation, document: str) -> None:
    def line(indent: int, text: str) -> None:
        print("  " * indent + printable(text))

    for passage in found.passages:
        line(0, f"{document} [{passage.start}:{passage.end}] {passage.text}")
        if passage.stopped_by:
            line(1, f"Not asked: {passage.stopped_by} Had it been:")
        for template in passage.templates:
            line(1, f"{template.question} (null {template.null:.2f})")
            for answer in template.answers:
                note = "near miss" if answer.span.score >= 0.01 else "best span"
                note = "answer" if answer.span.score >= found.threshold else note
                dropped = f", dropped: {answer.dropped}" if answer.dropped else ""
                line(2, f"{answer.span.score:.2f} {answer.span.text} ({note}{dropped})")
    for fact in found.facts:
        line(0, f"Fact: {fact.subject} | {fact.relation} | {fact.object} | {fact.score:.2f}")
        if fact.object in found.only_if_named:
            line(1, "Only with --subject. Without it, `extract` misses the name or screens the question out.")
    if not found.facts:
        line(0, f"No fact at threshold {found.threshold:g}.")
    for fact in found.rivals:
        line(0, f"Competes for the answer: {fact.relation} | {fact.object} | {fact.score:.2f}")
    print()
