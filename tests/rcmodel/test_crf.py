from collections import defaultdict
from itertools import product

import numpy as np
import pytest
import torch

from askrel.rcmodel import crf
from askrel.rcmodel.tag_trainer import crf_loss


def chunks_in(tags):
    found = []
    for word, tag in enumerate(tags):
        if tag % 2:
            found.append([tag // 2, word, word])
        elif tag:
            found[-1][2] = word
    return list(map(tuple, found))


def taggings(emissions, transitions):
    """Each legal tagging's probability, by brute force."""
    words, size = emissions.shape
    weights = {}
    for tags in product(range(size), repeat=words):
        steps = list(zip((0, *tags), tags, strict=False))
        if all(tag % 2 or not tag or before in (tag, tag - 1) for before, tag in steps):
            weights[tags] = np.exp(emissions[range(words), tags].sum() + sum(transitions[s] for s in steps))
    total = sum(weights.values())
    return {tags: weight / total for tags, weight in weights.items()}


@pytest.mark.parametrize("seed", range(8))
def test_probabilities_and_loss_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    emissions, transitions = 2 * rng.normal(size=(1 + seed % 4, 5)), rng.normal(size=(5, 5))
    every, expected = taggings(emissions, transitions), defaultdict(float)
    for tags, chance in every.items():
        for chunk in chunks_in(tags):
            expected[chunk] += chance
    likely = {chunk: chance for chunk, chance in expected.items() if chance >= 0.02}
    assert crf.chunks(emissions, transitions, 0.02) == pytest.approx(likely)

    gold = list(every)[rng.integers(len(every))]
    assert tuple(crf.encode(chunks_in(gold), len(gold))) == gold
    padded = torch.tensor(np.vstack([emissions, rng.normal(size=(2, 5))]))[None]
    mask = torch.arange(len(gold) + 2)[None] < len(gold)
    loss = crf_loss(padded, torch.tensor(transitions), torch.tensor([[*gold, 0, 0]]), mask)
    assert float(loss) == pytest.approx(-np.log(every[gold]), abs=1e-4)


def test_of_overlapping_chunks_the_longer_is_kept():
    assert crf.encode([(0, 1, 1), (1, 0, 2)], 4).tolist() == [3, 4, 4, 0]
