"""Facts as an Excel workbook: the CSV's rows, and an empty `verdict` column for `askrel store judge`."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from askrel.errors import AskrelError
from askrel.files import replacing
from askrel.records import Fact
from askrel.store.exports.rows import CSV_COLUMNS, flatten, xml_text

MAX_FACTS = 1_048_575
"""A sheet's rows, less the header."""
MAX_CELL = 32_767

_COLUMNS = (*CSV_COLUMNS[:5], "verdict", *CSV_COLUMNS[5:])
_WIDTHS = {"A": 24, "B": 28, "C": 20, "D": 28, "G": 80, "H": 40}


def write_xlsx(facts: Iterable[Fact], path: Path | None) -> None:
    from lxml.etree import SerialisationError

    with replacing(path, "wb") as file:
        try:
            _book(facts).save(file)
        except SerialisationError as error:  # The rows wait in a temporary file.
            raise AskrelError(f"{gettempdir()}: cannot be written ({error}). Free some space.") from error


def _book(facts: Iterable[Fact]) -> Any:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("facts")
    sheet.freeze_panes = "A2"
    for letter, width in _WIDTHS.items():
        sheet.column_dimensions[letter].width = width

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        made = WriteOnlyCell(
            sheet, xml_text(value if len(value) <= MAX_CELL else f"{value[: MAX_CELL - 1]}…")
        )
        made.data_type = "s"  # Not a formula, whatever it begins with.
        return made

    with closing(sheet):
        sheet.append(_COLUMNS)
        for number, cells in enumerate(map(flatten, facts), 1):
            if number > MAX_FACTS:
                raise AskrelError(f"A sheet holds {MAX_FACTS:,} facts. Choose some, or write csv.")
            sheet.append([cell(cells.get(name)) for name in _COLUMNS])
    return book
