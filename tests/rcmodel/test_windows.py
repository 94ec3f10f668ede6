import random

import numpy as np
import pytest

from askrel import AskrelError
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.network import load_cutter
from askrel.rcmodel.windows import batches
from askrel.text import words

PIECES = [
    "Turing",
    "zoe\u0308",
    "😀",
    "👩‍🔬",
    "</s>",
    "[SEP]",
    "\r\n",
    "  ",
    " ",
    " ",
    "1,200.5",
    "O'Neil",
    "北京",
    "),",
    "\ud800",
]


@pytest.fixture(scope="module", params=["bert", "roberta", "xlm-roberta"])
def cutter(request, make_checkpoint):
    return load_cutter(Checkpoint.find(make_checkpoint(request.param)))


@pytest.mark.parametrize("seed", range(8))
def test_windows_hold_every_word_whole_and_fit_the_model(cutter, seed):
    rng = random.Random(seed)
    text = " ".join("".join(rng.choices(PIECES, k=3)) for _ in range(rng.choice([1, 20, 300]))) + " end"
    starts, ends = map(set, zip(*words(text), strict=True))
    covered = set()
    for window in cutter.windows("Who studied?", text):
        assert len(window.ids) == len(window.segments) <= cutter.size
        assert window.tokens.min() > 0 and window.tokens.max() < len(window.ids) - 1
        assert (window.tokens[1:, 0] > window.tokens[:-1, 1]).all()
        for start, end in window.offsets.tolist():
            assert start in starts and end in ends
            covered.update(range(start, end))
    assert all(index in covered for index, char in enumerate(text) if char.isalnum())


def test_a_text_longer_than_one_tokenizer_call_keeps_its_offsets(cutter):
    text = "the lazy dog " * 9000 + "Manchester"
    *_, last = cutter.windows("Who?", text)
    assert text[slice(*last.offsets[-1])] == "Manchester"


def test_white_space_and_composition_do_not_change_the_input(cutter):
    plain, saved = (
        next(cutter.windows("Who?", text)) for text in ("Zoë met Alan", "  Zoe\u0308\r\nmet\t Alan\n")
    )
    assert np.array_equal(plain.ids, saved.ids)


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta"])
def test_a_literal_special_token_is_text(make_checkpoint, family):
    cutter = load_cutter(Checkpoint.find(make_checkpoint(family)))
    plain, literal = (next(cutter.windows(text, text)).ids for text in ("a b", "a </s> <s> [SEP] [CLS] b"))
    for special in plain[[0, -1]]:
        assert (literal == special).sum() == (plain == special).sum()


def test_empty_text_has_no_windows_and_a_long_question_is_refused(cutter):
    assert list(cutter.windows("Who?", " \n")) == []
    with pytest.raises(AskrelError, match="Shorten it"):
        list(cutter.windows("who " * 300, "text"))


def test_batches_take_each_index_once_within_the_budget():
    lengths = random.Random(0).choices(range(1, 90), k=200)
    groups = batches(lengths, 100)
    assert sorted(index for group in groups for index in group) == list(range(200))
    assert all(len(group) * max(lengths[index] for index in group) <= 100 for group in groups)
