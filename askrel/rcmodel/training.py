"""What training a reader, a classifier and a tagger share: settings, batches, resuming, and the folder."""

import hashlib
import math
import random
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout
from safetensors.torch import save
from torch import Tensor

from askrel.errors import AskrelError, OnProgress
from askrel.files import drafting
from askrel.rcmodel.adapter import changes, lighten, save_adapter, unfreeze
from askrel.rcmodel.card import ADAPTER, Card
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

    @contextmanager
    def running(self) -> Iterator[None]:
        """Around `fit` and `save`: no other training may use the folder meanwhile."""
        self.out.mkdir(parents=True, exist_ok=True)
        lock = self.out / "resume-lock"
        try:
            with FileLock(lock).acquire(blocking=False):
                yield
        except Timeout:
            raise AskrelError(f"{self.out}: another training is writing here. Name another folder.") from None
        with suppress(OSError):
            lock.unlink()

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

    def save(
        self,
        *,
        adapter: Mapping[str, Tensor] | None = None,
        parts: Mapping[str, torch.nn.Module] | None = None,
        **fields: Any,
    ) -> Card:
        """Finish the folder. A model that it holds is replaced only when all the new files are written.

        `adapter` is by default the network's changes, `parts` are further modules by file name, and `fields`
        are the card's, other than its base and settings.
        """
        settings = asdict(self.settings)
        card = Card(
            base=self.start.base_name,
            base_digest=self.start.base_digest,
            base_revision=self.start.revision,
            settings={key: value for key, value in settings.items() if key not in ("base", "device")},
            **fields,
        )
        with drafting(self.out / ADAPTER) as (draft, _):
            draft.mkdir()
            save_adapter(adapter or changes(self.network), self.start, draft)
            for name, part in (parts or {}).items():
                (draft / name).write_bytes(save(part.cpu().state_dict()))
            card.save(draft)
            (draft / "README.md").write_text(card.markdown(), "utf-8")
            for path in list(draft.iterdir()):
                path.replace(self.out / path.name)
        for state in self.out.glob("resume-*.pt"):
            state.unlink()
        for abandoned in self.out.glob(".*.tmp"):  # The drafts of a run that was killed.
            shutil.rmtree(abandoned, ignore_errors=True)
        return card


def plan_batches(lengths: Sequence[int], settings: Settings) -> list[list[int]]:
    """Every step's lessons: shuffled anew each epoch, and of like length within a batch."""
    rng = random.Random(settings.seed)
    plan: list[list[int]] = []
    for share in epoch_shares(settings.epochs):
        order = rng.sample(range(len(lengths)), max(1, round(share * len(lengths))))
        groups = batches([lengths[index] for index in order], settings.batch_tokens)
        rng.shuffle(groups)
        plan += [[order[index] for index in group] for group in groups]
    return plan


def epoch_shares(epochs: float) -> list[float]:
    """The share of the lessons that each epoch reads: 2.5 is 1, 1 and 0.5."""
    return [min(1.0, epochs - done) for done in range(math.ceil(epochs))]
