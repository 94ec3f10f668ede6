"""Train a classifier on labelled pairs, and write a folder that `TrainedClassifier` loads."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor

from askrel.errors import AskrelError, OnProgress
from askrel.marks import directed, parse_label
from askrel.rcmodel.card import CLASSIFIER, Card
from askrel.rcmodel.pairs import label_map, labels_of, mark, probabilities
from askrel.rcmodel.training import Settings, Training, plan_batches
from askrel.rcmodel.windows import pad
from askrel.records import OTHER, Pair

SETTINGS = Settings(
    base="FacebookAI/xlm-roberta-base", rank=32, frozen=4, epochs=4.0, learning_rate=5e-4, batch_tokens=640
)
MAX_RELATIONS = 1000
_MAX_COPIES = 10


def train_classifier(
    pairs: Sequence[Pair],
    out: Path,
    *,
    settings: Settings,
    oversample: bool = False,
    dev: Sequence[Pair] = (),
    score: Callable[[list[str]], float] | None = None,
    on_progress: OnProgress | None = None,
) -> Card:
    """Train, keeping the weights whose labels for `dev` `score` likes best. The same call resumes."""
    parsed = [parse_label(pair.label or OTHER) for pair in pairs]
    relations = sorted({relation for relation, _ in parsed} - {OTHER})
    if not 0 < len(relations) <= MAX_RELATIONS:
        raise AskrelError(
            f"The training pairs have {len(relations):,} relations. Label them with 1 to {MAX_RELATIONS:,}."
        )
    labels = labels_of(relations)
    training = Training(out, settings, channels=3 * (len(relations) + 1))
    runtime = training.runtime
    marked = [mark(pair, training.cutter) for pair in pairs]
    gold = [labels.index(name if name == OTHER else directed(name, backward=back)) for name, back in parsed]
    order = oversampled([name for name, _ in parsed]) if oversample else range(len(pairs))
    plan = plan_batches([len(marked[index].window.ids) for index in order], settings)
    to_labels = runtime.tensor(label_map(len(relations)))

    def loss(batch: list[int]) -> Tensor:
        logits = runtime.forward([marked[index].window for index in batch])  # [pairs, tokens, channels]
        pooling = runtime.tensor(pad([marked[index].pooling for index in batch]))  # [pairs, tokens, 3]
        wanted = runtime.tensor([gold[index] for index in batch])
        pooled = (pooling.mT @ logits).flatten(1)
        return torch.nn.functional.cross_entropy(pooled @ to_labels, wanted, label_smoothing=0.05)

    def dev_labels() -> list[str]:
        return [labels[row.argmax()] for row in probabilities(dev, runtime, len(relations))]

    with training.running():
        best = training.fit(
            [[order[index] for index in batch] for batch in plan],
            loss,
            data=[*(each.window.ids.tobytes() for each in marked), repr((labels, gold)).encode()],
            score=(lambda: score(dev_labels())) if score and dev else None,
            on_progress=on_progress,
        )
        return training.save(
            task=CLASSIFIER,
            data=dict(sorted(Counter(name for name, _ in parsed).items())),
            relations_seen=relations,
            details={"relations": relations, "oversampled": oversample},
            figures={} if best is None else {"dev": best},
        )


def oversampled(classes: Sequence[str]) -> list[int]:
    """Indexes in which each class is repeated to the size of the largest, or at most `_MAX_COPIES` times."""
    members: dict[str, list[int]] = {}
    for index, name in enumerate(classes):
        members.setdefault(name, []).append(index)
    largest = max(map(len, members.values()))
    return [index for group in members.values() for index in (group * _MAX_COPIES)[:largest]]
