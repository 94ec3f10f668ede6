import pytest

from askrel import Schema
from askrel.web import review
from askrel.web.review import Review

TOML = '# Mine.\n[relations.school]\nquestions = ["Where did {x} study?"]  # The first.\n'


def test_a_stores_candidates_keep_their_scores_and_all_decisions(store, monkeypatch):
    base = Review(store.path)
    before = base.candidates("educated_at")
    base.accept(*before["facts"][1]["names"])
    base.reject(*before["facts"][2]["names"])
    after = base.candidates("educated_at")["facts"]
    assert [fact["accepted"] for fact in after[:4]] == [None, True, False, None]
    assert [fact["score"] for fact in after] == [fact["score"] for fact in before["facts"]]
    base.undo(*before["facts"][1]["names"])
    monkeypatch.setattr(review, "MAX_UNDECIDED", 2)
    sample = base.candidates("educated_at")
    assert [fact["names"] for fact in sample["facts"]] == [after[index]["names"] for index in (0, 2, -1)]
    assert sample["total"] == len(after)


def test_search_looks_past_the_facts_that_are_shown(store, monkeypatch):
    monkeypatch.setattr(review, "MAX_FACTS", 1)
    base = Review(store.path)
    assert (len(base.search("")["facts"]), base.search("")["total"]) == (1, len(list(store.facts())))
    assert [fact["object"] for fact in base.search("TÜRING place of")["facts"]] == ["London"]


def test_a_texts_facts_follow_rules_and_decisions(connect, lives):
    schema = Schema.loads(TOML + 'inverse = "taught"').to_dict()
    verdicts = [[["Grace Hopper", "school", "Vassar College"], False]]
    body = {"text": f"{lives['hopper']} {lives['bohr']}", "schema": schema, "verdicts": verdicts, "query": ""}
    facts = connect().post("/api/workbench/facts", json=body).json()["facts"]
    assert {(fact["relation"], "Niels Bohr" in (fact["subject"], fact["object"])) for fact in facts} == {
        ("school", True),
        ("taught", True),
    }


@pytest.mark.parametrize("exists", [True, False])
def test_saving_writes_only_the_served_file_and_never_over_a_newer_one(connect, tmp_path, exists):
    path = tmp_path / "schema.toml"
    if exists:
        path.write_text(TOML)
    client, schema = connect(schema_path=path), Schema.loads(TOML + "threshold = 0.7")
    body = {"schema": schema.to_dict(), "revision": client.post("/api/workbench/start").json()["revision"]}
    assert (
        client.post("/api/workbench/save", json=body | {"path": str(tmp_path / "other")}).status_code == 422
    )
    body["revision"] = client.post("/api/workbench/save", json=body).json()
    assert (Schema.load(path), "# The first." in path.read_text()) == (schema, exists)
    path.write_text(TOML)
    assert "has changed since" in client.post("/api/workbench/save", json=body).text
    assert (path.read_text(), list(tmp_path.iterdir())) == (TOML, [path])
    assert "no file to save to" in connect().post("/api/workbench/save", json=body).text
