import json

import pytest

from askrel import AskrelError
from askrel.data_gen.corpora.frames import read_conll04, read_mtop, read_phee
from askrel.data_gen.framed import read_framed

TEXT = "Ann bought a car and a bus."


def shown(texts):
    return [
        (
            f.name,
            f.trigger and f.trigger.text,
            {r: [t.text[s.start : s.end] for s in v] for r, v in f.roles.items()},
        )
        for t in texts
        for f in t.frames
    ]


def labelled(tmp_path, frames):
    (path := tmp_path / "rows.jsonl").write_text(json.dumps({"text": TEXT, "frames": frames}))
    return list(read_framed(path))


def test_spans_are_words_or_places(tmp_path):
    roles = {"buyer": "Ann", "item": ["car", {"start": 23, "end": 26}], "price": None}
    found = shown(
        labelled(tmp_path, [{"frame": "buy", "trigger": "bought", "roles": roles}, {"frame": "tell"}])
    )
    assert found == [
        ("buy", "bought", {"buyer": ["Ann"], "item": ["car", "bus"], "price": []}),
        ("tell", None, {}),
    ]


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        (None, "needs a text and a list of frames"),
        ([{"frame": "a", "role": {}}], "is not a frame"),
        ([{"frame": "a.b"}], "has '.' in it"),
        ([{"frame": "a"}, {"frame": "b"}], "a text has one intent"),
        ([{"frame": "a", "trigger": "a"}], "more than once"),
        ([{"frame": "a", "trigger": "bough"}], "not in the text"),
        ([{"frame": "a", "trigger": {"start": 4, "end": 99}}], "no words from 4 to 99"),
        ([{"frame": "a", "trigger": {"start": 0, "end": 3, "text": "Bob"}}], "is 'Ann', not 'Bob'"),
        ([{"frame": "a", "roles": {"buyer": [0, 3]}}], "is not a span"),
    ],
)
def test_a_bad_row_is_named(tmp_path, frames, message):
    with pytest.raises(AskrelError, match=f"rows.jsonl, line 1: .*{message}"):
        labelled(tmp_path, frames)


def test_mtop_has_one_tag_a_word(tmp_path):
    (tmp_path / "intent_names.json").write_text('{"0": "CALL"}')
    rows = [
        "ring Jo Li Al now\tpieces\t0\tX O B-WHO X I-WHO B-WHO I-WHEN X\t7",
        "ring Jo\tpieces\t0\tX O X\t8",
    ]
    (path := tmp_path / "rows.txt").write_text("\n".join(rows))
    errors = []
    assert shown(read_mtop(path, on_error=errors.append)) == [
        ("CALL", None, {"WHO": ["Jo Li", "Al"], "WHEN": ["now"]})
    ]
    assert "line 2: not a MTOP record (2 words and 1 tags)" in str(errors[0])


def test_phee_ends_are_inclusive_and_conll04s_are_not(tmp_path):
    tokens, path = ["Jo", "'s", "pill", "hurt", "Al"], tmp_path / "rows.json"
    path.write_text(json.dumps({"sentence": tokens, "event": [[[3, 3, "Harm"], [0, 2, "Drug"]]]}))
    assert shown(read_phee(path)) == [("Harm", "hurt", {"Drug": ["Jo 's pill"]})]
    assert shown(read_phee(path, natural=True)) == [("Harm", "hurt", {"Drug": ["Jo's pill"]})]
    entities = [{"type": "Peop", "start": start, "end": start + 1} for start in (0, 4)]
    relations = [{"type": "Kill", "head": 0, "tail": 1}]
    path.write_text(json.dumps([{"tokens": tokens, "entities": entities, "relations": relations}]))
    assert shown(read_conll04(path)) == [("Peop", "Jo", {"Kill": ["Al"]}), ("Peop", "Al", {})]
