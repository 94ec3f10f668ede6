"""From paths to documents: folders, formats, ids, and what cannot be read."""

import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from askrel import files, tables
from askrel.errors import AskrelError, OnError, raise_error
from askrel.extract.inputs import rows
from askrel.extract.language import foreign_language
from askrel.records import MAX_CHARACTERS, Document
from askrel.tables.objects import sniff_json

log = logging.getLogger(__name__)

_MARKDOWN = (".md", ".markdown")
_TEXT = (".txt", ".text", *_MARKDOWN)
_HTML = (".html", ".htm", ".xhtml")
SUFFIXES = (*_TEXT, *_HTML, ".pdf", ".docx", ".eml", *tables.SUFFIXES)
"""The files that are read from a folder."""

_FORMATS = "text, Markdown, HTML, PDF, DOCX, EML, CSV, TSV, XLSX, JSONL or Parquet"
_NOT_PLAIN = (".doc", ".rtf", ".odt", ".xls", ".ods", ".ppt", ".pptx", ".epub", ".msg", ".xml", ".zip")
# Hidden files, Office's lock files, and SQLite files such as a store kept beside its documents.
_HIDDEN = re.compile(
    r"^(\.|~\$|(__MACOSX|Thumbs\.db|desktop\.ini)$)|\.(db|sqlite3?|askrel|store)(-wal|-shm|-journal)?$"
)
_MARKDOWN_TITLE = re.compile(
    r"---[ \t]*\n(?:(?!---).*\n)*?(?i:title):[ \t]*+[\"']?(.*?)[\"']?[ \t]*$"  # front matter
    r"|\s*+(?:---[ \t]*\n(?:(?!---).*\n)*---\s*+)?"
    r"(?:# +(\S.*?)(?: #+)? *$|(\S.*?)\n=+ *$)",  # or a first heading
    re.MULTILINE,
)


def read_documents(
    paths: Iterable[str | Path],
    *,
    on_error: OnError = raise_error,
    text_column: str | None = None,
    id_column: str | None = None,
    subject_column: str | None = None,
    english_only: bool = False,
) -> Iterator[Document]:
    """Stream the documents in files, folders and stdin ("-").

    A missing path raises at once. A file, row or page that cannot be read goes to `on_error`, and so does
    a row whose id its file has had already or, with `english_only`, a document in another language.
    A `subject_column` of "title" also makes a whole file's title its subject.
    """
    given = [str(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    for path in given:
        if path != "-" and not (path and Path(path).exists()):
            raise AskrelError(f"{files.label(path)}: no such file or folder. Check the path.")
    columns = rows.columns(text_column, id_column, subject_column)
    documents: Iterator[Document]
    listed = list_files(given, on_error, log.warning)
    documents = chain.from_iterable(_read(path, columns, on_error) for path in listed)
    if subject_column and subject_column.casefold() == "title":
        documents = map(_about_its_title, documents)
    return _admitted(documents, english_only, on_error)


def list_files(
    paths: list[str], on_error: OnError = lambda _: None, on_notice: Callable[[str], None] = lambda _: None
) -> Iterator[str]:
    """Each file once, however many paths and links lead to it."""
    seen: set[str] = set()
    skipped: list[str] = []

    def walk(path: str, *, named: bool) -> Iterator[str]:
        if (real := os.path.realpath(path)) in seen:
            return
        is_folder = path != "-" and Path(path).is_dir()
        if not (is_folder or named or (files.suffix(path) in SUFFIXES and Path(path).is_file())):
            skipped.append(path)
            return
        seen.add(real)
        if not is_folder:
            yield path
            return
        try:
            names = sorted(entry.name for entry in Path(path).iterdir() if not _HIDDEN.search(entry.name))
        except OSError as error:
            on_error(AskrelError(f"{files.label(path)}: {error.strerror}. Check the folder's permissions."))
            return
        if named and not names:
            on_error(AskrelError(f"{files.label(path)}: the folder is empty. Check the path."))
        for name in names:
            yield from walk(f"{path.rstrip('/' + os.sep)}/{name}", named=False)

    found = False
    for file in chain.from_iterable(walk(path, named=True) for path in paths):
        found = True
        yield file
    if skipped := [path for path in skipped if os.path.realpath(path) not in seen]:
        kinds = Counter(files.suffix(path) or "with no ending" for path in skipped)
        counts = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common(6))
        summary = (
            f"Skipped {len(skipped)} unsupported file{'s' * (len(skipped) > 1)} ({counts}),"
            f" such as {files.label(skipped[0])}. Save those with text as {_FORMATS}."
        )
        if found:
            on_notice(summary)
        else:
            on_error(AskrelError(summary))


def _read(path: str, columns: tables.Columns, on_error: OnError) -> Iterator[Document]:
    """One file's documents. A failure costs this file only."""
    raised: list[AskrelError] = []

    def report(error: AskrelError) -> None:
        try:
            on_error(error)
        except AskrelError as stop:
            raised.append(stop)
            raise

    try:
        yield from _documents_in(path, columns, report)
    except AskrelError as error:
        if raised:  # The caller has been told, and chose to stop.
            raise
        on_error(error)


def _documents_in(path: str, columns: tables.Columns, on_error: OnError) -> Iterator[Document]:
    name, suffix = files.label(path), files.suffix(path)
    is_empty = path != "-" and Path(path).is_file() and not Path(path).stat().st_size
    if suffix in (*tables.SUFFIXES, ".json"):
        if not is_empty:
            table = tables.read_rows(path, columns, on_error)
            yield from rows.documents(table, name, on_error)
    elif is_empty:
        yield Document(name, "", source=name)
    elif suffix in _TEXT:
        text = files.read_text(path)
        heading = _MARKDOWN_TITLE.match("\n".join(text[:2000].splitlines())) if suffix in _MARKDOWN else None
        yield Document(
            name, text, title=heading[heading.lastindex or 0] or None if heading else None, source=name
        )
    elif suffix in _HTML:
        from askrel.extract.inputs.html import read_html

        yield read_html(path)
    elif suffix == ".docx":
        from askrel.extract.inputs.docx import read_docx

        yield read_docx(path)
    elif suffix == ".pdf":
        from askrel.extract.inputs.pdf import read_pdf

        yield read_pdf(path, on_error)
    elif suffix == ".eml":
        from askrel.extract.inputs.mail import read_mail

        yield read_mail(path)
    elif suffix in _NOT_PLAIN:
        raise AskrelError(f"{name}: {suffix} files are not supported. Save it as {_FORMATS}.")
    else:
        yield from _json_or_text(path, columns, on_error)


def _json_or_text(path: str, columns: tables.Columns, on_error: OnError) -> Iterator[Document]:
    """Stdin, or a file whose name does not tell."""
    name, (is_json, lines) = files.label(path), sniff_json(files.raw_lines(path))
    if is_json:
        yield from rows.documents(tables.json_rows(lines, name, columns, on_error), name, on_error)
    else:
        yield Document(name, files.join_text((line for _, line in lines), name, MAX_CHARACTERS), source=name)


def _about_its_title(document: Document) -> Document:
    if document.id != document.source:  # A row, whose title was read as its subject.
        return replace(document, title=document.title or next(iter(document.subjects or ()), None))
    return replace(document, subjects=(document.title or Path(document.id).stem.replace("_", " "),))


def _admitted(documents: Iterable[Document], english_only: bool, on_error: OnError) -> Iterator[Document]:
    sources: dict[str, str | None] = {}
    for document in documents:
        place = document.id if document.id == document.source else f"{document.source}, id {document.id!r}"
        if sources.get(document.id, document.source) != document.source:  # Tables often count from 1.
            document = replace(document, id=f"{document.source}:{document.id}")
        if document.id in sources:
            on_error(
                AskrelError(f"{place}: skipped, because an earlier row has the same id. Give each its own.")
            )
            continue
        sources[document.id] = document.source
        if len(document.text) > MAX_CHARACTERS:
            on_error(
                AskrelError(f"{place}: skipped, because it is over {MAX_CHARACTERS:,} characters. Split it.")
            )
        elif english_only and (language := foreign_language(document.text)):
            on_error(
                AskrelError(
                    f"{place}: skipped, because it is in {language} and the model reads English."
                    " Translate it, or choose a model that reads it."
                )
            )
        else:
            yield document
