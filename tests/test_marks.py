import random

import pytest

from askrel import AskrelError
from askrel.marks import directed, parse_label, parse_pair


def names(pair):
    return [pair.text[start:end] for start, end in (pair.e1, pair.e2)]


@pytest.mark.parametrize(
    "marked",
    [
        "The <e1>clock</e1> <e2>hands</e2> stopped.",
        "The <E1>clock </E1><E2>hands </E2>stopped.",
        "The <e1>clock <e2></e1>hands </e2>stopped.",
        "The <e1>clock</e2> <e2>hands</e1> stopped.",
        "The< e1> clock</e1 > <e2>hands< /e2> stopped.",
    ],
)
def test_tags_may_be_spaced_crossed_or_mistyped(marked):
    pair = parse_pair(marked)
    assert (pair.text, names(pair)) == ("The clock hands stopped.", ["clock", "hands"])


def test_of_repeated_mentions_the_closest_are_the_pair():
    pair = parse_pair("A <e1>jar</e1> fell, and from the <e1>jar</e1> ran <e2>honey</e2>.")
    assert pair.e1[0] == pair.text.rindex("jar")


@pytest.mark.parametrize("marked", ["<e1>a</e1> b", "<e1>a</e1> <e2> </e2>", "<e1>a</e1> <e2>b", "a b"])
def test_a_missing_entity_is_named(marked):
    with pytest.raises(AskrelError, match="Mark both entities"):
        parse_pair(marked)


def test_a_flood_of_tags_is_refused():
    with pytest.raises(AskrelError, match="over 1,000 tags"):
        parse_pair("<e1>a</e1><e2>b</e2>" * 100_000)


def test_offsets_survive_the_tags():
    rng = random.Random(0)
    for _ in range(300):
        words = rng.choices(["کتاب‌ها", "a<b", "水", "😀", "x\ty", "é"], k=rng.randint(2, 8))
        first, second = rng.sample(range(len(words)), 2)
        marked = list(words)
        marked[first], marked[second] = f"<e1>{words[first]}</e1>", f"<e2>{words[second]}</e2>"
        pair = parse_pair(" ".join(marked))
        assert (pair.text, names(pair)) == (" ".join(words), [words[first], words[second]])


def test_labels():
    assert parse_label(directed("Part (of)", backward=True)) == ("Part (of)", True)
    assert parse_label("Cause-Effect (E2, E1)") == ("Cause-Effect", True)
    assert parse_label("spouse") == ("spouse", False)
    assert parse_label(" OTHER") == ("Other", False)
