"""Why a text gives a fact or does not: every filter and template, for one subject and relation."""

from dataclasses import dataclass

from askrel.errors import AskrelError
from askrel.extract.answers import objection, placed
from askrel.extract.extractor import Extractor
from askrel.extract.layout import Layout
from askrel.extract.passages import Passage
from askrel.extract.questions import asked_name
from askrel.querify.names import did_you_mean
from askrel.querify.relation import Relation
from askrel.records import SUBJECT, Document, Fact, Span

_NEAR_MISSES = 3


@dataclass(frozen=True, slots=True)
class Answer:
    span: Span
    """With offsets into the whole text."""
    dropped: str | None
    """Why it cannot be a fact whatever its score."""


@dataclass(frozen=True, slots=True)
class TemplateReport:
    question: str
    null: float
    """The probability that the best span is not an answer."""
    answers: list[Answer]
    """Best first: those above the threshold, and the nearest misses."""


@dataclass(frozen=True, slots=True)
class PassageReport:
    text: str
    start: int
    end: int
    stopped_by: str | None
    """The filter that kept extraction from asking. The templates are read here all the same."""
    templates: list[TemplateReport]


@dataclass(frozen=True, slots=True)
class Explanation:
    subject: str
    relation: str
    mentioned: bool
    passages: list[PassageReport]
    facts: list[Fact]
    threshold: float


def explain(extractor: Extractor, text: str, subject: str, relation: str) -> Explanation:
    relations = extractor.schema.relations
    if relation not in relations:
        raise AskrelError(
            f"The schema has no relation {relation!r}. {did_you_mean(relation, relations)}"
            f"Choose from {', '.join(relations)}."
        )
    asked = relations[relation]
    threshold = extractor.threshold if asked.threshold is None else asked.threshold
    document = Document("text", text, (subject,))
    [layout] = Layout.of([document], extractor.scout, extractor.names, english=extractor.reader.english_only)
    reports = [_report(extractor, layout, passage, asked, threshold) for passage in layout.passages({})]
    facts = [fact for fact in extractor.extract(text, [subject]) if fact.relation == relation]
    return Explanation(subject, relation, bool(layout.given), reports, facts, threshold)


def _report(
    extractor: Extractor, layout: Layout, passage: Passage, relation: Relation, threshold: float
) -> PassageReport:
    text = passage.text(layout.text)
    questions = [template.replace(SUBJECT, asked_name(layout, passage)) for template in relation.questions]
    templates = []
    found = extractor.reader.read(((question, text) for question in questions), floor=0)
    for question, spans in zip(questions, found, strict=True):
        shown = [span for span in spans if span.score >= threshold]
        shown += [
            span
            for n, span in enumerate(spans[len(shown) :][:_NEAR_MISSES])
            if span.score >= 0.01 or not (n or shown)
        ]
        answers = [
            Answer(span, objection(layout, passage, relation, span))
            for span in (placed(layout, passage, each) for each in shown)
        ]
        templates.append(TemplateReport(question, 1 - (spans[0].score if spans else 0), answers))
    stopped_by = extractor.planner.obstacle(layout, passage, relation)
    return PassageReport(
        passage.text(layout.document.text), passage.parts[0][0], passage.focus[1], stopped_by, templates
    )
