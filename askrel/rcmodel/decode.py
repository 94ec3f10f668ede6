"""From a window's logits to answers.

A span's score is its start logit, plus its end logit, plus the inside logits of its words, less the null
token's start and end logits. So a span beats null where its score is positive.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import exp, log, log1p

import numpy as np
import regex
from numpy.typing import NDArray

from askrel.rcmodel.windows import Ints, Window
from askrel.records import Span
from askrel.text import UNSPACED, collapse

Floats = NDArray[np.floating]

MAX_WORDS = 40
"""The longest answer, in words and punctuation marks. In Chinese, whose words are shorter, twice as many."""

_MARGIN = 4  # An answer this many words from a cut may be part of a longer one: the next window reads it.
_BLANK_LINE = regex.compile(r"\n\s*\n")
_BRACKETS = dict(zip(")]”»）》」』】", "([“«（《「『【", strict=True))
_OPENING = {opening: closing for closing, opening in _BRACKETS.items() if opening not in "([“"}
_NEVER_FIRST = "，、；：。،؛»）》」』】"
_NEVER_LAST = ",;:，、；：。،؛«（《「『【"


def decode(text: str, window: Window, logits: Floats, *, floor: float) -> list[Span]:
    """The window's answers with a probability of `floor` or more. They may overlap."""
    start, end, inside = word_logits(window, logits)
    total = inside.cumsum()
    # No span's log-odds exceed its score, so most windows end here.
    if _probability((np.maximum.accumulate(start - total + inside) + total + end).max()) < floor:
        return []
    unspaced = _is_unspaced(text[window.offsets[0, 0] : window.offsets[-1, 1]])
    offsets = _without_particles(text, window.offsets) if unspaced else window.offsets
    widths = np.arange(min(MAX_WORDS * (1 + unspaced), len(start)))
    ends = np.arange(len(start))[:, None] + widths  # [words, widths]
    allowed = ends < len(start) - _MARGIN * window.cut_after
    allowed[: _MARGIN * window.cut_before] = False
    ends = np.minimum(ends, len(start) - 1)
    if logits.shape[1] == 2:  # A stock reader knows one answer a window.
        odds = np.where(allowed, start[:, None] + end[ends], -np.inf)
        allowed &= np.arange(odds.size).reshape(odds.shape) == odds.argmax()
    else:
        opening, closing = marginals(start, end, inside)
        chance = np.minimum(opening[:, None] + closing[ends], -1e-9)  # log probability
        allowed &= chance > -12
        odds = chance - np.log(-np.expm1(chance))
    scores = _probability(odds[allowed])
    kept = scores >= floor

    def place(first: int, last: int) -> tuple[int, int]:
        """No answer runs over a blank line: of a span that does, the part that scores best is kept."""
        blanks = _BLANK_LINE.finditer(text, int(offsets[first, 1]), int(offsets[last, 0]))
        cuts = {first, last + 1, *(int(offsets[:, 0].searchsorted(blank.start())) for blank in blanks)}
        a, b = max(pairwise(sorted(cuts)), key=lambda cut: start[cut[0]] + end[cut[1] - 1])
        return int(offsets[a, 0]), int(offsets[b - 1, 1])

    found = zip(np.nonzero(allowed)[0][kept], ends[allowed][kept], scores[kept].tolist(), strict=True)
    spans = (_trimmed(text, *place(first, last), score) for first, last, score in found)
    return [span for span in spans if span.text]


def coverage(window: Window, logits: Floats, start: int, end: int) -> float:
    """The expected number of answers that touch these characters. It stays exact where it is tiny."""
    opening, closing = marginals(*word_logits(window, logits))
    starts, ends = window.offsets.T
    touching = np.triu((starts[:, None] < end) & (ends > start))  # [first word, last word]
    return float(np.exp((opening[:, None] + closing)[touching]).sum())


def platt(chance: float, slope: float, intercept: float) -> float:
    chance = min(max(chance, 1e-30), 1 - 1e-6)
    return 1 / (1 + exp(min(700, -slope * log(chance / (1 - chance)) - intercept)))


def word_logits(window: Window, logits: Floats) -> tuple[Floats, Floats, Floats]:
    """Each word's start, end and inside logit. The null token's are taken off the first."""
    logits = logits.astype(np.float64)
    first, last = window.tokens.T
    inside = logits[first, 2] if logits.shape[1] > 2 else np.zeros(len(first))
    return logits[first, 0] - logits[window.null, :2].sum(), logits[last, 1], inside


def _probability(odds: Floats | float) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def marginals(start: Floats, end: Floats, inside: Floats) -> tuple[Floats, Floats]:
    """Forward-backward over all sets of disjoint spans: log P(span i..j) = opening[i] + closing[j]."""

    def sweep(enter: Floats, leave: Floats, within: Floats) -> list[float]:
        closed, opened = [0.0], -1e30  # log weight of the words so far, outside and inside a span
        for a, b, c in zip(enter.tolist(), leave.tolist(), within.tolist(), strict=True):
            opened = _add(closed[-1] + a, opened) + c
            closed.append(_add(closed[-1], opened + b))
        return closed

    before = np.array(sweep(start, end, inside))  # [words + 1]
    after = np.array(sweep(end[::-1], start[::-1], inside[::-1])[::-1])
    total = inside.cumsum()
    return before[:-1] + start - (total - inside), total + end + after[1:] - before[-1]


def _add(a: float, b: float) -> float:
    return a + log1p(exp(b - a)) if a > b else b + log1p(exp(a - b))


def _is_unspaced(text: str) -> bool:
    return not text.isascii() and 4 * len(regex.findall(UNSPACED, text)) > len(text)


def _without_particles(text: str, offsets: Ints) -> Ints:
    """A tokenizer may have one token for "in Beijing" or "China's", where an answer is only the name."""
    words = [text[start:end] for start, end in offsets.tolist()]
    inner = offsets.copy()
    inner[:, 0] += [len(word) == 3 and word[0] == "在" for word in words]
    inner[:, 1] -= [len(word) == 3 and word[-1] == "的" and word[-2] != "目" for word in words]
    return inner


def _trimmed(text: str, start: int, end: int, score: float) -> Span:
    """Drop punctuation that came along only because it shares a token with the answer's own."""
    while start < end:
        body, last = text[start:end], text[end - 1]
        unopened = last in _BRACKETS and body.count(last) > body.count(_BRACKETS[last])
        stop_after_mark = last == "." and not body[-2:-1].isalnum()
        unclosed = body[0] in _OPENING and _OPENING[body[0]] not in body
        if body[0] in _NEVER_FIRST or body[0].isspace() or unclosed:
            start += 1
        elif last in _NEVER_LAST or last.isspace() or unopened or stop_after_mark:
            end -= 1
        else:
            break
    return Span(text[start:end], start, end, score)


def overlap(a: Span, b: Span) -> bool:
    return a.start < b.end and b.start < a.end


def distinct(spans: Iterable[Span]) -> list[Span]:
    """Best first, without any span that overlaps or repeats a better one."""
    kept: dict[str, Span] = {}
    taken: set[int] = set()
    for span in sorted(spans, key=lambda span: (-span.score, span.start, span.end)):
        if taken.isdisjoint(characters := range(span.start, span.end)):
            taken.update(characters)
            kept.setdefault(collapse(span.text).casefold(), span)
    return list(kept.values())


def calibrated(spans: Sequence[Span], slope: float, intercept: float) -> list[Span]:
    """One window's distinct answers, with Platt scaling.

    Each is first credited with the probability of its rival boundaries: doubt about where a long answer ends
    is no doubt that there is one.
    """
    return [
        replace(span, score=platt(sum(each.score for each in spans if overlap(each, span)), slope, intercept))
        for span in distinct(spans)
    ]


def agrees(a: Span, b: Span) -> bool:
    return a.text == b.text or overlap(a, b)


def vote(ballots: Sequence[Sequence[Span]]) -> list[Span]:
    """The question ensemble over each question's answers about one text.

    Of answers that overlap, the one with the highest summed confidence wins. Its score is the mean, over the
    questions, of their confidence in it or in one of those it beat.
    """
    sums: dict[str, Span] = {}
    for span in (span for ballot in ballots for span in ballot):
        seen = sums.get(span.text)
        sums[span.text] = replace(seen, score=seen.score + span.score) if seen else span
    winners = []
    for winner in distinct(sums.values()):
        support = [max((s.score for s in ballot if agrees(s, winner)), default=0.0) for ballot in ballots]
        winners.append(replace(winner, score=sum(support) / len(ballots)))
    return sorted(winners, key=lambda span: -span.score)
