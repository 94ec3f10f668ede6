"""The optimisation loop that every askrel model trains in: schedule, selection on dev, and resuming."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile, ZipFile

import torch
from torch import Tensor

from askrel.errors import AskrelError, OnProgress
from askrel.files import replacing

Batch = TypeVar("Batch")

_SAVE_EVERY = 30  # seconds
_SAVING_SHARE = 0.03  # A large model is saved less often, so that saving takes no more of the time.
_WARM_UP = 0.06


def training_precision(device: torch.device) -> str:
    """bf16 where the hardware has it."""
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    return "bf16" if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else "fp32"


def fit(
    module: torch.nn.Module,
    plan: Sequence[Batch],
    loss: Callable[[Batch], Tensor],
    *,
    learning_rate: float,
    state_file: Path,
    seed: int = 0,
    score: Callable[[], float] | None = None,
    checks: int = 4,
    on_progress: OnProgress | None = None,
) -> float | None:
    """Take one step for each batch of the plan, going on from `state_file` if it exists.

    With `score`, which is called `checks` times, the module ends with its best weights and that score is
    returned. A resumed run takes the same steps, with the same dropout, as an unbroken one.
    """
    trained = {name: weight for name, weight in module.named_parameters() if weight.requires_grad}
    on_gpu = next(module.parameters()).is_cuda
    optimizer = torch.optim.AdamW(
        trained.values(), learning_rate, (0.9, 0.98), weight_decay=0.01, fused=on_gpu
    )
    done, best_score, best = 0, None, None
    if state := _load(state_file):
        done, best_score, best = state["done"], state["best_score"], state["best"]
        module.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])

    def weights() -> dict[str, Tensor]:
        return {name: weight.detach().to("cpu", copy=True) for name, weight in trained.items()}

    check_at = {len(plan) * (n + 1) // checks for n in range(checks)}
    saved = time.monotonic()
    pause = float(_SAVE_EVERY)
    module.train()
    for step in range(done + 1, len(plan) + 1):
        torch.manual_seed(seed * 1_000_003 + step)
        share = (step - 0.5) / len(plan)
        optimizer.param_groups[0]["lr"] = learning_rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
        loss(plan[step - 1]).backward()
        if not torch.nn.utils.clip_grad_norm_(trained.values(), 1.0).isfinite():
            raise AskrelError(f"Training broke down at step {step}. Lower the learning rate.")
        optimizer.step()
        optimizer.zero_grad()
        if score and step in check_at:
            module.eval()
            if (value := float(score())) >= (value if best_score is None else best_score):
                best_score, best = value, weights()
            module.train()
        if (now := time.monotonic()) - saved > pause:
            state = {"done": step, "best_score": best_score, "best": best, "weights": weights()}
            _save(state | {"optimizer": optimizer.state_dict()}, state_file)
            saved = time.monotonic()
            pause = max(_SAVE_EVERY, (saved - now) / _SAVING_SHARE)
        if on_progress:
            on_progress(step, len(plan))
    if best:
        module.load_state_dict(best, strict=False)
    module.eval()
    return best_score


def _save(state: dict[str, Any], path: Path) -> None:
    with replacing(path, "wb") as file:
        try:
            torch.save(state, file)
        except RuntimeError as error:  # torch hides a full disk or a Ctrl-C behind an error of its own.
            raise error.__context__ or error from None


def _load(path: Path) -> dict[str, Any] | None:
    if not path.exists():
        return None
    with suppress(BadZipFile), ZipFile(path) as archive:
        if archive.testzip() is None:  # torch does not check the sums that it writes.
            return torch.load(path, map_location="cpu", weights_only=True)
    logging.getLogger(__name__).warning("%s is damaged, so training starts again.", path)
    return None
