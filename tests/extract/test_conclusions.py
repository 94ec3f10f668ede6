import random
from itertools import pairwise, product

import pytest

from askrel import AskrelError, Evidence, Fact, Schema
from askrel.extract import rules
from askrel.extract.conclusions import combine, conclude, contested


def evidence(sentence, score):
    return Evidence("d", sentence, 0, "?", 0, 1, 2, 3, score)


def fact(subject, relation, object, score=0.9, **more):
    return Fact("d", subject, relation, object, score, (evidence(f"{subject} - {object}", score),), **more)


def schema(**relations):
    tables = {name: {"questions": [f"What is {name} of {{x}}?"]} | keys for name, keys in relations.items()}
    return Schema.from_dict({"relations": tables})


def concluded(facts, **relations):
    found = conclude(facts, schema(**relations), threshold=0.5)
    return {(fact.subject, fact.relation, fact.object): fact for fact in found}


def test_one_read_keeps_its_score_and_copies_count_once():
    assert combine([evidence("Ann lives in Leeds.", 0.3)]) == 0.3
    assert combine([evidence("Ann lives in Leeds.", 0.3), evidence("ANN lives\nin Leeds", 0.2)] * 50) == 0.3


def test_other_sentences_add_less_than_independent_reads_would():
    assert 0.6 < combine([evidence("One.", 0.6), evidence("Two.", 0.6)]) < 1 - 0.4**2


def test_weak_reads_never_add_up_to_a_fact():
    assert combine([evidence(f"Sentence {n}.", 0.05) for n in range(5000)]) < 0.1


def test_a_relations_own_threshold_comes_first():
    found = concluded([fact("A", "r", "B", 0.4), fact("A", "s", "B", 0.4)], r={}, s={"threshold": 0.3})
    assert list(found) == [("A", "s", "B")]


def test_two_spellings_of_a_date_are_one_fact():
    candidates = [fact("A", "born", "23 June 1912", 0.45), fact("A", "born", "June 23, 1912", 0.4)]
    (only,) = concluded(candidates, born={}).values()
    assert (only.object, only.value, len(only.evidence)) == ("23 June 1912", "1912-06-23", 2)


def test_a_work_named_like_a_year_has_no_value():
    (only,) = concluded([fact("Orwell", "wrote", "1984", object_type="other")], wrote={}).values()
    assert only.value is None


@pytest.mark.parametrize(
    ("objects", "clashing"),
    [
        (["1912", "23 June 1912"], []),
        (["1912", "23 June 1912", "24 June 1912"], ["23 June 1912", "24 June 1912"]),
        (["Leeds", "Leeds, England"], []),
        (["York", "New York"], ["New York", "York"]),
    ],
)
def test_conflicts(objects, clashing):
    candidates = [fact("A", relation, object) for object in objects for relation in ("one", "several")]
    found = concluded([*candidates, fact("B", "one", "Hull")], one={"many": False}, several={})
    assert [key for key, fact in found.items() if fact.conflict] == [("A", "one", name) for name in clashing]


def test_derived_facts_carry_rule_premises_and_evidence():
    stated = [fact("Ann", "born_in", "Leeds", 0.9), fact("Leeds", "within", "England", 0.7)]
    found = concluded(stated, born_in={"many": False, "chains": [["born_in", "within"]]}, within={})
    derived = found["Ann", "born_in", "England"]
    assert (derived.rule, derived.score) == ("chain", 0.7)
    assert derived.premises == (("Ann", "born_in", "Leeds"), ("Leeds", "within", "England"))
    assert derived.evidence == stated[0].evidence + stated[1].evidence
    assert not any(fact.conflict for fact in found.values())


def test_a_stated_fact_wins_over_a_stronger_derivation():
    found = concluded([fact("A", "r", "B", 0.9), fact("B", "r", "A", 0.6)], r={"symmetric": True})
    assert [(fact.rule, fact.score) for fact in found.values()] == [(None, 0.9), (None, 0.6)]


def test_identical_entities_share_facts_and_do_not_conflict():
    stated = [fact("Bombay", "same", "Mumbai"), fact("Ann", "born_in", "Bombay")]
    found = concluded(stated, same={"identity": True}, born_in={"many": False})
    assert found["Ann", "born_in", "Mumbai"].rule == "identity"
    assert not any(fact.conflict for fact in found.values())


def test_a_closure_past_the_cap_is_refused(monkeypatch):
    monkeypatch.setattr(rules, "MAX_DERIVED", 1000)
    line = [fact(f"P{a}", "within", f"P{b}") for a, b in pairwise(range(80))]
    with pytest.raises(AskrelError, match=r"more than 1,000 facts.*transitive rule for 'within'"):
        concluded(line, within={"transitive": True})


def plain_closure(stated):
    """The rules of the test below, applied to every pair of facts until no score improves."""
    known = dict(stated)
    while True:
        before = dict(known)
        for ((a, r, b), one), ((c, s, d), two) in product(before.items(), repeat=2):
            mirror = {"near": "near", "same": "same", "has": "within", "within": "has"}.get(r)
            new = [(b, mirror, a)] if mirror else []
            new += [(a, r, d)] if b == c and r == s and r in ("within", "same", "near") else []
            new += [(a, "hosts", d)] if b == c and (r, s) == ("has", "hosts") else []
            new += [(a, s, d)] if r == "same" and b == c else []
            new += [(c, s, a)] if r == "same" and b == d else []
            for triple in new:
                if triple[0] != triple[2]:
                    known[triple] = max(known.get(triple, 0), min(one, two))
        if known == before:
            return known


@pytest.mark.parametrize("seed", range(40))
def test_closure_with_cycles_equals_the_plain_fixed_point_in_any_order(seed):
    relations = schema(
        within={"transitive": True, "inverse": "has"},
        near={"symmetric": True, "transitive": True},
        same={"identity": True},
        hosts={"chains": [["has", "hosts"]]},
    ).relations
    rng = random.Random(seed)
    pairs = [rng.sample("ABCDEF", 2) for _ in range(6)]
    stated = {(a, rng.choice(["has", *relations]), b): rng.random() for a, b in pairs}
    derived = rules.derive(stated, relations)
    assert stated.keys() | derived.keys() == plain_closure(stated).keys()
    assert derived == rules.derive(dict(reversed(stated.items())), relations)
    for triple, how in derived.items():
        assert how.score == min(stated[ground] for ground in rules.grounds(triple, derived))


@pytest.mark.parametrize(("scores", "expected"), [((0.8, 0.5), (0.8, 0.2)), ((0.99, 0.9), (0.99, 0.9))])
def test_a_relation_lowers_only_a_doubtful_neighbour(scores, expected):
    rivals = [
        fact("Jaws", name, "Ann", score) for name, score in zip(("director", "author"), scores, strict=True)
    ]
    other_subject = fact("Heat", "author", "Ann", 0.5)
    assert [each.score for each in contested([*rivals, other_subject])] == pytest.approx([*expected, 0.5])
