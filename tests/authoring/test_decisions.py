"""Thresholds and fine-tuning from a store's decisions, through the command line."""

import csv
from itertools import product

import pytest

from askrel import Document, Evidence, Fact, KnowledgeBase, Reader, Schema
from askrel.authoring.decisions import decided, undecided

SHIPS = ["Petrel", "Skua", "Gannet", "Fulmar", "Tern", "Avocet", "Curlew", "Dunlin"]
FIRMS = ["Dunmore Lines", "Orrin Oil", "Wexford Freight", "Alder Marine"]


class Labelled:
    """Gives each document the candidate that its `meta` describes, so that the test chooses the scores."""

    names = _names = None
    threshold = 0.5
    schema = Schema.loads(
        '[relations]\nowner.questions = "Who owns {x}?"\nbuilder.questions = "Who built {x}?"'
    )

    def fingerprint(self, relation):
        return relation

    def read(self, jobs):
        for document, _ in jobs:
            ship, relation, firm, score = document.meta["fact"]
            places = [document.text.index(name) + size for name in (ship, firm) for size in (0, len(name))]
            evidence = Evidence(document.id, document.text, 0, "", *places, score)
            yield document, [Fact(document.id, ship, relation, firm, score, (evidence,))]


@pytest.fixture
def store(tmp_path, run_cli):
    """To this user a ship that is "held" by a firm is not owned by it, but one that is "chartered" is."""
    documents, rows = [], [["subject", "relation", "object", "Verdict"]]
    for n, (ship, firm) in enumerate(product(SHIPS, FIRMS)):
        relation, verb, verdict, score = [
            ("owner", "chartered", "yes", 0.7 + n / 200),
            ("owner", "held", "No", 0.55),
            ("builder", "built", "", 0.9),
        ][n % 3]
        text = f"The {ship} is {verb} by {firm}."
        documents.append(Document(str(n), text, meta={"fact": [ship, relation, firm, score]}))
        rows.append([ship, relation, firm, verdict])
    KnowledgeBase(path := tmp_path / "kb.db").add(documents, Labelled())
    with (tmp_path / "marked.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    assert run_cli("store", "judge", path, file.name).stderr == "Recorded 22 decisions.\n"
    return path


def test_a_threshold_is_set_from_the_scores_before_the_decisions(store, run_cli):
    base = KnowledgeBase(store)
    assert max(fact.score for fact, _ in decided(base)) == pytest.approx(0.85)
    result = run_cli("store", "threshold", store, "--precision", 0.9)
    assert result.returncode == 0 and "unchanged: under 10 decisions" in result.stdout
    assert {name: each.threshold for name, each in base.info().relations.items()} == {
        "owner": 0.62,
        "builder": 0.5,
    }
    result = run_cli("store", "threshold", store, "--precision", 0.9, "--relation", "builder")
    assert result.returncode == 1 and "No fact has been accepted or rejected" in result.stderr


def test_bad_verdicts_are_named_and_the_rest_recorded(store, run_cli, tmp_path):
    (marked := tmp_path / "more.csv").write_text(
        "subject,relation,object,verdict\nSkua,owner,Orrin Oil,maybe\nNobody,owner,Orrin Oil,no\n"
        "Petrel,builder,Wexford Freight,y\n"
    )
    result = run_cli("store", "judge", store, marked)
    assert result.returncode == 1
    assert all(
        part in result.stderr for part in ("'maybe' is not a verdict", "'Nobody'", "Recorded 1 decision")
    )


def test_tuning_learns_the_decisions_and_keeps_the_other_relations(store, run_cli, tmp_path):
    result = run_cli("tune", store, "-o", tmp_path / "tuned")
    assert result.returncode == 0, result.stderr
    rows = {line.split()[0]: list(map(int, line.split()[-3:])) for line in result.stdout.splitlines()[1:]}
    total, before, after = rows["owner"]
    assert before < after == total
    assert rows["builder"] == [5, 5, 5]
    assert rows["(built-in)"][2] >= rows["(built-in)"][1] - 3
    assert not Reader(tmp_path / "tuned").ask("Who owns Plover?", "The Plover is held by Tarn Works.")


def test_tuning_needs_decisions(store, run_cli, tmp_path):
    result = run_cli("tune", store, "-o", tmp_path / "tuned", "--relation", "builder")
    assert result.returncode == 1 and "needs 10 decisions" in result.stderr
    assert not (tmp_path / "tuned").exists()


def test_a_fact_that_the_user_added_is_no_reading_to_learn_from(store):
    base = KnowledgeBase(store)
    before = decided(base), list(undecided(base))
    base.add_fact("Sea Swift", "owner", "Nils Berg")
    base.accept("Sea Swift", "owner", "Nils Berg")
    assert (decided(base), list(undecided(base))) == before
