"""The inputs of `generate`: rows that carry their document, triples with documents, and corpora."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

from askrel import files
from askrel.data_gen.align import Claim, Finder, align, name_words
from askrel.data_gen.corpora.docred import read_docred
from askrel.data_gen.corpora.fewrel import read_fewrel, read_wiki80
from askrel.data_gen.corpora.squad import read_squad
from askrel.data_gen.corpora.tekgen import read_tekgen
from askrel.data_gen.corpora.uw import read_uw
from askrel.data_gen.generate import Report
from askrel.data_gen.labelled import LabelledText
from askrel.data_gen.questions import Questions
from askrel.data_gen.storage import check_rereadable, read_examples
from askrel.data_gen.twins import property_id
from askrel.errors import AskrelError, OnError, raise_error
from askrel.records import Document, Example
from askrel.tables import Row, read_table
from askrel.tables.columns import as_list
from askrel.text import collapse

_TRIPLE = {
    "subject": ("subject", "entity", "head", "source", "sub", "s"),
    "relation": ("relation", "property", "predicate", "rel", "p"),
    "object": ("object", "answers", "answer", "objects", "tail", "target", "value", "obj", "o"),
}
_WITH_DOCUMENT = _TRIPLE | {"document": ("document", "text", "article", "sentence", "context")}

_SIGNS: list[tuple[str, Callable[..., Iterator[LabelledText] | Iterator[Example]]]] = [
    (r'\A\s*\[\s*\{.*"(?:vertexSet|sents|labels)"\s*:', read_docred),
    (r'\A\s*\{.*"paragraphs"\s*:', read_squad),
    (r'\A\s*\{\s*"[^"]+"\s*:\s*\[\s*\{\s*"(?:tokens|h|t)"\s*:', read_fewrel),
    (r'\A\s*\[?\s*\{(?=.*"token"\s*:\s*\[)(?=.*"h"\s*:)', read_wiki80),
    (r'\A\s*\[?\s*\{(?=.*"sent"\s*:)(?=.*"(?:triples|sub_label)"\s*:)', read_tekgen),
    (
        r'(?:XXX|\{x\})[^\t\r\n?]{0,200}\?"?[\t,;|}]|\t[^\t\r\n.]{0,200}(?:XXX|\{x\})[^\t\r\n]{0,200}\t',
        read_uw,
    ),
]
"""How each corpus's file begins."""


def read_source(
    path: str | Path, questions: Questions, *, on_error: OnError = raise_error
) -> Iterator[LabelledText] | Iterator[Example]:
    """A file of any corpus, told by how it begins, or else WikiReading-like rows; or a folder of examples."""
    if Path(path).is_dir():
        return read_examples(path, on_error=on_error)
    check_rereadable(path)
    if files.suffix(path) not in (".parquet", ".xlsx"):
        head = "".join(line[:5000] for _, line in files.peek(files.raw_lines(path))[0])
        for sign, read in _SIGNS:
            if re.search(sign, head, re.DOTALL):
                return read(path, on_error=on_error)
    return read_wikireading(path, questions, on_error=on_error)


def read_wikireading(
    path: str | Path, questions: Questions, *, on_error: OnError = raise_error
) -> Iterator[LabelledText]:
    """Rows of entity, property, answers and document, as one text for each entity and document.

    An entity's rows may lie anywhere in the file, so they are gathered in a temporary database on disk.
    """
    with closing(sqlite3.connect("")) as database:
        database.execute(
            "CREATE TABLE texts (id INTEGER PRIMARY KEY, entity, document, UNIQUE (entity, document))"
        )
        database.execute("CREATE TABLE claims (text, relation, answers)")
        last, key = None, 0
        for row in read_table(path, _WITH_DOCUMENT, required=list(_WITH_DOCUMENT), on_error=on_error):
            if not (cells := _cells(row, on_error)):
                continue
            if (text := (cells["subject"], cells["document"])) != last:
                database.execute("INSERT OR IGNORE INTO texts VALUES (NULL, ?, ?)", last := text)
                [key] = database.execute(
                    "SELECT id FROM texts WHERE (entity, document) = (?, ?)", text
                ).fetchone()
            database.execute(
                "INSERT INTO claims VALUES (?, ?, ?)", (key, cells["relation"], json.dumps(cells["object"]))
            )
        rows = database.execute("SELECT text, relation, answers FROM claims ORDER BY text, rowid")
        for key, group in groupby(rows, lambda row: row[0]):
            entity, document = database.execute(
                "SELECT entity, document FROM texts WHERE id = ?", (key,)
            ).fetchone()
            claims = [
                _claim(entity, relation, answer, questions)
                for _, relation, answers in group
                for answer in json.loads(answers)
            ]
            yield align(entity, document, claims, about=[entity], source=Path(path).name)


def read_triples(path: str | Path, questions: Questions, *, on_error: OnError = raise_error) -> list[Claim]:
    """A table with subject, relation and object columns."""
    rows = read_table(path, _TRIPLE, required=list(_TRIPLE), on_error=on_error)
    return [
        _claim(cells["subject"], cells["relation"], answer, questions)
        for row in rows
        if (cells := _cells(row, on_error))
        for answer in cells["object"]
    ]


def label_documents(
    documents: Iterable[Document], claims: Iterable[Claim], *, report: Report | None = None
) -> Iterator[LabelledText]:
    """Each document with every triple of the subjects that it names."""
    by_subject: dict[str, list[Claim]] = {}
    for claim in claims:
        by_subject.setdefault(claim.subject, []).append(claim)
    frequency = Counter(word for subject in by_subject for word in name_words(subject))
    index: dict[str, list[str]] = {}
    for subject in by_subject:  # Under its rarest words: the text may misspell one.
        words = sorted(name_words(subject), key=frequency.__getitem__)
        for word in words[:1] + [word for word in words[1:2] if frequency[word] <= 50]:
            index.setdefault(word, []).append(subject)
    unnamed = set(by_subject)
    for document in documents:
        finder = Finder(document.text)
        about = [name for name in (*(document.subjects or ()), document.title) if name in by_subject]
        candidates = dict.fromkeys(subject for word in finder.positions for subject in index.get(word, ()))
        named = [
            subject
            for subject in candidates
            if finder.mentions(subject, is_person=by_subject[subject][0].subject_type == "person")
        ]
        unnamed.difference_update(about, named)
        if found := [claim for subject in dict.fromkeys(about + named) for claim in by_subject[subject]]:
            yield align(document.id, document.text, found, about=about, source="documents")
    if report and unnamed:
        report.dropped["no document names the subject"] += sum(len(by_subject[name]) for name in unnamed)


def _cells(row: Row, on_error: OnError) -> dict[str, Any] | None:
    """The row's cells, with the object as a list of names; None for a bad row."""
    answers = as_list(row.values["object"])
    listed = answers if isinstance(answers, list) else [answers]
    names = [name for each in listed if isinstance(each, str | int | float) and (name := collapse(str(each)))]
    for role, cell in row.values.items():
        if not (names if role == "object" else isinstance(cell, str) and cell.strip()):
            on_error(
                AskrelError(f"{row.place}: the {role} is empty or not text. Fill it in or remove the row.")
            )
            return None
    return (
        row.values
        | {role: collapse(row.values[role]) for role in ("subject", "relation")}
        | {"object": names}
    )


def _claim(subject: str, name: str, answer: str, questions: Questions) -> Claim:
    relation = questions.find(name)
    ends = (relation.subject, relation.object) if relation else ((), ())
    subject_type, object_type = (types[0] if len(types) == 1 else None for types in ends)
    return Claim(subject, name, answer, property_id(name), subject_type, object_type)
