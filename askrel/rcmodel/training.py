"""What training a reader, a classifier and a tagger share: settings, batches, resuming, and the folder."""

import hashlib
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from askrel.errors import AskrelError, OnProgress
from askrel.rcmodel.adapter import lighten, save_adapter, unfreeze
from askrel.rcmodel.card import Card
from askrel.rcmodel.checkpoint import STOCK, Checkpoint
from askrel.rcmodel.fitting import fit, training_precision
from askrel.rcmodel.network import load_cutter, load_network
from askrel.rcmodel.runtime import best_device
from askrel.rcmodel.torch_runtime import DTYPES, TorchRuntime, usable
from askrel.rcmodel.windows import batches


@dataclass(frozen=True, kw_only=True)
class Settings:
    base: str = STOCK
    """A hub name or folder: a QA checkpoint, a bare encoder, or a trained reader."""
    rank: int | None = 16
    """The rank of LoRA; None trains the layers in full."""
    frozen: int = 0
    """How many of the lowest layers stay as they are."""
    epochs: float = 1.0
    learning_rate: float | None = None
    """By default 4e-4 with LoRA and 5e-5 without."""
    batch_tokens: int = 1024
    checks: int = 4
    """How many times the scoring callback is asked."""
    seed: int = 0
    device: str | None = None


class Training:
    """A network with a head of `channels` logits a token, on its way from `settings.base` to folder `out`."""

    def __init__(self, out: Path, settings: Settings, *, channels: int, keep_head: bool = False) -> None:
        self.out, self.settings = out, settings
        self.start = Checkpoint.find(settings.base)
        if out.resolve() in (self.start.base.resolve(), self.start.trained):
            raise AskrelError(f"{out} is the model that training starts from. Write to another folder.")
        self.device = usable(settings.device or best_device())
        self.cutter = load_cutter(self.start)
        precision = training_precision(self.device)

        torch.manual_seed(settings.seed)
        self.network = load_network(self.start, untrained=True)
        if keep_head:
            self.network.resize_head(channels)
        else:
            self.network.head = torch.nn.Linear(self.network.head.in_features, channels)
        unfreeze(self.network, settings.rank, frozen=settings.frozen)
        if settings.frozen:
            lighten(self.network, settings.frozen, DTYPES[precision])
        self.runtime = TorchRuntime(self.network.to(self.device), self.cutter, precision=precision)

    def fit(
        self,
        plan: Sequence[list[int]],
        loss: Callable[[list[int]], Tensor],
        *,
        data: Iterable[bytes],
        module: torch.nn.Module | None = None,
        score: Callable[[], float] | None = None,
        on_progress: OnProgress | None = None,
    ) -> float | None:
        """`fitting.fit` on the network, or on a `module` that holds it.

        `data` is the lessons' content. It names the saved state, so that no other run resumes from it.
        """
        digest = hashlib.sha256(f"{self.settings}{self.start.digest}{plan}".encode())
        for piece in data:
            digest.update(piece)
        self.out.mkdir(parents=True, exist_ok=True)
        return fit(
            module or self.network,
            plan,
            loss,
            learning_rate=self.settings.learning_rate or (4e-4 if self.settings.rank else 5e-5),
            state_file=self.out / f"resume-{digest.hexdigest()[:16]}.pt",
            seed=self.settings.seed,
            score=score,
            checks=self.settings.checks,
            on_progress=on_progress,
        )

    def save(self, adapter: Mapping[str, Tensor], **fields: Any) -> Card:
        """Finish the folder. `fields` are the card's, other than its base and settings."""
        settings = asdict(self.settings)
        card = Card(
            base=self.start.base_name,
            base_digest=self.start.base_digest,
            base_revision=self.start.revision,
            settings={key: value for key, value in settings.items() if key not in ("base", "device")},
            **fields,
        )
        save_adapter(adapter, self.start, self.out)
        card.save(self.out)
        (self.out / "README.md").write_text(card.markdown(), "utf-8")
        for stale in self.out.glob("resume-*"):
            stale.unlink()
        return card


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
