"""A relater's weights from labelled documents: one logistic regression for each of its decisions."""

import logging
from array import array
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from askrel.data_gen.corpora.harem import IDENTITY, HaremDocument
from askrel.errors import AskrelError, OnProgress
from askrel.relate.clues import Entity, Scene, by_name
from askrel.relate.expansion import expand
from askrel.relate.relater import NAMESAKES, RULES, Relater, evidence, gather, readings

log = logging.getLogger(__name__)

FREEDOM = 0.03
"""The inverse of the penalty on large weights."""
FEWEST = 20
"""A decision keeps its rules unless the labels have this many cases for it, and as many against."""


def learn(documents: Sequence[HaremDocument], *, on_progress: OnProgress | None = None) -> Relater:
    """A relater that follows the links of these documents."""
    if not any(document.links for document in documents):
        raise AskrelError("The training documents have no relations. Give a file with COREL and TIPOREL.")
    cases = {decision: _Cases() for decision in RULES}
    for done, document in enumerate(documents, 1):
        for decision, clues, verdicts in _examples(document):
            cases[decision].add(clues, verdicts)
        if on_progress:
            on_progress(done, len(documents))
    weights = {decision: each.fit() for decision, each in cases.items()}
    if unlearned := [decision for decision in RULES if not weights[decision]]:
        log.warning(f"Too few labels to learn {', '.join(unlearned)}: the built-in rules decide there.")
    return Relater({decision: weights[decision] or RULES[decision] for decision in RULES})


def _examples(document: HaremDocument) -> Iterator[tuple[str, list[str], list[bool]]]:
    """Each decision that a relater would face, with whether the relation holds for each pair of mentions."""
    truth = expand(document)

    def verdicts(one: Entity, relation: str, other: Entity) -> list[bool]:
        return [(a, relation, b) in truth for a, b in product(one.facets, other.facets) if a != b]

    scene = Scene(document, by_name(document))
    for entity in scene.entities:
        yield NAMESAKES, scene.alone(entity), verdicts(entity, IDENTITY, entity)
    same = {}
    for one, other in scene.pairs():
        if one.category == other.category:
            held = verdicts(one, IDENTITY, other)
            yield IDENTITY, evidence(scene, one, other), held
            yield IDENTITY, evidence(scene, other, one), held
            same[one, other] = float(2 * sum(held) > len(held))
    scene = Scene(document, gather(scene.entities, same))
    for pair in scene.pairs():
        for relation, one, other in readings(*pair):
            yield relation, evidence(scene, one, other), verdicts(one, relation, other)


class _Cases:
    """The rows of one decision, with clues as numbers."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.columns, self.ends = array("i"), array("i", [0])
        self.shares: list[float] = []
        self.sizes: list[int] = []

    def add(self, clues: list[str], verdicts: list[bool]) -> None:
        if verdicts:
            self.columns.extend(self.numbers.setdefault(clue, len(self.numbers)) for clue in clues)
            self.ends.append(len(self.columns))
            self.shares.append(sum(verdicts) / len(verdicts))
            self.sizes.append(len(verdicts))

    def fit(self) -> dict[str, float]:
        """A case counts for and against by its shares, and by the root of its pairs of mentions."""
        shares, weights = np.array(self.shares), np.sqrt(self.sizes)
        yes, no = shares > 0, shares < 1
        if min(yes.sum(), no.sum()) < FEWEST:
            return {}
        rows = csr_matrix((np.ones(len(self.columns)), self.columns, self.ends))
        model = LogisticRegression(
            C=FREEDOM, solver="liblinear", fit_intercept=False, tol=1e-3, random_state=0
        )
        model.fit(
            vstack([rows[yes], rows[no]]),
            np.repeat([1, 0], [yes.sum(), no.sum()]),
            sample_weight=np.concatenate([(shares * weights)[yes], ((1 - shares) * weights)[no]]),
        )
        return dict(zip(self.numbers, model.coef_[0].tolist(), strict=True))
