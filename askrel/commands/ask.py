"""`askrel ask`: answer one question over a text or files."""

import json
import os
import sys
from enum import StrEnum
from itertools import chain, tee
from typing import Annotated

import typer

from askrel.commands import options
from askrel.commands.console import printable, skipping
from askrel.errors import AskrelError
from askrel.records import Document


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"


def ask(
    question: Annotated[str, typer.Argument(help='Such as "Where did Turing study?"')],
    inputs: Annotated[list[str] | None, typer.Argument(help="Files, folders, or - for stdin.")] = None,
    text: Annotated[str | None, typer.Option(help="Read this text.")] = None,
    format: Annotated[Format, typer.Option(help="jsonl adds each answer's offsets.")] = Format.text,
    threshold: options.Threshold = None,
    model: options.Model = None,
    device: options.Device = None,
    precision: options.Precision = None,
) -> None:
    """Print each answer to a question with its score, best first; nothing if the text gives none."""
    if "{x}" in question:
        raise AskrelError("{x} is for schemas. In this question, write the subject's name in its place.")
    if os.path.exists(question):  # noqa: PTH110 (Path's raises for a long name.)
        raise AskrelError(
            f"{question} is a file or folder. Give the question first: askrel ask QUESTION FILE"
        )
    paths = options.input_paths(inputs, text)
    options.warn_if_foreign(text, model)
    with skipping() as on_error:
        from askrel.extract.inputs import read_documents
        from askrel.rcmodel.reader import Reader

        documents = read_documents(paths, on_error=on_error, english_only=model in options.ENGLISH_MODELS)
        ahead, behind = tee(chain([] if text is None else [Document("text", text)], documents))
        reader = Reader(model, device=device, precision=precision)
        answers = reader.read(((question, document.text) for document in ahead), floor=threshold)
        answered = False
        for spans, document in zip(answers, behind, strict=True):
            for span in spans:
                answered = True
                if format is Format.jsonl:
                    found = {"answer": span.text, "start": span.start, "end": span.end}
                    print(json.dumps({"document": document.id, **found, "score": round(span.score, 4)}))
                else:
                    place = f"\t{printable(document.id)}" if inputs else ""
                    print(f"{printable(span.text)}\t{span.score:.2f}{place}")
        if not answered:
            print("No answer.", file=sys.stderr)
