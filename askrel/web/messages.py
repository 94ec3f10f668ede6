"""The JSON that the workbench's page sends."""

from typing import Any

from pydantic import Field

from askrel.querify.schema import Schema
from askrel.records import Example
from askrel.store.choices import Triple
from askrel.web.shapes import Body, Probability


class Draft(Body):
    tables: dict[str, Any] = Field(alias="schema")

    def parsed(self) -> Schema:
        return Schema.from_dict(self.tables)


class Reading(Draft):
    text: str


class Searching(Reading):
    verdicts: list[tuple[Triple, bool]]
    query: str


class Explaining(Reading):
    subject: str
    relation: str


class Saving(Draft):
    revision: str


class Wording(Body):
    question: str
    subject: str | None
    others: dict[str, list[str]]
    """The draft's other questions, by relation."""


class Named(Body):
    name: str


class Query(Body):
    query: str


class Judged(Body):
    judged: list[tuple[Probability, bool]]
    precision: Probability


class Sentence(Body):
    text: str
    subject: str
    answers: list[str]


class Sentences(Body):
    relation: str
    sentences: list[Sentence] = Field(max_length=100)

    def examples(self) -> list[Example]:
        return [Example(self.relation, "", s.subject, s.text, tuple(s.answers)) for s in self.sentences]


class Checking(Sentences):
    question: str
    threshold: Probability


class Suggesting(Sentences):
    description: str | None = None


class Decision(Body):
    names: Triple
    accepted: bool | None


class Threshold(Named):
    threshold: Probability
