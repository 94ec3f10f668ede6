"""What the recipe's steps hand to each other."""

import gzip
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from askrel.data_gen.labelled import Place
from askrel.records import Example
from askrel.text import collapse

Answer = tuple[int, int, float]
"""Offsets into the whole text, and a probability."""

Name = tuple[int, int, str | None]
"""A mention and its type; None marks words whose tags are unknown."""


class Probe(NamedTuple):
    """A template asked about one mention, in some of a text's sentences."""

    text: str
    mention: Place
    parts: tuple[Place, ...]
    relation: str
    template: str
    answers: tuple[Answer, ...]
    source: str

    def example(self) -> Example:
        """What the reader sees."""
        inside = [
            (start + shift, self.text[start:end], chance)
            for (low, high), shift in zip(self.parts, self._shifts(), strict=True)
            for start, end, chance in self.answers
            if low <= start and end <= high
        ]
        starts, answers, scores = zip(*inside, strict=True) if inside else ((), (), ())
        return Example(
            self.relation,
            self.template,
            collapse(self.text[slice(*self.mention)]),
            " ".join(self.text[start:end] for start, end in self.parts),
            answers,
            starts,
            source=self.source,
            scores=scores,
        )

    def answered(self, answers: list[Answer]) -> "Probe":
        """With these answers, whose offsets are into the example's text."""
        placed = tuple(
            (start - shift, end - shift, round(chance, 2))
            for (low, high), shift in zip(self.parts, self._shifts(), strict=True)
            for start, end, chance in answers
            if low <= start - shift and end - shift <= high
        )
        return self._replace(answers=placed)

    def _shifts(self) -> Iterator[int]:
        at = 0
        for start, end in self.parts:
            yield at - start
            at += end - start + 1


def save(value: object, path: Path) -> None:
    draft = path.with_suffix(".draft")
    draft.write_bytes(gzip.compress(pickle.dumps(value), 3))
    draft.replace(path)


def load(path: Path) -> Any:
    """Only for the files that `save` wrote into the recipe's own work folder."""
    return pickle.loads(gzip.decompress(path.read_bytes()))
