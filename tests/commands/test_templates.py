import json

import pytest
from typer.testing import CliRunner

from askrel import AskrelError, Schema
from askrel.cli import app


def listed(*args):
    result = CliRunner().invoke(app, ["templates", "list", *map(str, args)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_the_table_shows_every_name_and_question_whole():
    table = listed()
    for relation in Schema.builtin().relations.values():
        assert all(text in table for text in (relation.name, *relation.questions))


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("CEO", "chief_executive"),
        ("side effect", "side_effect"),
        ("p69", "educated_at"),
        ("university", "educated_at"),
        ("country", "country"),
        ("acquir", "acquired"),
        ("spuose", "spouse"),
    ],
)
def test_the_best_match_comes_first(query, first):
    found = list(json.loads(listed(*query.split(), "--format", "json"))["relations"])
    assert found[0] == first
    assert "constellation" not in found


def test_toml_is_a_schema_to_start_from():
    assert Schema.loads(listed("side effect", "--format", "toml")) == Schema.builtin("side_effect")


def test_lists_a_schema_and_leaves_its_text_alone(tmp_path):
    path = tmp_path / "schema.toml"
    path.write_text(
        '[relations.likes]\nquestions = ["Who does {x} [/bold] like :smile:?"]\n'
        '[relations.hates]\nquestions = ["Who does {x} hate?"]\n'
    )
    table = listed("like", "--schema", path)
    assert "Who does {x} [/bold] like :smile:?" in table
    assert "hates" not in table


def test_no_match_is_an_error():
    with pytest.raises(AskrelError, match="no relation matches 'qqqq'"):
        listed("qqqq")
