import numpy as np
import pytest

from askrel import AskrelError
from askrel.extract.bags.ensemble import Blend, load_weights, save_weights


def test_least_squares_finds_the_weights_that_made_the_truth():
    rng = np.random.default_rng(0)
    scores = {name: rng.random((20_000, 2)) for name in ("good", "fair", "noise")}
    truth = rng.random((20_000, 2)) < 0.6 * scores["good"] + 0.3 * scores["fair"] + 0.1
    blend = Blend.fit(scores, truth)
    assert blend.weights == pytest.approx({"good": 0.6, "fair": 0.3, "noise": 0}, abs=0.02)
    assert blend(scores).mean() == pytest.approx(truth.mean(), abs=1e-3)


def test_members_that_nearly_agree_share_their_weight():
    blend = Blend.fit({"a": [0.9, 0.1, 0.8], "b": [0.9, 0.1, 0.8001]}, [1, 0, 1])
    assert blend.weights["a"] == pytest.approx(blend.weights["b"], abs=0.01)


def test_sums_stay_between_0_and_1_in_their_order():
    sums = Blend({"a": 3.0}, -1.0)({"a": np.linspace(0, 1, 11)})
    assert sums[5] == 0.5
    assert (np.diff([0, *sums, 1]) > 0).all()


def test_weights_come_back_from_their_file(tmp_path):
    weights = {"né": Blend({"a": 0.25}, -0.1)}
    save_weights(weights, tmp_path / "w.json")
    assert load_weights(tmp_path / "w.json") == weights


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[]", "not ensemble weights"),
        ('{"format": 2}', "not of format 1"),
        (
            '{"format": 1, "relations": {"r": {"weights": {"a": NaN}, "intercept": 0}}}',
            "not ensemble weights",
        ),
        (
            '{"format": 1, "relations": {"r": {"weights": {"a": "1"}, "intercept": 0}}}',
            "not ensemble weights",
        ),
    ],
)
def test_other_files_are_refused(tmp_path, content, message):
    (tmp_path / "w.json").write_text(content)
    with pytest.raises(AskrelError, match=message):
        load_weights(tmp_path / "w.json")
