"""Which row is a table's header, which columns are the wanted ones, and what their cells hold."""

import ast
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from askrel.errors import AskrelError
from askrel.text import encodable

looks_like_data = re.compile(r"^[\d.,-]+$|\.$|(?: \S+){4}").search
"""Finds that a cell is a number or prose, as no column's name is."""

_LIST = re.compile(r"""\s*\[\s*["'\]]""")


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """The file and the line or row, for messages."""
    values: dict[str, Any]
    """The cell of each role that has a column: a string ("" if empty), or a JSON list or object."""
    others: dict[str, Any]
    """The other columns' cells that are not empty, as JSON values."""
    number: int = 0
    """The line of a JSONL file; elsewhere the row's count among those with data, from 1."""


@dataclass(frozen=True)
class Columns:
    """The header names that mean each role, the likeliest first, and the roles that a table must have."""

    names: Mapping[str, Sequence[str]]
    required: Sequence[str]
    has_options: bool = False
    """Whether the user can name a role's column with --ROLE-column."""
    ragged: bool = False
    """Whether a row may go on past the header. Such cells are named like "column 7"."""

    def match(self, header: Iterable[str]) -> dict[str, str]:
        """Each role's name in `header`. Letter case, spaces and punctuation do not count."""
        present = {name_key(name): name for name in reversed(list(header))}
        found: dict[str, str] = {}
        for role in sorted(self.names, key=lambda role: role not in self.required):
            names = [present[key] for key in map(name_key, self.names[role]) if key in present]
            # A column has one role, unless a second has no other name to go by.
            if free := [name for name in names if name not in found.values() or len(self.names[role]) == 1]:
                found[role] = free[0]
        return found

    def _fitness(self, header: Sequence[str]) -> tuple[int, ...]:
        found = self.match(header)
        if not found or any(role not in found for role in self.required):
            return ()
        rank = sum([*map(name_key, self.names[role])].index(name_key(name)) for role, name in found.items())
        return len(found), -rank, len(header) > 1

    def find_header(self, rows: Sequence[Sequence[Any] | AskrelError]) -> tuple[tuple[int, ...], int]:
        """The fitness and the index of the row that is the header; a fitness of () if none is."""
        best: tuple[tuple[int, ...], int] = (), 0
        widest = 1
        for index, cells in enumerate(rows):
            if not isinstance(cells, AskrelError):
                filled = [cell for cell in map(cell_text, cells) if cell]
                # Under a row as wide, numbers or prose show data with a cell that happens to say "text".
                is_data = 1 < len(filled) <= widest and any(map(looks_like_data, filled))
                if not is_data and (fitness := self._fitness(filled)) > best[0]:
                    best = fitness, index
                widest = max(widest, len(filled))
        return best

    def missing(self, place: str, header: Iterable[Any]) -> AskrelError:
        names = [name for name in map(cell_text, header) if name]
        role = next((role for role in self.required if role not in self.match(names)), next(iter(self.names)))
        seen = ", ".join(repr(name[:30]) for name in names[:12]) or "none"
        wanted = " or ".join(map(repr, self.names[role][:3]))
        option = f", or choose one with --{role}-column" * (self.has_options and role != "subjects")
        return AskrelError(f"{place}: no {role} column (found {seen}). Name a column {wanted}{option}.")

    def row(self, place: str, number: int, record: Mapping[str, Any], found: Mapping[str, str]) -> Row:
        values, wanted = {}, set(found.values())
        for role, name in found.items():
            cell = record.get(name, "")
            values[role] = cell if isinstance(cell, str) else _role_value(cell)
        others = ((name, _json_value(cell)) for name, cell in record.items() if name not in wanted)
        return Row(place, values, {name: cell for name, cell in others if cell not in (None, "")}, number)


def name_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def as_list(cell: Any) -> Any:
    """The list that a cell spells as JSON, or as pandas saves it; any other cell as it is."""
    if isinstance(cell, str) and _LIST.match(cell):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                if isinstance(items := parse(cell.strip()), list):
                    return [encodable(item) if isinstance(item, str) else item for item in items]
    return cell


def cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    cell = _json_value(cell)
    if isinstance(cell, float) and cell.is_integer():  # pandas makes floats of an id column with a gap.
        cell = int(cell)
    return "" if cell is None else str(cell).strip()


def _role_value(cell: Any) -> Any:
    return _json_value(cell) if isinstance(cell, list | tuple | dict) else cell_text(cell)


def _json_value(cell: Any) -> Any:
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    if isinstance(cell, dict):
        return {str(key): _json_value(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple):
        return [_json_value(value) for value in cell]
    if isinstance(cell, datetime) and cell.time() == time() and not cell.tzinfo:  # How Excel keeps a date.
        return cell.date().isoformat()
    if isinstance(cell, date | time):
        return cell.isoformat()
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
