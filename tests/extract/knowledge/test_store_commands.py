import csv
import json
from pathlib import Path

import pytest
from scripted import Scripted

from askrel import Document

TEXTS = {
    "a": "Ann Lee | works_at | Acme\nAnn Lee | works_at | Bolt | 0.2",
    "b": "Bo Chan | works_at | Apex\nBo Chan | born | 1 May 1950",
}


@pytest.fixture(autouse=True)
def _filled(base):
    base.add([Document(id, text) for id, text in TEXTS.items()], Scripted())


@pytest.fixture
def exported(run_cli):
    def objects(*options):
        result = run_cli("export", "kb.db", *options, check=True)
        return sorted(json.loads(line)["object"] for line in result.stdout.splitlines())

    return objects


def test_export_filters_and_formats(run_cli, exported):
    assert exported("--subject", "ann lee", "--threshold", 0.1) == ["Acme", "Bolt"]
    assert exported("--relation", "works_at", "--object", "Apex") == ["Apex"]
    run_cli("export", "kb.db", "-o", "facts.CSV", check=True)
    assert [row["value"] for row in csv.DictReader(Path("facts.CSV").read_text().splitlines())] == [
        "",
        "1950-05-01",
        "",
    ]


def test_corrections(run_cli, exported):
    def store(command, *arguments):
        return run_cli("store", command, "kb.db", *arguments, check=True).stdout

    store("reject", "Bo Chan", "born", "1950-05-01")
    store("accept", "Ann Lee", "works_at", "Bolt")
    store("merge", "Acme", "Apex")
    assert exported() == ["Acme", "Acme", "Bolt"]
    store("split", "Apex")
    store("accept", "Ann Lee", "works_at", "Bolt", "--undo")
    assert exported() == ["Acme", "Apex"]
    store("add", "Cy Doe", "born", "1970")
    assert exported("--subject", "Cy Doe") == ["1970"]
    store("drop", "born")
    store("remove", "b")
    store("threshold", 0.1, "--relation", "works_at")
    assert exported() == ["Acme", "Bolt"]
    info = json.loads(store("info", "--json"))
    assert (info["documents"], info["relations"]["works_at"]["facts"]) == (1, 2)
    assert store("info").splitlines()[-1].split() == ["works_at", "0.1", "1", "2", "2", "0", "0"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "kb.db", "-o", "./kb.db", "--format", "csv"], "this is the store"),
        (["export", "kb.db", "--format", "csv", "--relation", "bron"], "Did you mean 'born'"),
        (["export", "kb.db", "-o", "facts.gexf"], "does not export .gexf"),
        (["store", "threshold", "kb.db", "born"], "'born' is not a threshold"),
        (["export", "missing.db"], "no such store"),
        (["store", "remove", "kb.db", "a", "nowhere"], "no document 'nowhere'"),
        (["store", "merge", "kb.db", "Acme", "Nobody"], "no entity 'Nobody'"),
        (["store", "threshold", "kb.db"], "either a threshold or --reset"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(run_cli, base, arguments, message):
    before = list(base.facts())
    result = run_cli(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
    assert list(base.facts()) == before
