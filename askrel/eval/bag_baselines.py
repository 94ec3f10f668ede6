"""Training PCNN, BGWA and EA on bags. An encoder's embedding table stands in for word2vec."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from askrel.eval.bag_networks import FAR, PAD, BagNetwork
from askrel.eval.bidaf_training import word_vectors
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.fitting import fit
from askrel.rcmodel.training import Settings, plan_batches
from askrel.rcmodel.windows import batches
from askrel.records import Pair
from askrel.text import words

SETTINGS = Settings(epochs=10.0, learning_rate=3e-3, batch_tokens=2048)

_SIZE = 128


class Sentences:
    """Word ids and distances for each of some sentences, and the words' vectors.

    The vectors are cut to the main axes of the `training` sentences' words.
    """

    def __init__(self, training: Iterable[Pair], others: Iterable[Pair], base: str) -> None:
        self._vocabulary = {"": PAD}
        self.rows = {pair: self._row(pair) for pair in training}
        known = len(self._vocabulary)
        self.rows |= {pair: self._row(pair) for pair in others}
        vectors = word_vectors(list(self._vocabulary), Checkpoint.find(base))
        vectors = vectors - vectors[:known].mean(0)
        axes = torch.linalg.eigh(vectors[:known].T @ vectors[:known]).eigenvectors[:, -_SIZE:]
        self.vectors = torch.nn.functional.layer_norm(vectors @ axes, axes.shape[1:])

    def _row(self, pair: Pair) -> tuple[Tensor, Tensor]:
        places, known = words(pair.text), self._vocabulary
        ids = [known.setdefault(pair.text[start:end], len(known)) for start, end in places]
        distances = [_distances(np.array(places), name) for name in (pair.e1, pair.e2)]
        return torch.tensor(ids), torch.tensor(np.stack(distances, 1))

    def run(self, network: BagNetwork, pairs: Sequence[Pair]) -> tuple[Tensor, list[Tensor]]:
        columns = zip(*(self.rows[pair] for pair in pairs), strict=True)
        return network(*(pad_sequence(list(column), batch_first=True) for column in columns))

    @torch.no_grad()
    def probabilities(self, network: BagNetwork, pairs: Sequence[Pair]) -> list[list[float]]:
        found: dict[int, list[float]] = {}
        for batch in batches([len(self.rows[pair][0]) for pair in pairs], 4096):
            logits, _ = self.run(network, [pairs[index] for index in batch])
            found.update(zip(batch, logits.softmax(1).tolist(), strict=True))
        return [found[index] for index in range(len(pairs))]

    @torch.no_grad()
    def attention(self, network: BagNetwork, pair: Pair) -> list[list[float]]:
        """The weight of each word: BGWA has one list, EA one for each entity, and PCNN none."""
        return [weights[0].tolist() for weights in self.run(network, [pair])[1]]


def _distances(places: np.ndarray, name: tuple[int, int]) -> np.ndarray:
    inside = np.flatnonzero((places[:, 0] < name[1]) & (places[:, 1] > name[0]))
    order = np.arange(len(places))
    return (order - order.clip(inside[0], inside[-1])).clip(-FAR, FAR)


def train_baseline(
    kind: str,
    bags: Sequence[tuple[Sequence[Pair], int]],
    sentences: Sentences,
    folder: Path,
    *,
    classes: int,
    settings: Settings,
) -> BagNetwork:
    """Each bag, a list of sentences and a class, trains on the sentence that is surest of its class."""
    torch.manual_seed(settings.seed)
    network = BagNetwork(kind, sentences.vectors, classes)

    def loss(batch: list[int]) -> Tensor:
        chosen = [bags[index] for index in batch]
        logits, _ = sentences.run(network, [pair for pairs, _ in chosen for pair in pairs])
        each = logits.log_softmax(1).split([len(pairs) for pairs, _ in chosen])
        return -torch.stack(
            [own[:, label].max() for own, (_, label) in zip(each, chosen, strict=True)]
        ).mean()

    lengths = [sum(len(sentences.rows[pair][0]) for pair in pairs) for pairs, _ in bags]
    folder.mkdir(parents=True, exist_ok=True)
    state = folder / f"resume-{kind}.pt"
    state.unlink(missing_ok=True)  # Training takes seconds, and the state may be another fold's.
    plan = plan_batches(lengths, settings)
    fit(
        network,
        plan,
        loss,
        learning_rate=settings.learning_rate or 1e-3,
        state_file=state,
        seed=settings.seed,
    )
    state.unlink(missing_ok=True)
    return network
