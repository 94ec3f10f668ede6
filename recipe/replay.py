"""General reading comprehension, so that the reader stays good at free questions."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from askrel.data_gen.policy import Policy
from askrel.records import SUBJECT, Example
from askrel.text import find, sentences
from recipe.records import Probe

_NAME = re.compile(r"(?<!^)\b[A-Z][\w'-]+(?: (?:of |the |de )*[A-Z][\w-]+)*")
_KINDS = [re.compile(pattern) for pattern in (_NAME.pattern, r"\b\d+\b", r"\b[a-z]{6,}\b")]
_OPPOSITES = """first:last most:least before:after largest:smallest begin:end start:stop win:lose won:lost
more:less high:low highest:lowest north:south east:west increase:decrease early:late new:old major:minor
always:never"""
_OPPOSITE = {a: b for pair in _OPPOSITES.split() for a, b in (pair.split(":"), pair.split(":")[::-1])}


def usable(squad: Sequence[Example]) -> list[Example]:
    """Without questions on never-trained relations, and without lists, which SQuAD gives as one span."""
    listed = re.compile(r" and | or |, \D")
    return [e for e in squad if Policy.allows_wording(e.template) and not listed.search(e.answers[0])]


def one_sentence(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Each question on its answer's sentence alone, and half of them on another sentence of the paragraph."""
    for example in examples:
        at, answer, places = example.starts[0], example.answers[0], sentences(example.text)
        for start, end in places:
            if start <= at and at + len(answer) <= end:
                yield replace(example, text=example.text[start:end], starts=(at - start,))
        others = [example.text[a:b] for a, b in places if answer.lower() not in example.text[a:b].lower()]
        if others and rng.random() < 0.5:
            yield replace(example, text=rng.choice(others), answers=(), starts=())


def as_probes(examples: Sequence[Example]) -> Iterator[Probe]:
    """Questions that name something in their answer's sentence, as templates about it."""
    for example in examples:
        at, end = example.starts[0], example.starts[0] + len(example.answers[0])
        for low, high in (p for p in sentences(example.text) if p[0] <= at and end <= p[1]):
            for name in _NAME.findall(example.template):
                if place := next(find(name, example.text[low:high]), None):
                    mention, template = (
                        (low + place[0], low + place[1]),
                        example.template.replace(name, SUBJECT, 1),
                    )
                    yield Probe(
                        example.text, mention, ((low, high),), "", template, ((at, end, 1.0),), "squad"
                    )
                    break


def spoiled(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Questions changed a little, which mostly makes them unanswerable. The stock reader labels them."""
    for index, example in enumerate(examples):
        question = example.template
        variants = [
            re.sub(
                r"\b(did|does|is|was|were|are|can|has)\b",
                rf"\1 {rng.choice(['not', 'never'])}",
                question,
                count=1,
            )
        ]
        variants.append(" ".join(_OPPOSITE.get(word, word) for word in question.split()))
        for kind in _KINDS:
            if (own := kind.findall(question)) and (others := kind.findall(example.text)):
                variants.append(question.replace(rng.choice(own), rng.choice(others), 1))
        variants.append(examples[min(index + rng.randint(3, 12), len(examples) - 1)].template)
        changed = [variant for variant in variants if variant != question and Policy.allows_wording(variant)]
        for variant in rng.sample(changed, min(2, len(changed))):
            yield replace(example, template=variant, answers=(), starts=())
