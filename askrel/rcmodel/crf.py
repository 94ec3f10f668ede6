"""A linear-chain CRF over typed B/I/O tags. Tag 0 is O; label n has B at 2n + 1 and I at 2n + 2."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from askrel.rcmodel.decode import Floats
from askrel.rcmodel.windows import Ints

NEVER = -1e4
"""The score of a tag that cannot be."""

Chunk = tuple[int, int, int]
"""A label, and its first and last word."""


def encode(chunks: Iterable[Chunk], words: int) -> Ints:
    """A tag for each word. Of two chunks that overlap, the longer is kept."""
    tags = np.zeros(words, dtype=np.int64)
    for label, first, last in sorted(chunks, key=lambda chunk: chunk[1] - chunk[2]):
        if not tags[first : last + 1].any():
            tags[first : last + 1] = 2 * label + 2
            tags[first] -= 1
    return tags


def legal(size: int) -> NDArray[np.bool_]:
    """`[from, to]`: an I follows only its own label's B or I. A text begins as if after an O."""
    label, inside = (np.arange(size) + 1) // 2, np.arange(size) % 2 == 0
    return (label[:, None] == label) | ~inside | (label == 0)


def chunks(emissions: Floats, transitions: Floats, floor: float) -> dict[Chunk, float]:
    """Every chunk whose probability, summed over all taggings that have exactly it, is `floor` or more."""
    words, size = emissions.shape
    emit = np.exp((emissions - emissions.max(1, keepdims=True)).astype(np.float64).clip(-300))
    move = np.exp(transitions.astype(np.float64)) * legal(size)
    forward, backward, scale = np.empty((words, size)), np.ones((words, size)), np.empty(words)
    for word in range(words):
        forward[word] = (forward[word - 1] @ move if word else move[0]) * emit[word]
        scale[word] = forward[word].sum()
        forward[word] /= scale[word]
    emit /= scale[:, None]
    for word in reversed(range(words - 1)):
        backward[word] = move @ (emit[word + 1] * backward[word + 1])

    found = {}
    for first, label in np.argwhere((forward * backward)[:, 1::2] >= floor).tolist():
        tag, inside = 2 * label + 1, 2 * label + 2
        reached = forward[first, tag]
        for last in range(first, words):
            so_far = reached * backward[last, tag]
            if so_far < floor:
                break
            longer = 0.0
            if last + 1 < words:
                reached, tag = reached * move[tag, inside] * emit[last + 1, inside], inside
                longer = reached * backward[last + 1, tag]
            if so_far - longer >= floor:
                found[label, first, last] = min(1.0, float(so_far - longer))
    return found
