import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrel.extract.readable import readable


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"*_`[]() ,\n", "](", "word", "LOUD ", "İSTANBUL ", "ẞ"]), max_size=30).map(
        "".join
    )
)
def test_every_character_keeps_its_place(text):
    assert len(readable(text)) == len(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Ann** met _Bo_ at [Acme](http://a.b/c).", "  Ann   met  Bo  at  Acme               ."),
        ("ANN LEE'S FIRM FELL", "ann lee's firm fell"),
        ("PERTH, Australia", "Perth, Australia"),
        (
            "NATO, IBM, BBC, CNN and snake_case_name, 2 * 3 * 4",
            "NATO, IBM, BBC, CNN and snake_case_name, 2 * 3 * 4",
        ),
    ],
)
def test_markup_and_shouting_go_and_acronyms_stay(text, expected):
    assert readable(text) == expected
