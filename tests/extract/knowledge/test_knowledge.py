import pytest
from scripted import SCHEMA, Scripted

from askrel import AskrelError, Document
from askrel.extract import rules


def add(base, *texts, extractor=None):
    return base.add([Document(f"d{n}", text) for n, text in enumerate(texts)], extractor or Scripted())


def pairs(facts):
    return sorted((fact.subject, fact.object) for fact in facts)


def again():
    """An extractor with other templates, so that everything is read again."""
    return Scripted(schema=SCHEMA.replace("?", " now?"))


def test_repeats_are_one_fact_with_all_their_evidence(base):
    add(base, "Ann Lee | works_at | Acme | 0.4", "ANN LEE | works_at | Acme, Inc. | 0.45")
    (fact,) = base.facts()
    assert (fact.document, fact.subject, fact.object) == ("d1", "Ann Lee", "Acme, Inc.")
    assert [piece.document for piece in fact.evidence] == ["d1", "d0"]
    assert 0.5 < fact.score < 0.67


@pytest.mark.parametrize(
    ("names", "entities"),
    [
        (["AT&T", "AT and T", "at&t"], 1),
        (["The Coca-Cola Corp.", "Coca Cola Corporation", "Coca-Cola"], 1),
        (["U.S. Steel", "US Steel"], 1),
        (["Merck & Co.", "Merck"], 1),
        (["Rio Plc", "Rio Ltd", "Rio"], 3),
        (["Apple Inc.", "apple"], 2),
        (["C", "C++", "C#"], 3),
        (["Area 1.2", "Area 12"], 2),
        (["the company", "The company"], 2),
        (["!!!", "???"], 2),
    ],
)
def test_which_organizations_are_one(base, names, entities):
    add(base, *(f"Ann Lee | works_at | {name}" for name in names))
    assert len(pairs(base.facts())) == entities


@pytest.mark.parametrize("name", ["Smith", "Dr. Smith", "J. Smith", "J.R. Smith", "van der Berg"])
def test_a_bare_surname_never_joins_across_documents(base, name):
    add(base, f"{name} | born | 1950", f"{name} | born | 1960", "Jo Smith | born | 1970")
    assert {fact.subject for fact in base.facts()} == {"Jo Smith", f"{name} (d0)", f"{name} (d1)"}
    assert [fact.conflict for fact in base.facts(subject=name)] == [False, False]


def test_a_given_subject_is_one_entity_under_its_given_name(base):
    base.add([Document(year, f"Smith | born | {year}", ("Smith",)) for year in ("1950", "1960")], Scripted())
    assert [(fact.subject, fact.conflict) for fact in base.facts()] == [("Smith", True)] * 2


def test_dates_and_conflicts_across_documents(base):
    add(base, *(f"Al Roe | born | {day}" for day in ("23 June 1912", "June 23, 1912", "1912", "1 June 1912")))
    found = {fact.value: (len(fact.evidence), fact.conflict) for fact in base.facts()}
    assert found == {"1912-06-23": (2, True), "1912": (1, False), "1912-06-01": (1, True)}


def test_rules_join_documents_and_follow_decisions(base):
    add(base, "Leeds | within | England", "England | within | Europe | 0.6")
    (fact,) = base.facts(subject="leeds", object="Europe")
    assert (fact.rule, fact.score) == ("transitive", 0.6)
    assert fact.premises == (("Leeds", "within", "England"), ("England", "within", "Europe"))
    assert [piece.document for piece in fact.evidence] == ["d0", "d1"]
    for rejected in [("Leeds", "within", "Europe"), ("England", "within", "Europe")]:
        base.reject(*rejected)
        assert not list(base.facts(subject="Leeds", object="Europe"))
        base.undo(*rejected)
        assert list(base.facts(subject="Leeds", object="Europe")) == [fact]


def test_look_up(base):
    add(base, "Ann Lee | works_at | Acme Inc.\nAnn Lee | born | 1 May 1950", "Bo Chan | works_at | ACME")
    assert len(pairs(base.facts(subject="ann lee"))) == len(pairs(base.facts(object="Acme"))) == 2
    assert pairs(base.facts(relation="born")) == pairs(base.facts(object="1950-05-01")) != []
    assert pairs(base.facts(subject="Bo Chan", relation="born")) == pairs(base.facts(subject="' OR 1")) == []
    with pytest.raises(AskrelError, match="Did you mean 'works_at'"):
        list(base.facts(relation="work_at"))


def test_thresholds_change_without_reading(base):
    texts = ["Ann Lee | works_at | Acme | 0.2\nAnn Lee | born | 1950 | 0.2"]
    add(base, *texts)
    assert (len(pairs(base.facts(threshold=0.1))), pairs(base.facts())) == (2, [])
    base.set_threshold(0.1, relations=["born"])
    update = add(base, *texts)
    assert update.read == 0
    assert pairs(base.facts()) == pairs(base.facts_of(update)) == [("Ann Lee", "1950")]
    base.set_threshold(None)
    assert pairs(base.facts()) == []
    with pytest.raises(AskrelError, match="not a probability"):
        base.set_threshold(float("nan"))


def test_decisions_survive_reading_again_and_new_spellings(base):
    texts = [
        "Ann Lee | works_at | Acme\nAnn Lee | works_at | Bolt | 0.1",
        "Leeds | within | UK\nUK | within | Europe",
    ]
    add(base, *texts)
    base.reject("Ann Lee", "works_at", "Acme")
    base.accept("ann lee", "works_at", "Bolt")
    base.reject("Leeds", "within", "Europe")
    base.remove("d0")
    update = add(base, *texts, "ANN LEE | works_at | Acme Inc.", extractor=again())
    for facts in (base.facts(), base.facts_of(update)):
        assert sorted((fact.object, fact.score) for fact in facts) == [
            ("Bolt", 1),
            ("Europe", 0.9),
            ("UK", 0.9),
        ]


def test_a_decision_must_name_one_known_fact(base):
    add(base, "Smith | works_at | Acme", "Smith | works_at | Acme", "Smith | works_at | Bolt")
    with pytest.raises(AskrelError, match=r"2 entities are called 'Smith'.*Smith \(d0\)"):
        base.reject("Smith", "works_at", "Acme")
    with pytest.raises(AskrelError, match="no fact or candidate"):
        base.accept("Acme", "works_at", "Bolt")
    base.reject("Smith (d1)", "works_at", "Acme")
    base.reject("Smith", "works_at", "Bolt")
    assert pairs(base.facts()) == [("Smith (d0)", "Acme")]


def test_merges_survive_and_can_be_split_again(base):
    texts = [f"Ann Lee | works_at | {name}" for name in ("IBM", "I.B.M.", "Big Blue", "Business Machines")]
    add(base, *texts)
    base.merge("Big Blue", "Business Machines")
    base.merge("IBM", "Big Blue")
    add(base, *texts, extractor=again())
    assert [(fact.object, len(fact.evidence)) for fact in base.facts(object="big blue")] == [("IBM", 4)]
    base.split("IBM")
    assert sorted(len(fact.evidence) for fact in base.facts()) == [2, 2]


@pytest.mark.parametrize(("one", "other"), [("Acme", "Acme Inc."), ("Acme Inc.", "Acme"), ("MAN", "Man")])
def test_a_split_overrules_the_automatic_merge(base, one, other):
    texts = [f"Ann Lee | works_at | {one}", f"Bo Chan | works_at | {other}"]
    add(base, *texts)
    base.split(one)
    add(base, *texts, extractor=again())
    assert pairs(base.facts()) == [("Ann Lee", one), ("Bo Chan", other)]
    with pytest.raises(AskrelError, match="Name the documents"):
        base.split(one)
    base.merge(one, other)
    assert pairs(base.facts()) == [("Ann Lee", one), ("Bo Chan", one)]


def test_namesakes_are_split_by_document_and_keep_their_decisions(base):
    texts = [
        "Jo Smith | born | 1950",
        "Jo Smith | born | 1980",
        "Jo Smith | born | 1980\nJo Smith | born | 1999",
    ]
    add(base, *texts)
    base.reject("Jo Smith", "born", "1999")
    base.split("Jo Smith", documents=["d1", "d2"])
    add(base, *texts, extractor=again())
    assert pairs(base.facts()) == [("Jo Smith", "1950"), ("Jo Smith (d1)", "1980")]
    assert not any(fact.conflict for fact in base.facts())


def test_a_refused_closure_loses_no_read_and_can_be_mended(base, monkeypatch):
    monkeypatch.setattr(rules, "MAX_DERIVED", 100)
    texts = [f"P{n} | within | P{n + 1} | {0.6 if n % 2 else 0.9}" for n in range(40)]
    with pytest.raises(AskrelError, match="raise the threshold"):
        add(base, *texts)
    base.set_threshold(0.8)
    assert (add(base, *texts).read, len(pairs(base.facts()))) == (0, 20)


def test_an_added_fact_joins_entities_and_rules_and_is_no_document(base):
    texts = ["Leeds | within | England\nSmith | born | 1950", "Smith | works_at | Bolt | 0.1"]
    add(base, *texts)
    base.add_fact("england", "within", "Europe")
    base.add_fact("Smith (d0)", "works_at", "Acme")
    base.add_fact("Smith (d1)", "works_at", "Bolt")
    add(base, *texts, extractor=again())
    assert {fact.subject: (fact.score, fact.document[:17]) for fact in base.facts(relation="works_at")} == {
        "Smith (d0)": (1, "added by the user"),
        "Smith (d1)": (1, "d1"),
    }
    assert pairs(base.facts(object="Europe")) == [("England", "Europe"), ("Leeds", "Europe")]
    assert base.info().documents == base.info().relations["within"].documents == 2
    base.reject("Leeds", "within", "Europe")
    base.reject("England", "within", "Europe")
    base.add_fact("Leeds", "within", "Europe")
    assert pairs(base.facts(object="Europe")) == [("Leeds", "Europe")]
    with pytest.raises(AskrelError, match="that differ"):
        base.add_fact("Leeds", "within", "LEEDS")


def test_a_dropped_relation_leaves_no_trace(base):
    chained = Scripted(schema=SCHEMA + '[relations.based_in]\nchains = [["works_at", "within"]]')
    add(base, "Ann Lee | works_at | Acme\nAcme | within | Leeds", extractor=chained)
    base.add_fact("York", "within", "England")
    base.set_threshold(0.2, relations="within")
    base.drop("within")
    assert (pairs(base.facts()), "within" in base.info().relations) == ([("Ann Lee", "Acme")], False)


def test_plain_texts_go_in_and_a_file_comes_out(base, tmp_path):
    for texts in (["Ann Lee | works_at | Acme"], "Bo Chan | works_at | Bolt"):
        base.add(texts, Scripted())
    base.export("facts.csv")
    assert len((tmp_path / "facts.csv").read_text().splitlines()) == 3
    with pytest.raises(AskrelError, match="this is the store"):
        base.export("kb.db", format="csv")


def test_notices_of_a_near_name_and_an_overridden_threshold(base, caplog):
    caplog.set_level("INFO", "askrel")
    extractor = Scripted(schema=SCHEMA + "threshold = 0.1")
    update = add(base, "Leeds | within | England", extractor=extractor)
    base.set_threshold(0.95)
    assert list(base.facts_of(update)) == list(base.facts(subject="Leds")) == []
    assert "within, 0.95, overrides the schema's 0.1" in caplog.text
    assert "Did you mean 'Leeds'" in caplog.text
