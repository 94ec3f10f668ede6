import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrel import AskrelError, Example, Relation, Schema
from askrel.authoring import wording
from askrel.authoring.suggest import SHOWN, suggest


@pytest.mark.parametrize(
    ("name", "description", "template"),
    [
        ("insured_by", None, "Who was {x} insured by?"),
        ("reportsTo", None, "Who does {x} report to?"),
        ("supplies", None, "What does {x} supply?"),
        ("Home port", None, "What is the home port of {x}?"),
        ("date of delivery", None, "When was the delivery of {x}?"),
        ("moored_in_harbour", None, "Which harbour is {x} moored in?"),
        ("r1", "The company that insures a ship.", "Which company insures {x}?"),
        ("r1", "Where a ship is registered", "Where is {x} registered?"),
        ("born_in", None, "Where was {x} born?"),
    ],
)
def test_a_name_or_description_is_enough(name, description, template):
    assert template in [each.template for each in suggest(name, description=description)[:SHOWN]]


def test_the_library_can_be_left_out():
    assert {each.source for each in suggest("spouse", library=Schema.builtin("founder"))} == {"name"}


def test_a_name_without_words_is_refused():
    with pytest.raises(AskrelError, match="Name the relation in words"):
        suggest("___")


def test_examples_supply_the_words_that_the_name_lacks(reader):
    examples = [
        Example(
            "", "", "Petrel", "The Petrel, built in Vigo, was chartered by Dunmore Lines.", ("Dunmore Lines",)
        ),
        Example("", "", "Skua", "The Skua was chartered by Orrin Oil and insured by Halden.", ("Orrin Oil",)),
        Example("", "", "Tern", "The Tern was built by Alder Yards."),
    ]
    best = suggest("code 7", examples=examples, reader=reader)[0]
    assert "chartered" in best.template and best.source == "examples"
    assert best.check.outcomes == ["hit", "hit", "silent"]


WORDS = st.lists(
    st.sampled_from(
        ["the", "of", "by", "is", "or", "/", "owned", "ships", "Ann", "Bo", "date", "1998", "(", "é"]
    ),
    max_size=8,
).map(" ".join)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(WORDS, WORDS)
def test_any_words_give_valid_templates_or_none(one, other):
    example = Example("", "", "Ann", f"{one} Ann {other} Bo {one} 1998", ("Bo", "1998"))
    for template in [
        *wording.from_name(one),
        *wording.from_description(other),
        *wording.from_examples([example]),
    ]:
        assert Relation("r", template).questions == (template,)
