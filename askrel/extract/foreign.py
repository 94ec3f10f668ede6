"""The scout finds names in English only. In another language, subjects must be given."""

import logging
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from askrel.errors import AskrelError, OnError
from askrel.extract.language import foreign_sentences
from askrel.extract.layout import Layout
from askrel.records import Document
from askrel.text import sentences

if TYPE_CHECKING:
    from askrel.extract.extractor import Extractor

_REMEDY = "and askrel finds names in English only. Say whom to ask about: --subject NAME or --subjects FILE."


def admitted(documents: Iterable[Document], extractor: "Extractor", on_error: OnError) -> Iterator[Document]:
    """The documents, without those that `check` would refuse."""
    for document in documents:
        foreign = foreign_sentences(document.text) if _needs_names(document, extractor) else []
        if foreign and foreign == sentences(document.text):
            on_error(_refusal(document))
        else:
            yield document


def check(layout: Layout, extractor: "Extractor") -> None:
    """Refuse a foreign document without subjects, and tell of foreign sentences in an English one."""
    if layout.foreign and _needs_names(layout.document, extractor):
        if len(layout.foreign) == len(layout.sentences):
            raise _refusal(layout.document)
        start, end = min(layout.foreign)
        logging.getLogger(__name__).warning(
            "%r: %d of its sentences, such as %r, are not English, %s",
            *(layout.document.id, len(layout.foreign), layout.text[start:end][:40], _REMEDY),
        )


def _needs_names(document: Document, extractor: "Extractor") -> bool:
    """The reader itself finds the members of a schema's own types."""
    if extractor.reader.english_only or extractor.names or document.subjects is not None:
        return False
    asked = (each for each in extractor.schema.relations.values() if each.questions)
    return any(not each.subject or set(each.subject) - extractor.schema.types.keys() for each in asked)


def _refusal(document: Document) -> AskrelError:
    return AskrelError(f"{document.id}: not read, because it is not English, {_REMEDY}")
