"""The steps of a reproduction. Each keeps its result and its cost, so that a second run resumes."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import AskrelError


@dataclass(frozen=True)
class Stage:
    result: Any
    minutes: float
    """CPU time, summed over the cores. After a kill, it counts from where the step resumed."""


def stage(folder: Path, name: str, recipe: object, work: Callable[[], Any]) -> Stage:
    """`work`'s result, which must be JSON. It is done again only if `recipe`, its settings, has changed."""
    path = folder / f"{name}.json"
    if path.exists():
        try:
            kept = json.loads(files.read_text(path))
            if kept["recipe"] == repr(recipe):
                return Stage(kept["result"], kept["minutes"])
        except (ValueError, KeyError, TypeError):
            raise AskrelError(f"{path}: not askrel's own result. Remove it, or use another folder.") from None
    folder.mkdir(parents=True, exist_ok=True)
    began = time.process_time()
    kept = {"recipe": repr(recipe), "result": work(), "minutes": (time.process_time() - began) / 60}
    with files.replacing(path) as file:
        file.write(text := json.dumps(kept))
    return Stage(json.loads(text)["result"], kept["minutes"])
