"""The cache of compiled networks, keyed by weights and library versions."""

import hashlib
import logging
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from askrel.errors import AskrelError
from askrel.rcmodel.checkpoint import Checkpoint

GRAPH = "network.onnx"
PROBE = "overflow.onnx"
REFUSED = 3
"""The compiler's exit status when its last line is a message for the user."""

_MAX_BYTES = 4 << 30
_FORMAT = 3  # Raise it when `compile.py` or `network.py` would give another graph.


def cache_folder(checkpoint: Checkpoint) -> Path:
    """Where the checkpoint's compiled form is, or will be."""
    from platformdirs import user_cache_path

    versions = [version(name) for name in ("torch", "transformers", "onnxruntime")]
    key = hashlib.sha256(repr([_FORMAT, checkpoint.digest, versions]).encode()).hexdigest()[:24]
    return Path(os.environ.get("ASKREL_CACHE") or user_cache_path("askrel")) / key


def build(checkpoint: Checkpoint, folder: Path) -> None:
    """Compile unless another process just has. The folder appears whole or not at all."""
    from filelock import FileLock

    draft = folder.with_suffix(".draft")
    model = checkpoint.trained or checkpoint.base
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if folder.is_dir():
                return
            logging.getLogger(__name__).info("Compiling a model for this CPU (once, about 15 seconds).")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            command = [sys.executable, "-P", "-m", "askrel.rcmodel.compile", str(model), str(draft)]
            done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            if done.returncode:
                shutil.rmtree(draft)
                cause = (done.stderr.splitlines() or [f"exit status {done.returncode}"])[-1]
                if done.returncode != REFUSED:
                    cause = f"Model {model} could not be compiled into {folder.parent} ({cause}). "
                    cause += "Free some disk space and memory, or use --precision fp32."
                raise AskrelError(cause)
            draft.rename(folder)
            _evict(folder)
    except OSError as error:
        raise AskrelError(
            f"{folder.parent}: cannot write the model cache ({error.strerror}). "
            "Set ASKREL_CACHE to a folder that you can write to."
        ) from error


def _evict(newest: Path) -> None:
    """Keep the cache's size in bounds, by deleting the other compiled models that were used longest ago."""
    folders = [marker.parent for marker in newest.parent.glob(f"{'[0-9a-f]' * 24}/{PROBE}")]
    total = 0
    with suppress(OSError):  # Another process is doing the same.
        for folder in sorted(folders, key=lambda folder: -folder.stat().st_mtime):
            total += sum(path.stat().st_size for path in folder.iterdir())
            if total > _MAX_BYTES and folder != newest:
                shutil.rmtree(folder)
