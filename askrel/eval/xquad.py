"""Train a multilingual reader on English alone, and measure it on XQuAD."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from askrel.data_gen.storage import replacing_folder, write_examples
from askrel.errors import OnProgress
from askrel.eval.stages import Stage, stage
from askrel.records import Example

BASE = "FacebookAI/xlm-roberta-base"
SETTINGS: dict[str, Any] = {"rank": 32, "frozen": 4, "learning_rate": 5e-4}


def train_reader(
    examples: Sequence[Example], folder: Path, *, base: str = BASE, on_progress: OnProgress | None = None
) -> Stage:
    """Write `folder/examples`, and do to them what `askrel train` does with `SETTINGS`: `folder/reader`."""

    def work() -> int:
        from askrel.rcmodel.trainer import Settings, train

        with replacing_folder(folder / "examples") as draft:
            write_examples(examples, draft)
        train(examples, folder / "reader", settings=Settings(base=base, **SETTINGS), on_progress=on_progress)
        return len(examples)

    content = repr([(e.question, e.text, e.answers, e.starts) for e in examples])
    return stage(folder, "training", (base, SETTINGS, hashlib.sha256(content.encode()).hexdigest()), work)
