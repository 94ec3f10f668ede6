"""A list of subjects and their aliases."""

import re
from collections.abc import Iterator
from pathlib import Path

from askrel import files, tables
from askrel.errors import AskrelError
from askrel.extract.inputs.rows import names_in
from askrel.text import collapse

_COLUMNS = {
    "name": (
        *("name", "names", "subject", "subjects", "entity", "full name", "canonical name", "canonical"),
        *("label", "company name", "company", "organization", "organisation", "person", "title"),
    ),
    "aliases": ("aliases", "alias", "synonyms", "synonym", "also known as", "aka", "other names", "variants"),
}
_MORE_ALIASES = re.compile(r"(alias|synonym|aka)[\W_]*\d+", re.IGNORECASE)


def read_names(path: str | Path) -> dict[str, tuple[str, ...]]:
    """Each name and its aliases, from a table or from lines such as `Ada Lovelace | Ada King`."""
    found: dict[str, dict[str, None]] = {}
    for name, *aliases in (map(collapse, names) for names in _entries(path)):
        found.setdefault(name, {}).update(
            dict.fromkeys(alias for alias in aliases if alias not in ("", name))
        )
    if not found:
        raise AskrelError(f"{files.label(path)}: no names. Write one on each line.")
    return {name: tuple(aliases) for name, aliases in found.items()}


def _entries(path: str | Path) -> Iterator[list[str]]:
    if files.suffix(path) not in (*tables.SUFFIXES, ".json"):
        for _, line in files.lines(path):
            if names := [name for name in re.split("[\t;|]", line) if name.strip()]:
                yield names
        return
    for row in tables.read_table(path, _COLUMNS, required=["name"]):
        name = row.values["name"]
        more = [str(cell) for column, cell in row.others.items() if _MORE_ALIASES.fullmatch(column)]
        aliases = [*names_in(row.values.get("aliases", ""), row.place), *more]
        if isinstance(name, str) and name.strip():
            yield [name, *aliases]
        elif aliases or not isinstance(name, str):
            raise AskrelError(
                f"{row.place}: the name is missing or is not a string. Give one name in each row."
            )
