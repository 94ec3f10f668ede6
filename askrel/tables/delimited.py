"""Delimited text as cells: its separator, its quoting, and the layouts that need no header."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice, takewhile
from typing import NamedTuple

from askrel import files
from askrel.errors import AskrelError, OnError
from askrel.tables.columns import Columns, looks_like_data
from askrel.tables.sheets import HEAD, Cells

_SEPARATORS = "\t,;|"
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_TAB_ROW = re.compile(r"[^\t]+\t")


class Layout(NamedTuple):
    """A format whose files may come without a header."""

    mark: re.Pattern[str]
    """Is found in its rows, and in no title or header."""
    split: Callable[[files.Lines, str], Iterator[Cells]] | None = None
    """Gives the cells of a file's `lines`, where those are more than rows with a separator."""
    assumed: bool = True
    """Whether a file with neither a header nor the mark is taken to be in this format."""


def delimited(
    lines: files.Lines, name: str, columns: Columns, layout: Layout | None, on_error: OnError
) -> Iterator[Cells]:
    """The file split at whichever separator shows the header best, or else read in the layout."""
    head, lines = files.peek(lines)
    if head and head[0][1].startswith(files.FENCE):
        head, lines = files.peek(each for each in islice(lines, 1, None) if each[1].rstrip() != files.FENCE)
    above = list(takewhile(lambda each: not (layout and layout.mark.search(each[1])), head))

    def fitness(separator: str) -> tuple[tuple[int, ...], int]:
        rows = [cells for _, cells in islice(_split(above, separator, name), HEAD)]
        width = sum(isinstance(cells, list) and len(cells) > 1 for cells in rows)
        best, at = columns.find_header(rows)
        return best, len(rows[at]) if best else width  # type: ignore[arg-type]

    separator = max(_SEPARATORS, key=fitness)
    if not layout or fitness(separator)[0] or not (layout.assumed or above != head):
        return _split(lines, separator, name)
    lines = files.filled_lines(lines, name, on_error)
    rows = layout.split(lines, name) if layout.split else in_order(lines, name, layout.mark)
    return chain([(name, [names[0] for names in columns.names.values()])], rows)


def in_order(lines: files.Lines, name: str, mark: re.Pattern[str]) -> Iterator[Cells]:
    """The rows under the titles, split at tabs or else at what the first row with the mark has most of."""
    head, lines = files.peek(lines)
    first, sample = next((each for each in head if mark.search(each[1])), (0, "\t"))
    separator = "\t" if "\t" in sample else max(_SEPARATORS, key=_QUOTED.sub("", sample).count)

    def is_title(number: int, line: str) -> bool:
        cells = [cell for cell in line.split(separator) if cell.strip()]
        return number < first and not (len(cells) > 2 and any(map(looks_like_data, cells)))

    lines = dropwhile(lambda each: is_title(*each), lines)
    if separator != "\t":
        return _split(((number, f"{line}\n") for number, line in lines), separator, name)
    return ((f"{name}, line {number}", _tab_cells(line)) for number, line in lines)


def _tab_cells(line: str) -> list[str]:
    """Published files have no quoting, so quotes go only where a spreadsheet has plainly added them."""
    cells = line.split("\t")
    if '"' not in line:
        return cells
    return [unquoted(cell) if line[0] == '"' or '""' in cell or "," in cell else cell for cell in cells]


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _split(lines: Iterable[tuple[int, str]], separator: str, name: str) -> Iterator[Cells]:
    """Records of delimited text. A stray quotation mark costs its own line, not those it swallows."""
    csv.field_size_limit(max(csv.field_size_limit(), files.MAX_TEXT))
    source = iter(lines)
    again: deque[tuple[int, str]] = deque()
    taken: list[str] = []
    numbers: list[int] = []
    size = 0

    def take() -> str | None:
        nonlocal size
        # Of the lines that were swallowed, only the last may open a cell: none is read more than thrice.
        if (taken and again) or size > files.MAX_TEXT:
            return None
        if (line := again.popleft() if again else next(source, None)) is None:
            return None
        numbers.append(line[0])
        taken.append(line[1] if taken else line[1].removeprefix("\ufeff"))
        size += len(line[1])
        return taken[-1]

    while True:
        taken, numbers, size = [], [], 0
        cells: list[str] | None
        try:
            reader = csv.reader(iter(take, None), delimiter=separator, skipinitialspace=True, strict=True)
            cells = next(reader)
            if separator == "\t" and _swallows_rows(cells, taken):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            again.extend(zip(numbers[1:], taken[1:], strict=True))
            del taken[1:]
            # Tab-separated files are often written with no quoting at all.
            cells = taken[0].rstrip("\r\n").split("\t") if separator == "\t" else None
        place = f"{name}, line {numbers[0]}"
        try:
            files.check_text("".join(taken), place)
            if cells is None:
                raise AskrelError(f"{place}: a quotation mark is not closed. Double those inside a cell.")
        except AskrelError as error:
            yield place, error
        else:
            yield place, cells


def _swallows_rows(cells: Sequence[str], lines: Sequence[str]) -> bool:
    """Whether speech that opens in one row and closes in a later one has been read as a quoted cell."""
    return len(lines) > 1 and "\t" in "".join(cells) and all(map(_TAB_ROW.match, lines))
