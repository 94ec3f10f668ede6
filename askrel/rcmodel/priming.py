"""TagPrime's input and output (Hsu et al., 2023): the words that prime each pass, and the tags read from it.

A first pass, without priming, finds the conditions: triggers or entities, and the intent. Further passes find
each condition's roles, with the same network.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import accumulate, combinations

import numpy as np
from numpy.typing import NDArray

from askrel.rcmodel.crf import NEVER
from askrel.rcmodel.decode import overlap
from askrel.rcmodel.windows import Cutter, Ints, Window
from askrel.records import Frame, Framed, Span
from askrel.text import collapse, encodable, sentences

PRIMINGS = NONE, CONDITION, RELATIONSHIP = "none", "condition", "relationship"
HEAD = "tagger.safetensors"
"""The MLP's second layer and the CRF. Its first layer is the network's own head."""
WIDTH = 256
"""Of the MLP. A token has twice as many channels: as a word to tag, and as part of the trigger."""

_TRIGGER_BYTES = 40  # How much of a trigger is spelt out in the priming.
_RARE = 0.05  # Overlaps and exceptions below this share of a role's spans are taken as noise.


@dataclass(frozen=True, slots=True)
class SplitWindow(Window):
    """A window, and the role's tokens, which meet it only in the upper layers."""

    role_ids: tuple[int, ...] = ()
    role_start: int = 0


@dataclass(frozen=True, slots=True)
class Pass:
    """One reading of a window: for its conditions, for all roles of `frame`, or for one `role`."""

    window: Window
    frame: Frame | None = None
    role: str | None = None

    def pooling(self) -> NDArray[np.float32]:
        """`[words + 1, tokens]`: the weights that give each word's vector, and last the trigger's."""
        places = np.arange(len(self.window.ids))
        rows = (places >= self.window.tokens[:, :1]) & (places <= self.window.tokens[:, 1:])
        trigger = rows[words_of(self.window, self.frame.trigger if self.frame else None)].any(0)
        weights = np.vstack([rows, trigger]).astype(np.float32)
        return weights / weights.sum(1, keepdims=True).clip(1)


def words_of(window: Window, span: Span | None) -> Ints:
    """The window's words that the span touches."""
    start, end = (span.start, span.end) if span else (0, 0)
    return np.flatnonzero((window.offsets[:, 1] > start) & (window.offsets[:, 0] < end))


@dataclass(frozen=True)
class Inventory:
    """What a tagger can find, and how it is asked. It is kept in the card."""

    priming: str
    split: int
    """How many of the lowest layers read the text and the role apart."""
    events: list[str]
    intents: list[str]
    roles: dict[str, list[str]]
    """For each frame, those that it may have."""
    tiers: list[list[str]]
    """Roles in groups that do not overlap, so that one sequence of tags can hold each group."""
    links: dict[str, list[str]]
    """For each role that is filled by another frame's trigger, as in a relation, the frames that fill it."""
    wording: dict[str, str]
    sentences: int = 1
    """How many a text to tag should have at most: nine in ten training texts had no more."""

    @classmethod
    def of(
        cls, texts: Sequence[Framed], *, priming: str, split: int, wording: Mapping[str, str]
    ) -> "Inventory":
        frames = [frame for each in texts for frame in each.frames]
        roles: dict[str, set[str]] = {}
        for frame in frames:
            roles.setdefault(frame.name, set()).update(role for role, spans in frame.roles.items() if spans)
        return cls(
            priming,
            split,
            events=sorted({frame.name for frame in frames if frame.trigger}),
            intents=sorted({frame.name for frame in frames if not frame.trigger}),
            roles={name: sorted(roles[name]) for name in sorted(roles)},
            tiers=_tiers(frames),
            links=_links(texts),
            wording=dict(wording),
            sentences=max(1, int(np.quantile([len(sentences(each.text)) for each in texts] or [1], 0.9))),
        )

    @cached_property
    def chains(self) -> list[tuple[slice, list[str]]]:
        """Each sequence of tags, as its outputs and its labels. The first is the triggers'."""
        groups = [self.events, *([[""]] if self.priming == RELATIONSHIP else self.tiers)]
        ends = list(accumulate(2 * len(labels) + 1 for labels in groups))
        return [(slice(end - 2 * len(each) - 1, end), each) for end, each in zip(ends, groups, strict=True)]

    @property
    def tags(self) -> int:
        """How many outputs are tags. Those of no intent and of each intent follow."""
        return self.chains[-1][0].stop

    def chains_of(self, each: Pass) -> range:
        return range(1, len(self.chains)) if each.frame else range(1 if self.events else 0)

    def kind(self, each: Pass) -> int:
        """The row of the condition's learnt feature."""
        return list(self.roles).index(each.frame.name) + 1 if each.frame else 0

    @cached_property
    def barred(self) -> NDArray[np.float32]:
        """`[kinds, tags]`: added to the scores, it rules out the roles that a frame does not have."""
        table = np.zeros((len(self.roles) + 1, self.tags), dtype=np.float32)
        for row, allowed in zip(table[1:], self.roles.values(), strict=True):
            for place, labels in self.chains[1:]:
                row[place][1:] = np.repeat([NEVER * (name not in ("", *allowed)) for name in labels], 2)
        return table

    def passes(self, text: str, frame: Frame | None, cutter: Cutter) -> Iterator[Pass]:
        """The passes that find the text's conditions, or the roles of one of them."""
        if frame is None:
            yield from map(Pass, cutter.windows("", text))
            return
        spelt = encodable(collapse(frame.trigger.text if frame.trigger else "")).encode()[:_TRIGGER_BYTES]
        trigger = [spelt.decode(errors="ignore")] if spelt else []
        condition = [] if self.priming == NONE else [self._say(frame.name), *trigger]
        roles = self.roles[frame.name]
        for role in roles if self.priming == RELATIONSHIP else [""] * bool(roles):
            primed = [*condition, self._say(role)] if role and not self.split else condition
            for window in cutter.windows(", ".join(primed), text):
                if not frame.trigger or len(words_of(window, frame.trigger)):
                    yield Pass(
                        self._apart(window, role, cutter) if self.split else window, frame, role or None
                    )

    def _say(self, name: str) -> str:
        return (
            self.wording.get(name)
            or collapse(re.sub(r"[_.-]|(?<=[a-z])(?=[A-Z])", " ", name)).lower()
            or name
        )

    def _apart(self, window: Window, role: str, cutter: Cutter) -> SplitWindow:
        alone = next(cutter.windows("", self._say(role)))
        return SplitWindow(
            **{field.name: getattr(window, field.name) for field in fields(window)},
            role_ids=tuple(alone.ids.tolist()),
            role_start=int(alone.tokens[0, 0]),
        )


def _tiers(frames: Sequence[Frame]) -> list[list[str]]:
    counts: Counter[str] = Counter()
    clashes: Counter[frozenset[str]] = Counter()
    for frame in frames:
        filled = [(role, span) for role, spans in frame.roles.items() for span in spans]
        counts.update(role for role, _ in filled)
        for (one, a), (other, b) in combinations(filled, 2):
            clashes[frozenset((one, other))] += overlap(a, b)
    tiers: list[list[str]] = []
    for role, count in counts.most_common():
        for tier in tiers:
            if all(clashes[frozenset((role, other))] <= _RARE * count for other in tier):
                tier.append(role)
                break
        else:
            tiers.append([role])
    return tiers


def _links(texts: Sequence[Framed]) -> dict[str, list[str]]:
    fillers: dict[str, Counter[str]] = {}
    for each in texts:
        at = {(f.trigger.start, f.trigger.end): f.name for f in each.frames if f.trigger}
        for role, spans in (item for frame in each.frames for item in frame.roles.items()):
            fillers.setdefault(role, Counter()).update(at.get((span.start, span.end), "") for span in spans)
    return {
        role: sorted(found.keys() - {""})
        for role, found in fillers.items()
        if found[""] < _RARE * found.total()
    }
