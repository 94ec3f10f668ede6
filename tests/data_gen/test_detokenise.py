import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrel.data_gen.detokenise import detokenise, place_of


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("Ada 's four - lane road ( 1815 – 1852 ) , at last .", "Ada's four-lane road (1815–1852), at last."),
        ('She wrote " Notes " and " Flyology " .', 'She wrote "Notes" and "Flyology".'),
        ("the sisters ' house was n't $ 5 or 6 %", "the sisters' house wasn't $5 or 6%"),
        ("( 10 December 1815 – 27 November 1852 )", "(10 December 1815 – 27 November 1852)"),
        ("-LRB- `` Ada '' -RRB-", '("Ada")'),
    ],
)
def test_reads_as_people_write(tokens, text):
    assert detokenise(tokens.split())[0] == text


@settings(derandomize=True, max_examples=200)
@given(
    st.lists(st.sampled_from(["a", "Zoë", "12", "May", "-", "–", '"', "'", "(", ")", ",", "'s", " ", "\xa0"]))
)
def test_every_token_is_at_its_place(tokens):
    text, places = detokenise(tokens)
    assert [text[start:end] for start, end in places] == [token.strip() for token in tokens]
    assert text == " ".join(text.split())


def test_a_phrase_leaves_out_blank_tokens_and_must_exist():
    text, places = detokenise(["in", "\n ", "New", "York", " "])
    assert text[slice(*place_of(places, 1, 5))] == "New York"
    with pytest.raises(ValueError, match="not in the sentence"):
        place_of(places, 2, 9)
