import json
import random
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from askrel import Document, Extractor, FrameType, KnowledgeBase, Schema, frames_of
from askrel.extract.passages import joined
from askrel.extract.triggers import TriggerWords, clauses
from askrel.text import words
from askrel.web.app import create_app

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/frames"
TWO = "Ann bought a car for $9,000, while Bob bought a bicycle for $500."


@pytest.fixture(scope="module")
def extractor(reader):
    return Extractor(Schema.load(EXAMPLE / "schema.toml"), reader)


def filled(facts):
    return [{role: spans[0].text for role, spans in frame.roles.items()} for frame in frames_of(facts)]


def triggers(phrases, text):
    places = words(text)
    return list(TriggerWords(phrases).find(places, [text[a:b].casefold() for a, b in places]))


def test_trigger_words_take_regular_endings():
    text = "Acquiring, took over, TAKES  over, shipped, tried, hoped, buyer, takeovers"
    found = triggers(["acquire", "take over", "ship", "try", "hop", "buy", "takeover"], text)
    assert [text[a:b] for a, b in found] == ["Acquiring", "TAKES  over", "shipped", "tried", "takeovers"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A bought B and C; D bought E.", ["A bought B and C", "D bought E."]),
        ("A bought B and C and later bought D.", ["A bought B and C", "A later bought D."]),
        ("A bought B at a purchase price of $5.", ["A bought B at a purchase price of $5."]),
    ],
)
def test_each_event_has_its_clause(text, expected):
    found = clauses(text, (0, len(text)), triggers(["bought", "purchase"], text))
    assert [joined(text, parts) for _, parts in found] == expected


def test_a_clause_holds_its_trigger_and_is_bounded():
    rng = random.Random(0)
    for _ in range(100):
        text = " ".join(
            rng.choices(["bought", "and", ",", ";", "Ann", "x" * 300, "then"], k=rng.randint(1, 40))
        )
        for (start, end), parts in clauses(text, (0, len(text)), triggers(["bought"], text)):
            assert parts[-1][0] <= start < end <= parts[-1][1] <= len(text)
            assert len(joined(text, parts)) < 1300


def test_two_events_are_kept_apart_with_their_offsets(extractor):
    text = f"😀 **News**\n\n{TWO}"
    facts = extractor.extract(text)
    assert [(each["buyer"], each["price"]) for each in filled(facts)] == [("Ann", "$9,000"), ("Bob", "$500")]
    assert len({fact.subject for fact in facts}) == 2
    for frame in frames_of(facts):
        spans = [frame.trigger, *(span for each in frame.roles.values() for span in each)]
        assert all(text[span.start : span.end] == span.text and 0 < span.score <= 1 for span in spans)


@pytest.mark.parametrize(
    "text", ["", "Ann sold a car to Bob in 2019.", "Acme did not buy Foo.", "I don't buy that argument."]
)
def test_a_text_without_the_event_gives_nothing(extractor, text):
    assert extractor.extract(text) == []


def test_a_sentence_has_one_intent_which_needs_no_roles(reader, extractor):
    intents = [FrameType("set", "alarm", intent=True), FrameType("stop", ["alarm", "cancel"], intent=True)]
    facts = Extractor(Schema(frames=intents), reader, scout=extractor.scout).extract(
        "Cancel my alarm. Alarm at 6!"
    )
    assert [(frame.name, frame.trigger) for frame in frames_of(facts)] == [("stop", None), ("set", None)]


def test_a_question_can_find_the_trigger(reader, extractor):
    disaster = FrameType("disaster", roles={"place": "Where did the {x} strike?"}, questions="What struck?")
    asking = Extractor(Schema(frames=[disaster]), reader, scout=extractor.scout)
    [frame] = frames_of(asking.extract("In 2010 an earthquake struck Haiti."))
    assert ("earthquake" in frame.trigger.text, frame.roles["place"][0].text) == (True, "Haiti")


def test_a_store_keeps_frames_beside_relations(reader, extractor, tmp_path):
    schema = Schema(Schema.builtin("educated_at").relations, frames=extractor.schema.frames)
    both = Extractor(schema, reader, scout=extractor.scout)
    texts = [f"Grace Hopper studied at Yale University. {TWO}", "Cy bought a boat.", "Cy bought a boat."]
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    base, plain = KnowledgeBase(tmp_path / "kb.db"), list(both.stream(documents))
    assert list(base.facts_of(base.add(documents, both))) == plain
    assert "educated_at" in {fact.relation for fact in plain}
    assert sorted(each["buyer"] for each in filled(base.facts())) == ["Ann", "Bob", "Cy", "Cy"]
    assert base.add(documents, both).read == 0


def test_the_api_fills_frames(reader, extractor):
    client = TestClient(create_app(reader, scout=extractor.scout), base_url="http://localhost:8000")
    body = {"text": TWO, "schema": extractor.schema.dumps(), "threshold": 0.4}
    facts = client.post("/api/extract", json=body).json()["facts"]
    assert [fact["object"] for fact in facts if fact["relation"] == "purchase.buyer"] == ["Ann", "Bob"]


def test_workers_print_a_line_for_each_frame(run_cli):
    arguments = ("--schema", EXAMPLE / "schema.toml", "--format", "frames", "--workers", 2)
    lines = run_cli("extract", EXAMPLE / "deals.txt", *arguments, check=True).stdout.splitlines()
    frames = list(map(json.loads, lines))
    assert [frame["frame"] for frame in frames] == ["purchase", "purchase", "set_reminder"]
    assert [frame["roles"]["price"][0]["text"] for frame in frames[:2]] == ["$48 million", "$12 million"]
