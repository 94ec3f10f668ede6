"""Turn the reader's answers about one document into candidate facts with their evidence."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from askrel.extract.conclusions import best_first, combine
from askrel.extract.entities import Entity, MentionIndex, name_words
from askrel.extract.layout import Layout
from askrel.extract.mentions import POSSIBLE, typed
from askrel.extract.merging import name_key
from askrel.extract.questions import Inquiry, filters_object
from askrel.querify.relation import TAGGER_TYPES
from askrel.rcmodel.decode import agrees, vote
from askrel.rcmodel.reader import FLOOR
from askrel.records import Evidence, Fact, Span
from askrel.text import collapse


def admissible(layout: Layout, inquiry: Inquiry, answers: Iterable[Span]) -> list[Span]:
    """The answers, with offsets into the document, that are in the focus, of the right type, and not the subject."""
    passage, relation, survey = inquiry.passage, inquiry.relation, layout.survey
    kept = []
    for answer in answers:
        span = replace(answer, start=answer.start + passage.shift, end=answer.end + passage.shift)
        if span.start < passage.focus[0] or _is_subject(layout, passage.subject, span):
            continue
        if filters_object(relation):
            columns = [TAGGER_TYPES.index(name) for name in relation.object]
            if survey.types[survey.words(span.start, span.end)][:, columns].max(initial=0) < POSSIBLE:
                continue
        kept.append(span)
    return kept


def _is_subject(layout: Layout, subject: Entity, span: Span) -> bool:
    words = name_words(span.text)
    named = layout.index.at(span.start, span.end)
    return words == name_words(subject.name) or any(
        (mention.start <= span.start and span.end <= mention.end)
        or (named is not None and span.start <= mention.start and mention.end <= span.end)
        for mention in subject.mentions
    )


def candidates(layout: Layout, inquiries: Iterable[Inquiry]) -> list[Fact]:
    """One for each subject, relation and object, in the order of their first evidence."""
    facts: dict[tuple[str, str, str], list[Fact]] = {}
    given = MentionIndex(layout.given or ())
    for inquiry in inquiries:
        for fact in _facts(layout, inquiry, given):
            key = (fact.subject, fact.relation, name_key(fact.object, fact.object_type))
            facts.setdefault(key, []).append(fact)
    merged = []
    for repeats in facts.values():
        evidence = best_first(fact.evidence[0] for fact in repeats)
        best = max(repeats, key=lambda fact: (fact.score, fact.object))
        merged.append(replace(best, evidence=evidence, score=combine(evidence)))
    return sorted(
        merged, key=lambda f: (min((e.object_start, e.subject_start) for e in f.evidence), f.relation)
    )


def _facts(layout: Layout, inquiry: Inquiry, given: MentionIndex) -> Iterator[Fact]:
    document, passage = layout.document, inquiry.passage
    start, end = passage.parts[0][0], passage.focus[1]
    for span in vote(inquiry.ballots):
        if span.score < FLOOR:
            continue
        support = [max((s.score for s in ballot if agrees(s, span)), default=0) for ballot in inquiry.ballots]
        named = given.at(span.start, span.end) or layout.index.at(span.start, span.end)
        evidence = Evidence(
            document=document.id,
            sentence=document.text[start:end],
            sentence_start=start,
            question=inquiry.questions[support.index(max(support))],
            subject_start=passage.mention.start,
            subject_end=passage.mention.end,
            object_start=span.start,
            object_end=span.end,
            score=span.score,
            page=bisect_right(document.page_starts, span.start) or None,
        )
        yield Fact(
            document=document.id,
            subject=passage.subject.name,
            relation=inquiry.relation.name,
            object=named.name if named else collapse(span.text),
            score=span.score,
            evidence=(evidence,),
            subject_type=passage.subject.type,
            object_type=named.type if named else typed(layout.survey, span.start, span.end).type,
            meta=document.meta,
        )
