"""A weighted sum of several members' scores, with weights fitted by least squares, and its file."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from askrel import files
from askrel.errors import AskrelError

FORMAT = 1

_BEND = 0.05
_RIDGE = 0.03  # Members that nearly agree on a few bags would otherwise get huge opposite weights.


@dataclass(frozen=True)
class Blend:
    weights: dict[str, float]
    """By member: a model, or one template of a model."""
    intercept: float

    @classmethod
    def fit(cls, scores: Mapping[str, ArrayLike], truth: ArrayLike) -> "Blend":
        """`scores` has an array for each member, of the shape of `truth`, which is 1 or 0."""
        x = np.stack([np.ravel(each) for each in scores.values()], 1).astype(float)  # [cases, members]
        y = np.ravel(truth).astype(float)
        centred = x - x.mean(0)
        weights = np.linalg.solve(centred.T @ centred + _RIDGE * np.eye(len(scores)), centred.T @ y)
        return cls(dict(zip(scores, weights.tolist(), strict=True)), float(y.mean() - x.mean(0) @ weights))

    def __call__(self, scores: Mapping[str, ArrayLike]) -> np.ndarray:
        """The sum, bent near 0 and 1 so that it stays between them. Cutting it would tie the best bags."""
        terms = [weight * np.asarray(scores[member]) for member, weight in self.weights.items()]
        total = np.sum(terms, 0) + self.intercept
        beyond = total - (middle := total.clip(_BEND, 1 - _BEND))
        return middle + beyond * _BEND / (_BEND + abs(beyond))


def save_weights(weights: Mapping[str, Blend], path: str | Path) -> None:
    """Write each relation's blend."""
    relations = {name: asdict(blend) for name, blend in weights.items()}
    with files.replacing(path) as file:
        print(json.dumps({"format": FORMAT, "relations": relations}, indent=1, ensure_ascii=False), file=file)


def load_weights(path: str | Path) -> dict[str, Blend]:
    try:
        data = json.loads(files.read_text(path))
        if data["format"] != FORMAT:
            raise AskrelError(f"{files.label(path)}: not of format {FORMAT}. Upgrade askrel, or fit again.")
        return {
            name: Blend({key: _finite(w) for key, w in each["weights"].items()}, _finite(each["intercept"]))
            for name, each in data["relations"].items()
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError):
        raise AskrelError(f"{files.label(path)}: not ensemble weights. Give a file from --fit.") from None


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise ValueError
    return number
