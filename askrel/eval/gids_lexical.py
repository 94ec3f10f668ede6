"""Logistic regression on a bag's words and its zero-shot scores: the cheap member of the GIDS ensemble."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from askrel.eval.gids_members import Part
from askrel.records import Bag, Pair

_VIEWS = ("object", "texts", "excerpts", "context", "shapes")
_FOLDS, _STRENGTH, _NEAR = 10, 2.0, 6


def lexical(dev: Part, part: Part, dev_scores: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """`[bags, relations]` for `part`, given each part's zero-shot scores. Dev is scored in folds."""
    blocks = []
    for view in _VIEWS:
        counter = TfidfVectorizer(analyzer=list, sublinear_tf=True, min_df=2)
        blocks.append((counter.fit_transform(_features(dev, view)), counter.transform(_features(part, view))))
    known, asked = (hstack(side, "csr") for side in zip(*blocks, (dev_scores, scores), strict=True))

    def predict(train: np.ndarray, rows: csr_matrix) -> np.ndarray:
        model = LogisticRegression(C=_STRENGTH, max_iter=300).fit(known[train], dev.classes[train])
        found = np.zeros((rows.shape[0], dev.truth.shape[1] + 1))
        found[:, model.classes_] = model.predict_proba(rows)
        return found[:, 1:]

    if part is not dev:
        return predict(np.arange(len(dev.bags)), asked)
    found = np.zeros(dev.truth.shape)
    for train, held in KFold(_FOLDS, shuffle=True, random_state=0).split(found):
        found[held] = predict(train, asked[held])
    return found


def _features(part: Part, view: str) -> list[list[str]]:
    return [_view(bag, part.pairs([row]), view) for row, bag in enumerate(part.bags)]


def _view(bag: Bag, pairs: Sequence[Pair], view: str) -> list[str]:
    whole = {"object": [bag.object], "texts": list(bag.texts), "excerpts": [pair.text for pair in pairs]}
    if view in whole:
        return _tokens(" ".join(whole[view]).lower())
    features = []
    for pair in pairs:
        start, end = pair.e2
        pieces = pair.text[:start], pair.text[start:end], pair.text[end:]
        if view == "context":
            left, _, right = (_tokens(piece.lower()) for piece in pieces)
            features += [f"{left[-n:]} _" for n in (1, 2, 3)] + [f"_ {right[:n]}" for n in (1, 2)]
            features += [f"{word} …" for word in left[-_NEAR:]] + [f"… {word}" for word in right[:_NEAR]]
        else:
            left, name, right = (_tokens(re.sub("[A-Z][a-z]+", "X", piece)) for piece in pieces)
            features += [f"{name} _ {right[:n]}" for n in range(4)] + [f"{left[-n:]} {name}" for n in (1, 2)]
    return features


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s]", re.sub(r"\d", "0", text))
