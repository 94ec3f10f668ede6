import math

import numpy as np
import pytest
import torch

from askrel import Example, Span
from askrel.rcmodel.decode import calibrated, decode, distinct, vote
from askrel.rcmodel.loss import answer_spans, log_partition, targets, word_scores
from askrel.rcmodel.windows import Window
from askrel.text import words


def window_of(text, **cuts):
    offsets = np.array(words(text))
    positions = np.arange(1, len(offsets) + 1)
    ids = np.zeros(len(offsets) + 1, dtype=np.int64)
    return Window(ids, ids, 0, np.stack([positions, positions], 1), offsets, **cuts)


def span_sets(start, count):
    """Every set of disjoint spans over the words from `start`."""
    if start == count:
        yield []
        return
    yield from span_sets(start + 1, count)
    for end in range(start, count):
        yield from ([(start, end), *rest] for rest in span_sets(end + 1, count))


@pytest.mark.parametrize("count", [1, 2, 5, 6])
def test_decoding_and_training_agree_with_summing_over_every_set_of_spans(count):
    text = " ".join("abcdef"[:count])
    window, logits = window_of(text), np.random.default_rng(count).normal(size=(count + 1, 3))

    def weight(spans):
        scores = (logits[i + 1, 0] + logits[j + 1, 1] + logits[i + 1 : j + 2, 2].sum() for i, j in spans)
        return math.exp(sum(scores) - len(spans) * logits[0, :2].sum())

    total = sum(map(weight, span_sets(0, count)))
    spans = decode(text, window, logits, floor=0)
    assert len(spans) == count * (count + 1) // 2
    for span in spans:
        holding = (each for each in span_sets(0, count) if (span.start // 2, span.end // 2) in each)
        assert span.score == pytest.approx(sum(map(weight, holding)) / total)

    padded = torch.tensor(np.concatenate([window.tokens, window.tokens]))[None]
    scores = word_scores(torch.tensor(logits, dtype=torch.float32)[None], torch.tensor([0]), padded)
    assert log_partition(scores, torch.tensor([count])).item() == pytest.approx(math.log(total), abs=1e-4)


@pytest.mark.parametrize(("null", "expected"), [(1.9, ["Princeton"]), (2.1, [])])
def test_a_stock_reader_answers_only_where_a_span_beats_null(null, expected):
    logits = np.array([[null, null], [0, 0], [2, 2]])
    assert [
        span.text for span in decode("at Princeton", window_of("at Princeton"), logits, floor=0.5)
    ] == expected


def test_an_answer_at_a_cut_is_left_to_the_next_window():
    text, logits = "a b c d e f Kyoto", np.array([[0, 0]] + [[-9, -9]] * 6 + [[5, 5]])
    assert decode(text, window_of(text), logits, floor=0.5)[0].text == "Kyoto"
    assert decode(text, window_of(text, cut_after=True), logits, floor=0.5) == []


def test_doubt_about_a_boundary_does_not_lose_the_answer():
    spans = [Span("coal", 0, 4, 0.3), Span("coal fell", 0, 9, 0.35), Span("rain", 20, 24, 0.2)]
    assert [(s.text, round(s.score, 2)) for s in calibrated(spans, 1, 0)] == [
        ("coal fell", 0.65),
        ("rain", 0.2),
    ]


def test_distinct_drops_overlaps_and_repeats():
    spans = [
        Span("Kyoto", 0, 5, 0.4),
        Span("Kyoto U", 0, 7, 0.9),
        Span("kyoto\nU", 20, 27, 0.8),
        Span("MIT", 9, 12, 0.5),
    ]
    assert [span.text for span in distinct(spans)] == ["Kyoto U", "MIT"]


def test_the_answer_with_the_highest_summed_confidence_wins_the_vote():
    ballots = [
        [Span("Kyoto", 0, 5, 0.9)],
        [Span("Kyoto U", 0, 7, 0.6)],
        [Span("Kyoto U", 0, 7, 0.6), Span("MIT", 9, 12, 0.9)],
    ]
    assert [(span.text, round(span.score, 2)) for span in vote(ballots)] == [("Kyoto U", 0.7), ("MIT", 0.3)]


def test_targets_mark_answers_outside_the_subjects_name():
    example = Example("r", "Where is {x}?", "York Minster", "York Minster is in York", ("York",))
    counts = targets(window_of(example.text), answer_spans(example))
    assert counts.tolist() == [[0, 0, 0]] * 4 + [[1, 1, 1]]
    assert answer_spans(Example("r", "Where is {x}?", "It", "It is here", ("there",))) is None
