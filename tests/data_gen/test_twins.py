import pytest

from askrel import Schema
from askrel.data_gen.twins import family, is_backwards, property_id


@pytest.mark.parametrize(
    "names",
    [
        ["sister", "Brother", "sibling", "P3373", "p9"],
        ["child", "father", "mother", "P40"],
        ["follows", "followed_by"],
        ["founder", "founded by", "P112"],
        ["Built At", "built_at"],
    ],
)
def test_twins_share_a_family(names):
    assert len(set(map(family, names))) == 1


def test_neighbours_are_not_twins():
    names = ["place of birth", "place of death", "spouse", "sibling", "father", "built_at", "sold_at"]
    assert len(set(map(family, names))) == len(names)
    assert is_backwards("father") == is_backwards("mother") != is_backwards("child")


def test_the_library_agrees_with_the_table():
    relations = Schema.builtin().relations
    for relation in relations.values():
        if relation.wikidata:
            assert property_id(relation.name) == relation.wikidata, relation.name
        if relation.inverse:
            assert family(relation.name) == family(relation.inverse), relation.name
