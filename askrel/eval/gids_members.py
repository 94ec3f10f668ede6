"""The models of the GIDS table. Each gives a probability for every excerpt and relation.

GIDS's train split is not at hand, so models train on dev, in folds. A dev bag is scored by the model that has
not seen it, which lets the ensemble be fitted on dev too. A test bag gets the mean of the folds' models.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from askrel.data_gen.bags import read_bags
from askrel.errors import OnProgress
from askrel.eval.bag_baselines import Sentences, train_baseline
from askrel.eval.bag_networks import BagNetwork
from askrel.extract.bags.excerpts import Excerpt, excerpts, labelled_pairs
from askrel.extract.bags.heatmap import SENTENCES, Heat, write_heatmap
from askrel.extract.bags.members import hear, members_of
from askrel.extract.bags.scorer import BagScorer, combined, holds
from askrel.extract.classifier import TrainedClassifier
from askrel.querify.schema import Schema
from askrel.rcmodel.checkpoint import SHIPPED
from askrel.rcmodel.fitting import training_precision
from askrel.rcmodel.pair_trainer import train_classifier
from askrel.rcmodel.runtime import best_device
from askrel.rcmodel.training import Settings
from askrel.records import Bag, Pair

FOLDS = 3
CLASSIFIER = Settings(base=str(SHIPPED / "reader"), rank=16, frozen=2, epochs=3.0, learning_rate=6e-4)

_HEATED = 20

Rows = list[list[float]]
"""`[excerpts, relations]`, in the order of a part's bags."""


@dataclass(frozen=True)
class Part:
    """Dev or test."""

    name: str
    bags: list[Bag]
    excerpts: list[list[Excerpt]]
    truth: np.ndarray  # [bags, relations]

    @classmethod
    def read(cls, folder: Path, name: str, schema: Schema) -> "Part":
        bags = read_bags(folder / f"{name}.tsv")
        truth = [[holds(bag, relation) for relation in schema.relations.values()] for bag in bags]
        return cls(name, bags, list(map(excerpts, bags)), np.array(truth))

    @property
    def folds(self) -> np.ndarray:
        return np.arange(len(self.bags)) % FOLDS

    @property
    def classes(self) -> np.ndarray:
        """Each bag's relation, counted from 1; 0 is none."""
        return np.where(self.truth.any(1), self.truth.argmax(1) + 1, 0)

    def pairs(self, rows: Iterable[int] | None = None) -> list[Pair]:
        rows = range(len(self.bags)) if rows is None else rows
        return [excerpt.pair for row in rows for excerpt in self.excerpts[row]]

    def unseen(self, fold: int) -> list[Pair]:
        """What a fold's model is asked: of dev, only the bags that it was trained without."""
        return self.pairs(np.flatnonzero(self.folds == fold) if self.name == "dev" else None)

    def by_bag(self, rows: Rows, *, surest: bool = False) -> np.ndarray:
        """`[bags, relations]`: the combined evidence, or the surest excerpt's. With no excerpt it is 0."""
        scores, rest = np.zeros(self.truth.shape), iter(rows)
        for row, found in enumerate(self.excerpts):
            for n, each in enumerate(zip(*islice(rest, len(found)), strict=True)):
                scores[row, n] = max(each) if surest else combined(found, each)
        return scores


def cross_scored(part: Part, folds: Sequence[Rows]) -> Rows:
    """The folds' rows as one. A dev excerpt whose fold was not run has NaN."""
    if part.name != "dev":
        return np.mean(folds, 0).tolist()
    owners = np.repeat(part.folds, list(map(len, part.excerpts)))
    scores = np.full((len(owners), part.truth.shape[1]), np.nan)
    for fold, rows in enumerate(folds):
        scores[owners == fold] = rows
    return scores.tolist()


def zero_shot(part: Part, schema: Schema, on_progress: OnProgress) -> list[Rows]:
    """The rows of each relation's first template, of its second, and so on."""
    scorer = BagScorer(schema)
    heard = [known for reading in scorer.read(part.bags, on_progress=on_progress) for known in reading.heard]
    slots = zip(*scorer.members.values(), strict=True)
    return [[[known[member] for member in slot] for known in heard] for slot in slots]


def train_fold(dev: Part, fold: int, out: Path, settings: Settings, on_progress: OnProgress) -> None:
    pairs = labelled_pairs(dev.bags[row] for row in np.flatnonzero(dev.folds != fold))
    train_classifier(pairs, out, settings=settings, on_progress=on_progress)


def classified(part: Part, fold: int, schema: Schema, model: Path) -> Rows:
    precision = training_precision(torch.device(best_device()))  # Compiling to int8 would cost more.
    models = {"": TrainedClassifier.load(model, precision=precision)}
    members = [member for relation in schema.relations.values() for member in members_of(relation, models)]
    return [[known[member] for member in members] for known in hear(part.unseen(fold), members, models)]


@dataclass
class Baseline:
    """PCNN, BGWA or EA, trained when it is first asked. Those with attention leave a heat map in `folder`."""

    kind: str
    dev: Part
    sentences: Callable[[], Sentences]
    settings: Settings
    folder: Path

    @cached_property
    def networks(self) -> list[BagNetwork]:
        dev, classes = self.dev, self.dev.truth.shape[1] + 1
        bags = [(dev.pairs([row]), label) for row, label in enumerate(dev.classes.tolist())]
        folds = (
            [bag for bag, own in zip(bags, dev.folds != n, strict=True) if own and bag[0]]
            for n in range(FOLDS)
        )
        return [
            train_baseline(
                self.kind, each, self.sentences(), self.folder, classes=classes, settings=self.settings
            )
            for each in folds
        ]

    def __call__(self, part: Part) -> Rows:
        if part is self.dev and len(self.networks[0].attention):
            sections = map(self._attention, np.flatnonzero(part.folds == 0)[:_HEATED])
            legend = f"{self.kind}'s attention on dev bags that it was not trained on."
            write_heatmap(sections, self.folder / f"attention-{self.kind}.html", legend=legend)
        folds = (self.sentences().probabilities(each, part.unseen(n)) for n, each in enumerate(self.networks))
        return cross_scored(part, [[row[1:] for row in rows] for rows in folds])

    def _attention(self, row: int) -> tuple[str, list[Heat]]:
        bag = self.dev.bags[row]
        captions = ["Words"] if self.kind == "BGWA" else ["For the subject", "For the object"]
        heats = [
            Heat(caption, pair, weights)
            for pair in self.dev.pairs([row])[:SENTENCES]
            for caption, weights in zip(
                captions, self.sentences().attention(self.networks[0], pair), strict=True
            )
        ]
        return f"{bag.subject} · {', '.join(sorted(bag.labels or ['NA']))} · {bag.object}", heats
