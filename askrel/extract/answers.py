"""Turn the reader's answers about one document into candidate facts with their evidence."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from askrel.extract.conclusions import best_first, combine
from askrel.extract.entities import Entity, MentionIndex, name_words
from askrel.extract.layout import Layout
from askrel.extract.mentions import POSSIBLE, typed
from askrel.extract.merging import name_key
from askrel.extract.passages import Passage, changes_person
from askrel.extract.questions import Inquiry, is_filter
from askrel.querify.relation import TAGGER_TYPES, Relation
from askrel.rcmodel.decode import agrees, vote
from askrel.rcmodel.reader import FLOOR
from askrel.records import Evidence, Fact, Span
from askrel.text import collapse


def placed(layout: Layout, passage: Passage, answer: Span) -> Span:
    """The answer with offsets into the document."""
    start = passage.offset(answer.start)
    end = start + len(answer.text)
    return Span(layout.document.text[start:end], start, end, answer.score)


def admissible(layout: Layout, inquiry: Inquiry, answers: Iterable[Span]) -> list[Span]:
    """The answers that can be facts, with offsets into the document."""
    spans = (placed(layout, inquiry.passage, answer) for answer in answers)
    return [span for span in spans if not objection(layout, inquiry.passage, inquiry.relation, span)]


def objection(layout: Layout, passage: Passage, relation: Relation, span: Span) -> str | None:
    """Why an answer cannot be a fact, whatever its score."""
    if name := passage.antecedent:
        if not (name.start < span.end <= passage.parts[0][1] and span.start < name.end):
            return "Only the name from the earlier part can be the answer here."
    elif span.start < passage.focus[0]:
        return (
            "It is not in the value." if passage.is_field else "It is in an earlier sentence, read by itself."
        )
    elif len(passage.parts) > 1 and changes_person(layout.text[passage.focus[0] : span.start]):
        return "It follows both a he and a she, so whose it is cannot be told."
    if _is_subject(layout, passage.subject, span):
        return "It is the subject itself."
    if is_filter(relation.object) and not layout.is_foreign(passage):
        types = layout.survey.types[layout.survey.words(span.start, span.end)]
        if types[:, [TAGGER_TYPES.index(name) for name in relation.object]].max(initial=0) < POSSIBLE:
            return f"Object type: it is not taken for {' or '.join(relation.object)}."
    return None


def _is_subject(layout: Layout, subject: Entity, span: Span) -> bool:
    words = name_words(span.text)
    named = layout.index.at(span.start, span.end)
    return words == name_words(subject.name) or any(
        (mention.start <= span.start and span.end <= mention.end)
        or (named is not None and span.start <= mention.start and mention.end <= span.end)
        for mention in subject.near(span.start, span.end)
    )


def candidates(layout: Layout, inquiries: Iterable[Inquiry]) -> list[Fact]:
    """One for each subject, relation and object, in the order of their first evidence."""
    facts: dict[tuple[str, str, str], list[Fact]] = {}
    given = MentionIndex(layout.given or ())
    read = [(inquiry, fact) for inquiry in inquiries for fact in _facts(layout, inquiry, given)]
    likeliest: dict[tuple[str, int], float] = {}
    for _, fact in read:
        answer = (fact.relation, fact.evidence[0].object_start)
        likeliest[answer] = max(fact.score, likeliest.get(answer, 0.0))
    for inquiry, fact in read:
        # A pronoun means one subject, so only the likeliest of those it may mean gets the answer.
        if (
            inquiry.passage.mention.start >= inquiry.passage.focus[0]
            or fact.score == likeliest[fact.relation, fact.evidence[0].object_start]
        ):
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
