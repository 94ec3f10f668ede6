import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from askrel import AskrelError, KnowledgeBase, Schema

PAGE = Path(__file__).parents[2] / "docs" / "new-relation.md"


def test_the_walk_through_runs_as_written(tmp_path):
    with pytest.raises(AskrelError, match="no built-in relation"):
        Schema.builtin("insured_by")
    script = "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text("utf-8"), re.S))
    script = 'askrel() { "$PYTHON" -m askrel "$@"; }\n' + script
    environment = os.environ | {"PYTHON": sys.executable}
    result = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr

    questions = Schema.load(tmp_path / "schema.toml").relations["insured_by"].questions
    assert len(questions) > 1 and "Who owns {x}?" not in questions
    assert re.search(r"Who owns \{x\}\? .* drop: ", result.stdout)
    assert "false Dunmore Shipping" in result.stdout and "No fact at threshold" in result.stdout
    facts = KnowledgeBase(tmp_path / "fleet.db").facts()
    assert [(fact.subject, fact.object) for fact in facts] == [("Northern Star", "Calder Mutual")]


def test_add_points_out_repeats_and_writes_nothing_on_a_mistake(run_cli, tmp_path):
    def add(*args):
        return run_cli("templates", "add", *args, "--schema", tmp_path / "schema.toml")

    add("owned_by", "Who owns {x}?", "--object-type", "org")
    result = add("Owned by", "Who owned Acme?", "Who owns Acme?", "--subject", "Acme")
    assert "near-duplicate of 'Who owns {x}?' in owned_by" in result.stderr and "already has" in result.stderr
    result = add("owned_by", "Whose is {x}?", "--subject-type", "persn")
    assert result.returncode == 1 and "Did you mean 'person'" in result.stderr
    assert Schema.load(tmp_path / "schema.toml").to_dict()["relations"] == {
        "owned_by": {"questions": ["Who owns {x}?", "Who owned {x}?"], "object": "organization"}
    }


def test_check_never_leaves_a_relation_without_questions(run_cli, tmp_path):
    (schema := tmp_path / "s.toml").write_text(
        text := '[relations.owner]\nquestions = "When did {x} sink?"\n'
    )
    (examples := tmp_path / "e.csv").write_text(
        "subject,sentence,answer\nSkua,Ann Lee owns the Skua.,Ann Lee\n"
    )
    result = run_cli(
        "templates", "check", "owner", "--schema", schema, "--examples", examples, "--write", "--json"
    )
    assert json.loads(result.stdout)["templates"][0]["outcomes"] == ["miss"]
    assert result.returncode == 1 and schema.read_text() == text


def test_explain_shows_answers_filters_and_absent_subjects(run_cli):
    text = "Grace Hopper was born in New York. Grace Hopper liked clocks."
    shown = run_cli("explain", "Grace Hopper", "born_in", "--text", text).stdout
    assert "Where was Grace Hopper born? (null " in shown and "New York (answer)" in shown
    assert "Not asked: " in shown and "Fact: Grace Hopper | born_in | New York" in shown
    assert "does not mention 'Turing'" in run_cli("explain", "Turing", "born_in", stdin=text).stdout
