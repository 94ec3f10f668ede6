"""A table's rows as documents."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from askrel.errors import AskrelError, OnError
from askrel.records import Document
from askrel.tables import Columns, Row
from askrel.tables.columns import as_list

_TEXT = (
    *("text", "body", "content", "contents", "full text", "document text", "body text", "article text"),
    *("passage", "paragraph", "sentence", "abstract", "transcript", "message", "biography", "bio", "review"),
    *("description", "context", "article", "summary", "notes", "note", "comments", "comment", "document"),
)
_ID = ("id", "document id", "doc id", "uid", "uuid")


def columns(text: str | None, id: str | None, subject: str | None) -> Columns:
    """The columns of a table of documents. One that the user names must be there."""
    subject_role = "subjects" if (subject or "").casefold() == "subjects" else "subject"
    named = {role: (name,) for role, name in (("text", text), ("id", id), (subject_role, subject)) if name}
    usual = {"text": _TEXT, "id": _ID, "subjects": ("subjects",), "title": ("title", "headline")}
    return Columns(usual | named, tuple({"text": None, **named}), has_options=True)


def documents(table: Iterable[Row], source: str, on_error: OnError) -> Iterator[Document]:
    for row in table:
        cells = row.values
        try:
            for role in ("text", "id", "title"):
                if not isinstance(cells.get(role, ""), str):
                    raise AskrelError(f"{row.place}: the {role} is a list or an object. Make it a string.")
            given = cells.get("subject", cells.get("subjects", ""))
            if "subject" in cells and isinstance(given, str) and given.strip():
                given = [given.strip()]  # One name, whatever punctuation it has.
            subjects = None if given == "" else tuple(names_in(given, row.place))
        except AskrelError as error:
            on_error(error)
            continue
        yield Document(
            cells.get("id", "").strip() or f"{source}#{row.number}",
            cells["text"],
            subjects=subjects,
            title=cells.get("title", "").strip() or None,
            meta=row.others,
            source=source,
        )


def names_in(cell: Any, place: str) -> list[str]:
    """The names in a cell: a list, or names separated by ; or |."""
    if isinstance(cell := as_list(cell), str):
        return [name.strip() for name in re.split("[;|]", cell) if name.strip()]
    if not isinstance(cell, list) or not all(isinstance(name, str) for name in cell):
        raise AskrelError(f'{place}: names must be a list of strings, such as ["Ada Lovelace"].')
    return cell
