from dataclasses import replace

import numpy as np
import pytest

from askrel import Schema
from askrel.eval import bag_baselines, gids, gids_members
from askrel.eval.bag_networks import KINDS, BagNetwork
from askrel.records import Pair
from tests.corpora import write_gids


@pytest.fixture
def data(tmp_path):
    write_gids(tmp_path)
    return tmp_path


def test_the_table_is_made_and_then_resumed(data, tiny_checkpoint, reader, monkeypatch):
    tiny = {"base": str(tiny_checkpoint), "frozen": 0}
    monkeypatch.setattr(gids_members, "CLASSIFIER", replace(gids_members.CLASSIFIER, epochs=1.0, **tiny))
    monkeypatch.setattr(bag_baselines, "SETTINGS", replace(bag_baselines.SETTINGS, epochs=20.0, **tiny))
    table, curves = gids.reproduce(data, data / "out", folds=2, on_progress=lambda *_: None)
    assert "EA 0.999" in table
    for name in ("the authors' ensemble", "zero-shot", *KINDS, "lexical", "lexical + classifier"):
        assert curves[name].auc > 0.8, name
    assert "Ada Ray" in (data / "out/attention-EA.html").read_text("utf-8")
    assert (
        gids.reproduce(data, data / "out", folds=2, on_progress=lambda *_: pytest.fail("resumed"))[0] == table
    )


def test_a_dev_bag_is_scored_by_the_model_that_was_trained_without_it(data):
    dev, test = (gids_members.Part.read(data, name, Schema.load(gids.SCHEMA)) for name in ("dev", "test"))

    def scored(part):
        folds = [[[fold] * 4] * len(part.unseen(fold)) for fold in range(2)]
        return part.by_bag(gids_members.cross_scored(part, folds), surest=True)[:, 0]

    np.testing.assert_equal(scored(dev), [0, 1, np.nan] * 10)
    np.testing.assert_equal(scored(test), [0.5] * 10)


@pytest.mark.parametrize("kind", KINDS)
def test_a_baselines_output_does_not_depend_on_its_batch(kind, tiny_checkpoint):
    short, long = Pair("Ada left Rome", (0, 3), (9, 13)), Pair("Rome , a city , saw Ada go", (20, 23), (0, 4))
    sentences = bag_baselines.Sentences([short, long], [], str(tiny_checkpoint))
    network = BagNetwork(kind, sentences.vectors, 5).eval()
    alone, together = (sentences.probabilities(network, pairs)[0] for pairs in ([short], [short, long]))
    assert alone == pytest.approx(together, abs=1e-5)
    sums = [sum(weights) for weights in sentences.attention(network, short)]
    assert sums == pytest.approx([1] * KINDS.index(kind))
