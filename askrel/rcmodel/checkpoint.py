"""Find a model's files, in a folder or on the hub, and say exactly which weights they are."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from askrel.errors import AskrelError
from askrel.rcmodel.card import ADAPTER, CARD, READER, Card

STOCK = "deepset/tinyroberta-squad2"
"""The public checkpoint that askrel's own models are adapters on."""

SHIPPED = Path(__file__).parent / "weights"
LARGE = "large"
"""What askrel's second, slower reader is called as a model."""

_HUB_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]
_TOKENIZER_FILES = ["tokenizer.json", "vocab.*", "*.model"]
_SHA256 = re.compile("[0-9a-f]{64}")


@dataclass(frozen=True)
class Checkpoint:
    """A transformers checkpoint, with or without a trained folder on top of it."""

    base_name: str
    base: Path
    trained: Path | None = None
    card: Card | None = None

    @classmethod
    def find(cls, model: str | Path) -> "Checkpoint":
        """Resolve a folder or hub name. The network is used only for what is not on disk."""
        folder = Path(model).expanduser()
        if model == LARGE and not folder.is_dir():
            folder = SHIPPED / LARGE
        if not (folder / CARD).is_file():
            return cls(str(folder.resolve() if folder.is_dir() else model), _locate(str(model), None))
        card = Card.load(folder)
        if not (folder / ADAPTER).is_file():
            raise AskrelError(f"{folder}: {ADAPTER} is missing. Restore it, or train again.")
        found = cls(card.base, _locate(card.base, card.base_revision), folder.resolve(), card)
        if found.base_digest != card.base_digest:
            raise AskrelError(
                f"{folder} was trained on other weights than {card.base} now holds. "
                "Restore that base model, or train again."
            )
        return found

    @property
    def task(self) -> str:
        return self.card.task if self.card else READER

    @property
    def revision(self) -> str | None:
        """The hub commit of the base, if it came from the hub."""
        return self.base.name if self.base.parent.name == "snapshots" else None

    @cached_property
    def base_digest(self) -> str:
        return "+".join(_digest(path) for path in sorted(self.base.glob("model*.safetensors")))

    @cached_property
    def digest(self) -> str:
        """Changes with anything that changes the network or its tokenizer."""
        files = sorted({path for name in _HUB_FILES[:-1] for path in self.base.glob(name)})
        files += [self.trained / ADAPTER] if self.trained else []
        return hashlib.sha256("".join([self.base_digest, *map(_digest, files)]).encode()).hexdigest()


def _digest(path: Path) -> str:
    """A file's SHA-256. The hub's cache names large files by it, which saves reading them."""
    real = path.resolve()
    if real.parent.name == "blobs" and _SHA256.fullmatch(real.name):
        return real.name
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _missing(folder: Path) -> str | None:
    needs = {
        "config.json": ["config.json"],
        "model.safetensors": _HUB_FILES[-1:],
        "tokenizer": _TOKENIZER_FILES,
    }
    return next((need for need, names in needs.items() if not any(any(folder.glob(n)) for n in names)), None)


def _locate(model: str, revision: str | None) -> Path:
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _download(model, revision)
    if missing := _missing(folder):
        raise AskrelError(
            f"Model {model} has no {missing}. "
            "Give an extractive QA checkpoint with safetensors weights, or a folder from `askrel train`."
        )
    return folder.absolute()


def _download(model: str, revision: str | None) -> Path:
    from huggingface_hub import errors, snapshot_download

    def snapshot(*, cached: bool) -> Path:
        return Path(
            snapshot_download(model, revision=revision, allow_patterns=_HUB_FILES, local_files_only=cached)
        )

    try:
        try:
            if not _missing(folder := snapshot(cached=True)):
                return folder
        except OSError:
            pass  # Not in the cache, or only in part.
        return snapshot(cached=False)
    except (errors.HFValidationError, errors.RepositoryNotFoundError):
        raise AskrelError(
            f"Model {model} is neither a folder nor a model on the hub. Check the name."
        ) from None
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        if isinstance(error, OSError) and error.errno and error.filename:
            raise
        raise AskrelError(
            f"Model {model} is not on this machine and could not be downloaded ({type(error).__name__}). "
            "Check the name and the network connection; after one download it works offline."
        ) from error
