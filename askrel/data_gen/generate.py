"""From labelled texts to positives and negatives."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from askrel.data_gen import negatives
from askrel.data_gen.labelled import LabelledText, Triple
from askrel.data_gen.negatives import MAKERS, Negative, Stated
from askrel.data_gen.questions import Questions
from askrel.data_gen.truth import Asked, Catalogue, Knowledge, Sentence
from askrel.errors import AskrelError
from askrel.records import Example

KINDS = ("paper", *MAKERS)
"""The kinds of negative."""


@dataclass
class Report:
    """What was left out, and why."""

    dropped: Counter[str] = field(default_factory=Counter)
    """Triples that gave no positive, by reason."""
    without_templates: Counter[str] = field(default_factory=Counter)
    """Triples by the name of their relation, where it has no templates."""
    not_made: Counter[str] = field(default_factory=Counter)
    """Negatives that had no material or could have been true, by kind."""


def generate(
    texts: Iterable[LabelledText | Example],
    questions: Questions,
    *,
    seed: int = 0,
    kinds: Collection[str] = KINDS,
    made: int = 2,
    phrasings: int = 1,
    report: Report | None = None,
) -> Iterator[Example]:
    """Stream each text's positives, each followed by its negatives. Ready examples pass through.

    A positive gets one of the paper's negatives and up to `made` others, of different `kinds`. Each question
    is asked with `phrasings` of its templates. Only relations that have had a positive are asked in made
    negatives, so shuffle texts that are sorted by relation.
    """
    if unknown := set(kinds) - set(KINDS):
        raise AskrelError(f"no negative is called {min(unknown)!r}. Choose among {', '.join(KINDS)}.")
    random, report, catalogue = Random(seed), report or Report(), Catalogue(questions)
    makers = [kind for kind in MAKERS if kind in kinds]
    seen_by_source: dict[str, dict[Asked, None]] = {}
    for text in texts:
        if isinstance(text, Example):
            yield text
            continue
        groups = _group(text, catalogue, report)
        positives = list(_positives(Knowledge(text, catalogue), groups, report))
        seen = seen_by_source.setdefault(text.source, {})
        seen.update(dict.fromkeys(stated.asked for stated in positives))
        relations, written = list(seen), set[Negative]()
        own: dict[int, list[Asked]] = {}
        for subject, asked in groups:
            own.setdefault(subject, []).append(asked)
        for stated in positives:
            sentence = stated.sentence
            places = sorted({sentence.mentions[answer][0] for answer in stated.answers})
            asking = Negative(stated.asked, sentence.name(stated.subject), sentence.text)
            rows = [("positive", asking)]
            attempts = [*["paper"] * ("paper" in kinds), *random.sample(makers, len(makers))]
            wanted = made
            for kind in attempts:
                if kind == "paper":
                    negative = negatives.paper(stated, own[stated.subject], random)
                elif wanted:
                    negative = MAKERS[kind](stated, relations, random)
                else:
                    break
                if negative is None or negative in written:
                    report.not_made[kind] += 1
                else:
                    written.add(negative)
                    rows.append((kind, negative))
                    wanted -= kind != "paper"
            for kind, row in rows:
                answers = places if kind == "positive" else []
                yield from _examples(row, answers, text.source, kind, phrasings, random)


def _examples(
    row: Negative, answers: Sequence[tuple[int, int]], source: str, kind: str, phrasings: int, random: Random
) -> Iterator[Example]:
    relation = row.asked.relation
    for template in random.sample(relation.questions, min(phrasings, len(relation.questions))):
        yield Example(
            relation.name,
            template,
            row.subject,
            row.text,
            tuple(row.text[start:end] for start, end in answers),
            tuple(start for start, _ in answers),
            row.asked.wikidata,
            source,
            kind,
        )


def _group(text: LabelledText, catalogue: Catalogue, report: Report) -> dict[tuple[int, Asked], list[Triple]]:
    """The triples that have templates, by subject and relation."""
    groups: dict[tuple[int, Asked], list[Triple]] = {}
    for triple in text.triples:
        if asked := catalogue.look_up(triple)[0]:
            groups.setdefault((triple.subject, asked), []).append(triple)
        else:
            report.dropped["the relation has no templates"] += 1
            report.without_templates[triple.relation] += 1
    return groups


def _positives(
    knowledge: Knowledge, groups: dict[tuple[int, Asked], list[Triple]], report: Report
) -> Iterator[Stated]:
    """For each triple, the first sentence that holds both ends, with all the answers that it holds."""
    entities = knowledge.text.entities
    homes = _sentences_by_entity(knowledge.text)
    for (subject, asked), triples in groups.items():
        left = set(triples)
        for sentence in homes.get(subject, ()):
            here = [triple for triple in triples if _states(sentence, triple)]
            if left.intersection(here):
                left.difference_update(here)
                answers = tuple(dict.fromkeys(triple.object for triple in here))
                yield Stated(knowledge, sentence, subject, asked, answers)
        for triple in left:
            if not entities[subject].mentions:
                report.dropped["the text does not name the subject"] += 1
            elif not entities[triple.object].mentions:
                report.dropped["the text does not name the object"] += 1
            else:
                report.dropped["no one sentence states it"] += 1


def _states(sentence: Sentence, triple: Triple) -> bool:
    return (
        triple.object in sentence.mentions
        and sentence.mentions[triple.object][0] != sentence.mentions[triple.subject][0]
        and (not triple.evidence or sentence.index in triple.evidence)
    )


def _sentences_by_entity(text: LabelledText) -> dict[int, list[Sentence]]:
    """The sentences that mention each entity, in order."""
    starts = [start for start, _ in text.sentences]
    sentences: dict[int, Sentence] = {}
    homes: dict[int, list[Sentence]] = {}
    for number, entity in enumerate(text.entities):
        for start, end in entity.mentions:
            index = bisect_right(starts, start) - 1
            if index < 0 or end > text.sentences[index][1]:
                continue
            first, last = text.sentences[index]
            if index not in sentences:
                sentences[index] = Sentence(index, text.text[first:last])
            if number not in sentences[index].mentions:
                homes.setdefault(number, []).append(sentences[index])
            sentences[index].mentions.setdefault(number, []).append((start - first, end - first))
    return homes
