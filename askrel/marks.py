"""Text in which two entities are marked, as in `<e1>Smoke</e1> comes from <e2>fire</e2>`, and its labels."""

import re
from itertools import product

from askrel.errors import AskrelError
from askrel.records import OTHER, Pair

MAX_MARKS = 1000

TAG = re.compile(r"<\s*+(/?)\s*+e([12])\s*>", re.I)
_LABEL = re.compile(r"(.*?)\(\s*e([12])\s*[,;]\s*e(?!\2)[12]\s*\)", re.I | re.S)


def parse_pair(marked: str, *, id: str = "", label: str | None = None) -> Pair:
    """The text without its tags, and where the two entities are in it.

    Tags may cross. Of several mentions of an entity, the two that lie closest together are the pair.
    """
    parts = TAG.split(marked, MAX_MARKS + 1)
    if len(parts) // 3 > MAX_MARKS:
        raise AskrelError(f"has over {MAX_MARKS:,} tags. Mark one pair in each text.")
    text, place = "".join(parts[::3]), 0
    opened: dict[str, int] = {}
    mentions: dict[str, list[tuple[int, int]]] = {"1": [], "2": []}
    for before, closing, number in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        place += len(before)
        if not closing:
            opened[number] = place
            continue
        if number not in opened:  # A slip, as in <e1>smoke</e2>: it closes what is open.
            number = next(iter(opened), number)
        if name := text[opened.pop(number, place) : place].lstrip():
            mentions[number].append((place - len(name), place - len(name) + len(name.rstrip())))
    for number, found in mentions.items():
        if not found:
            raise AskrelError(f"no words stand between <e{number}> and </e{number}>. Mark both entities.")

    def distance(pair: tuple[tuple[int, int], ...]) -> tuple[bool, int]:
        (a, b), (c, d) = pair
        gap = max(a, c) - min(b, d)
        return gap < 0, abs(gap)

    e1, e2 = min(product(*mentions.values()), key=distance)
    return Pair(text, e1, e2, id, label)


def directed(relation: str, *, backward: bool) -> str:
    """A label as SemEval writes it: the subject's mark comes first."""
    return f"{relation}(e2,e1)" if backward else f"{relation}(e1,e2)"


def parse_label(label: str) -> tuple[str, bool]:
    """A label's relation, and whether its subject is e2. A bare name has e1 as its subject."""
    found = _LABEL.fullmatch(label.strip())
    relation = " ".join((found[1] if found else label).split())
    if relation.casefold() == OTHER.casefold():
        return OTHER, False
    return relation, bool(found and found[2] == "2")
