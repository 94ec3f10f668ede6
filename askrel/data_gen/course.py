"""A small course that turns a bare encoder into a reader: cropped SQuAD, negatives and relation questions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import TypeVar

from askrel.data_gen.corpora.fewrel import read_wiki80
from askrel.data_gen.corpora.squad import read_squad
from askrel.data_gen.corpora.uw import read_uw
from askrel.data_gen.generate import generate
from askrel.data_gen.policy import Policy
from askrel.data_gen.questions import Questions
from askrel.records import Example
from askrel.text import sentences, words

Item = TypeVar("Item")

HELD_OUT = 600
"""About how many of SQuAD's last questions are kept for dev."""

_WHOLE, _SINGLE, _UNANSWERED = 0.1, 0.45, 0.15  # Shares of the SQuAD questions.
_UW_ROWS, _WIKI80_TEXTS = 1200, 700


def course(data: Path, *, seed: int = 0) -> tuple[list[Example], list[Example]]:
    """Training examples, and whole SQuAD paragraphs that none of them comes from."""
    random, policy = Random(seed), Policy.load(data)
    squad = list(read_squad(data / "squad/v1_train_sample.json.gz"))
    held = {example.text for example in squad[-min(HELD_OUT, len(squad) // 4 + 1) :]}
    usable = [e for e in squad if e.answers and e.text not in held and policy.allows_wording(e.template)]
    general = [lesson for example in usable for lesson in cropped(example, random)]
    return [*general, *_relation_rows(data, policy, random)], [e for e in squad if e.text in held]


def cropped(example: Example, random: Random) -> Iterator[Example]:
    """The question on its answer's sentence, mostly beside the sentence that is most like the question.

    Now and then that rival stands alone too, as a negative.
    """
    text, at, answer = example.text, example.starts[0], example.answers[0]
    places = sentences(text)
    own = [(start, end) for start, end in places if start < at + len(answer) and at < end]
    start, end = min(own[0][0], at), max(own[-1][1], at + len(answer))
    asked = _stems(example.template)
    others = [place for place in places if place not in own]
    rival = max(others, key=lambda place: len(asked & _stems(text[slice(*place)])), default=None)
    beside = text[slice(*rival)] if rival else ""
    draw = random.random()
    if draw < _WHOLE:
        yield example
    elif draw < _WHOLE + _SINGLE or not rival:
        yield replace(example, text=text[start:end], starts=(at - start,))
    elif rival[0] < start:
        yield replace(example, text=f"{beside} {text[start:end]}", starts=(len(beside) + 1 + at - start,))
    else:
        yield replace(example, text=f"{text[start:end]} {beside}", starts=(at - start,))
    if beside and answer.lower() not in beside.lower() and random.random() < _UNANSWERED:
        yield replace(example, text=beside, answers=(), starts=(), kind="unanswerable")


def _stems(text: str) -> set[str]:
    return {text[start:end][:5].lower() for start, end in words(text) if end - start > 3}


def _relation_rows(data: Path, policy: Policy, random: Random) -> list[Example]:
    """UW rows, and Wiki80's sentences each with a made negative. No closed relation's sentence is used."""
    uw = list({(e.relation, e.subject, e.text): e for e in read_uw(data / "uw/rows.tsv")}.values())
    texts = [text for path in sorted(data.glob("wiki80/*.gz")) for text in read_wiki80(path)]
    closed = {e.text for e in uw if not policy.allows(e.wikidata or e.relation)}
    closed |= {t.text for t in texts if not all(policy.allows(x.wikidata or x.relation) for x in t.triples)}
    texts = _some([text for text in texts if text.text not in closed], _WIKI80_TEXTS, random)
    made = generate(texts, Questions.load(templates=data / "uw/templates.tsv"), made=1)
    rows = [*_some([row for row in uw if row.text not in closed], _UW_ROWS, random), *made]
    return [row for row in rows if policy.allows(row.wikidata or row.relation)]


def _some(items: Sequence[Item], count: int, random: Random) -> list[Item]:
    return random.sample(items, min(count, len(items)))
