"""Choose how a network runs, and run it on the CPU's fast path without importing torch."""

import os
import platform
import shutil
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Protocol

from askrel.errors import AskrelError
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.compiled import GRAPH, PROBE, compiled
from askrel.rcmodel.decode import Floats
from askrel.rcmodel.windows import Cutter, Window

PRECISIONS = ("int8", "fp16", "bf16", "fp32")


class Runtime(Protocol):
    cutter: Cutter
    precision: str

    def run(self, windows: Iterable[Window]) -> Iterator[Floats]:
        """Take all the windows, then give each one's logits `[tokens, channels]`, in order."""


class OnnxRuntime:
    """Reads each window alone, one to a core.

    On a CPU that is as fast as batches, needs no padding, and lets no window change another's result.
    """

    precision = "int8"

    def __init__(self, folder: Path, threads: int | None) -> None:
        # Without this, importing it stores a device id and reports to Microsoft, before any call can stop it.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # For when it was already imported.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every window length.
        options.log_severity_level = 4
        probe = onnxruntime.InferenceSession(folder / PROBE, options, providers=["CPUExecutionProvider"])
        if probe.run(None, {"x": [[1.0, 1.0]]})[0].item() < 0.99:
            options.add_session_config_entry("session.x64quantprecision", "1")  # Exact, at half the speed.
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # The fused kernel is the slower one.
            enable_fallback=False,  # It would print to stdout, and try the CPU again.
        )
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.cutter = Cutter.load(folder)
        self._pool = cache(lambda pid: ThreadPoolExecutor(threads or cores()))  # A fork inherits no thread.

    def run(self, windows: Iterable[Window]) -> Iterator[Floats]:
        return self._pool(os.getpid()).map(self._read, windows)

    def _read(self, window: Window) -> Floats:
        return self._session.run(None, {name: getattr(window, name)[None] for name in self._inputs})[0][0]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def best_device() -> str:
    """CUDA or MPS if there is one. Importing torch is slow, so it is asked only where it may say yes."""
    if shutil.which("nvidia-smi") or (platform.system(), platform.machine()) == ("Darwin", "arm64"):
        import torch

        if torch.cuda.is_available():
            return "cuda"
        if torch.backends.mps.is_available():
            return "mps"
    return "cpu"


def load_runtime(
    checkpoint: Checkpoint,
    *,
    device: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
) -> Runtime:
    """By default: half precision on a GPU, int8 on a CPU."""
    if precision not in (None, *PRECISIONS):
        raise AskrelError(f"There is no precision {precision!r}. Choose from {', '.join(PRECISIONS)}.")
    device = device or ("cpu" if precision == "int8" else best_device())
    precision = precision or ("int8" if device == "cpu" else "fp16")
    if precision == "int8":
        if device != "cpu":
            raise AskrelError(f"int8 runs on the CPU only. Use fp16 on {device}.")
        if ((folder := compiled(checkpoint)) / GRAPH).exists():
            return OnnxRuntime(folder, threads)
        precision = "fp32"  # This architecture does not compile.

    from askrel.rcmodel.torch_runtime import TorchRuntime

    return TorchRuntime.load(checkpoint, device=device, precision=precision, threads=threads)
