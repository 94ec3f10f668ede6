"""`askrel extract`: the facts in texts, files and folders."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askrel.commands import options
from askrel.commands.console import printable, progress, skipping
from askrel.commands.output import FormatOption, Output, OutputOption, same_file
from askrel.commands.store import counted
from askrel.errors import AskrelError, OnError, OnProgress, raise_error
from askrel.records import Document

if TYPE_CHECKING:
    from askrel.extract.extractor import Extractor
    from askrel.extract.knowledge import KnowledgeBase, Update


def extract(
    inputs: Annotated[list[str] | None, typer.Argument(help="Files, folders, or - for stdin.")] = None,
    schema: options.SchemaFile = None,
    relations: options.Relations = None,
    subject: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Ask only about this name. Can be repeated.")
    ] = None,
    subjects: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ask only about this list of names and aliases.")
    ] = None,
    subject_from: Annotated[
        str | None,
        typer.Option(metavar="title|COLUMN", help="Ask each document about its title, or a column."),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Read this text.")] = None,
    text_column: Annotated[str | None, typer.Option(metavar="COLUMN", help="A table's texts.")] = None,
    id_column: Annotated[str | None, typer.Option(metavar="COLUMN", help="A table's document ids.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    store: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep the facts in this SQLite file, and read only what it lacks."),
    ] = None,
    threshold: options.Threshold = None,
    model: Annotated[
        str | None,
        typer.Option(
            help="`large`, an extractive QA checkpoint by hub name or folder, or a tagger's folder.",
            show_default="askrel's own reader",
        ),
    ] = None,
    device: options.Device = None,
    precision: options.Precision = None,
    screen: Annotated[
        bool, typer.Option(help="Skip questions that a sentence is unlikely to answer. Several times faster.")
    ] = True,
    workers: Annotated[int | None, typer.Option(min=1, metavar="N", help="Read in N processes.")] = None,
    ray: Annotated[bool, typer.Option("--ray", help="Read on Ray Data, started here for the job.")] = False,
    ray_address: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Read on this Ray cluster.")
    ] = None,
) -> None:
    """Find a schema's facts and frames in documents, each with its evidence and a probability."""
    reader, tagger = (None, Path(model).expanduser()) if model and _is_tagger(model) else (model, None)
    alone = tagger and not (schema or relations)
    chosen = None if alone else options.chosen_schema(schema, relations or [], threshold)
    out = Output.chosen(format, output)
    paths = options.input_paths(inputs, text)
    if subject_from and (subject or subjects):
        raise AskrelError("--subject-from and a list of subjects both say what to ask about. Give one.")
    from askrel.extract import foreign
    from askrel.extract.inputs import read_documents, read_names

    names = dict.fromkeys(subject or (), ()) | (read_names(subjects) if subjects else {})
    if not all(name.strip() for name in names):
        raise AskrelError("--subject is empty. Give a name.")
    read_files: Callable[..., Iterator[Document]] = partial(
        read_documents,
        text_column=text_column,
        id_column=id_column,
        subject_column=subject_from,
        english_only=model in options.ENGLISH_MODELS,
    )
    options.warn_if_foreign(text, model)
    read_files(paths)  # Lazy, but a missing path is refused at once.
    _check_apart(out, store, paths, {"the schema": schema, "the list of subjects": subjects})

    def read(some: list[str], *, on_error: OnError = raise_error, **more: bool) -> Iterator[Document]:
        typed = [Document("text", text, source="text")] if text is not None and some == paths else []
        documents = chain(typed, read_files(some, on_error=on_error, **more))
        return foreign.admitted(documents, extractor, on_error)

    def load() -> Extractor:
        if ray or ray_address or (workers or 1) > 1:
            from askrel.extract.parallel import ParallelExtractor

            sharing = partial(ParallelExtractor, workers=workers, ray=ray, ray_address=ray_address)
            build = partial(sharing, chosen, model=reader, tagger=tagger, device=device, precision=precision)
            return build(subjects=names or None, threshold=threshold, screen=screen)
        from askrel.extract.extractor import Extractor, load_models

        models = load_models(reader, tagger, device=device, precision=precision)
        return Extractor(chosen, **models, subjects=names or None, threshold=threshold, screen=screen)

    with skipping() as on_error:
        if store is None:
            extractor = load()
            with progress("Reading") as on_progress:
                documents = read(paths, on_error=on_error)
                report = _out_of(paths, read_files, on_progress)
                out.write(extractor.stream(documents, on_progress=report), by_document=True)
            return
        from askrel.extract.knowledge import KnowledgeBase

        base, extractor = KnowledgeBase(store), load()
        with progress("Reading") as on_progress:
            report = _out_of(paths, read_files, on_progress)
            update = base.sync(paths, extractor, read=read, on_error=on_error, on_progress=report)
        if threshold is not None:  # The option is newer than any `askrel store threshold`.
            base.set_threshold(None, relations=extractor.schema.outputs)
        out.write(base.facts_of(update), by_document=True)
        _summarise(store, base, update)


def _is_tagger(model: str) -> bool:
    from askrel.rcmodel.card import CARD, TAGGER, Card

    folder = Path(model).expanduser()
    return (folder / CARD).is_file() and Card.load(folder).task == TAGGER


def _check_apart(out: Output, store: Path | None, paths: list[str], others: dict[str, Path | None]) -> None:
    """Nothing that is read may be written, not even a file that a folder would give."""
    from askrel.extract.inputs.documents import list_files

    for role, other in others.items():
        out.spare(other, role)
    if store:
        out.spare_store(store)
    for path in paths:
        out.spare("/dev/stdin" if path == "-" and not sys.stdin.isatty() else path, "an input")
        if store and same_file(store, Path(path)):
            raise AskrelError(f"{store}: this is an input. Name another file with --store.")
    written = [file for file in out.files if file.is_file()]
    for file in list_files(paths) if written else ():
        out.spare(file, "among the files of an input folder")


def _out_of(paths: list[str], read: Callable[..., Iterator[Document]], on_progress: OnProgress) -> OnProgress:
    """Adds the number of documents, which gives the time left. That of a pipe cannot be known."""
    from askrel import files, tables
    from askrel.extract.inputs.documents import list_files

    total = None
    if sys.stderr.isatty() and paths and all(path.is_file() or path.is_dir() for path in map(Path, paths)):
        total = sum(
            sum(1 for _ in read([file], on_error=lambda error: None, english_only=False))
            if files.suffix(file) in (*tables.SUFFIXES, ".json")
            else 1
            for file in list_files(paths)
        )
    return lambda done, _: on_progress(done, total)


def _summarise(store: Path, base: KnowledgeBase, update: Update) -> None:
    info = base.info()
    facts = counted(sum(each.facts for each in info.relations.values()), "fact")
    lines = [
        f"{store}: read {counted(update.read, 'document')}, reused {len(update.documents) - update.read:,},"
        f" removed {update.removed:,}. It holds {facts} from {counted(info.documents, 'document')}."
    ]
    behind = [name for name, each in info.relations.items() if 0 < each.documents < info.documents]
    if behind:
        lines.append(
            f"Not every document has been read for {', '.join(behind)}. To fill the gaps, give all the inputs"
            " and relations in one command; only what is missing is read."
        )
    print(*map(printable, lines), sep="\n", file=sys.stderr)
