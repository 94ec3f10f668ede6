"""Questions whose answers are known: from public labels, and from our own text."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from askrel.data_gen.labelled import LabelledText
from askrel.data_gen.policy import Policy
from askrel.data_gen.twins import family
from askrel.extract.entities import Entity, MentionIndex
from askrel.extract.mentions import VALUES, Mention
from askrel.extract.passages import passages
from askrel.records import Example
from recipe.records import Name, Probe
from recipe.templates import Bank, pick
from recipe.written import Line, Slot, Written

_SYMMETRIC = {"P26", "P3373", "P47", "P190", "P460", "P155", "P156", "P7", "P9"}
_IN_A_LIST = re.compile(r"(?:[A-Z]\w*,| and| &) (?:the )?\0|\0,? (?:and|&) |\0, [A-Z]")
_TAGGER_TYPES = {
    "person": "person",
    "org": "organization",
    "place": "place",
    "date": "date",
    "number": "number",
    "other": "other",
}
_TYPE_QUESTIONS = [
    "Which {} is mentioned?",
    "What {} does the text name?",
    "Which {}s are mentioned?",
    "Name each {}.",
]
_TYPE_WORDS = {"org": "organization", "job": "occupation", "title": "work", "money": "amount of money"}


def from_uw(rows: Sequence[Example], bank: Bank, rng: random.Random) -> Iterator[Example]:
    """Each row as it is and in other words, and its answer as the subject."""
    for row in rows:
        yield row
        if row.wikidata in bank:
            yield replace(row, template=pick(bank[row.wikidata], rng))
        if (
            row.answers
            and row.wikidata not in _SYMMETRIC
            and family(row.wikidata) != "P131"
            and rng.random() < 0.2
        ):
            yield replace(row, subject=rng.choice(row.answers), answers=())


def from_sentences(texts: Sequence[LabelledText], bank: Bank, rng: random.Random) -> Iterator[Probe]:
    """Positives in both directions, and the reversed direction as a negative.

    These sources label one member of a list, so an answer that seems to be in a list is left to the teacher.
    """
    used: Counter[str] = Counter()
    for text in rng.sample(texts, len(texts)):
        whole = ((0, len(text.text)),)
        for triple in text.triples:
            subject, answer = (text.entities[i].mentions for i in (triple.subject, triple.object))
            if not (subject and answer) or subject[0] == answer[0] or used[triple.wikidata] >= 450:
                continue
            used[triple.wikidata] += 1
            for code, who, what in (
                (triple.wikidata, subject[0], answer[0]),
                (f"-{triple.wikidata}", answer[0], subject[0]),
            ):
                listed = _IN_A_LIST.search(f"{text.text[: what[0]]}\0{text.text[what[1] :]}")
                if code in bank and not listed and (code[0] == "P" or rng.random() < 0.4):
                    yield Probe(
                        text.text, who, whole, code, pick(bank[code], rng), ((*what, 1.0),), text.source
                    )
                    if triple.wikidata not in _SYMMETRIC and rng.random() < 0.25:
                        yield Probe(text.text, what, whole, code, pick(bank[code], rng), (), text.source)


def from_documents(documents: Sequence[LabelledText], bank: Bank, rng: random.Random) -> Iterator[Probe]:
    """The passages that extraction would read. These documents list all their facts, so the rest are no."""
    shapes: dict[tuple[str | None, str | None], Counter[str]] = defaultdict(Counter)
    for document in documents:
        for t in document.triples:
            shapes[document.entities[t.subject].type, document.entities[t.object].type][t.wikidata] += 1
    common = Counter(t.wikidata for document in documents for t in document.triples)
    for document in documents:
        text = document.text
        entities = [
            Entity(e.name, [Mention(*m, (e.type or "other",)) for m in e.mentions]) for e in document.entities
        ]
        index = MentionIndex(entities)
        facts: dict[tuple[Entity, str], dict[Entity, tuple[int, ...]]] = defaultdict(dict)
        for t in document.triples:
            facts[entities[t.subject], t.wikidata][entities[t.object]] = t.evidence
        stated: set[tuple[Entity, str, Entity]] = set()
        subjects = [entity for entity in entities if entity.type not in VALUES]
        every = passages(text, document.sentences, subjects, index)
        for passage in sorted(every, key=lambda p: (len(p.parts), p.focus)):
            subject = passage.subject
            number = next((n for n, (_, end) in enumerate(document.sentences) if end >= passage.focus[1]), -1)
            seen = {
                e: m for part in passage.parts for m, e in reversed(index.touching(*part)) if e is not subject
            }
            here = {e for e, m in seen.items() if m.start >= passage.focus[0]}
            nearby = {code for (_, code), objects in facts.items() if not here.isdisjoint(objects)}
            plausible = {code for e in here for code, n in shapes[subject.type, e.type].items() if n >= 3}
            for code in sorted(plausible | nearby):
                objects = {e: where for e, where in facts.get((subject, code), {}).items() if e in seen}
                if objects:
                    # A fact of the document is taken as stated by its evidence, or else by the first passage.
                    fresh = [
                        e
                        for e in objects
                        if e in here and (number in objects[e] or (subject, code, e) not in stated)
                    ]
                    fresh = [e for e in fresh if number in objects[e] or not objects[e]]
                    stated.update((subject, code, e) for e in fresh)
                    copies = min(3.0, 500 / common[code]) if fresh else 0
                else:
                    copies = (1 if code in plausible else 0.15) if code in nearby else 0.2
                answers = tuple((seen[e].start, seen[e].end, 1.0) for e in objects)
                for _ in range(int(copies + rng.random()) if code in bank else 0):
                    mention = (passage.mention.start, passage.mention.end)
                    yield Probe(text, mention, passage.parts, code, pick(bank[code], rng), answers, "docred")


def from_written(
    written: Written, line: Line, text: str, slots: dict[str, Slot], rng: random.Random
) -> Iterator[Probe]:
    """Some of the line's facts, its traps, and other questions that it leaves unanswered."""
    objects: dict[tuple[str, str], list[str]] = defaultdict(list)
    for relation, subject, answer in sorted(line.facts):
        objects[relation, subject].append(answer)
    closed = {claim[:2] for claim in line.unsure}
    kinds = {kind for slot in slots.values() for kind in slot.kinds} | {"any"}
    fitting = [
        (name, key)
        for name in written.worlds[line.world]
        for key, slot in slots.items()
        if (name, key) not in objects
        if not written.relations[name].subject.isdisjoint(
            {*slot.kinds, "any"} if slot.kinds else kinds | {"other"}
        )
    ]
    stated = {relation for relation, _ in objects}
    tempting = [pair for pair in fitting if pair[0] in stated]
    tempting += [
        (relation, answer) for relation, _, answer in sorted(line.facts) if (relation, answer) not in objects
    ]
    answerable = [pair for pair in fitting if not written.relations[pair[0]].object.isdisjoint(kinds)]
    # The right kind of answer, but a question that makes no sense for this subject.
    answer_kinds = {kind for _, _, answer in line.facts for kind in slots[answer].kinds}
    unfitting = [
        (name, key)
        for name in written.worlds[line.world]
        for key in sorted({subject for _, subject in objects})
        if slots[key].kinds
        and written.relations[name].subject.isdisjoint({*slots[key].kinds, "any", "other"})
        if (name, key) not in objects and not written.relations[name].object.isdisjoint(answer_kinds)
    ]
    traps = sorted({claim[:2] for claim in line.traps})
    for pairs, count in (
        (list(objects), 3),
        (traps, 2),
        (tempting, 1),
        (answerable, 2),
        (fitting, 1),
        (unfitting, 1),
    ):
        for relation, subject in rng.sample(pairs, min(count, len(pairs))):
            templates = [t for t in written.relations[relation].templates if Policy.allows_wording(t)]
            if templates and (relation, subject) not in closed:
                answers = tuple(
                    (*slots[key].mentions[0], 1.0) for key in objects.get((relation, subject), ())
                )
                template = pick([templates], rng)
                yield Probe(
                    text,
                    slots[subject].mentions[0],
                    ((0, len(text)),),
                    relation,
                    template,
                    answers,
                    "written",
                )


def type_question(text: str, slots: dict[str, Slot], rng: random.Random) -> Iterator[Example]:
    """Which drug is mentioned? Only for lines in which every slot's type is known."""
    if not slots or not all(slot.pool for slot in slots.values()):
        return
    present = {kind for slot in slots.values() for kind in slot.kinds}
    kind = rng.choice(
        [*sorted(present - {"man", "woman", "other", "demonym"}), "drug", "disease", "person", "city"]
    )
    confusable = ({"disease", "symptom"}, {"city", "place"}, {"date", "year"})
    if not any(kind in pair and pair - {kind} <= present for pair in confusable):
        places = sorted(slot.mentions[0] for slot in slots.values() if kind in slot.kinds)
        question = rng.choice(_TYPE_QUESTIONS).format(_TYPE_WORDS.get(kind, kind).replace("_", " "))
        answers, starts = tuple(text[a:b] for a, b in places), tuple(a for a, _ in places)
        if Policy.allows_wording(question):
            yield Example("", question, "", text, answers, starts, source="written")


def names_in_written(text: str, slots: dict[str, Slot]) -> list[Name]:
    """The slots as tagged names. Literals, and any capitals or digits outside slots, are unknown."""
    names: list[Name] = []
    for slot in slots.values():
        kind = next((_TAGGER_TYPES[k] for k in sorted(slot.kinds) if k in _TAGGER_TYPES), None)
        sure = kind and not (slot.literal and (kind in ("other", "number", "date") or slot.value.islower()))
        if sure or kind or not slot.value.islower():
            names += [(start, end, kind if sure else None) for start, end in slot.mentions]
    for match in re.finditer(r"(?<=\w.) [A-Z][\w-]*|\d[\d,.]*|^[A-Z]{2,}", text):
        if not any(start < match.end() and match.start() < end for start, end, _ in names):
            names.append((*match.span(), None))
    return names
