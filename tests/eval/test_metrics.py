import pytest

from askrel import Example
from askrel.eval.metrics import Tally, calibration_error, is_right, tally


@pytest.mark.parametrize(
    ("predicted", "gold", "right"),
    [
        (["the U.S."], ["US"], True),
        (["Ana and Bo"], ["Bo", "Ana"], True),
        (["Ana"], ["Bo", "Ana"], False),
        (["Tartu-based"], ["Tartu"], False),
        ([], [], False),
        (["the"], ["a"], False),
    ],
)
def test_a_prediction_needs_exactly_the_gold_words(predicted, gold, right):
    assert is_right(predicted, gold) is right


def test_a_right_null_earns_nothing():
    rows = [Example("r", "{x}?", "s", "t", answers) for answers in (("A1",), ("B1",), (), (), ("C1",))]
    total = tally(rows, [["A1"], [], ["wrong"], [], []])
    assert total == Tally(right=1, predicted=2, gold=3)
    assert (total.precision, total.f1) == (0.5, 0.4)


def test_calibration_error_is_the_weighted_gap_in_each_bin():
    assert calibration_error([(0.5, True), (0.5, False), (1.0, True), (0.9, False)]) == pytest.approx(0.225)
