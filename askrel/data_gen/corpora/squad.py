"""SQuAD 1.1 and 2.0."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from askrel import files
from askrel.data_gen.corpora.parsing import read_json, record, typed
from askrel.errors import OnError, raise_error
from askrel.records import Example


def read_squad(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[Example]:
    """An example per question.

    SQuAD's several answers are annotators' wordings of one answer, whereas an example's are all needed;
    so the example takes the commonest wording.
    """
    name, data = files.label(path), read_json(path, "SQuAD", dict)
    paragraphs = []
    with record(name, "SQuAD", on_error):
        paragraphs = [
            (typed(item["context"], str), typed(item["qas"], list))
            for article in data["data"]
            for item in article["paragraphs"]
        ]
    for number, (text, questions) in enumerate(paragraphs, 1):
        for index, question in enumerate(questions, 1):
            with record(f"{name}, paragraph {number}, question {index}", "SQuAD", on_error):
                yield _example(text, question)


def _example(text: str, question: dict[str, Any]) -> Example:
    votes = Counter(
        (typed(answer["text"], str), typed(answer["answer_start"], int)) for answer in question["answers"]
    )
    asked = question["question"].strip()
    if not votes or question.get("is_impossible"):
        return Example("", asked, "", text, source="squad", kind="unanswerable")
    answer, start = votes.most_common(1)[0][0]
    if not text.startswith(answer, start):
        raise ValueError(f"the answer {answer!r} is not at offset {start}")
    return Example("", asked, "", text, (answer,), (start,), source="squad", kind="positive")
