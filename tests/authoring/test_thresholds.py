import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrel import AskrelError
from askrel.authoring.thresholds import Point, choose, curve

JUDGED = [(0.95, True), (0.812, True), (0.7, False), (0.7, True), (0.456, True), (0.451, False), (0.1, False)]


def test_equal_scores_make_one_point():
    assert curve(JUDGED)[1:3] == [Point(0.812, 1.0, 0.5, 2), Point(0.7, 0.75, 0.75, 4)]
    assert curve([]) == []


@pytest.mark.parametrize(("precision", "threshold"), [(1, 0.75), (0.8, 0.453), (0.1, 0.453)])
def test_the_threshold_lies_midway_below_the_last_right_fact_that_it_keeps(precision, threshold):
    assert choose(JUDGED, precision=precision) == threshold


def test_a_percentage_is_refused():
    with pytest.raises(AskrelError, match="not a share"):
        choose(JUDGED, precision=90)


@settings(derandomize=True, database=None)
@given(st.lists(st.tuples(st.floats(0, 1), st.booleans())), st.floats(0.05, 1))
def test_no_threshold_that_reaches_the_precision_keeps_more(judged, precision):
    def right_at(threshold):
        kept = [accepted for score, accepted in judged if score >= threshold]
        return sum(kept) if kept and sum(kept) / len(kept) >= precision else 0

    most, chosen = (
        max((right_at(score) for score, _ in judged), default=0),
        choose(judged, precision=precision),
    )
    assert (chosen is None) if not most else right_at(chosen) == most
