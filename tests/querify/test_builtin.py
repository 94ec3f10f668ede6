from collections import Counter

import pytest

from askrel import AskrelError, Schema
from askrel.querify.builtin import LIBRARY, aliases
from askrel.querify.names import snake_case

FILES = [Schema.load(path) for path in LIBRARY.glob("*.toml")]
RELATIONS = [relation for schema in FILES for relation in schema.relations.values()]


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


def test_every_relation_is_complete():
    assert len(Schema.builtin().relations) == len(RELATIONS) >= 170
    for relation in RELATIONS:
        assert relation.name == snake_case(relation.name)
        assert relation.description
        assert relation.subject
        assert len(relation.questions) >= 3
        assert all(question.endswith("?") and question.count("{x}") == 1 for question in relation.questions)


def test_nothing_in_the_library_has_two_meanings():
    assert repeated([relation.name for relation in RELATIONS] + list(aliases())) == []
    assert repeated(relation.wikidata for relation in RELATIONS if relation.wikidata) == []
    assert repeated(question for relation in RELATIONS for question in relation.questions) == []
    types = {item for schema in FILES for item in schema.types.items()}
    assert repeated(name for name, _ in types) == []


def test_inverses_name_each_other():
    pairs = {relation.name: relation.inverse for relation in RELATIONS if relation.inverse}
    assert pairs == {inverse: name for name, inverse in pairs.items()}


@pytest.mark.parametrize("typed", ["educated_at", "Educated At", " educated-at ", "P69", "p69"])
def test_spellings_give_the_library_name(typed):
    assert Schema.builtin(typed, "educated_at") == Schema.builtin("educated_at")


def test_an_alias_keeps_the_name_that_was_typed():
    assert list(Schema.builtin("Born In", "CEO", "spouse").relations) == ["born_in", "ceo", "spouse"]
    library = Schema.builtin().relations
    for alias, name in aliases().items():
        assert Schema.builtin(alias).relations[alias].questions == library[name].questions


def test_an_inverse_is_derived_only_if_it_is_picked_too():
    assert Schema.builtin("acquired").relations["acquired"].inverse is None
    both = Schema.builtin("acquired", "bought_by").relations
    assert (both["acquired"].inverse, both["bought_by"].inverse) == ("bought_by", "acquired")


def test_brings_only_the_types_that_it_needs():
    assert list(Schema.builtin("treats", "spouse").types) == ["drug"]
    assert Schema.builtin("spouse").types == {}


@pytest.mark.parametrize(
    ("typed", "meant"), [("spuose", "spouse"), ("educatedAt", "educated_at"), ("birth", "place_of_birth")]
)
def test_a_typo_gets_a_near_name(typed, meant):
    with pytest.raises(AskrelError, match=f"Did you mean '{meant}'"):
        Schema.builtin(typed)


@pytest.mark.parametrize("typed", ["qqqq", "", "P99999"])
def test_an_unknown_name_points_to_the_search(typed):
    with pytest.raises(AskrelError, match=r"'\. Search with `askrel templates list"):
        Schema.builtin(typed)
