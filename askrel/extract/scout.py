"""One cheap pass over a document that finds its names and says which questions are worth asking.

The scout is a second adapter on the reader's base. For each word it gives a tag and two vectors: the word as
a subject, and the word as context. For each template it gives one vector, which is computed once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askrel.querify.relation import TAGGER_TYPES
from askrel.rcmodel.checkpoint import SHIPPED, Checkpoint
from askrel.rcmodel.decode import Floats
from askrel.rcmodel.runtime import Runtime, load_runtime
from askrel.rcmodel.windows import Cutter, Ints, Window
from askrel.records import SUBJECT

WIDTH = 160
BEGIN = 0
TAGS = slice(1, 2 + len(TAGGER_TYPES))
"""No name, then each of the tagger's types."""
AS_SUBJECT = slice(TAGS.stop, TAGS.stop + WIDTH)
AS_CONTEXT = slice(AS_SUBJECT.stop, AS_SUBJECT.stop + WIDTH)
AS_QUESTION = slice(AS_CONTEXT.stop, AS_CONTEXT.stop + WIDTH + 1)
"""Weights, then a bias."""

_OVERLAP = 48  # tokens
_REMEMBERED = 50_000  # templates


@dataclass(frozen=True, slots=True)
class Survey:
    """What the scout saw of each word of a text."""

    starts: Ints  # [words]
    ends: Ints  # [words]
    begins: NDArray[np.bool_]  # [words]: a new name begins here, even directly after another
    types: Floats  # [words, types]: the probability of each of the tagger's types
    as_subject: Floats  # [words, WIDTH]
    as_context: Floats  # [words, WIDTH]

    def words(self, start: int, end: int) -> slice:
        """The words that touch these characters."""
        return slice(self.ends.searchsorted(start, side="right"), self.starts.searchsorted(end))

    def promise(self, subject: tuple[int, int], focus: tuple[int, int], questions: Floats) -> Floats:
        """`[questions]`: the log-odds that the focus holds an answer about this subject."""
        who, context = self.as_subject[self.words(*subject)], self.as_context[self.words(*focus)]
        if not (len(who) and len(context)):
            return np.full(len(questions), -np.inf)
        pairs = np.maximum(context + who.mean(0, dtype=np.float32), 0)  # [words, WIDTH]
        # einsum sums in one order, whichever other questions there are.
        return np.einsum("wd,qd->qw", pairs, questions[:, :-1]).max(1) + questions[:, -1]


class Scout:
    def __init__(self, runtime: Runtime, fingerprint: str = "") -> None:
        self.runtime = runtime
        self.fingerprint = fingerprint
        self._known: dict[str, Any] = {}

    @classmethod
    def load(
        cls, folder: Path = SHIPPED / "scout", *, device: str | None = None, threads: int | None = None
    ) -> "Scout":
        checkpoint = Checkpoint.find(folder)
        runtime = load_runtime(checkpoint, device=device, threads=threads)
        return cls(runtime, f"{checkpoint.digest[:24]} {runtime.precision}")

    def survey(self, texts: Sequence[str]) -> Iterator[Survey]:
        cut = [text_windows(self.runtime.cutter, text) for text in texts]
        outputs = self.runtime.run(window for windows in cut for window in windows)
        return (_survey(text, windows, outputs) for text, windows in zip(texts, cut, strict=True))

    def vectors(self, templates: Sequence[str]) -> Floats:
        """`[templates, WIDTH + 1]`. Each template is read once, and remembered."""
        found = {template: self._known.get(template) for template in templates}
        windows = {
            t: template_window(self.runtime.cutter, t) for t, vector in found.items() if vector is None
        }
        for (template, window), output in zip(
            windows.items(), self.runtime.run(windows.values()), strict=True
        ):
            found[template] = output[window.null, AS_QUESTION].copy()
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        self._known.update(found)
        return np.array([found[template] for template in templates]).reshape(-1, WIDTH + 1)


def text_windows(cutter: Cutter, text: str) -> list[Window]:
    return list(cutter.windows("", text, overlap=_OVERLAP))


def template_window(cutter: Cutter, template: str) -> Window:
    return next(cutter.windows("", template.replace(SUBJECT, "X")))


def _survey(text: str, windows: Sequence[Window], outputs: Iterator[Floats]) -> Survey:
    """Join a text's windows, changing from one to the next in the middle of their overlap."""
    seams = [(a.offsets[-1, 1] + b.offsets[0, 0]) // 2 for a, b in pairwise(windows)]
    places, rows = [np.zeros((0, 2), np.int64)], [np.zeros((0, AS_CONTEXT.stop), np.float16)]
    for window, start, end in zip(windows, [0, *seams], [*seams, np.inf], strict=False):
        own = (start <= window.offsets[:, 0]) & (window.offsets[:, 0] < end)
        places.append(window.offsets[own])
        rows.append(next(outputs)[window.tokens[own, 0], : AS_CONTEXT.stop].astype(np.float16))
    starts, ends = np.concatenate(places).T.copy()
    words = np.concatenate(rows)
    tags = np.exp(words[:, TAGS] - words[:, TAGS].max(1, keepdims=True), dtype=np.float32)
    types = (tags / tags.sum(1, keepdims=True))[:, 1:]
    begins = words[:, BEGIN] > 0
    # The encoder uses full stops as scratch space, so each takes the tag of the word it touches.
    for stop in (index for index, start in enumerate(starts.tolist()) if text[start] == "."):
        types[stop] = types[stop - 1] if stop and ends[stop - 1] == starts[stop] else 0
        begins[stop] = False
    return Survey(starts, ends, begins, types, words[:, AS_SUBJECT], words[:, AS_CONTEXT])
