"""Train a reader on examples, and write a folder that `Reader` loads."""

import hashlib
import logging
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from askrel.errors import AskrelError, OnProgress
from askrel.rcmodel.adapter import save_adapter, unfreeze
from askrel.rcmodel.card import Card
from askrel.rcmodel.checkpoint import STOCK, Checkpoint
from askrel.rcmodel.fitting import fit, training_precision
from askrel.rcmodel.loss import answer_spans, span_set_loss, targets
from askrel.rcmodel.network import load_cutter, load_network
from askrel.rcmodel.reader import Reader
from askrel.rcmodel.runtime import best_device
from askrel.rcmodel.torch_runtime import TorchRuntime, usable
from askrel.rcmodel.windows import Cutter, Window, batches, pad
from askrel.records import Example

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
    """Train, keeping the weights that `score` likes best. After a kill, the same call goes on where it was."""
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
    best = fit(
        network,
        plan_batches([len(window.ids) for window, _ in lessons], settings),
        lambda batch: lesson_loss(runtime, [lessons[index] for index in batch]),
        learning_rate=settings.learning_rate or (4e-4 if settings.rank else 5e-5),
        state_file=state_file,
        seed=settings.seed,
        score=(lambda: score(Reader.from_runtime(runtime))) if score else None,
        checks=settings.checks,
        on_progress=on_progress,
    )

    seen = {name for example in examples for name in (example.relation.lower(), example.wikidata) if name}
    card = Card(
        base=start.base_name,
        base_digest=start.base_digest,
        base_revision=start.revision,
        data=dict(Counter(example.source or "examples" for example in examples)),
        relations_seen=sorted(seen.union(start.card.relations_seen if start.card else ())),
        figures={} if best is None else {"dev": best},
        settings={key: value for key, value in asdict(settings).items() if key not in ("base", "device")},
    )
    save_adapter(network, start, out)
    card.save(out)
    (out / "README.md").write_text(card.markdown(), "utf-8")
    for stale in out.glob("resume-*"):
        stale.unlink()
    return card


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


def lesson_loss(runtime: TorchRuntime, lessons: Sequence[Lesson]) -> torch.Tensor:
    windows = [window for window, _ in lessons]
    return span_set_loss(
        runtime.forward(windows),
        null=runtime.tensor([window.null for window in windows]),
        tokens=runtime.tensor(pad([window.tokens for window in windows])),
        words=runtime.tensor([len(window.tokens) for window in windows]),
        counts=runtime.tensor(pad([counts for _, counts in lessons])),
    ).mean()


def _run_key(lessons: Iterable[Lesson], settings: Settings, start: Checkpoint) -> str:
    """Names the saved state, so that a run with other data or settings never resumes from it."""
    digest = hashlib.sha256(f"{settings}{start.digest}".encode())
    for window, counts in lessons:
        digest.update(window.ids.tobytes() + counts.tobytes())
    return digest.hexdigest()[:16]
