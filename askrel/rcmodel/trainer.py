"""Train a reader on examples, and write a folder that `Reader` loads."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from askrel.errors import AskrelError, OnProgress
from askrel.rcmodel.adapter import blend, changes
from askrel.rcmodel.card import Card
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.fitting import training_precision
from askrel.rcmodel.loss import answer_spans, span_set_loss, targets, word_scores
from askrel.rcmodel.network import load_cutter, load_network
from askrel.rcmodel.reader import Reader
from askrel.rcmodel.torch_runtime import TorchRuntime
from askrel.rcmodel.training import Settings, Training, plan_batches
from askrel.rcmodel.windows import Cutter, Window, pad
from askrel.records import Example

BLENDS = (1.0, 0.85, 0.7, 0.55)
"""The shares of the change from the starting weights that are tried on dev."""

Lesson = tuple[Window, NDArray[np.float32]]
"""A window and its `targets`."""


def train(
    examples: Sequence[Example],
    out: Path,
    *,
    settings: Settings,
    score: Callable[[Reader], float] | None = None,
    on_progress: OnProgress | None = None,
) -> Card:
    """Train, keeping the weights that `score` likes best. After a kill, the same call resumes."""
    if not any(example.answers for example in examples):
        raise AskrelError("No training example has an answer. Add positives: rows with one or more answers.")
    training = Training(out, settings, channels=3, keep_head=True)
    start, runtime = training.start, training.runtime
    lessons = make_lessons(examples, training.cutter)
    with training.running():
        training.fit(
            plan_batches([len(window.ids) for window, _ in lessons], settings),
            lambda batch: span_set_loss(*read_lessons(runtime, [lessons[index] for index in batch])).mean(),
            data=(window.ids.tobytes() + counts.tobytes() for window, counts in lessons),
            score=(lambda: score(Reader.from_runtime(runtime))) if score else None,
            on_progress=on_progress,
        )
        adapter, figures = changes(training.network), {}
        if score:
            figures["dev"], figures["blend"], adapter = best_blend(adapter, start, training.device, score)
        return training.save(
            adapter=adapter,
            data=dict(Counter(example.source or "examples" for example in examples)),
            relations_seen=sorted(
                relations_of(examples).union(start.card.relations_seen if start.card else ())
            ),
            figures=figures,
        )


def relations_of(examples: Iterable[Example]) -> set[str]:
    return {name for example in examples for name in (example.relation.lower(), example.wikidata) if name}


def make_lessons(examples: Iterable[Example], cutter: Cutter) -> list[Lesson]:
    lessons, lost = [], 0
    for example in examples:
        if (spans := answer_spans(example)) is None:
            lost += 1
        else:
            lessons += [(w, targets(w, spans)) for w in cutter.windows(example.question, example.text)]
    if not any(counts.any() for _, counts in lessons):
        raise AskrelError(
            "No training example has an answer that is in its text. Check the answers' spelling."
        )
    if lost:
        logging.getLogger(__name__).warning("Left out %d examples whose answers are not in their text.", lost)
    return lessons


def read_lessons(runtime: TorchRuntime, lessons: Sequence[Lesson]) -> tuple[Tensor, Tensor, Tensor]:
    """The arguments of `span_set_loss`."""
    windows = [window for window, _ in lessons]
    null = runtime.tensor([window.null for window in windows])
    tokens = runtime.tensor(pad([window.tokens for window in windows]))
    words = runtime.tensor([len(window.tokens) for window in windows])
    counts = runtime.tensor(pad([counts for _, counts in lessons]))
    return word_scores(runtime.forward(windows), null, tokens), words, counts


def best_blend(
    adapter: Mapping[str, Tensor], start: Checkpoint, device: torch.device, score: Callable[[Reader], float]
) -> tuple[float, float, dict[str, Tensor]]:
    """The best score over `BLENDS`, with its share and adapter."""
    cutter, trials = load_cutter(start), []
    for share in BLENDS:
        network = load_network(start, untrained=True)
        network.adapt(blended := blend(adapter, network, share))
        runtime = TorchRuntime(network.to(device), cutter, precision=training_precision(device))
        trials.append((float(score(Reader.from_runtime(runtime))), share, blended))
    return max(trials, key=lambda trial: trial[:2])
