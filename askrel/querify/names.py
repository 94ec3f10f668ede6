"""Names as people type them: their standard spelling, and what a mistyped one may have meant."""

import re
from collections.abc import Iterable


def snake_case(name: str) -> str:
    return re.sub(r"[\s_/-]+", "_", name.strip().lower())


def near_names(name: str, known: Iterable[str], *, limit: int = 3) -> list[str]:
    """The known names that are spelt most like `name`, then those that hold all its words."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    spelt = {each: snake_case(each) for each in known}
    typed = snake_case(name)
    found = process.extract(typed, spelt, scorer=OSA.normalized_similarity, score_cutoff=0.6, limit=limit)
    alike = [each for _, score, each in found if score > found[0][1] - 0.1]
    wider = [each for each in spelt if set(typed.split("_")) <= set(spelt[each].split("_"))]
    return list(dict.fromkeys(alike + wider))[:limit]


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence and a space to put before an error's remedy; empty if no name is near."""
    near = near_names(name, known)
    return f"Did you mean {' or '.join(map(repr, near))}? " if near else ""
