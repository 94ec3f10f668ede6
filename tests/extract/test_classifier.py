import json
import random
from collections import Counter
from dataclasses import replace

import pytest

from askrel import AskrelError, Classifier, Reader, Relation, Schema, TrainedClassifier
from askrel.extract.classifier import Committee
from askrel.marks import parse_pair
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.network import load_cutter
from askrel.rcmodel.pair_trainer import oversampled, train_classifier
from askrel.rcmodel.pairs import mark
from askrel.rcmodel.training import Settings
from askrel.records import Pair

SCHEMA = Schema.builtin("educated_at", "spouse", "employer")
BACKWARD = "<e1>Leiden University</e1> is where <e2>Oona Pratt</e2> studied."


def test_zero_shot_gives_the_relation_its_direction_or_other(reader):
    texts = [
        BACKWARD,
        "<e1>Ines</e1> married <e2>Tom Reed</e2>.",
        "<e1>Ines</e1> saw <e2>Oslo</e2> on a map.",
    ]
    verdicts = list(Classifier(SCHEMA, reader).stream(texts))
    assert [each.label for each in verdicts] == ["educated_at(e2,e1)", "spouse(e1,e2)", "Other"]
    assert (verdicts[0].subject, verdicts[0].object) == ("Oona Pratt", "Leiden University")


def test_only_the_marked_entity_counts(reader):
    marked = "<e1>Oona Pratt</e1> studied at Leiden University and works for <e2>Philips</e2>."
    assert Classifier(SCHEMA, reader, relations=["educated_at"]).classify(marked).label == "Other"
    assert Classifier(SCHEMA, reader).classify(marked).label == "employer(e1,e2)"


def test_a_known_direction_and_thresholds(reader):
    assert Classifier(SCHEMA, reader, either_way=False).classify(BACKWARD).label == "Other"
    assert Classifier(SCHEMA, reader, threshold=1).classify(BACKWARD).label == "Other"


def test_an_inverse_asks_from_the_other_end(reader):
    school = Relation("school", "Where did {x} study?")
    schemas = Schema([school]), Schema([school, Relation("pupil", "Who demolished {x}?", inverse="school")])
    alone, both = (Classifier(s, reader, relations=["school"]).classify(BACKWARD).score for s in schemas)
    assert both < 0.7 * alone


def test_a_pair_deep_in_a_long_text(reader):
    filler = "The weather stayed mild all week. " * 3000
    classifier = Classifier(SCHEMA, reader, relations=["educated_at"])
    assert classifier.classify(f"{filler}{BACKWARD} {filler}").label == "educated_at(e2,e1)"


@pytest.mark.parametrize("family", ["roberta", "xlm-roberta", "bert"])
def test_any_pair_fits_one_window_and_swapping_the_names_swaps_the_pooling(make_checkpoint, family):
    cutter, rng = load_cutter(Checkpoint.find(make_checkpoint(family))), random.Random(0)
    for _ in range(40):
        text = "".join(
            rng.choices(["the ", "fox", "水", " $ ", "#", "😀", "\n", "\u200c"], k=rng.choice([9, 4000]))
        )
        a, b, c, d = (rng.randrange(len(text)) for _ in range(4))
        pair = Pair(text, (min(a, b), max(a, b) + 1), (min(c, d), max(c, d) + 1))
        marked, swapped = mark(pair, cutter), mark(replace(pair, e1=pair.e2, e2=pair.e1), cutter)
        assert len(marked.window.ids) <= cutter.size
        assert marked.pooling.sum(0) == pytest.approx([1, 1, 1], abs=1e-4)
        if pair.e1 != pair.e2:
            assert (marked.pooling == swapped.pooling[:, [0, 2, 1]]).all()


def test_a_committee_averages_its_members(reader):
    members = [Classifier(SCHEMA, reader, relations=names) for names in (["educated_at"], ["spouse"])]
    alone = members[0].classify(BACKWARD)
    assert Committee(members).classify(BACKWARD) == replace(alone, score=alone.score / 2)


def test_oversampling_evens_the_classes_within_a_limit():
    classes = ["a"] * 30 + ["b"] * 7 + ["c"]
    assert Counter(classes[index] for index in oversampled(classes)) == {"a": 30, "b": 30, "c": 10}


LESSONS = [
    (f"<e1>{a}</e1> {verb} <e2>{b}</e2>", label)
    for a in ("Alan", "Grace", "the fox")
    for b in ("Princeton", "Manchester")
    for verb, label in (
        ("studied at", "school(e1,e2)"),
        ("jumps over", "Other"),
        ("founded", "founder(e2,e1)"),
    )
]


def test_a_trained_classifier_learns_and_keeps_direction(tiny_checkpoint, tmp_path):
    pairs = [parse_pair(text, label=label) for text, label in LESSONS]
    settings = Settings(base=str(tiny_checkpoint), epochs=60, learning_rate=1e-2)
    train_classifier(pairs, tmp_path, settings=settings)
    classifier = TrainedClassifier.load(tmp_path, precision="fp32")
    assert [each.label for each in classifier.stream(pairs)] == [label for _, label in LESSONS]
    assert classifier.classify("<e2>Alan</e2> studied at <e1>Princeton</e1>").label == "school(e2,e1)"
    with pytest.raises(AskrelError, match="is a classifier"):
        Reader(tmp_path)
    with pytest.raises(AskrelError, match="is a reader"):
        TrainedClassifier.load(tiny_checkpoint)


def test_train_then_classify_on_the_command_line(tiny_checkpoint, tmp_path, run_cli):
    rows, model = tmp_path / "rows.tsv", tmp_path / "model"
    rows.write_text("".join(f"{n}\t{text}\t{label}\n" for n, (text, label) in enumerate(LESSONS)))
    options = [
        "--base",
        tiny_checkpoint,
        "--frozen",
        0,
        "--epochs",
        60,
        "--learning-rate",
        0.01,
        "--oversample",
    ]
    assert run_cli("train-classifier", rows, "-o", model, *options).returncode == 0
    done = run_cli("classify", rows, "--model", model, "--model", model, "--precision", "fp32")
    assert done.stdout == "".join(f"{n}\t{label}\n" for n, (_, label) in enumerate(LESSONS))


def test_the_command_reports_what_it_cannot_read_and_goes_on(run_cli):
    persian = "<e1>مریم</e1> سال‌ها در <e2>دانشگاه تهران</e2> درس خواند و سپس به شیراز بازگشت."
    done = run_cli(
        "classify", "--relations", "educated_at", "--format", "jsonl", stdin=f"{persian}\n{BACKWARD}\n"
    )
    assert [json.loads(line)["label"] for line in done.stdout.splitlines()] == ["educated_at(e2,e1)"]
    assert done.returncode == 1
    assert "pair 1: in Persian" in done.stderr
