import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrel.text import find, sentences, words

TEXTS = st.text(
    st.sampled_from([*"aB3.,!?'\"()#-* \r\n\t", "é", "\u0301", "😀", "北", "\u200d", "\ud800"]), max_size=80
)


def cut(places, text):
    return [text[start:end] for start, end in places]


@pytest.mark.parametrize("split", [words, sentences])
@settings(derandomize=True, deadline=None)
@given(text=TEXTS)
def test_pieces_are_in_order_and_hold_every_letter(split, text):
    places = split(text)
    edges = [edge for place in places for edge in place]
    assert edges == sorted(edges)
    assert [c for c in "".join(cut(places, text)) if c.isalnum()] == [c for c in text if c.isalnum()]


def test_words():
    text = "O'Neil's 1,200.50 zoe\u0308 👩‍🔬 北京"
    assert cut(words(text), text) == ["O'Neil", "'", "s", "1,200.50", "zoe\u0308", "👩‍🔬", "北", "京"]


def test_a_wrapped_line_does_not_end_a_sentence_but_a_block_does():
    text = "# Staff\r\nDr. A. Lee joined St. Olaf\r\nCollege. She left.\r\n\r\nNotes\n- one\n- two"
    assert cut(sentences(text), text) == [
        "# Staff",
        "Dr. A. Lee joined St. Olaf\r\nCollege.",
        "She left.",
        "Notes",
        "- one",
        "- two",
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Ann", "Annabel and Joann", []),
        ("Zoe", "Zoe\u0308", []),
        ("Neil", "O'Neil", []),
        ("Zoë", "Zoe\u0308 came", ["Zoe\u0308"]),
        ("Ann", "Ann's book", ["Ann"]),
        ("Ann O'Neil", "Ann\r\nO’Neil", ["Ann\r\nO’Neil"]),
        ("C++", "in C++.", ["C++"]),
        ("北京", "在北京上学", ["北京"]),
    ],
)
def test_a_name_is_found_as_whole_words(name, text, expected):
    assert cut(find(name, text), text) == expected


def test_fields_end_a_sentence_and_a_wrapped_line_with_a_colon_does_not():
    lines = [
        "Korvax GmbH",
        "Founder: Jens Albrecht, who also ran its first two workshops",
        "Auditor: Tom Hale",
    ]
    text = "\n".join(lines)
    assert [text[start:end] for start, end in sentences(text)] == lines
    wrapped = "In the spring of that year she finished the book called\nNight Train: A Life, and left Cork."
    assert sentences(wrapped) == [(0, len(wrapped))]
