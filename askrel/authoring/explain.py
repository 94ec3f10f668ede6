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
    only_if_named: list[str]
    """The objects of those facts that are found only when the subject is given."""
    rivals: list[Fact]
    """Other relations' facts with one of this relation's answers, whose score they may have lowered."""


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
    found = extractor.extract(text, [subject])
    facts = [fact for fact in found if fact.relation == relation]
    answers = (answer.span for report in reports for each in report.templates for answer in each.answers)
    starts = {span.start for span in answers if span.score >= threshold}
    rivals = [f for f in found if f.relation != relation and not f.rule and starts & _object_starts(f)]
    only_if_named = _only_if_named(extractor, layout, facts, threshold)
    return Explanation(
        subject, relation, bool(layout.given), reports, facts, threshold, only_if_named, rivals
    )


def _object_starts(fact: Fact) -> set[int]:
    return {piece.object_start for piece in fact.evidence}


def _only_if_named(extractor: Extractor, layout: Layout, facts: list[Fact], threshold: float) -> list[str]:
    """Left to itself, extraction may miss the name, and it screens more strictly."""
    if not (stated := [fact for fact in facts if not fact.rule]) or not layout.given or layout.foreign:
        return []
    [(_, candidates)] = extractor.read([(Document("text", layout.document.text), [facts[0].relation])])
    pieces = (piece for fact in candidates if fact.score >= threshold for piece in fact.evidence)
    starts = {p.object_start for p in pieces if layout.given[0].near(p.subject_start, p.subject_end)}
    return [fact.object for fact in stated if not starts & _object_starts(fact)]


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
