"""Passages from records: a table's rows, and the "Key: value" lines under a name.

Read as a sentence, a record invites guesses. So the reader sees one field at a time: name, key and value.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from askrel.extract.entities import Entity, MentionIndex
from askrel.extract.mentions import VALUES, Mention
from askrel.extract.passages import LONG, Passage, Place

_LINE = regex.compile(r"^[ \t#*+•-]*+(?![ \t|:-]*+\r?$)(.*\S)", regex.M)
"""Without its bullet or heading mark. A line of dashes is none."""
_RULE = regex.compile(r"[ \r]*\n[ |:]*-[ |:-]*\r?$", regex.M)
_FIELD = regex.compile(r"(?:\|\s*)?(\p{L}[^:|.,]{0,40}?)\s*+[:|]\s++([^|]*[^|\s])\s*\|?")
_PROSE = regex.compile(r"(?:\S+\s+){4,}\S+[.!?]|(?:\S+\s+){20}.*")
_NAMING = regex.compile(r"(?:full |company |product )?name|title", regex.I)
_MAIL = regex.compile(r"from|to", regex.I)
_AROUND_NAME = regex.compile(r"\W*+(?:the|dr|mrs?|ms|prof|sir)?\W*+", regex.I)
_FARTHEST = 3000  # Characters from a name to the last of its fields.


class _Field(NamedTuple):
    about: Place
    """The cell or line that names what the record is about."""
    key: Place
    value: Place


def with_fields(
    passages: Iterable[Passage], text: str, subjects: Sequence[Entity], everyone: MentionIndex
) -> Iterator[Passage]:
    """The passages, with those of records replaced by one for each field and each name in it."""
    asked = MentionIndex(subjects)

    def filling(place: Place, index: MentionIndex = asked) -> list[tuple[Mention, Entity]]:
        """The names that are all that stands in this place."""
        return [
            (mention, entity)
            for mention, entity in (index.touching(*place) if place[1] - place[0] <= LONG else ())
            if _AROUND_NAME.fullmatch(text[place[0] : mention.start] + text[mention.end : place[1]])
        ]

    def is_name(place: Place) -> bool:
        named = filling(place) or any(m.type not in VALUES for m, _ in filling(place, everyone))
        return bool(named) and not text[slice(*place)].isdigit()

    lines = [match.span(1) for match in _LINE.finditer(text)]
    own = []
    for about, key, value in [*_table_fields(text, lines, is_name), *_listed_fields(text, lines, is_name)]:
        if 0 < key[1] - key[0] <= LONG and value[0] < value[1] <= about[0] + _FARTHEST:
            key = key[0], key[1] + 1  # Room for a colon.
            own += [Passage(e, m, (m.place, key, value), is_field=True) for m, e in filling(about)]
            for name, _ in (filling(about, everyone) or filling(about))[:1]:
                sure = ((m, e) for m, e in filling(value) if len(m.types) <= 1)  # A cell has no context.
                own += [Passage(e, m, (name.place, key, value), name, is_field=True) for m, e in sure]
    taken = {start for each in own for start in (each.mention.start, each.parts[1][0])}  # Names and keys.
    yield from (each for each in passages if each.mention.start not in taken or len(each.parts) > 1)
    yield from own


def _table_fields(text: str, lines: Sequence[Place], is_name: Callable[[Place], bool]) -> Iterator[_Field]:
    """A table's first row has the keys, unless it is mostly full names. A row is about its first name."""
    header: list[Place] | None = None
    for line in lines:
        if len(row := _cells(text, line)) == 1:
            header = None
        elif header is None or _RULE.match(text, line[1]):
            filled = [cell for cell in row if cell[0] < cell[1]]
            full_names = sum(is_name(cell) and " " in text[slice(*cell)] for cell in filled)
            header = [] if 2 * full_names > len(filled) else row
        elif len(row) == len(header):
            first = next((n for n, cell in enumerate(row) if is_name(cell)), len(row))
            for key, value in zip(header[first + 1 :], row[first + 1 :], strict=True):
                yield _Field(row[first], key, value)


def _cells(text: str, line: Place) -> list[Place]:
    """Markdown's outer bars make an empty cell at each end of every row."""
    (start, end), cells = line, []
    for cell in text[start:end].split("|"):
        left = start + len(cell) - len(cell.lstrip())
        cells.append((left, left + len(cell.strip())))
        start += len(cell) + 1
    return cells


def _listed_fields(text: str, lines: Sequence[Place], is_name: Callable[[Place], bool]) -> Iterator[_Field]:
    """They are about the line above them, or the value of "Name". Dialogue and a mail's head have none."""
    about = None
    for line in lines:
        field = _FIELD.fullmatch(text, *line) if line[1] - line[0] <= LONG else None
        if not field or _MAIL.fullmatch(field[1]):
            about = line
        elif _NAMING.fullmatch(field[1]) and is_name(field.span(2)):
            about = field.span(2)
        elif about and not _PROSE.fullmatch(field[2]):
            plain_key = field[1].isalpha() and "|" not in field[0]  # The scout may take it for a name.
            if plain_key or not is_name(field.span(1)):
                yield _Field(about, field.span(1), field.span(2))
