"""The records that pass between askrel's parts.

Offsets are half-open character offsets into the text as the user gave it.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

SUBJECT = "{x}"
"""Where a template takes its subject."""

EVENT, INTENT = "event", "intent"
"""The `subject_type` of a frame's facts."""

MAX_CHARACTERS = 10_000_000
"""In one document, which is held whole, at about 400 bytes a character."""

OTHER = "Other"
"""The label of a pair that holds none of the relations."""


@dataclass(frozen=True, slots=True)
class Span:
    """An answer: `text` is the characters from `start` to `end`, and `score` its probability."""

    text: str
    start: int
    end: int
    score: float


@dataclass(frozen=True, slots=True)
class Document:
    """A text to read, and what its source said about it."""

    id: str
    text: str
    subjects: tuple[str, ...] | None = None
    """The only names to ask about; None lets askrel find them."""
    title: str | None = None
    page_starts: tuple[int, ...] = ()
    """The offset at which each page begins, for formats that have pages."""
    meta: Mapping[str, Any] = field(default_factory=dict)
    """The source's other columns, as JSON values."""
    source: str | None = None
    """The file that the document came from."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """One place where a document states a fact."""

    document: str
    sentence: str
    """The sentence that holds the object; it reaches back to the subject's if that is an earlier one."""
    sentence_start: int
    question: str
    subject_start: int
    subject_end: int
    object_start: int
    object_end: int
    score: float
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Fact:
    """A relation between a subject and an object, with every place that states it."""

    document: str
    """The id of the document; for a fact gathered from several, of the one with the best evidence."""
    subject: str
    relation: str
    object: str
    score: float
    evidence: tuple[Evidence, ...]
    subject_type: str | None = None
    object_type: str | None = None
    value: str | None = None
    """The object in standard form, if it is a date (ISO 8601) or a number."""
    conflict: bool = False
    """The relation takes one value, and the subject has another."""
    rule: str | None = None
    """The schema rule that derived the fact; None if a text states it."""
    premises: tuple[tuple[str, str, str], ...] = ()
    """The (subject, relation, object) triples that the rule started from."""
    meta: Mapping[str, Any] = field(default_factory=dict)
    """The document's other columns."""


@dataclass(frozen=True, slots=True)
class Example:
    """A question about a text with all its answers; a negative has none."""

    relation: str
    """Empty for general reading comprehension, whose `template` is the whole question."""
    template: str
    subject: str
    text: str
    answers: tuple[str, ...] = ()
    starts: tuple[int, ...] = ()
    """Where each answer begins in `text`; empty if the source does not say."""
    wikidata: str = ""
    source: str = ""
    """The corpus that the text came from."""
    kind: str = ""
    """How the example was made, such as `positive` or `reversed`."""
    scores: tuple[float, ...] = ()
    """Each answer's probability, where a model gave the answers; empty if they are certain."""

    @property
    def question(self) -> str:
        return self.template.replace(SUBJECT, self.subject)


@dataclass(frozen=True, slots=True)
class Pair:
    """A text, and the start and end of two entities in it."""

    text: str
    e1: tuple[int, int]
    e2: tuple[int, int]
    id: str = ""
    label: str | None = None
    """The known relation, such as `Cause-Effect(e2,e1)` or `Other`."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """The relation between a pair's entities. For `Other`, the subject is e1."""

    id: str
    label: str
    """The relation with its direction, such as `Cause-Effect(e2,e1)`, or `Other`."""
    relation: str
    subject: str
    object: str
    score: float


@dataclass(frozen=True, slots=True)
class Bag:
    """Two names, and every text that mentions both."""

    subject: str
    object: str
    texts: tuple[str, ...]
    labels: frozenset[str] | None = None
    """The relations known to hold: empty if none does, and None if that is not known."""
    id: str = ""
    """Tells apart pairs that have the same names."""


@dataclass(frozen=True, slots=True)
class Frame:
    """An event or an intent that a text states, with the spans that fill its roles."""

    name: str
    trigger: Span | None = None
    """The words that state the event; an intent has none."""
    roles: Mapping[str, tuple[Span, ...]] = field(default_factory=dict)
    score: float = 1.0
    document: str = ""


@dataclass(frozen=True, slots=True)
class Framed:
    """A text, labelled with all its frames."""

    text: str
    frames: tuple[Frame, ...] = ()
