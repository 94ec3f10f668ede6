"""Calibrate the readers on the dev relations, and write the folders that ship."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.torch import load_file, save_file
from sklearn.linear_model import LogisticRegression

from askrel import Reader
from askrel.eval.metrics import is_right_span
from askrel.rcmodel.card import ADAPTER, Card
from askrel.rcmodel.network import FACTORS
from askrel.rcmodel.reader import FLOOR
from askrel.records import Example

THRESHOLD = 0.35
"""Half the F1 on dev, which is the best threshold for calibrated scores. The extraction dev sets agree."""


def pack(trained: Path, out: Path) -> None:
    """Copy a trained folder, with its head, biases and norms in half precision."""
    out.mkdir(parents=True, exist_ok=True)
    tensors = load_file(trained / ADAPTER)
    save_file({name: t if name.endswith(FACTORS) else t.half() for name, t in tensors.items()}, out / ADAPTER)
    (out / ADAPTER).chmod(0o644)
    card = Card.load(trained)
    # A Wikidata id is listed twice, as a name and as an id, and its inverse is the same relation.
    seen = {
        name.lstrip("-").upper() if re.fullmatch(r"-?[Pp]\d+", name) else name for name in card.relations_seen
    }
    replace(card, relations_seen=sorted(seen)).save(out)


def calibrate(folder: Path, dev: Sequence[Example]) -> None:
    """Fit Platt scaling to whether each answer is right."""
    card = replace(Card.load(folder), calibration=(1.0, 0.0))
    card.save(folder)
    found = list(Reader(folder).read(((e.question, e.text) for e in dev), floor=FLOOR))
    spans = [
        (span.score, is_right_span(span.text, e.answers))
        for e, some in zip(dev, found, strict=True)
        for span in some
    ]
    scores, right = np.array(spans).T
    scores = scores.clip(max=1 - 1e-6)
    fitted = LogisticRegression(C=100).fit(np.log(scores / (1 - scores))[:, None], right)
    slope, intercept = round(fitted.coef_.item(), 3), round(fitted.intercept_.item(), 3)
    replace(card, calibration=(slope, intercept), threshold=THRESHOLD).save(folder)
