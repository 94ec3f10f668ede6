"""Which words a score rests on, and a page that shows them as a heat map."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from math import log
from pathlib import Path
from typing import NamedTuple

from askrel import files
from askrel.extract.bags.members import hear
from askrel.extract.bags.scorer import BagScorer, Reading
from askrel.records import Fact, Pair
from askrel.store.exports.report import SHARED
from askrel.text import words

SENTENCES = 3
"""How many of a bag's sentences are shown, the likeliest first."""

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Word importance</title>"""
_STYLE = """body { font: 16px/1.8 system-ui; max-width: 52em; margin: 2em auto; padding: 0 1em;
  background: var(--page); color: var(--ink); overflow-wrap: anywhere; }
section { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 0 1em;
  margin: 1em 0; }
h2 { font-size: 1em; } small { color: var(--faint); display: block; }
span { border-radius: 3px; background: rgb(255 120 40 / var(--heat)); }
span.against { background: rgb(60 140 255 / var(--heat)); }
.name { font-weight: bold; text-decoration: underline; }"""


class Heat(NamedTuple):
    """A sentence with a weight for each of its `text.words`."""

    caption: str
    pair: Pair
    weights: Sequence[float]


def importance(scorer: BagScorer, reading: Reading, relation: str) -> Iterator[Heat]:
    """For the best sentences, how far the surest member's log-odds fall when each word is left out."""
    members = scorer.members[relation]
    rows = sorted(
        zip(reading.excerpts, reading.heard, strict=True), key=lambda row: -sum(row[1][m] for m in members)
    )
    for excerpt, known in rows[:SENTENCES]:
        pair, member = excerpt.pair, max(members, key=known.__getitem__)
        places = words(pair.text)
        free = [place for place in places if not _is_name(pair, place)]
        heard = hear([_without(pair, *place) for place in free], [member], scorer.models)
        falls = {p: _odds(known[member]) - _odds(h[member]) for p, h in zip(free, heard, strict=True)}
        caption = f"{known[member]:.2f} {member.question(pair) or member.model}"
        yield Heat(caption, pair, [falls.get(place, 0.0) for place in places])


def _is_name(pair: Pair, place: tuple[int, int]) -> bool:
    return any(start < place[1] and place[0] < end for start, end in (pair.e1, pair.e2))


def _without(pair: Pair, start: int, end: int) -> Pair:
    """The models read a run of spaces as one, so the offsets can stay."""
    return Pair(pair.text[:start] + " " * (end - start) + pair.text[end:], pair.e1, pair.e2)


def _odds(chance: float) -> float:
    return log((chance + 1e-6) / (1 - chance + 1e-6))


def write_importance(scorer: BagScorer, facts: Iterable[tuple[Fact, Reading]], path: str | Path) -> None:
    sections = (
        (f"{f.subject} · {f.relation} · {f.object} · {f.score:.2f}", importance(scorer, reading, f.relation))
        for f, reading in facts
    )
    legend = "Without an orange word the sentence's score would fall; without a blue one it would rise."
    write_heatmap(sections, path, legend=legend, least=1.0)


def write_heatmap(
    sections: Iterable[tuple[str, Iterable[Heat]]], path: str | Path, *, legend: str, least: float = 0.0
) -> None:
    """One page with no script. Colour is full at a sentence's largest weight, but not below `least`."""
    with files.replacing(path) as file:
        theme = (SHARED / "theme.css").read_text("utf-8")
        file.write(f"{_HEAD}<style>{theme}{_STYLE}</style><h1>Word importance</h1><p>{escape(legend)}</p>\n")
        for title, heats in sections:
            body = "".join(
                f'<p dir="auto"><small>{escape(heat.caption)}</small>{"".join(_coloured(heat, least))}</p>'
                for heat in heats
            )
            file.write(f"<section><h2>{escape(title)}</h2>{body}</section>\n")


def _coloured(heat: Heat, least: float) -> Iterator[str]:
    text, done = heat.pair.text, 0
    full = max(least, 1e-9, *map(abs, heat.weights))
    for (start, end), weight in zip(words(text), heat.weights, strict=True):
        kinds = " ".join(["name"] * _is_name(heat.pair, (start, end)) + ["against"] * (weight < 0))
        yield escape(text[done:start])
        yield f'<span class="{kinds}" style="--heat:{0.8 * abs(weight) / full:.2f}" title="{weight:.2f}">'
        yield f"{escape(text[start:end])}</span>"
        done = end
