import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrel.data_gen.align import Claim, Finder, align


def found(name, text, **options):
    return [text[start:end] for start, end in sorted(set(Finder(text).mentions(name, **options)))]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Kurt Godel", "Then Kurt Gödel left.", ["Kurt Gödel"]),
        ("Bleach : Hell Verse", "Bleach: Hell Verse is a film.", ["Bleach: Hell Verse"]),
        ("Mercury (planet)", "It orbits inside Mercury.", ["Mercury"]),
        ("Harrow and Finch", "Built by Harrow & Finch.", ["Harrow & Finch"]),
        ("Phillip Marlowe", "It stars Philip Marlowe.", ["Philip Marlowe"]),
        ("U.S.", "He left the U.S. in May.", ["U.S."]),
        ("C++", "Written in C++, not C.", ["C++"]),
        ("東京", "彼は東京で生まれた。", ["東京"]),
        (
            "1912-06-23",
            "Born 23 June 1912, or June 23rd, 1912; in 1912.",
            ["23 June 1912", "June 23rd, 1912"],
        ),
        ("+1912-06-23T00:00:00Z", "He was born in June 1912.", ["June 1912"]),
        ("23 June 1912", "He lived (1912–1954) in England.", ["1912"]),
        ("1912", "Born on 23 June 1912.", ["23 June 1912"]),
        ("1200", "It has 1,200 seats.", ["1,200"]),
        ("1912-06-23", "It opened on 5 May 1912.", []),
        ("Austria", "She flew to Australia.", []),
        ("Henry VII", "It pleased Henry VIII.", []),
        ("John Smith", "Joan Smith wrote it.", []),
        ("Francesco Rossi", "Francesca Rossi wrote it.", []),
        ("York", "She lives in New York.", []),
        ("Apple", "She ate an apple.", []),
        ("Paris", "In Paris it rained.", ["Paris"]),
    ],
)
def test_mentions(name, text, expected):
    assert found(name, text) == expected


def test_a_person_goes_by_middle_names_and_surname():
    text = "Alan Mathison Turing was a son of Julius Turing. Turing ran marathons."
    assert found("Alan Turing", text, is_person=True) == ["Alan Mathison Turing", "Turing"]
    assert found("Alan Turing", "Turing ran.", is_person=True) == []
    assert found("Alan Turing", "Turing ran.", is_person=True, is_topic=True) == ["Turing"]


def test_a_name_inside_another_entity_is_no_mention():
    claims = [Claim("Ada", "born", "Leeds"), Claim("Ada", "studied", "University of Leeds")]
    entities = align("d", "Ada studied at the University of Leeds.", claims).entities
    assert [len(entity.mentions) for entity in entities] == [1, 0, 1]


@settings(derandomize=True, max_examples=200)
@given(st.text("aAéB 1.,-(&東", max_size=8), st.text("aAéB 1.,-(&東\n", max_size=40))
def test_any_mention_is_a_trimmed_part_of_the_text(name, text):
    for start, end in Finder(f"{text} {name}").mentions(name, is_person=True):
        assert 0 <= start < end <= len(text) + 1 + len(name)
        assert (mention := f"{text} {name}"[start:end]) == mention.strip()
