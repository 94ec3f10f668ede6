"""From layout to running text: tables' rows, and a PDF's paragraphs, broken words, headers and footers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

BREAK_HYPHEN = "\x02"
"""How PDFium writes a hyphen at the end of a line."""

_SENTENCE_END = re.compile(r"[.!?:。！？：؟][\"'’”)\]»」』）]*$")
_GOES_ON = re.compile(
    rf"(?:[,&{BREAK_HYPHEN}]|\b(?:an?|the|and|or|of|in|on|at|to|by|for|from|with|as|is|was|Mrs?\.|Ms\.|Dr\.|St\.))$"
)
_BULLET = re.compile(r"[•◦▪●■‣] ?")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(\d{1,4})(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)


class Line(NamedTuple):
    text: str
    width: float
    height: float
    """How far up the page its baseline is."""
    size: float


def table_row(cells: Sequence[str]) -> str:
    """Empty cells keep the others under their headers. A lone filled cell is layout, and stands bare."""
    return (" | " if sum(map(bool, cells)) > 1 else "").join(cells)


def join_pages(pages: Sequence[Sequence[Line]]) -> tuple[str, tuple[int, ...]]:
    """The text, with a blank line between blocks and a line end within them, and where each page starts."""
    leading = _leading(pages)
    pages = _without_margins(pages, leading)
    lines = [line for page in pages for line in page]
    compounds = {word.strip(".,;:()").lower() for line in lines for word in line.text.split() if "-" in word}
    pieces, starts = [], []
    length = index = 0
    for page in pages:
        starts.append(length)
        for position, line in enumerate(page, 1):
            index += 1
            text, ending = line.text, ""
            if index < len(lines):
                after = lines[index]
                widest = max(near.width for near in lines[max(0, index - 3) : index + 2])
                drop = line.height - after.height if position < len(page) else 0
                ending = "\n\n" if _ends_block(line, after, drop / leading, widest) else "\n"
                if ending == "\n" and text.endswith(BREAK_HYPHEN):
                    # "inter-national" is mended; "Rolls-Royce" and compounds seen elsewhere are not.
                    word = f"{text[:-1].rpartition(' ')[2]}-{after.text.split()[0]}".strip(".,;:()").lower()
                    is_broken = after.text[0].islower() and word not in compounds
                    text, ending = text[:-1] if is_broken else text, ""
            pieces.append(text.replace(BREAK_HYPHEN, "-") + ending)
            length += len(pieces[-1])
    return "".join(pieces), tuple(starts)


def _leading(pages: Sequence[Sequence[Line]]) -> float:
    """The usual distance between the lines of a paragraph, in font sizes."""
    steps = ((above.height - below.height) / above.size for page in pages for above, below in pairwise(page))
    usual = sorted(step for step in steps if 0.8 < step < 2.8)
    return usual[len(usual) // 4] if usual else 1.2


def _ends_block(line: Line, after: Line, drop: float, widest: float) -> bool:
    """`drop` is the font size at which the two lines would be a usual distance apart; 0 across pages."""
    change, finished = abs(line.size - after.size) / line.size, _is_finished(line)
    if after.text[0].islower() and not finished and change < 0.3:
        return False
    if change > 0.1 or _BULLET.match(after.text):
        return True
    if drop > 1.25 * line.size:
        return True
    return line.width < (0.85 if finished else 0.5) * widest and not _GOES_ON.search(line.text)


def _is_finished(line: Line) -> bool:
    return bool(_SENTENCE_END.search(line.text)) and not _GOES_ON.search(line.text)


def _without_margins(pages: Sequence[Sequence[Line]], leading: float) -> list[list[Line]]:
    """Pages without their numbers and running heads, which would cut sentences in two.

    Each running head is kept once, at the top of the first page where it cuts nothing.
    """
    margins = [
        {line: _marks(line, number) for line in _outer_lines(page, leading)}
        for number, page in enumerate(pages, 1)
    ]
    counts = Counter(mark for margin in margins for marks in margin.values() for mark in marks)
    kept: list[list[Line]] = []
    shown: set[tuple[str, int]] = set()
    for number, (page, margin) in enumerate(zip(pages, margins, strict=True), 1):
        running = [
            line
            for line, marks in margin.items()
            if any(counts[mark] > 1 for mark in marks) or _page_number(line) == number
        ]
        once = []
        if not (kept and kept[-1]) or _is_finished(kept[-1][-1]):
            once = [line for line in running if _page_number(line) is None and not margin[line] & shown]
            shown.update(*(margin[line] for line in running))
        kept.append([*once, *(line for line in page if line not in running)])
    return kept


def _outer_lines(page: Sequence[Line], leading: float) -> list[Line]:
    """The one or two lines at the top and at the bottom, if a gap sets them apart from the rest."""
    downward = sorted(page, key=lambda line: -line.height)
    outer = []
    for lines in (downward, downward[::-1]):
        for count, (line, inner) in enumerate(pairwise(lines[:3]), 1):
            if abs(line.height - inner.height) > 1.4 * leading * line.size:
                outer += lines[:count]
                break
    return outer


def _marks(line: Line, page: int) -> set[tuple[str, int]]:
    """What the line shares with its repeats: its height, and its text but for a number that counts pages."""
    counted = (
        f"{line.text[: match.start()]}#{int(match[0]) - page}{line.text[match.end() :]}"
        for match in re.finditer(r"\d{1,4}", line.text[:200])
        if not line.text.endswith(".")
    )
    return {(text, round(line.height)) for text in (line.text, *counted)}


def _page_number(line: Line) -> int | None:
    match = _PAGE_NUMBER.fullmatch(line.text)
    return int(match[1]) if match else None
