"""Find a model's files, in a folder or on the hub, and say exactly which weights they are."""

import hashlib
import json
import logging
import re
from contextlib import suppress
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
    def name(self) -> str:
        """What messages call it."""
        if self.trained and self.trained.parent == SHIPPED.resolve():
            return f"askrel's {self.trained.name} model"
        return str(self.trained or self.base_name)

    @property
    def task(self) -> str:
        return self.card.task if self.card else READER

    @property
    def revision(self) -> str | None:
        """The hub commit of the base, if it came from the hub."""
        return self.base.name if self.base.parent.name == "snapshots" else None

    @cached_property
    def intact_base(self) -> Path:
        """`base`, downloaded again if the hub's cache is damaged. This reads all the weights."""
        if not Path(self.base_name).is_dir() and not all(map(_is_intact, self._files(_HUB_FILES))):
            _download(self.base_name, self.revision, again=True)
        return self.base

    @cached_property
    def base_digest(self) -> str:
        return "+".join(_blob_name(path) or sha256(path) for path in self._files(_HUB_FILES[-1:]))

    @property
    def digest(self) -> str:
        """Changes with anything that changes the network or its tokenizer."""
        files = self._files(_HUB_FILES[:-1]) + ([self.trained / ADAPTER] if self.trained else [])
        digests = [_blob_name(path) or sha256(path) for path in files]
        return hashlib.sha256("".join([self.base_digest, *digests]).encode()).hexdigest()

    def _files(self, patterns: list[str]) -> list[Path]:
        return sorted({path for pattern in patterns for path in self.base.glob(pattern)})


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _blob_name(path: Path) -> str | None:
    """The hub's cache links to a large file by its SHA-256, which saves reading it."""
    blob = path.readlink() if path.is_symlink() else path
    return blob.name if blob.parent.name == "blobs" and _SHA256.fullmatch(blob.name) else None


def _is_intact(path: Path) -> bool:
    if name := _blob_name(path):
        return name == sha256(path)
    with suppress(ValueError):
        return path.suffix != ".json" or json.loads(path.read_bytes()) is not None
    return False


def _missing(folder: Path) -> str | None:
    needs = {
        "config.json": ["config.json"],
        "model.safetensors": _HUB_FILES[-1:],
        "tokenizer": _TOKENIZER_FILES,
    }
    for need, names in needs.items():
        if not any(path.is_file() for name in names for path in folder.glob(name)):
            return need
    return None


def _locate(model: str, revision: str | None) -> Path:
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _cached(model, revision) or _download(model, revision)
    if missing := _missing(folder):
        raise AskrelError(
            f"Model {model} has no {missing}. "
            "Give an extractive QA checkpoint with safetensors weights, or a folder that training finished."
        )
    return folder.absolute()


def _cached(model: str, revision: str | None) -> Path | None:
    from huggingface_hub import snapshot_download

    with suppress(OSError, ValueError):  # Not in the cache, only in part, or no hub name.
        folder = snapshot_download(model, revision=revision, allow_patterns=_HUB_FILES, local_files_only=True)
        return None if _missing(Path(folder)) else Path(folder)
    return None


def _download(model: str, revision: str | None, *, again: bool = False) -> Path:
    from huggingface_hub import constants, errors, model_info, snapshot_download

    try:
        # The download's own first request has no time limit, and would wait for ever on a silent hub.
        model_info(model, revision=revision or "main", timeout=constants.HF_HUB_ETAG_TIMEOUT)
        when = "again, as its cached copy is damaged" if again else "(once)"
        logging.getLogger(__name__).info("Downloading %s %s.", model, when)
        return Path(
            snapshot_download(model, revision=revision, allow_patterns=_HUB_FILES, force_download=again)
        )
    except (errors.HFValidationError, errors.RepositoryNotFoundError):
        raise AskrelError(
            f"Model {model} is neither a folder nor a model on the hub that you may read. Check the name."
        ) from None
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        if isinstance(error, OSError) and error.errno:
            raise AskrelError(
                f"{constants.HF_HUB_CACHE}: cannot download {model} into it ({error.strerror}). "
                "Free some space, or set HF_HUB_CACHE to a folder that you can write to."
            ) from error
        raise AskrelError(
            f"Model {model} is {'damaged' if again else 'not'} on this machine and could not be downloaded "
            f"({type(error).__name__}). Check the name and the network connection; after one download it "
            "works offline."
        ) from error
