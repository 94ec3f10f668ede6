"""TagPrime's acceleration: the lower layers read a text once for all its roles, and each role once."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from askrel.errors import AskrelError
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.fitting import training_precision
from askrel.rcmodel.network import Network
from askrel.rcmodel.priming import SplitWindow
from askrel.rcmodel.runtime import best_device, load_runtime
from askrel.rcmodel.torch_runtime import TorchRuntime, usable
from askrel.rcmodel.windows import Ints, Window, pad

_FAMILIES = ("bert", "roberta", "xlm-roberta")  # Their layers need no positions.


class SplitRuntime(TorchRuntime):
    """Runs `whole`'s network with its `lower` lowest layers split."""

    network: Network

    def __init__(self, whole: TorchRuntime, lower: int) -> None:
        super().__init__(whole.network, whole.cutter, precision=whole.precision)
        self.lower = lower
        if self.network.encoder.config.model_type not in _FAMILIES:
            raise AskrelError(f"This model cannot be split. Start from one of {', '.join(_FAMILIES)}.")
        if lower >= (layers := len(self.network.blocks())):
            raise AskrelError(f"The model has {layers} layers, so {lower} cannot be split. Split fewer.")

    def forward(self, windows: Sequence[Window]) -> Tensor:
        roles = [(w.role_ids, w.role_start) if isinstance(w, SplitWindow) else ((0,), 1) for w in windows]
        with self.kernels(max(len(w.ids) for w in windows)):
            text, in_text = self._apart([np.stack([w.ids, w.segments], 1) for w in windows])
            role, in_role = self._apart([np.stack([ids, np.zeros_like(ids)], 1) for ids, _ in roles])
            first = min(start for _, start in roles)  # The special tokens before it are not needed again.
            starts = self.tensor([start for _, start in roles])[:, None]
            in_role = in_role & (torch.arange(role.shape[1], device=self.device) >= starts)
            hidden = torch.cat([text, role[:, first:]], 1)
            mask = torch.cat([in_text, in_role[:, first:]], 1)
            for block in self.network.blocks()[self.lower :]:
                hidden = block(hidden, mask[:, None, None])
        return self.network.head(hidden[:, : text.shape[1]].float())

    def _apart(self, rows: Sequence[Ints]) -> tuple[Tensor, Tensor]:
        """The lower layers' output and mask, for rows of `[tokens, (id, segment)]`. Like rows run once."""
        distinct = {row.tobytes(): row for row in rows}
        order = {key: index for index, key in enumerate(distinct)}
        padded = self.tensor(pad(list(distinct.values())))
        mask = self.tensor(pad([np.ones(len(row), dtype=bool) for row in distinct.values()]))
        hidden = self.network.encoder.embeddings(input_ids=padded[..., 0], token_type_ids=padded[..., 1])
        for block in self.network.blocks()[: self.lower]:
            hidden = block(hidden, mask[:, None, None])
        again = self.tensor([order[row.tobytes()] for row in rows])
        return hidden[again], mask[again]


def load_split(
    checkpoint: Checkpoint, lower: int, *, device: str | None, precision: str | None, threads: int | None
) -> SplitRuntime:
    """A split network runs in torch, by default in bf16 where the hardware has it."""
    device = device or best_device()
    if precision == "int8":
        raise AskrelError("A tagger with a split encoder has no int8 form. Use bf16 or fp32.")
    precision = precision or training_precision(usable(device))
    whole = load_runtime(checkpoint, device=device, precision=precision, threads=threads)
    assert isinstance(whole, TorchRuntime)
    return SplitRuntime(whole, lower)
