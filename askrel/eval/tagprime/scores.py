"""The measures of frames. Every span must have exactly the right offsets."""

from collections import defaultdict
from collections.abc import Iterable

from askrel.eval.metrics import Tally
from askrel.records import Framed, Span


def _place(span: Span | None) -> tuple[int, int] | None:
    return (span.start, span.end) if span else None


def _items(framed: Framed) -> dict[str, set[object]]:
    """What each measure counts in a text."""
    frames = [(frame.name, _place(frame.trigger), frame.roles) for frame in framed.frames]
    types = {trigger: name for name, trigger, _ in frames}
    filled = [
        (name, trigger, role, _place(span))
        for name, trigger, roles in frames
        for role, spans in roles.items()
        for span in spans
    ]
    return {
        "Intent": {name for name, trigger, _ in frames if not trigger},
        "Tri-I": {trigger for _, trigger, _ in frames if trigger},
        "Tri-C": {(name, trigger) for name, trigger, _ in frames if trigger},
        "Slot-I": {place for *_, place in filled},
        "Slot-C": {(role, place) for *_, role, place in filled},
        "Arg-I": {(name, place) for name, *_, place in filled},
        "Arg-C": {(name, role, place) for name, _, role, place in filled},
        "Rel": {(trigger, role, place) for _, trigger, role, place in filled},
        "Rel+": {(*each, types.get(each[-1])) for each in filled},
    }


def tallies(gold: Iterable[Framed], predicted: Iterable[Framed]) -> dict[str, Tally]:
    """Each measure, micro-averaged over the texts."""
    total: dict[str, Tally] = defaultdict(Tally)
    for wanted, found in zip(map(_items, gold), map(_items, predicted), strict=True):
        for name, items in wanted.items():
            total[name] += Tally(len(items & found[name]), len(found[name]), len(items))
    return dict(total)
