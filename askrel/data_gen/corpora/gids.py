"""The files of GIDS (Jat, Khandelwal and Talukdar): rows of two ids, two names, a relation and a text."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from pathlib import Path

from askrel import files
from askrel.data_gen.corpora.uw import unquoted_cells
from askrel.errors import AskrelError, OnError, raise_error
from askrel.records import Bag
from askrel.text import collapse

RELATIONS = {
    "/people/deceased_person/place_of_death": "place_of_death",
    "/people/person/education./education/education/institution": "educated_at",
    "/people/person/place_of_birth": "place_of_birth",
    "/people/person/education./education/education/degree": "academic_degree",
}
"""Freebase's names and askrel's, in the order of the authors' classes after NA."""

_END = "###END###"
_IDS = re.compile(r'\s*(?:"?/?m[/.]\w+"? *[\t,;] *){2}', re.I)
_HEAD = 50


def is_gids(path: str | Path) -> bool:
    """Whether one of the first lines begins with two Freebase ids and has the corpus's end mark."""
    head = islice(files.raw_lines(path), _HEAD)
    return any(_IDS.match(line) and _END in line for _, line in head)


def read_gids(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[Bag]:
    """Each row as a bag of one text. Names are joined by underscores there, and by spaces here."""
    lines = files.lines(path, on_error=on_error)
    for number, line in dropwhile(lambda row: not (_IDS.match(row[1]) or _END in row[1]), lines):  # A title.
        cells = [cell.strip() for cell in unquoted_cells(line.rstrip())]
        if len(cells) != 6 or not all(cells):
            on_error(
                AskrelError(
                    f"{files.label(path)}, line {number}: not a GIDS row. Write two ids, two names,"
                    " the relation and the text, separated by tabs."
                )
            )
            continue
        subject, object, text = (collapse(cells[n].removesuffix(_END).replace("_", " ")) for n in (2, 3, 5))
        labels = frozenset([RELATIONS.get(cells[4], cells[4])]) - {"NA"}
        yield Bag(subject, object, (text,), labels, f"{cells[0]} {cells[1]}")


def read_published(path: str | Path) -> tuple[dict[str, list[list[float]]], list[list[bool]]]:
    """The authors' bag probabilities: each model's, and the truth, as `[bags, classes]` with NA first."""
    classes = range(len(RELATIONS) + 1)
    rows = [line.split() for _, line in files.lines(path)]
    try:
        header, *body = rows
        records = [dict(zip(header, cells, strict=True)) for cells in body]
        scores = {
            model: [[float(record[f"{model}_{n}"]) for n in classes] for record in records]
            for model in ("PCNN", "BGWA", "EA")
        }
        return scores, [[str(n) in record["gold"].split(",") for n in classes] for record in records]
    except (KeyError, ValueError):
        raise AskrelError(
            f"{files.label(path)}: not the published probabilities. It needs the columns gold, and"
            " PCNN_0 to EA_4, filled on every row."
        ) from None
