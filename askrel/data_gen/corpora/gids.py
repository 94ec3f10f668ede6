"""The files of GIDS (Jat, Khandelwal and Talukdar): rows of two ids, two names, a relation and a text."""

import re
from dataclasses import replace
from pathlib import Path

from askrel import files
from askrel.errors import AskrelError
from askrel.records import Bag
from askrel.tables import Layout
from askrel.text import collapse

RELATIONS = {
    "/people/deceased_person/place_of_death": "place_of_death",
    "/people/person/education./education/education/institution": "educated_at",
    "/people/person/place_of_birth": "place_of_birth",
    "/people/person/education./education/education/degree": "academic_degree",
}
"""Freebase's names and askrel's, in the order of the authors' classes after NA."""

_END = "###END###"
_ID = re.compile(r"/?m[/.]\w+", re.I)
LAYOUT = Layout(re.compile(rf'^\s*+(?:"?{_ID.pattern}"? *+[\t,;|] *+){{2}}', re.I), assumed=False)


def with_ids(row: Bag, *ids: str) -> Bag:
    """A row that has Freebase ids is the corpus's, in which names are joined by underscores."""
    if not all(map(_ID.fullmatch, ids)):
        return row
    cells = (row.subject, row.object, *row.texts)
    subject, object, *texts = (collapse(cell.rstrip().removesuffix(_END).replace("_", " ")) for cell in cells)
    return replace(row, subject=subject, object=object, texts=tuple(texts), id=" ".join(ids))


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
