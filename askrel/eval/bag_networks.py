"""Compact PCNN (Zeng et al. 2015), BGWA and EA (Jat et al.): a sentence's words to a logit for each class."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

KINDS = ("PCNN", "BGWA", "EA")
PAD = 0
FAR = 30
"""Distances to an entity are clipped to this many words."""

_POSITION, _FILTERS, _STATE, _ATTENTION = 5, 128, 64, 64
_NEVER = -1e4


class Attention(nn.Module):
    """softmax(r · tanh(A x)) over a sentence's words."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(inputs, _ATTENTION), nn.Tanh(), nn.Linear(_ATTENTION, 1))

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        return self.score(states)[..., 0].masked_fill(~real, _NEVER).softmax(1)


class BagNetwork(nn.Module):
    vectors: Tensor  # [vocabulary, size]: pre-trained, and never changed

    def __init__(self, kind: str, vectors: Tensor, classes: int) -> None:
        super().__init__()
        self.kind = kind
        self.register_buffer("vectors", vectors)
        self.positions = nn.ModuleList(nn.Embedding(2 * FAR + 1, _POSITION) for _ in range(2))
        self.dropout = nn.Dropout(0.3)
        width = vectors.shape[1] + 2 * _POSITION
        if kind == "BGWA":
            self.gru = nn.GRU(width, _STATE, batch_first=True, bidirectional=True)
            self.attention = nn.ModuleList([Attention(2 * _STATE)])
            pooled = 2 * _STATE
        else:
            self.convolution = nn.Conv1d(width, _FILTERS, 3, padding=1)
            entities = range(2 if kind == "EA" else 0)
            self.attention = nn.ModuleList(Attention(width + vectors.shape[1]) for _ in entities)
            pooled = _FILTERS + len(entities) * width
        self.out = nn.Sequential(nn.Tanh(), nn.Dropout(0.5), nn.Linear(3 * pooled, classes))

    def forward(self, ids: Tensor, distances: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Ids `[batch, words]` and signed distances to each entity `[batch, words, 2]`, zero inside it.

        Gives logits `[batch, classes]`, and each attention's weights `[batch, words]`.
        """
        real, vectors = ids != PAD, self.vectors[ids]
        places = [embed(distances[..., k] + FAR) for k, embed in enumerate(self.positions)]
        x = torch.cat([self.dropout(vectors), *places], -1) * real[..., None]
        piece = (distances > 0).sum(-1)  # Up to the first entity's end, up to the second's, and the rest.
        pieces = [real & (piece == n) for n in range(3)]

        def pool(states: Tensor) -> Tensor:
            maxima = (states.masked_fill(~inside[..., None], _NEVER).max(1).values for inside in pieces)
            return torch.cat([each * (each > _NEVER) for each in maxima], -1)

        def attended(states: Tensor, weights: Tensor) -> Tensor:
            # Weights that average 1, rather than sum to it, train in a few hundred steps.
            return pool(states * (weights * real.sum(1, keepdim=True))[..., None])

        if self.kind == "BGWA":
            packed = pack_padded_sequence(x, real.sum(1), batch_first=True, enforce_sorted=False)
            states = pad_packed_sequence(self.gru(packed)[0], batch_first=True)[0]
            weights = [self.attention[0](states, real)]
            return self.out(attended(states, weights[0])), weights
        parts, weights = [pool(self.convolution(x.mT).mT)], []
        for k, attention in enumerate(self.attention):
            inside = ((distances[..., k] == 0) & real).float()
            entity = (inside / inside.sum(1, keepdim=True))[:, None] @ vectors  # [batch, 1, size]
            weights.append(attention(torch.cat([x, entity.expand_as(vectors)], -1), real))
            parts.append(attended(x, weights[-1]))
        return self.out(torch.cat(parts, -1)), weights
