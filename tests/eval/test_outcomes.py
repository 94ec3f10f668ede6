from random import Random

import pytest

from askrel import Example, Span
from askrel.eval.metrics import Tally, tally
from askrel.eval.outcomes import best_threshold, curve, interval, judge, resampled_f1, total


@pytest.mark.parametrize("seed", range(5))
def test_the_curve_and_the_best_threshold_agree_with_the_metric(seed):
    random = Random(seed)
    examples = [
        Example("r", "{x}?", "s", "x y z", tuple(random.sample("xy", random.randrange(3)))) for _ in range(80)
    ]
    found = [
        [Span(word, 0, 1, random.randrange(1, 20) / 20) for word in random.sample("xyz", random.randrange(3))]
        for _ in examples
    ]

    def measured(threshold):
        return tally(examples, [[span.text for span in spans if span.score >= threshold] for spans in found])

    outcomes = judge(examples, found)
    assert all(point == measured(score) == total(outcomes, score) for score, point in curve(outcomes))
    assert measured(best_threshold(outcomes)).f1 == max(measured(step / 20).f1 for step in range(21))


def test_the_interval_is_that_of_a_proportion():
    low, high = interval(resampled_f1([Tally(1, 1, 1)] * 200 + [Tally(0, 1, 1)] * 200))
    assert (low, high) == pytest.approx((0.5 - 0.049, 0.5 + 0.049), abs=0.006)
