import random

import pytest

from askrel.data_gen.policy import DEV, Policy
from askrel.extract.mentions import typed
from askrel.extract.scout import Scout
from askrel.rcmodel.card import Card
from askrel.rcmodel.checkpoint import SHIPPED, Checkpoint
from askrel.rcmodel.runtime import load_runtime
from askrel.rcmodel.training import Settings
from recipe import gold
from recipe.records import Probe
from recipe.scouting import train_scout
from recipe.spacing import Spaced
from recipe.written import Written


@pytest.fixture
def policy(tmp_path):
    (tmp_path / "never-train.tsv").write_text("P84\tarchitect\nP1080\tfrom fictional universe\n")
    return Policy.load(tmp_path)


def test_the_policy_closes_a_relation_with_its_twins_and_wording(policy):
    assert not any(map(policy.allows, ["P84", "-P84", "architect", "P1434", "P287", *DEV]))
    assert not policy.allows_wording("Who designed {x}?")
    assert policy.allows("P69") and policy.allows_wording("Where did {x} study?")


@pytest.mark.parametrize("name", ["reader", "large"])
def test_the_shipped_readers_saw_no_closed_relation(policy, name):
    seen = Card.load(SHIPPED / name).relations_seen
    assert "P69" in seen and all(map(policy.allows, seen))


def test_every_line_of_our_text_fills_and_gives_answers_that_are_its_slots():
    written, rng = Written.load(), random.Random(0)
    for line in written.lines:
        text, slots = written.fill(line, rng)
        assert "{" not in text
        assert all(relation in written.relations and {s, o} <= slots.keys() for relation, s, o in line.facts)
        for probe in gold.from_written(written, line, text, slots, rng):
            assert {answer[:2] for answer in probe.answers} <= {slot.mentions[0] for slot in slots.values()}


def test_a_probe_keeps_its_answers_through_passages_and_spacing():
    text = 'Ida (b. 1901) sang. Rain fell. She wrote "Paper Boats", a well-known novel.'
    start, focus = text.index("Paper"), text.index("She")
    probe = Probe(text, (0, 3), ((0, 19), (focus, len(text))), "r", "{x}?", ((start, start + 11, 1.0),), "s")
    for each in (probe, Spaced(text).probe(probe)):
        example = each.example()
        assert "Rain" not in example.text and example.answers == ("Paper Boats",)
        assert each.answered([(example.starts[0], example.starts[0] + 11, 1.0)]) == each


def test_a_trained_scout_loads_and_tags_the_names_it_was_shown(make_checkpoint, tmp_path):
    text = "Ida Moss founded Acme."
    probe = Probe(text, (17, 21), ((0, 22),), "founder", "Who founded {x}?", ((0, 8, 1.0),), "test")
    settings = Settings(base=str(make_checkpoint("roberta")), rank=None, epochs=60, learning_rate=0.01)
    train_scout({text: [(0, 8, "person"), (17, 21, "organization")]}, [probe], tmp_path, settings=settings)
    [survey] = Scout(load_runtime(Checkpoint.find(tmp_path), device="cpu", precision="fp32")).survey([text])
    assert [typed(survey, *place).type for place in [(0, 8), (9, 16), (17, 21)]] == [
        "person",
        None,
        "organization",
    ]
