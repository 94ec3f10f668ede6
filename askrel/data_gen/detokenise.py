"""Tokens back into text as people write it, with each token's place."""

import re
from collections.abc import Sequence

from askrel.data_gen.labelled import Place

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"``": '"', "''": '"'}
_JOINS_LEFT = re.compile(r"[,.;:!?%)\]}”’»°/—-]|\.{3}|['’](?:s|d|m|ll|re|ve)|n['’]t", re.I)
_JOINS_RIGHT = re.compile(r"[(\[{“‘«$£€#/—-]|[A-Z]{1,2}\$")
_DAY_OR_MONTH = re.compile(r"(?:\d\d? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\b")


def detokenise(tokens: Sequence[str]) -> tuple[str, list[Place]]:
    """The text, and the place of each token in it. A token of white space takes no room."""
    words = [_ESCAPES.get(token, " ".join(token.split())) for token in tokens]
    joins = iter(_joins([word for word in words if word]))
    text, places, joined = "", [], True
    for word in words:
        if word:
            left, right = next(joins)
            text += word if joined or left else f" {word}"
            joined = right
        places.append((len(text) - len(word), len(text)))
    return text, places


def place_of(places: Sequence[Place], start: int, end: int) -> Place:
    """The characters of tokens `start` to `end` (exclusive). Raises ValueError if they are not a phrase."""
    shown = [place for place in places[start:end] if place[0] < place[1]]
    if not shown or start < 0 or end > len(places):
        raise ValueError(f"tokens {start} to {end} are not in the sentence")
    return shown[0][0], shown[-1][1]


def _joins(words: Sequence[str]) -> list[tuple[bool, bool]]:
    """For each word, whether it touches the one before and the one after."""
    joins = []
    is_open = {'"': False, "'": False}
    for index, word in enumerate(words):
        before = words[index - 1] if index else ""
        after = " ".join(words[index + 1 : index + 3])
        if word == "'" and not is_open[word] and (before.endswith("s") or word not in words[index + 1 :]):
            joins.append((True, False))  # A possessive.
        elif word in is_open:
            joins.append((is_open[word], not is_open[word]))
            is_open[word] = not is_open[word]
        elif word in ("-", "–") and before.isdigit():
            tight = not _DAY_OR_MONTH.match(after) and (word == "-" or after[:1].isdigit())
            joins.append((tight, tight))
        else:
            joins.append((bool(_JOINS_LEFT.fullmatch(word)), bool(_JOINS_RIGHT.fullmatch(word))))
    return joins
