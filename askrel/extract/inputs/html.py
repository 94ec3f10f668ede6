"""The visible text of a web page, with a blank line between blocks."""

import re
from pathlib import Path

from askrel import files
from askrel.errors import AskrelError
from askrel.extract.inputs.layout import table_row
from askrel.records import Document
from askrel.text import collapse

MAX_DEPTH = 10_000

_UNSEEN = {"script", "style", "noscript", "template", "svg", "nav", "select", "button", "iframe", "rt"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl"),
    *("dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "hr"),
    *("header", "legend", "li", "main", "ol", "p", "pre", "section", "summary", "table", "title", "tr", "ul"),
}
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_CELL = "\0"
"""Marks a cell's start until its row is whole; the parser never gives this character."""


def read_html(path: str | Path) -> Document:
    from w3lib.encoding import html_to_unicode

    with files.parsing(path, "HTML"):
        _, markup = html_to_unicode(None, files.read_bytes(path, files.MAX_TEXT))
        return visible(markup, files.label(path))


def visible(markup: str, name: str) -> Document:
    from lxml import etree

    files.check_text(markup, name)
    page = _Page(name)
    etree.fromstring(markup.encode() or b" ", etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True))
    if not page.blocks and page.has_media:
        raise AskrelError(
            f"{name}: only scripts or pictures, and no text. Save the page as a browser shows it."
        )
    title = page.titles.get("title") or page.titles.get("h1")
    return Document(name, "\n\n".join(page.blocks), title=title, source=name)


class _Page:
    """Gathers blocks from the parser's events."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.blocks: list[str] = []
        self.titles: dict[str, str] = {}
        self.has_media = False
        self.pieces: list[str] = []
        self.depth = 0
        self.hidden_at = 0
        """The depth of the open element that hides its content, or 0."""
        self.in_pre = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise AskrelError(f"{self.name}: tags nested more than {MAX_DEPTH:,} deep. Save it as text.")
        self.has_media |= tag in ("script", "img", "iframe", "frame")
        if self.hidden_at:
            return
        if tag in _UNSEEN or "hidden" in attributes or _NOT_DISPLAYED.search(attributes.get("style", "")):
            self.hidden_at = self.depth
        elif tag in _BLOCKS:
            self.end_block()
            self.in_pre |= tag == "pre"
        elif tag in ("td", "th", "br"):
            self.pieces.append("\n" if tag == "br" else _CELL)

    def end(self, tag: str) -> None:
        if self.hidden_at == self.depth:
            self.hidden_at = 0
        elif tag in _BLOCKS and not self.hidden_at:
            self.end_block(tag)
            self.in_pre &= tag != "pre"
        self.depth -= 1

    def data(self, text: str) -> None:
        if not self.hidden_at:
            self.pieces.append(text if self.in_pre else text.replace("\n", " "))

    def close(self) -> None:
        self.end_block()

    def end_block(self, tag: str = "") -> None:
        before, *cells = map(_tidied, "".join(self.pieces).replace("\xad", "").split(_CELL))
        self.pieces.clear()
        text = table_row([before, *cells] if before else cells)
        if text and tag in ("title", "h1"):
            self.titles.setdefault(tag, collapse(text))
        if text and tag != "title":
            self.blocks.append(text)


def _tidied(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(collapse, text.strip().split("\n"))))
