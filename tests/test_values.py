import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrel.values import agree, normalise, parse

STANDARD = {
    "23 June 1912": "1912-06-23",
    "June 23 , 1912": "1912-06-23",
    "on Sunday, the 23rd of\nJune, 1912.": "1912-06-23",
    "23-JUN-1912": "1912-06-23",
    "Sept. 3, 1939": "1939-09-03",
    "25 December 800": "0800-12-25",
    "1912/6/23": "1912-06-23",
    "23/06/1912": "1912-06-23",
    "06/23/1912": "1912-06-23",
    "02.02.2024": "2024-02-02",
    "June 1912": "1912-06",
    "1912-06": "1912-06",
    "in 1912": "1912",
    "1,200": "1200",
    "1,200 employees": "1200",
    "−3.50": "-3.5",
    "0": "0",
    "$1.2 billion": "1200000000",
    "US$ 40m": "40000000",
    "12.5%": "12.5",
    "Twenty-five": "25",
    "two hundred and five thousand": "205000",
    "one million two hundred thousand dollars": "1200000",
}
LEFT_ALONE = [
    *("01/02/2024", "23/06/12", "2011-12", "30 February 2024", "23 June", "June 23", "May", "1990s", "44 BC"),
    *("1912-1954", "3 to 5", "1,2", "1.200,50", "5m", "3M", "007", "12 Angry Men", "One Direction", "5 pm"),
    *("nineteen twelve", "two thirds", "more than 500", "", "-", "9" * 40, "9" * 5000, "London"),
]


@pytest.mark.parametrize(("text", "standard"), STANDARD.items())
def test_standard_forms(text, standard):
    assert normalise(text) == standard


@pytest.mark.parametrize("text", LEFT_ALONE, ids=lambda text: text[:20])
def test_ambiguous_text_and_names_have_no_value(text):
    assert normalise(text) is None


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("1912", "23 June 1912", True),
        ("June 1912", "23 July 1912", False),
        ("12", "120", False),
        ("$5 million", "5,000,000 dollars", True),
        ("$5 million", "€5 million", False),
    ],
)
def test_agreement(first, second, expected):
    assert agree(parse(first), parse(second)) is expected


@settings(derandomize=True, deadline=None)
@given(st.dates().filter(lambda day: day.year >= 1000), st.integers(-(10**15), 10**15))
def test_written_values_come_back(day, number):
    for form in ("%d %B %Y", "%b %d, %Y", "%Y-%m-%d"):
        assert normalise(day.strftime(form)) == day.isoformat()
    for form in ("%d/%m/%Y", "%m/%d/%Y"):
        assert normalise(day.strftime(form)) in (day.isoformat(), None)
    assert normalise(f"{number:,}") == str(number)
