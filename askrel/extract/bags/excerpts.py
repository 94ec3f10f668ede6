"""The parts of a bag's texts that are worth reading: each sentence with the object, and the subject's."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from askrel.records import OTHER, Bag, Evidence, Pair
from askrel.text import find, sentences

Place = tuple[int, int]

FARTHEST = 5000
"""Names more characters apart than this are not read as a pair."""

_REACH = 200  # Characters of a sentence that are kept on each side of a name.


@dataclass(frozen=True, slots=True)
class Excerpt:
    """One mention of the object and one of the subject, with offsets into `text`."""

    text: str
    number: int
    """The text's place in its bag, from 1."""
    subject: Place
    object: Place
    parts: tuple[Place, Place]
    """The earlier and the later name's sentence, which may be the same."""

    @property
    def pair(self) -> Pair:
        """What a model reads: the two sentences without those between, the subject as e1."""
        (a, b), (c, d) = self.parts
        text = self.text[a : max(b, d)] if c <= b else f"{self.text[a:b]} {self.text[c:d]}"

        def moved(start: int, end: int) -> Place:
            shift = a if c <= b or start < c else d - len(text)
            return start - shift, end - shift

        return Pair(text, moved(*self.subject), moved(*self.object))

    def evidence(self, document: str, question: str, score: float) -> Evidence:
        (start, b), (_, d) = self.parts
        sentence = self.text[start : max(b, d)]
        return Evidence(document, sentence, start, question, *self.subject, *self.object, score, self.number)


def excerpts(bag: Bag) -> list[Excerpt]:
    """One for each mention of the object, without copies. A text that lacks either name gives none."""
    found: dict[Pair, Excerpt] = {}
    for number, text in enumerate(bag.texts, 1):
        for excerpt in _excerpts(bag, number, text):
            found.setdefault(excerpt.pair, excerpt)
    return list(found.values())


def labelled_pairs(bags: Iterable[Bag]) -> list[Pair]:
    """Every excerpt with each label of its bag, to train a classifier on."""
    return [
        replace(excerpt.pair, label=label)
        for bag in bags
        if bag.labels is not None
        for excerpt in excerpts(bag)
        for label in sorted(bag.labels) or [OTHER]
    ]


def _excerpts(bag: Bag, number: int, text: str) -> Iterator[Excerpt]:
    objects, subjects = _mentions(bag.object, text), _mentions(bag.subject, text)
    if not subjects and (surname := bag.subject.rpartition(" ")[2]).istitle():
        subjects = list(find(surname, text))
    subjects, objects = _apart(subjects, objects), _apart(objects, subjects)
    bounds = sentences(text)
    for object in objects if subjects else ():
        own = _around(object, bounds, text)
        after = bisect_left(subjects, object)
        # A mention in the object's sentence, or else the last one before it.
        subject = min(
            subjects[max(after - 1, 0) : after + 1],
            key=lambda place: (not own[0] <= place[0] < own[1], place > object),
        )
        if abs(subject[0] - object[0]) <= FARTHEST:
            other = _around(subject, bounds, text)
            yield Excerpt(text, number, subject, object, (min(own, other), max(own, other)))


def _mentions(name: str, text: str) -> list[Place]:
    return list(find(name, text)) or list(find(name, text, ignore_case=True))


def _apart(places: Sequence[Place], others: Sequence[Place]) -> list[Place]:
    """The places that lie inside none of the others, as "Ford" does in "Ford Motor Company"."""
    before = (bisect_right(others, start, key=itemgetter(0)) - 1 for start, _ in places)
    return [place for place, at in zip(places, before, strict=True) if at < 0 or others[at][1] < place[1]]


def _around(place: Place, bounds: Sequence[Place], text: str) -> Place:
    """The sentences that hold a name, cut at a space if they reach far from it."""
    first, last = (bisect_right(bounds, at, key=itemgetter(0)) - 1 for at in (place[0], place[1] - 1))
    start, end = min(bounds[max(first, 0)][0], place[0]), max(bounds[last][1], place[1])
    if start < (limit := place[0] - _REACH):
        start = max(limit, text.find(" ", limit, place[0]) + 1)
    if end > (limit := place[1] + _REACH):
        end = space if (space := text.rfind(" ", place[1], limit)) >= 0 else limit
    return start, end
