"""What a trained folder says about itself: `card.json` for programs, `README.md` for people."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from askrel.errors import AskrelError

FORMAT = 1
CARD = "card.json"
ADAPTER = "adapter.safetensors"
READER, CLASSIFIER, TAGGER = "reader", "classifier", "tagger"


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Card:
    """The base that an adapter fits, what it was trained on, and how to read its scores."""

    base: str
    base_digest: str
    base_revision: str | None = None
    data: dict[str, int] = field(default_factory=dict)
    """The number of training examples from each source."""
    relations_seen: list[str] = field(default_factory=list)
    figures: dict[str, float] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    threshold: float = 0.5
    calibration: tuple[float, float] | None = None
    """The slope and intercept for `decode.calibrated`; None leaves the network's own probabilities."""
    task: str = READER
    details: dict[str, Any] = field(default_factory=dict)
    """What a classifier or a tagger needs to name its outputs."""

    @classmethod
    def load(cls, folder: Path) -> "Card":
        path = folder / CARD
        try:
            fields = json.loads(path.read_bytes())
            if (version := fields.pop("format")) != FORMAT:
                raise AskrelError(
                    f"{path}: format {version} is newer than this askrel reads. Upgrade askrel."
                )
            return TypeAdapter(cls).validate_python(fields)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            cause = f"check {error.errors()[0]['loc'][0]}" if isinstance(error, ValidationError) else error
            raise AskrelError(f"{path}: not a model's card ({cause}). Restore it, or train again.") from None

    def save(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n", "utf-8")

    def markdown(self) -> str:
        def table(name: str, rows: dict[str, Any]) -> str:
            return f"| {name} | |\n|---|---|\n" + "".join(f"| {k} | {v} |\n" for k, v in rows.items())

        return "\n".join(
            [
                f"# An askrel {self.task}\n\nTrained from `{self.base}`. Give this folder to `--model`.\n",
                table("Training examples", self.data),
                table("Figures", {name: round(value, 4) for name, value in self.figures.items()}),
                table("Settings", self.settings),
                f"Relations seen: {', '.join(self.relations_seen) or 'none'}.\n",
            ]
        )
