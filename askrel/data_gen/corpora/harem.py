"""HAREM XML: documents with named entities, and the relations of ReRelEM between them."""

import codecs
import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from lxml import etree

from askrel import files
from askrel.errors import AskrelError
from askrel.text import collapse

log = logging.getLogger(__name__)

IDENTITY = "ident"


@dataclass(frozen=True, slots=True)
class Mention:
    """A named entity at one place in its document's text."""

    id: str
    start: int
    end: int
    categories: Mapping[str, str]
    """Each category with its type and subtype: `{"LOCAL": "HUMANO PAIS"}`. A vague name has several."""
    alt: int | None = None
    """The number of the `<ALT>`, a choice of segmentations, that it stands in."""
    omitted: bool = False
    """It stands in a passage that is not evaluated."""


@dataclass(frozen=True, slots=True)
class Link:
    """A relation between two mentions, by their ids. A facet is the one category that it holds for."""

    source: str
    relation: str
    target: str
    source_facet: str = ""
    target_facet: str = ""


@dataclass(frozen=True, slots=True)
class HaremDocument:
    id: str
    text: str
    """With white space collapsed, a blank line between paragraphs, and alternatives written once."""
    mentions: tuple[Mention, ...]
    links: tuple[Link, ...] = ()


class Collection:
    """A HAREM file. It keeps the markup, so that what is not changed is written as it was read."""

    def __init__(self, path: str | Path) -> None:
        self.name = files.label(path)
        data = files.read_bytes(path, files.MAX_TEXT)
        self._tree = _parse(data, self.name)
        self._crlf = b"\r\n" in data.replace(b"\0", b"")  # UTF-16 pads both.
        self.skipped: list[str] = []
        """Each relation that could not be read, with its line and the cause."""
        self.documents = [
            self._document(id, element) for id, element in self._by_id(self._tree, "DOC", "DOCID").items()
        ]
        if not self.documents:
            raise AskrelError(f'{self.name}: no <DOC DOCID="…"> element. Give a HAREM XML file.')
        if self.skipped:
            log.warning(f"{self.name}: {len(self.skipped)} relation(s) left out. First: {self.skipped[0]}.")

    def write(self, path: str | Path | None, documents: Iterable[HaremDocument]) -> None:
        """Write these documents of the collection alone, with the links that they have now."""
        wanted = {document.id: document for document in documents}
        if strangers := wanted.keys() - {document.id for document in self.documents}:
            raise AskrelError(f"{self.name}: has no document {min(strangers)!r}. Write only its own.")
        tree = deepcopy(self._tree)
        for old, element in zip(self.documents, list(tree.iter("DOC")), strict=True):
            if old.id not in wanted:
                element.getparent().remove(element)
            elif wanted[old.id].links != old.links:
                _set_links(self._by_id(element, "EM", "ID"), wanted[old.id])
        encoding = self._tree.docinfo.encoding
        text = f'<?xml version="1.0" encoding="{encoding}"?>\n{etree.tostring(tree, encoding="unicode")}\n'
        with files.replacing(path, "wb") as file:
            file.write(
                text.replace("\n", "\r\n" if self._crlf else "\n").encode(encoding, "xmlcharrefreplace")
            )

    def _by_id(self, parent: Any, tag: str, key: str) -> dict[str, Any]:
        found = {}
        for element in parent.iter(tag):
            id = element.get(key, "").strip()
            if not id or id in found or (tag == "EM" and re.search(r"\s|\*\*", id)):
                raise AskrelError(
                    f"{self.name}, line {element.sourceline}: the {key} of this <{tag}> is missing, repeated "
                    f"or not one word ({id!r}). Give each its own."
                )
            found[id] = element
        return found

    def _document(self, id: str, root: Any) -> HaremDocument:
        elements = self._by_id(root, "EM", "ID")
        walk = _Walk(self.name)
        walk.visit(root)
        text = "\n\n".join(filter(None, map(collapse, "".join(walk.pieces).split(_BREAK))))
        offsets = [offset for offset, char in enumerate(text) if not char.isspace()]
        mentions = []
        for key, element in elements.items():
            start, end, alt = walk.places[element]
            if start == end:
                raise AskrelError(f"{self.name}, line {element.sourceline}: an <EM> has no text. Remove it.")
            omitted = next(element.iterancestors("OMITIDO"), None) is not None
            mentions.append(
                Mention(key, offsets[start], offsets[end - 1] + 1, _categories(element), alt, omitted)
            )
        links = (link for key in elements for link in self._links(key, elements))
        return HaremDocument(id, text, tuple(mentions), tuple(links))

    def _links(self, source: str, elements: Mapping[str, Any]) -> Iterator[Link]:
        """COREL lists targets and TIPOREL their relations. `FACET**relation**target**FACET` stands alone."""
        element = elements[source]
        targets = element.get("COREL", "").split()
        relations = element.get("TIPOREL", "").split() or [IDENTITY] * len(targets)
        for target, written in zip_longest(targets, relations, fillvalue=""):
            relation, facets = written, ["", ""]
            if len(parts := written.split("**")) == 4:
                relation, facets = parts[1], [_plain(parts[0]).upper(), _plain(parts[3]).upper()]
                target = parts[2] if parts[2] in elements else target or parts[2]
            if target in elements and relation and "*" not in relation:
                yield Link(source, _plain(relation).lower().replace("-", "_"), target, *facets)
                continue
            if not target or not written:
                cause = "COREL and TIPOREL differ in length"
            elif target not in elements:
                cause = f"the document has no entity {target!r}"
            else:
                cause = f"{written!r} is not a relation"
            self.skipped.append(f"line {element.sourceline}, {cause}")


def _parse(data: bytes, name: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        tree = etree.fromstring(data, parser).getroottree()
        codecs.lookup(tree.docinfo.encoding)
    except (etree.XMLSyntaxError, LookupError) as error:
        raise AskrelError(
            f"{name}: not well-formed XML ({collapse(str(error.args[0]))}). "
            "Mend it, and check the declared encoding."
        ) from None
    declarations = tree.docinfo.internalDTD
    if (declarations is not None and declarations.entities()) or next(
        tree.iter(etree.Entity), None
    ) is not None:
        raise AskrelError(f"{name}: uses XML entities, which are never expanded. Write their text instead.")
    return tree


_BREAK = "\0"
"""Marks a paragraph's edge; XML cannot hold this character."""


class _Walk:
    """Gathers a document's text. Places count only what is not white space, in which alternatives differ."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.pieces: list[str] = []
        self.at = 0
        self.alts = 0
        self.places: dict[Any, tuple[int, int, int | None]] = {}

    def visit(self, element: Any, alt: int | None = None) -> None:
        start = self.at
        edge = [_BREAK] if element.tag == "P" else []
        self.pieces += edge
        if element.tag == "ALT":
            self._alternatives(element)
        else:
            self._read(_content(element), alt)
        self.pieces += edge
        self.places[element] = (start, self.at, alt)

    def _read(self, content: Iterable[Any], alt: int | None) -> None:
        for item in content:
            if isinstance(item, str):
                self.pieces.append(piece := unicodedata.normalize("NFC", item))
                self.at += len("".join(piece.split()))
            else:
                self.visit(item, alt)

    def _alternatives(self, element: Any) -> None:
        options: list[list[Any]] = [[]]
        for item in _content(element):
            first, *others = item.split("|") if isinstance(item, str) else [item]
            options[-1].append(first)
            options += [[other] for other in others]
        self.alts += 1
        start, size, alt, texts = self.at, len(self.pieces), self.alts, []
        for option in options:
            self.at = start
            self._read(option, alt)
            texts.append("".join(self.pieces[size:]))
            del self.pieces[size:]
        if len({"".join(text.split()) for text in texts}) > 1:
            raise AskrelError(
                f"{self.name}, line {element.sourceline}: the alternatives of this <ALT> differ in their "
                "text. Write the same words on each side of every |."
            )
        self.pieces.append(texts[0])


def _content(element: Any) -> Iterator[Any]:
    """Text and child elements in their order, without comments."""
    yield element.text or ""
    for child in element:
        if isinstance(child.tag, str):
            yield child
        yield child.tail or ""


def _plain(label: str) -> str:
    """A label as HAREM spells it: without accents."""
    return "".join(char for char in unicodedata.normalize("NFD", label) if not unicodedata.combining(char))


def _categories(element: Any) -> dict[str, str]:
    columns = (_plain(element.get(key, "")).upper().split("|") for key in ("CATEG", "TIPO", "SUBTIPO"))
    categories: dict[str, str] = {}
    for category, *kind in zip_longest(*columns, fillvalue=""):
        if category.strip():
            categories.setdefault(category.strip(), collapse(" ".join(kind)))
    return categories


def _set_links(elements: Mapping[str, Any], document: HaremDocument) -> None:
    leaving = defaultdict(list)
    for link in document.links:
        if link.source not in elements or link.target not in elements:
            raise AskrelError(f"document {document.id!r}: {link} names an unknown entity. Use its own ids.")
        leaving[link.source].append(link)
    for id, element in elements.items():
        etree.strip_attributes(element, "COREL", "TIPOREL")
        if links := leaving[id]:
            element.set("COREL", " ".join(link.target for link in links))
            element.set("TIPOREL", " ".join(map(_written, links)))


def _written(link: Link) -> str:
    if link.source_facet or link.target_facet:
        return "**".join([link.source_facet, link.relation, link.target, link.target_facet])
    return link.relation
