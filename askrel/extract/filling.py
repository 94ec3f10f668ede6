"""Fill frames without training: find each trigger, then ask the reader for one role after another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from askrel.extract.passages import Place, joined, place_in
from askrel.extract.triggers import TriggerWords, clauses
from askrel.querify.frame import PLACEHOLDER, TRIGGER, FrameType
from askrel.rcmodel.decode import overlap
from askrel.rcmodel.reader import FLOOR, Reader
from askrel.records import Span
from askrel.text import collapse, encodable, words

_UNKNOWN = "it"  # Stands in a question for a role without an answer.
_FILLED_BYTES = 90  # Of the answers within one question, which must fit the reader.


@dataclass(slots=True)
class Filling:
    """One frame at one place in a text."""

    name: str
    sentence: Place
    trigger: Span
    """With the frame's score. For an intent, the whole sentence."""
    intent: bool
    roles: list[tuple[str, Span, str]] = field(default_factory=list)
    """Each answer, between its role and its question."""


@dataclass(slots=True)
class _Open:
    frame: FrameType
    text: str
    parts: Sequence[Place]
    filling: Filling
    known: dict[str, Span]
    """What the placeholders stand for."""
    cues: int


class Filler:
    def __init__(self, frames: Sequence[FrameType], reader: Reader) -> None:
        self._frames, self._reader = frames, reader
        self._words = [TriggerWords(frame.triggers) for frame in frames]

    def fill(self, sentences: Sequence[tuple[str, Place]]) -> Iterator[list[Filling]]:
        """The frames of each sentence, which is given as a text and a place in it."""
        answers = self._reader.vote(
            ((f.questions, text[a:b]) for text, (a, b) in sentences for f in self._frames if f.questions),
            floor=FLOOR,
        )
        found = [list(self._open(text, sentence, answers)) for text, sentence in sentences]
        for index in range(max((len(frame.roles) for frame in self._frames), default=0)):
            self._ask([each for group in found for each in group if index < len(each.frame.roles)], index)
        for group in found:
            intents = sorted((each for each in group if each.frame.intent), key=_support, reverse=True)
            yield [_scored(each) for each in [*intents[:1], *(e for e in group if not e.frame.intent)]]

    def _open(self, text: str, sentence: Place, answers: Iterator[list[Span]]) -> Iterator[_Open]:
        start, end = sentence
        places = [(start + a, start + b) for a, b in words(text[start:end])]
        folded = [text[a:b].casefold() for a, b in places]
        for frame, finder in zip(self._frames, self._words, strict=True):
            cues = {(a, b): Span(text[a:b], a, b, 1.0) for a, b in finder.find(places, folded)}
            for span in next(answers) if frame.questions else ():
                moved = replace(span, start=start + span.start, end=start + span.end)
                if not any(overlap(moved, other) for other in cues.values()):
                    cues[moved.start, moved.end] = moved
            if cues and frame.intent:
                best = max(cues.values(), key=lambda span: span.score)
                whole = Filling(frame.name, sentence, Span(text[start:end], start, end, best.score), True)
                yield _Open(frame, text, [sentence], whole, {TRIGGER: best}, len(cues))
            elif cues:
                sure = sorted(place for place, span in cues.items() if span.score >= self._reader.threshold)
                doubtful = ((place, [sentence]) for place in cues.keys() - sure)  # They cut no clause.
                for place, parts in sorted([*clauses(text, sentence, sure), *doubtful]):
                    event = Filling(frame.name, sentence, cues[place], False)
                    yield _Open(frame, text, parts, event, {TRIGGER: cues[place]}, 1)

    def _ask(self, opened: Sequence[_Open], index: int) -> None:
        roles = [next(islice(each.frame.roles.items(), index, None)) for each in opened]
        asked = [
            [_question(template, each.known) for template in _best_filled(templates, each.known)]
            for each, (_, templates) in zip(opened, roles, strict=True)
        ]
        texts = (joined(each.text, each.parts) for each in opened)
        votes = self._reader.vote(zip(asked, texts, strict=True), floor=FLOOR)
        for each, (role, templates), questions, answers in zip(opened, roles, asked, votes, strict=True):
            # An answer is none of the things that its question names.
            names = {name for template in templates for name in PLACEHOLDER.findall(template)} - {TRIGGER}
            taken = [span for name, span in each.known.items() if name in names]
            taken += [] if each.frame.intent else [each.filling.trigger]
            for answer in answers:
                start, end = place_in(each.parts, answer.start), place_in(each.parts, answer.end)
                span = Span(each.text[start:end], start, end, answer.score)
                if end - start == len(answer.text) and not any(_repeats(span, other) for other in taken):
                    each.filling.roles.append((role, span, questions[0]))
                    if span.score >= self._reader.threshold:
                        each.known.setdefault(role, span)


def _repeats(answer: Span, other: Span) -> bool:
    """Whether they share most of the answer."""
    return 2 * (min(answer.end, other.end) - max(answer.start, other.start)) > answer.end - answer.start


def _best_filled(templates: Sequence[str], known: Mapping[str, Span]) -> Sequence[str]:
    """Those whose placeholders all have an answer, if there are any."""
    return [each for each in templates if known.keys() >= set(PLACEHOLDER.findall(each))] or templates


def _question(template: str, known: Mapping[str, Span]) -> str:
    room = _FILLED_BYTES // max(1, len(PLACEHOLDER.findall(template)))

    def filled(name: str) -> str:
        whole = encodable(collapse(known[name].text)) if name in known else _UNKNOWN
        return whole.encode()[:room].decode(errors="ignore")

    return PLACEHOLDER.sub(lambda match: filled(match[1]), template)


def _support(each: _Open) -> tuple[float, float]:
    """Of a sentence's intents, the one with most trigger words wins, and then that with the surest roles."""
    return each.cues * each.filling.trigger.score, sum(span.score for span in each.known.values())


def _scored(each: _Open) -> Filling:
    """A word alone is no event, as in "I don't buy it": it is only as likely as its likeliest role."""
    filling = each.filling
    cue = filling.trigger.score
    roles = [(role, replace(span, score=cue * span.score), asked) for role, span, asked in filling.roles]
    if each.frame.roles and not filling.intent:
        cue = max((span.score for _, span, _ in roles), default=0.0)
    return replace(filling, trigger=replace(filling.trigger, score=cue), roles=roles)
