import json
from pathlib import Path

import pytest

TURING = "Alan Turing was born in London. Alan Turing studied at Princeton University."
HOPPER = "Grace Hopper studied at Yale University."
ASK = ("--relations", "educated_at")


@pytest.fixture(autouse=True)
def _documents(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    Path("docs/hopper.txt").write_text(HOPPER)
    Path("docs/turing.txt").write_text(TURING)
    Path("bad.toml").write_text('[relations.a]\nquestions = ["Who?"]')


def pairs(result):
    return [(fact["subject"], fact["object"]) for fact in map(json.loads, result.stdout.splitlines())]


def test_piped_text_and_a_given_subject(run_cli):
    result = run_cli("extract", *ASK, "--subject", "Grace Hopper", stdin=f"{TURING} {HOPPER}", check=True)
    assert pairs(result) == [("Grace Hopper", "Yale University")]


def test_a_bad_line_is_reported_and_the_rest_are_read(run_cli):
    Path("rows.jsonl").write_text(
        "\n".join([json.dumps({"text": ""}), "{oops", json.dumps({"text": HOPPER})])
    )
    result = run_cli("extract", "rows.jsonl", *ASK, "-o", "facts.csv")
    assert (result.returncode, result.stdout) == (1, "")
    assert "rows.jsonl, line 2" in result.stderr
    assert "Grace Hopper,educated_at,Yale University" in Path("facts.csv").read_text()


def test_a_store_and_workers_give_the_facts_of_a_plain_run(run_cli):
    plain = run_cli("extract", "docs", *ASK, check=True)
    assert pairs(plain) == [("Grace Hopper", "Yale University"), ("Alan Turing", "Princeton University")]
    first = run_cli("extract", "docs", *ASK, "--store", "kb.db", "--workers", 2, check=True)
    assert (pairs(first), "read 2 documents" in first.stderr) == (pairs(plain), True)
    Path("docs/turing.txt").unlink()
    second = run_cli("extract", "docs", *ASK, "--store", "kb.db", check=True)
    assert "read 0 documents, reused 1, removed 1" in second.stderr
    assert pairs(second) == pairs(run_cli("export", "kb.db")) == pairs(plain)[:1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["docs"], "--schema FILE or --relations"),
        (["docs", "--schema", "bad.toml"], "has no {x}"),
        (["docs", "--relations", "educatd_at"], "Did you mean 'educated_at'"),
        (["nowhere", *ASK], "no such file"),
        (["docs", *ASK, "--format", "xml"], "no format 'xml'"),
        (["docs", *ASK, "-o", "nowhere/facts.csv"], "cannot be written"),
        (["docs", *ASK, "-o", "docs/../docs/hopper.txt"], "input folder"),
        (["docs/hopper.txt", *ASK, "-o", "docs/hopper.txt"], "this is an input"),
        (["docs", *ASK, "--store", "kb.db", "-o", "kb.db", "--format", "csv"], "this is the store"),
        (["docs", *ASK, "--store", "docs/hopper.txt"], "not an askrel store"),
        (["docs", *ASK, "--workers", 100_000], "cannot share"),
    ],
)
def test_mistakes_are_refused_before_a_model_is_looked_for(run_cli, arguments, message):
    Path("no-model").mkdir()
    result = run_cli("extract", *arguments, "--model", "no-model")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert Path("docs/hopper.txt").read_text() == HOPPER
