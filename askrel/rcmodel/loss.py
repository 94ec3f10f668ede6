"""The training objective: the likelihood of a set of disjoint spans. The empty set is the null answer."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from askrel.rcmodel.windows import Window
from askrel.records import Example
from askrel.text import find

_NEVER = -1e4


def answer_spans(example: Example) -> list[tuple[int, int, float]] | None:
    """Each answer's offsets and probability; None if an answer is not in the text."""
    spans: list[tuple[int, int, float]] = []
    if example.starts:
        scores = example.scores or [1.0] * len(example.answers)
        spans = [(s, s + len(a), p) for s, a, p in zip(example.starts, example.answers, scores, strict=True)]
    else:
        subject = list(find(example.subject, example.text)) if example.answers else []
        for answer in example.answers:
            places = list(find(answer, example.text)) or list(find(answer, example.text, ignore_case=True))
            if not places:
                return None
            outside = [p for p in places if not any(a <= p[0] and p[1] <= b for a, b in subject)]
            spans.append((*(outside or places)[0], 1.0))
    if example.scores:
        return spans
    disjoint: list[tuple[int, int, float]] = []
    for span in sorted(spans, key=lambda span: span[0] - span[1]):  # Of nested answers, the longest.
        if not any(span[0] < end and start < span[1] for start, end, _ in disjoint):
            disjoint.append(span)
    return disjoint


def targets(window: Window, spans: Sequence[tuple[int, int, float]]) -> NDArray[np.float32]:
    """`[words, 3]`: the probability that an answer starts at, ends at, and covers each word."""
    counts = np.zeros((len(window.offsets), 3), dtype=np.float32)
    starts, ends = window.offsets.T
    for start, end, chance in spans:
        first, last = ends.searchsorted(start, side="right"), starts.searchsorted(end) - 1
        cut = (window.cut_before and start < starts[0]) or (window.cut_after and end > ends[-1])
        if first <= last and not cut:
            counts[first, 0] += chance
            counts[last, 1] += chance
            counts[first : last + 1, 2] += chance
    return counts


def word_scores(logits: Tensor, null: Tensor, tokens: Tensor) -> Tensor:
    """`[batch, words, 3]`: each word's start score (less null's), end score and inside score, as in `decode`.

    logits `[batch, tokens, 3]`; null `[batch]`; tokens `[batch, words, 2]`.
    """
    nothing = logits.gather(1, null[:, None, None].expand(-1, 1, 2)).sum(-1)
    start, end, inside = logits.gather(1, torch.cat([tokens, tokens[..., :1]], -1)).unbind(-1)
    return torch.stack([start - nothing, end, inside], -1)


def span_set_loss(scores: Tensor, words: Tensor, counts: Tensor) -> Tensor:
    """Negative log-likelihood `[batch]` of `targets`, for windows with `words` words each."""
    return log_partition(scores, words) - (scores * counts).sum((1, 2))


def log_partition(scores: Tensor, words: Tensor) -> Tensor:
    """`[batch]`: the log of the summed weight of every set of disjoint spans."""
    start, end, inside = scores.unbind(-1)

    # A word moves between two states, outside and inside a span. The product of the words' 2 × 2 matrices
    # sums over every set of spans; multiplying neighbours in pairs takes log(words) steps.
    moves = [torch.nn.functional.softplus(start + inside + end), start + inside, inside + end, inside]
    steps = torch.stack(moves, -1).unflatten(-1, (2, 2))  # [batch, words, from, to]
    stay = (1 - torch.eye(2, device=scores.device)) * _NEVER
    real = torch.arange(steps.shape[1], device=scores.device) < words[:, None]
    steps = torch.where(real[..., None, None], steps, stay)
    while steps.shape[1] > 1:
        if steps.shape[1] % 2:
            steps = torch.cat([steps, stay.expand(len(steps), 1, 2, 2)], 1)
        steps = (steps[:, 0::2, :, :, None] + steps[:, 1::2, None]).logsumexp(3)
    return steps[:, 0, 0, 0]
