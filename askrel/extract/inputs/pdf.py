"""The lines of a PDF's pages and where they stand. Pages with no usable text are reported."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import AskrelError, OnError
from askrel.extract.inputs.layout import BREAK_HYPHEN, Line, join_pages
from askrel.records import Document
from askrel.text import collapse

MAX_PAGES = 20_000

_LINE = re.compile(rf"\S[^\r\n{BREAK_HYPHEN}]*{BREAK_HYPHEN}?")
_UNMAPPED = re.compile("[\0\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
"""What a glyph gives when its font does not say which letter it is."""


def read_pdf(path: str | Path, on_error: OnError) -> Document:
    import pypdfium2

    name = files.label(path)
    pages: list[list[Line]] = []
    unread, size = [], 0
    with (
        files.parsing(path, "PDF"),
        closing(pypdfium2.PdfDocument(files.read_bytes(path, files.MAX_FILE))) as pdf,
    ):
        if len(pdf) > MAX_PAGES:
            raise AskrelError(f"{name}: more than {MAX_PAGES:,} pages. Split it into smaller files.")
        title = collapse(pdf.get_metadata_value("Title"))
        for number, page in enumerate(pdf, 1):
            with closing(page):
                lines = _lines(page)
                letters = sum(len(line.text) for line in lines or ())
                # A scanner may stamp a few words on its picture of the page.
                if lines is None or (letters < 60 and _is_picture(page)):
                    unread.append(number)
            pages.append(lines or [])
            files.check_size(size := size + letters, name)
    if len(unread) == len(pages) or not size:
        raise AskrelError(f"{name}: no text that can be read; it looks scanned. Run OCR on it first.")
    if unread:
        numbers = ", ".join(map(str, unread[:10])) + f" and {len(unread) - 10} more" * (len(unread) > 10)
        on_error(
            AskrelError(
                f"{name}, page{'s' * (len(unread) > 1)} {numbers}: scanned, or with no text that can be read."
                " Run OCR on the file to include what is there."
            )
        )
    text, starts = join_pages(pages)
    title = "" if title.casefold() == "untitled" else title
    return Document(name, text, title=title or None, page_starts=starts, source=name)


def _lines(page: Any) -> list[Line] | None:
    """The page's lines in reading order; None if its fonts hide which letters they draw."""
    from pypdfium2 import raw

    textpage = page.get_textpage()  # Its handle lasts only as long as this name.
    layer = textpage.raw
    # Letter by letter, since the library's whole-page text does not line up with its positions.
    text = "".join(
        [chr(raw.FPDFText_GetUnicode(layer, index)) for index in range(raw.FPDFText_CountChars(layer))]
    )
    if len(_UNMAPPED.findall(text)) > len(text) / 3:
        return None

    def places(*indexes: int) -> Iterator[tuple[float, float, float]]:
        """How far each letter is along and up the page as its text runs, and its size."""
        x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
        for index in indexes:
            raw.FPDFText_GetCharOrigin(layer, index, x, y)
            raw.FPDFText_GetMatrix(layer, index, matrix)
            angle = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) * math.pi / 2
            cos, sin = math.cos(angle), math.sin(angle)
            size = abs(raw.FPDFText_GetFontSize(layer, index)) * math.hypot(matrix.a, matrix.b)
            yield x.value * cos + y.value * sin, y.value * cos - x.value * sin, size or 1

    lines = []
    for match in _LINE.finditer(text):
        shown = [index for index in range(*match.span()) if text[index] != " "]
        along, up, sizes = zip(*places(shown[0], shown[len(shown) // 2], shown[-1]), strict=True)
        whole = match[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if words := collapse(_UNMAPPED.sub(" ", whole)):
            # The median of three letters is not misled by a footnote mark or an initial.
            lines.append(Line(words, max(along) - min(along), sorted(up)[1], sorted(sizes)[1]))
    return lines


def _is_picture(page: Any) -> bool:
    """Whether images cover a third of the page, or it is drawn as many outlines."""
    from pypdfium2 import raw

    area, outlines = 0.0, 0
    for thing in page.get_objects():
        if thing.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = thing.get_bounds()
            # An image inside a form is measured in the form's units, so it is taken to be large.
            area += math.inf if thing.level else (right - left) * (top - bottom)
        outlines += thing.type == raw.FPDF_PAGEOBJ_PATH
    return area > page.get_width() * page.get_height() / 3 or outlines > 500
