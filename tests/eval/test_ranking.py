import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from askrel import AskrelError, Bag, Fact
from askrel.eval.ranking import Curve, align


def test_auc_equals_scikit_learns_average_precision_with_ties():
    rng = np.random.default_rng(0)
    for _ in range(20):
        scores = rng.random((50, 4)).round(1)
        truth = rng.random((50, 4)) < scores
        assert Curve.of(scores, truth).auc == pytest.approx(average_precision_score(truth.flat, scores.flat))


def test_ties_share_their_hits_and_a_lacking_score_is_never_found():
    curve = Curve.of([0.9, 0.5, 0.5, np.nan], [True, True, False, True])
    assert [curve.precision_at(n) for n in (1, 2, 3, 4)] == [1, 0.75, pytest.approx(2 / 3), None]
    assert curve.auc == pytest.approx(1 / 3 + 1 / 3 * 2 / 3)
    assert Curve.of([np.nan], [True]).auc == 0


def test_scores_find_their_bag_by_name_and_among_namesakes_by_id():
    gold = [Bag("A B", "C", (), frozenset(["Born in"]), "1"), Bag("A B", "C", (), frozenset(), "2")]
    facts = [Fact("2", "A_B", "born_in", "C", 0.2, ()), Fact("1", "A B", "born_in", "C", 0.9, ())]
    relations, scores, truth = align(gold, facts)
    assert (relations, scores.tolist(), truth.tolist()) == (["born_in"], [[0.9], [0.2]], [[True], [False]])
    with pytest.raises(AskrelError, match="not among the gold bags"):
        align(gold, [Fact("", "C", "born_in", "A B", 0.5, ())])
