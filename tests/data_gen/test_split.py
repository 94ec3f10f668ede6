from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from askrel import AskrelError, Example
from askrel.data_gen.split import HELD_OUT, check_leaks, plan_folds

RELATIONS = ["sister", "brother", "father", "child", *(f"r{number}" for number in range(10))]


def row(relation, template, subject, *, answers=("Leeds",)):
    return Example(relation, f"{relation} {template} of {{x}}?", subject, f"{subject} is in Leeds.", answers)


def corpus(seed, size=500):
    """With repeated rows, and facts that come under several templates."""
    random = Random(seed)
    return [
        row(random.choice(RELATIONS), random.randrange(5), f"Ada {random.randrange(40)}") for _ in range(size)
    ]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("by", HELD_OUT)
def test_parts_share_no_key_and_no_fact(by, seed):
    examples = corpus(seed)
    twins = {"brother": "sister", "child": "father"}
    key = {
        "entity": lambda e: e.subject,
        "template": lambda e: e.template,
        "relation": lambda e: twins.get(e.relation, e.relation),
    }[by]
    tested = []
    for fold in plan_folds(examples, by, folds=3, seed=seed):
        split = fold.take(examples)
        check_leaks(by, *split)
        assert sum(map(len, split)) + fold.left_out.total() == len(examples)
        assert all(len(set(part)) == len(part) > 0 for part in split)
        for one, other in combinations(split, 2):
            assert not set(map(key, one)) & set(map(key, other))
            assert not {(e.relation, e.text) for e in one} & {(e.relation, e.text) for e in other}
        tested += set(map(key, split.test))
    assert len(tested) == len(set(tested))
    assert by == "template" or set(tested) == set(map(key, examples))


def test_the_seed_decides():
    first, again, other = (plan_folds(corpus(0), "entity", seed=seed)[0].parts for seed in (1, 1, 2))
    assert first == again != other


def test_a_twin_in_another_corpus_stays_out_of_training():
    examples = corpus(0)
    extra = [replace(row("kin", 0, "Eve"), wikidata="P3373"), Example("", "Why?", "", "So.", ("So",))]
    for fold in plan_folds(examples, "relation", folds=4, train_only=extra):
        split = fold.take(examples + extra)
        assert (extra[0] in split.train) == any(example.relation == "sister" for example in split.train)
        assert extra[1] in split.train and extra[0] not in split.dev + split.test


def test_a_schemas_inverses_are_held_out_together():
    for fold in plan_folds(corpus(0), "relation", folds=11, inverses={"r1": "r2", "r2": "r1"}):
        assert ("r1" in fold.held_out["test"]) == ("r2" in fold.held_out["test"])


def test_relations_with_too_few_templates_are_left_out_and_counted():
    examples = corpus(0) + [row("rare", number % 2, f"Eve {number}") for number in range(7)]
    [fold] = plan_folds(examples, "template")
    assert fold.too_few_templates == ["rare"]
    assert fold.left_out["the relation has fewer than 3 templates"] == 7


@pytest.mark.parametrize(
    ("examples", "by", "cause"),
    [
        ([], "entity", "no rows"),
        ([row("sister", 0, "Ada"), row("brother", 0, "Eve"), row("r", 0, "Joy")], "relation", "have 2"),
        ([row("r", 0, f"Ada {number}") for number in range(9)], "template", "3 templates"),
        ([row("r", 0, f"Ada {number}", answers=()) for number in range(9)], "entity", "no positives"),
    ],
)
def test_a_useless_split_is_refused(examples, by, cause):
    with pytest.raises(AskrelError, match=cause):
        plan_folds(examples, by)


@pytest.mark.parametrize(
    ("by", "train", "test", "cause"),
    [
        ("relation", [row("father", 0, "Ada")], [row("child", 0, "Eve")], "relation 'child' of test leaks"),
        ("entity", [row("a", 0, "Ada")], [row("b", 0, "ADA")], "entity 'ada' of test leaks"),
        ("template", [row("a", 0, "Ada")], [row("a", 1, "Ada")], "a text of test leaks"),
        ("entity", [row("a", 0, "Ada")] * 2, [], "twice"),
    ],
)
def test_the_check_finds_leaks(by, train, test, cause):
    with pytest.raises(AskrelError, match=cause):
        check_leaks(by, train, [], test)
