"""Templates proposed for a new relation, and ranked by reading examples with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from askrel.authoring import wording
from askrel.authoring.add import alike, stem
from askrel.authoring.check import BEHIND, TemplateCheck, check
from askrel.errors import AskrelError, OnProgress
from askrel.querify.builtin import aliases
from askrel.querify.schema import Relation, Schema
from askrel.rcmodel.reader import Reader
from askrel.records import Example

SHOWN = 5
"""How many of the best are shown, and added, by default."""

_MOST = {"description": 4, "name": 16, "library": 6, "examples": 16}
_ON_TOPIC = 0.03  # The merit that a template gains by using a word of the name or description.
_LATER = 0.001  # And what it loses for each one before it: the rules give their plainest wording first.


@dataclass(frozen=True)
class Suggestion:
    template: str
    source: str
    """`name`, `description`, `examples` or `library`."""
    check: TemplateCheck | None = None
    """How it did on the examples, if there were any."""


def suggest(
    name: str,
    *,
    description: str | None = None,
    examples: Sequence[Example] = (),
    reader: Reader | None = None,
    library: Schema | None = None,
    on_progress: OnProgress | None = None,
) -> list[Suggestion]:
    """The best first, no two worded alike. Without examples the order is a guess, and no model is loaded.

    `library` is where relations with similar names lend their templates; by default, the built-in one.
    """
    library = library or Schema.builtin()
    own = _own_entry(name, library)
    sources = [
        ("library", own.questions if own else ()),
        ("description", wording.from_description(description or "")),
        ("name", wording.from_name(name)),
        ("library", _borrowed(name, library) if examples else ()),  # Only examples show their direction.
        ("examples", wording.from_examples(examples)),
    ]
    proposed: dict[str, str] = {}
    for source, templates in sources:
        fresh = (t for t in templates if _is_valid(t) and not any(alike(t, other) for other in proposed))
        for template in islice(fresh, _MOST[source]):
            proposed[template] = source
    if not proposed:
        raise AskrelError(f"No question can be made of {name!r}. Name the relation in words, as insured_by.")
    if not examples:
        return [Suggestion(template, source) for template, source in proposed.items()]

    topic = _stems(f"{name} {description or ''}")
    checks = check(reader or Reader(), list(proposed), examples, on_progress=on_progress).templates
    worth = {
        each.template: each.merit + _ON_TOPIC * bool(topic & _stems(each.template)) - _LATER * index
        for index, each in enumerate(checks)
    }
    best: dict[str, TemplateCheck] = {}
    for (
        each
    ) in checks:  # Of a "Who" and a "What" with the same words, the first, unless it does clearly worse.
        key = re.sub(r"^Who\b", "What", each.template)
        if key not in best or each.merit > best[key].merit + BEHIND / 2:
            best[key] = each
    ranked = sorted(best.values(), key=lambda each: -worth[each.template])
    return [Suggestion(each.template, proposed[each.template], each) for each in ranked]


def _stems(text: str) -> set[str]:
    return {
        stem(word) for word in wording.name_words(text) if word not in wording.FUNCTION_WORDS | {"x", "/"}
    }


def _own_entry(name: str, library: Schema) -> Relation | None:
    key = "_".join(wording.name_words(name))
    return library.relations.get(aliases().get(key, key))


def _borrowed(name: str, library: Schema) -> Iterator[str]:
    """The templates of the relations whose names share half their words with this one, the nearest first."""
    words = _stems(name)
    shared = {
        other: len(words & (theirs := _stems(other))) / (len(words | theirs) or 1)
        for other in library.relations
    }
    nearest = sorted((other for other in shared if shared[other] >= 0.5), key=lambda other: -shared[other])
    return chain.from_iterable(library.relations[other].questions for other in nearest)


def _is_valid(template: str) -> bool:
    try:
        return Relation("suggested", (template,)).questions == (template,)
    except AskrelError:
        return False
