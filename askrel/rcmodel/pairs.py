"""A trained classifier's input and output: a window with entity markers, and a logit for each label.

As in R-BERT (Wu and He, 2019), a label's logit is read from the first token and the mean of each entity. The
head has one set of weights for a subject and one for an object, so both directions learn from every example.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from askrel.marks import directed
from askrel.rcmodel.decode import Floats
from askrel.rcmodel.runtime import Runtime
from askrel.rcmodel.windows import Cutter, Window
from askrel.records import OTHER, Pair

_REACH = 250  # Characters kept on each side of an entity, at first.


@dataclass(frozen=True, slots=True)
class Marked:
    window: Window
    pooling: NDArray[np.float32]  # [tokens, 3]: weights for the first token, for e1 and for e2


def labels_of(relations: Sequence[str]) -> list[str]:
    """The labels in the order of their logits."""
    return [OTHER, *(directed(name, backward=backward) for backward in (False, True) for name in relations)]


def label_map(relations: int) -> NDArray[np.float32]:
    """`[3 * channels, labels]`: which pooled channels add up to each label's logit.

    A token has three channels for Other and for each relation: as the first token, a subject and an object.
    """
    size = relations + 1
    table = np.zeros((3, 3, size, 2 * relations + 1), dtype=np.float32)  # [pooled, role, relation, label]
    table[0, 0, 0, 0] = table[1:, 1, 0, 0] = 1
    for relation in range(1, size):
        for label, subject, object in ((relation, 1, 2), (relation + relations, 2, 1)):
            table[[0, subject, object], [0, 1, 2], relation, label] = 1
    return table.reshape(9 * size, -1)


def probabilities(pairs: Iterable[Pair], runtime: Runtime, relations: int) -> Iterator[Floats]:
    """Each pair's probability for each of `labels_of`, lazily."""
    pairs, to_labels = iter(pairs), label_map(relations)
    while chunk := [mark(pair, runtime.cutter) for pair in islice(pairs, 512)]:
        for marked, logits in zip(chunk, runtime.run(each.window for each in chunk), strict=True):
            scores = (marked.pooling.T @ logits).ravel() @ to_labels
            yield np.exp(scores - np.logaddexp.reduce(scores))


def mark(pair: Pair, cutter: Cutter) -> Marked:
    """One window that holds both entities, with as many of the words around each as fit.

    The markers follow the text's order, so the window is the same whichever entity is called e1.
    """
    early, late = sorted([pair.e1, pair.e2])
    reach = _REACH
    while True:
        text, places = _excerpt(pair.text, early, late, reach)
        names = " ; ".join(text[start + 2 : end - 2][: cutter.size // 32 * 3] for start, end in places)
        window, *others = cutter.windows(names if reach > _REACH // 4 else ";", text)
        if not others or reach == 1:
            break
        reach //= 2
    pooling = np.zeros((len(window.ids), 3), dtype=np.float32)
    pooling[window.null, 0] = 1
    for column, (start, end) in enumerate(places if early == pair.e1 else places[::-1], 1):
        inside = window.tokens[(window.offsets[:, 1] > start) & (window.offsets[:, 0] < end)]
        pooling[inside[0, 0] : inside[-1, 1] + 1, column] = 1
    return Marked(window, pooling / pooling.sum(0))


def _excerpt(
    text: str, early: tuple[int, int], late: tuple[int, int], reach: int
) -> tuple[str, list[tuple[int, int]]]:
    """The text within `reach` of the markers, and the place of each entity with its markers."""
    cuts = sorted([(early[0], 0), (early[1], 0), (late[0], 1), (late[1], 1)])
    excerpt = text[max(0, early[0] - reach) : early[0]]
    marks: tuple[list[int], list[int]] = ([], [])
    for (here, which), (there, _) in zip(cuts, [*cuts[1:], (cuts[-1][0] + reach, 0)], strict=True):
        marks[which].append(len(excerpt) + 1)
        piece = text[here:there]
        excerpt += f" {'$#'[which]} " + (
            piece if len(piece) <= 2 * reach else f"{piece[:reach]} … {piece[-reach:]}"
        )
    return excerpt, [(first, last + 1) for first, last in marks]
