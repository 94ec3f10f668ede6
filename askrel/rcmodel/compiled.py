"""The cache of compiled networks, keyed by weights and library versions."""

import hashlib
import json
import logging
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from askrel.errors import AskrelError
from askrel.rcmodel.checkpoint import Checkpoint, sha256

GRAPH = "network.onnx"
PROBE = "overflow.onnx"
REFUSED = 3
"""The compiler's exit status when its last line is a message for the user."""

_CONTENTS = "contents.json"
_MAX_BYTES = 4 << 30
_FORMAT = 3  # Raise it when `compile.py` or `network.py` would give another graph.


def cache_folder(checkpoint: Checkpoint) -> Path:
    """Where the checkpoint's compiled form is, or will be."""
    from platformdirs import user_cache_path

    versions = [version(name) for name in ("torch", "transformers", "onnxruntime")]
    key = hashlib.sha256(repr([_FORMAT, checkpoint.digest, versions]).encode()).hexdigest()[:24]
    return Path(os.environ.get("ASKREL_CACHE") or user_cache_path("askrel")) / key


def compiled(checkpoint: Checkpoint) -> Path:
    """The folder of the checkpoint's compiled form. It is built if it is missing or damaged."""
    from filelock import FileLock

    if _is_intact(folder := cache_folder(checkpoint)):
        with suppress(OSError):  # The cache may be read-only.
            os.utime(folder)
        return folder
    base = checkpoint.intact_base
    folder = cache_folder(checkpoint)  # Mending the base may have changed the key.
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not _is_intact(folder):  # Another process may just have built it.
                _build(checkpoint.trained or base, checkpoint.name, folder)
                _evict(folder)
    except OSError as error:
        raise AskrelError(
            f"{folder.parent}: cannot write the model cache ({error.strerror}). "
            "Free some space, or set ASKREL_CACHE to a folder that you can write to."
        ) from error
    return folder


def _build(model: Path, name: str, folder: Path) -> None:
    """The folder appears whole or not at all."""
    logging.getLogger(__name__).info("Compiling %s for this CPU (once, about 15 seconds).", name)
    for stale in [folder, *folder.parent.glob(f"{folder.name}.*.draft")]:
        shutil.rmtree(stale, ignore_errors=True)
    draft = folder.with_suffix(f".{os.getpid()}.draft")  # A killed process's compiler may still be writing.
    draft.mkdir()
    try:
        command = [sys.executable, "-P", "-m", "askrel.rcmodel.compile", str(model), str(draft)]
        done = subprocess.run(command, capture_output=True, errors="replace", stdin=subprocess.DEVNULL)
        if done.returncode:
            cause = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1]
            if done.returncode != REFUSED:
                cause = f"Cannot compile {name} into {folder.parent} ({cause}). "
                cause += "Free some disk space and memory, or use --precision fp32."
            raise AskrelError(cause)
        contents = {path.name: [_stamp(path), sha256(path)] for path in draft.iterdir()}
        (draft / _CONTENTS).write_text(json.dumps(contents))
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _is_intact(folder: Path) -> bool:
    """Damaged weights load without complaint. A file is read to check it only if it has been touched."""
    try:
        contents = json.loads((folder / _CONTENTS).read_bytes())
        return all(
            _stamp(folder / name) == stamp or sha256(folder / name) == digest
            for name, (stamp, digest) in contents.items()
        )
    except (OSError, ValueError):
        return False


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _evict(newest: Path) -> None:
    """Keep the cache's size in bounds, by deleting the other compiled models that were used longest ago."""
    folders = [marker.parent for marker in newest.parent.glob(f"{'[0-9a-f]' * 24}/{PROBE}")]
    total = 0
    with suppress(OSError):  # Another process is doing the same.
        for folder in sorted(folders, key=lambda folder: -folder.stat().st_mtime):
            total += sum(path.stat().st_size for path in folder.iterdir())
            if total > _MAX_BYTES and folder != newest:
                shutil.rmtree(folder)
