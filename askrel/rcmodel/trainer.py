"""Train a reader on examples, and write a folder that `Reader` loads."""

import hashlib
import logging
import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from askrel.errors import AskrelError, OnProgress
from askrel.rcmodel.adapter import blend, changes, save_adapter, unfreeze
from askrel.rcmodel.card import Card
from askrel.rcmodel.checkpoint import STOCK, Checkpoint
from askrel.rcmodel.fitting import fit, training_precision
from askrel.rcmodel.loss import answer_spans, span_set_loss, targets, word_scores
from askrel.rcmodel.network import load_cutter, load_network
from askrel.rcmodel.reader import Reader
from askrel.rcmodel.runtime import best_device
from askrel.rcmodel.torch_runtime import TorchRuntime, usable
from askrel.rcmodel.windows import Cutter, Window, batches, pad
from askrel.records import Example

BLENDS = (1.0, 0.85, 0.7, 0.55)
"""The shares of the change from the starting weights that are tried on dev."""

Lesson = tuple[Window, NDArray[np.float32]]
"""A window and its `targets`."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    base: str = STOCK
    """A hub name or folder: a QA checkpoint, a bare encoder, or a trained reader."""
    rank: int | None = 16
    """The rank of LoRA; None trains the layers in full."""
    epochs: float = 1.0
    learning_rate: float | None = None
    """By default 4e-4 with LoRA and 5e-5 without."""
    batch_tokens: int = 1024
    checks: int = 4
    """How many times the scoring callback is asked."""
    seed: int = 0
    device: str | None = None


def train(
    examples: Sequence[Example],
    out: Path,
    *,
    settings: Settings,
    score: Callable[[Reader], float] | None = None,
    on_progress: OnProgress | None = None,
) -> Card:
    """Train, keeping the weights that `score` likes best. After a kill, the same call resumes."""
    if not examples:
        raise AskrelError("There are no training examples. Check the data and the split.")
    if not any(example.answers for example in examples):
        raise AskrelError("No training example has an answer. Add positives: rows with one or more answers.")
    start = Checkpoint.find(settings.base)
    if out.resolve() in (start.base.resolve(), start.trained):
        raise AskrelError(f"{out} is the model that training starts from. Write to another folder.")
    device = usable(settings.device or best_device())
    cutter = load_cutter(start)
    lessons = make_lessons(examples, cutter)

    torch.manual_seed(settings.seed)
    network = load_network(start, untrained=True)
    network.resize_head(3)
    unfreeze(network, settings.rank)
    runtime = TorchRuntime(network.to(device), cutter, precision=training_precision(device))

    out.mkdir(parents=True, exist_ok=True)
    state_file = out / f"resume-{_run_key(lessons, settings, start)}.pt"
    fit(
        network,
        plan_batches([len(window.ids) for window, _ in lessons], settings),
        lambda batch: span_set_loss(*read_lessons(runtime, [lessons[index] for index in batch])).mean(),
        learning_rate=settings.learning_rate or (4e-4 if settings.rank else 5e-5),
        state_file=state_file,
        seed=settings.seed,
        score=(lambda: score(Reader.from_runtime(runtime))) if score else None,
        checks=settings.checks,
        on_progress=on_progress,
    )

    adapter, figures = changes(network), {}
    if score:
        figures["dev"], figures["blend"], adapter = best_blend(adapter, start, device, score)

    seen = relations_of(examples)
    card = Card(
        base=start.base_name,
        base_digest=start.base_digest,
        base_revision=start.revision,
        data=dict(Counter(example.source or "examples" for example in examples)),
        relations_seen=sorted(seen.union(start.card.relations_seen if start.card else ())),
        figures=figures,
        settings={key: value for key, value in asdict(settings).items() if key not in ("base", "device")},
    )
    save_adapter(adapter, start, out)
    card.save(out)
    (out / "README.md").write_text(card.markdown(), "utf-8")
    for stale in out.glob("resume-*"):
        stale.unlink()
    return card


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


def plan_batches(lengths: Sequence[int], settings: Settings) -> list[list[int]]:
    """Every step's lessons: shuffled anew each epoch, and of like length within a batch."""
    rng = random.Random(settings.seed)
    plan: list[list[int]] = []
    for epoch in range(int(np.ceil(settings.epochs))):
        share = min(1.0, settings.epochs - epoch)
        order = rng.sample(range(len(lengths)), max(1, round(share * len(lengths))))
        groups = batches([lengths[index] for index in order], settings.batch_tokens)
        rng.shuffle(groups)
        plan += [[order[index] for index in group] for group in groups]
    return plan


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


def _run_key(lessons: Iterable[Lesson], settings: Settings, start: Checkpoint) -> str:
    """Names the saved state, so that a run with other data or settings never resumes from it."""
    digest = hashlib.sha256(f"{settings}{start.digest}".encode())
    for window, counts in lessons:
        digest.update(window.ids.tobytes() + counts.tobytes())
    return digest.hexdigest()[:16]
