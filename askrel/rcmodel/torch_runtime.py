"""Run the torch network as it is: on a GPU, during training, and as the reference for the compiled form."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor

from askrel.errors import AskrelError
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.decode import Floats
from askrel.rcmodel.network import load_cutter, load_network
from askrel.rcmodel.windows import Cutter, Window, batches, pad

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}

# cuDNN's attention builds a plan for each new shape, and our batches seldom repeat one.
_ATTENTION = [
    getattr(torch.nn.attention.SDPBackend, name)
    for name in ("FLASH_ATTENTION", "EFFICIENT_ATTENTION", "MATH")
]


class TorchRuntime:
    """Reads windows in batches of like length, sized by tokens."""

    def __init__(self, network: torch.nn.Module, cutter: Cutter, *, precision: str = "fp32") -> None:
        self.network = network
        self.cutter = cutter
        self.precision = precision
        self.device = next(network.parameters()).device

    @classmethod
    def load(
        cls, checkpoint: Checkpoint, *, device: str, precision: str, threads: int | None
    ) -> "TorchRuntime":
        if threads:
            torch.set_num_threads(threads)
        network = load_network(checkpoint).to(usable(device))
        network.encoder.to(DTYPES[precision])
        return cls(network, load_cutter(checkpoint), precision=precision)

    def forward(self, windows: Sequence[Window]) -> Tensor:
        """Logits `[windows, tokens, channels]`, padded."""
        ids = self.tensor(pad([window.ids for window in windows]))
        segments = self.tensor(pad([window.segments for window in windows]))
        lengths = self.tensor([len(window.ids) for window in windows])
        mask = torch.arange(ids.shape[1], device=self.device) < lengths[:, None]
        with self.kernels(ids.shape[1]):
            return self.network(ids, segments, mask.long()).float()

    @contextmanager
    def kernels(self, length: int) -> Iterator[None]:
        """Sets precision and attention. On a CPU, plain attention learns from short windows twice as fast."""
        dtype = DTYPES[self.precision]
        mixed = next(self.network.parameters()).dtype != dtype
        plain = self.device.type == "cpu" and torch.is_grad_enabled() and length <= 160
        with (
            torch.autocast(self.device.type, dtype, enabled=mixed),
            torch.nn.attention.sdpa_kernel(_ATTENTION[-1:] if plain else _ATTENTION),
        ):
            yield

    def tensor(self, array: object) -> Tensor:
        return torch.as_tensor(array).to(self.device, non_blocking=self.device.type == "cuda")

    def run(self, windows: Iterable[Window]) -> Iterator[Floats]:
        every = list(windows)
        results: dict[int, Floats] = {}
        for batch in batches([len(w.ids) for w in every], 2048 if self.device.type == "cpu" else 32768):
            with torch.no_grad():
                logits = self.forward([every[index] for index in batch])
            results.update(zip(batch, logits.cpu().numpy(), strict=True))
        return (results[index][: len(window.ids)] for index, window in enumerate(every))


def usable(device: str) -> torch.device:
    try:
        return torch.empty(0, device=device).device
    except (RuntimeError, AssertionError, ImportError):
        raise AskrelError(
            f"Device {device!r} is not available here. Use cpu, or leave it to askrel."
        ) from None
