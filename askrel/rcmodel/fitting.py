"""The optimisation loop that every askrel model trains in: schedule, selection on dev, and resuming."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor

from askrel.errors import OnProgress

Batch = TypeVar("Batch")

_SAVE_EVERY = 30  # seconds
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
    if state_file.exists():
        state = torch.load(state_file, map_location="cpu", weights_only=True)
        done, best_score, best = state["done"], state["best_score"], state["best"]
        module.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])

    check_at = {len(plan) * (n + 1) // checks for n in range(checks)}
    saved = time.monotonic()
    pause = float(_SAVE_EVERY)
    module.train()
    for step in range(done + 1, len(plan) + 1):
        torch.manual_seed(seed * 1_000_003 + step)
        share = (step - 0.5) / len(plan)
        optimizer.param_groups[0]["lr"] = learning_rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
        loss(plan[step - 1]).backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if score and step in check_at:
            module.eval()
            if (value := float(score())) >= (value if best_score is None else best_score):
                best_score, best = (
                    value,
                    {name: w.detach().to("cpu", copy=True) for name, w in trained.items()},
                )
            module.train()
        if (now := time.monotonic()) - saved > pause:
            state = {
                "done": step,
                "best_score": best_score,
                "best": best,
                "optimizer": optimizer.state_dict(),
            }
            draft = state_file.with_suffix(".draft")
            torch.save({**state, "weights": {name: w.detach() for name, w in trained.items()}}, draft)
            draft.replace(state_file)
            saved = time.monotonic()
            pause = max(_SAVE_EVERY, 30 * (saved - now))  # A large model's saves take at most 3% of the time.
        if on_progress:
            on_progress(step, len(plan))
    if best:
        module.load_state_dict(best, strict=False)
    module.eval()
    return best_score
