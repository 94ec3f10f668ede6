"""The table of example sentences that `templates suggest` and `templates check` read."""

from pathlib import Path

from askrel import files
from askrel.errors import AskrelError
from askrel.querify.names import snake_case
from askrel.records import Example
from askrel.tables import Row, read_table
from askrel.tables.columns import as_list, cell_text
from askrel.text import collapse, find

MAX_EXAMPLES = 5000

_COLUMNS = {
    "subject": ("subject", "entity", "x", "head"),
    "sentence": ("sentence", "text", "context", "example"),
    "answer": ("answer", "answers", "object", "objects", "tail"),
    "relation": ("relation", "property"),
}


def load_examples(path: str | Path, relation: str) -> list[Example]:
    """The rows about this relation: those that name it, or none.

    An empty answer says that the sentence gives none. Rows with one subject and sentence pool their answers.
    """
    found: dict[tuple[str, str], list[str]] = {}
    for row in read_table(path, _COLUMNS, required=("subject", "sentence", "answer")):
        if snake_case(cell_text(row.values.get("relation"))) in ("", snake_case(relation)):
            subject, sentence, answers = _cells(row)
            found.setdefault((subject, sentence), []).extend(answers)
        if len(found) > MAX_EXAMPLES:
            raise AskrelError(f"{files.label(path)}: over {MAX_EXAMPLES:,} examples. Give a sample of them.")
    if not any(found.values()):
        raise AskrelError(
            f"{files.label(path)}: no row gives an answer for {relation!r}. Add sentences that state it."
        )
    return [Example(relation, "", *key, tuple(dict.fromkeys(answers))) for key, answers in found.items()]


def place_of(name: str, text: str) -> tuple[int, int] | None:
    """Where the name first stands in the text: as it is spelt, or else in any letter case."""
    return next(find(name, text), None) or next(find(name, text, ignore_case=True), None)


def _cells(row: Row) -> tuple[str, str, list[str]]:
    for role in ("subject", "sentence"):
        if not (isinstance(row.values[role], str) and row.values[role].strip()):
            raise AskrelError(f"{row.place}: the {role} is empty or not text. Fill it in or remove the row.")
    subject, sentence, cell = row.values["subject"], row.values["sentence"], as_list(row.values["answer"])
    answers = [collapse(cell_text(each)) for each in (cell if isinstance(cell, list) else [cell])]
    for answer in filter(None, answers):
        if not place_of(answer, sentence):
            raise AskrelError(
                f"{row.place}: the answer {answer!r} is not in the sentence. Copy it from there, give"
                " several answers a row each, and leave the cell empty if there is none."
            )
    return collapse(subject), collapse(sentence), list(filter(None, answers))
