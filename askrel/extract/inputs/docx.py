"""The text of a Word file as it reads with its changes accepted, with a blank line between blocks."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import AskrelError
from askrel.extract.inputs.layout import table_row
from askrel.records import Document

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_W}tab": " ", f"{_W}ptab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_UNSEEN = (
    *(f"{_W}del", f"{_W}moveFrom", f"{_W}pPr"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",  # A second copy of a text box.
)
_CELLS = (f"{_W}tc", f"{_W}sdt", f"{_W}customXml")
_NOTES = ("/footnotes", "/endnotes")


def read_docx(path: str | Path) -> Document:
    import docx
    from docx.oxml import parse_xml

    name = files.label(path)
    with files.parsing(path, "DOCX"):
        files.check_zip(path)
        word = docx.Document(str(path))
        body = word.element.body
        notes = [link.target_part for link in word.part.rels.values() if link.reltype.endswith(_NOTES)]
        roots = [body, *(parse_xml(part.blob) for part in notes)]
        text = files.join_text((f"{block}\n\n" for root in roots for block in _blocks(root)), name).rstrip()
        headings = body.xpath("./w:p[w:pPr/w:pStyle[@w:val='Title' or @w:val='Heading1']][1]")
        title = word.core_properties.title if word.core_properties.title != "Word Document" else ""
        title = title or "".join(piece for heading in headings for piece in _pieces(heading, []))
        if not text and body.xpath(".//w:drawing | .//w:pict | .//w:altChunk"):
            raise AskrelError(f"{name}: only pictures or attachments, and no text. Run OCR on it first.")
    return Document(name, text, title=title.strip() or None, source=name)


def _blocks(element: Any) -> Iterator[str]:
    """Paragraphs, wherever they lie. A table's row is one block, unless a cell has several paragraphs."""
    for child in element:
        if child.tag == f"{_W}p":
            boxes: list[Any] = []
            if text := "".join(_pieces(child, boxes)).strip():
                yield text
            for box in boxes:
                yield from _blocks(box)
        elif child.tag == f"{_W}tr":
            cells = [list(_blocks(cell)) for cell in child if cell.tag in _CELLS]
            if max(map(len, cells), default=0) == 1:
                yield table_row(["".join(cell) for cell in cells])
            else:
                yield from chain.from_iterable(cells)
        elif child.tag not in _UNSEEN:
            yield from _blocks(child)


def _pieces(element: Any, boxes: list[Any]) -> Iterator[str]:
    """A paragraph's own text. Text boxes anchored in it are put in `boxes`."""
    for child in element:
        if child.tag == f"{_W}t":
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag == f"{_W}txbxContent":
            boxes.append(child)
        elif child.tag not in _UNSEEN:
            yield from _pieces(child, boxes)
