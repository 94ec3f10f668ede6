"""The JSON that the API takes and gives. The OpenAPI description is made from these."""

import json
from typing import Annotated, Any

from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from askrel.records import Evidence, Span

Probability = Annotated[float, Field(ge=0, le=1, strict=True)]
_Threshold = Annotated[Probability | None, Field(description="The lowest score to keep.")]
_Subjects = Annotated[list[str] | None, Field(description="The only names to ask about; by default, all.")]
_TEXT = "Alan Turing studied at Princeton University."


class Reply(JSONResponse):
    """Escapes all but ASCII, so that a lone surrogate, which JSON allows, can go back as it came."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


class Body(BaseModel):
    """A mistyped key is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class AskBody(Body):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"question": "Where did Turing study?", "text": _TEXT}]}
    )
    question: str
    text: str
    threshold: _Threshold = None


class DocumentBody(BaseModel):
    """Any other keys come back as each fact's `meta`."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)
    id: str | None = Field(default=None, description="By default its position, from 0.")
    text: str
    subjects: _Subjects = None

    @property
    def meta(self) -> dict[str, Any]:
        """NaN, which Python and pandas write for no value, is null."""
        return json.loads(json.dumps(self.model_extra), parse_constant=lambda _: None)


class ExtractBody(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": _TEXT, "relations": ["educated_at"]}]})
    text: str | None = None
    documents: list[DocumentBody | str] | None = Field(default=None, description="In place of `text`.")
    relations: list[str] | None = Field(
        None, description="Built-in relations; with `schema`, those of it to use."
    )
    tables: str | dict[str, Any] | None = Field(
        None,
        alias="schema",
        title="Schema",
        description="TOML text, or its tables as an object. Never a path.",
    )
    subjects: _Subjects = None
    threshold: _Threshold = None


class Answers(BaseModel):
    answers: list[Span] = Field(
        description="Best first; empty if the text gives none. Offsets count code points."
    )


class FactRecord(BaseModel):
    """A line of `askrel extract --format jsonl`."""

    document: str
    subject: str
    relation: str
    object: str
    score: float
    evidence: list[Evidence]
    subject_type: str | None = None
    object_type: str | None = None
    value: str | None = None
    conflict: bool = False
    rule: str | None = None
    premises: list[tuple[str, str, str]] = []
    meta: dict[str, Any] = {}


class Facts(BaseModel):
    facts: list[FactRecord]


class Problem(BaseModel):
    detail: str = Field(description="The cause and the remedy.")
