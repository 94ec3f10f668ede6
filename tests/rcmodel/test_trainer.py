from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from askrel import AskrelError, Example, Reader
from askrel.eval.metrics import tally
from askrel.rcmodel import fitting
from askrel.rcmodel.trainer import Settings, train

EXAMPLES = [
    Example(
        "studied",
        "Where did {x} study?",
        "Alan",
        "Alan studied at Princeton and Manchester",
        ("Princeton", "Manchester"),
    ),
    Example("studied", "Where did {x} study?", "Grace", "The lazy dog jumps over the fox"),
] * 4


def f1(reader):
    found = reader.read((example.question, example.text) for example in EXAMPLES)
    return tally(EXAMPLES, ([span.text for span in spans] for spans in found)).f1


@pytest.fixture
def settings(tiny_checkpoint):
    return Settings(base=str(tiny_checkpoint), epochs=60, learning_rate=1e-2, device="cpu")


@pytest.mark.parametrize("rank", [4, None])
def test_training_writes_a_folder_that_reads_what_it_learnt(settings, rank, tmp_path):
    card = train(EXAMPLES, tmp_path, settings=replace(settings, rank=rank), score=f1)
    assert card.figures["dev"] == f1(Reader(tmp_path, precision="fp32")) == 1
    assert card.relations_seen == ["studied"]
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "README.md",
        "adapter.safetensors",
        "card.json",
    ]


@pytest.mark.parametrize("rank", [4, None])
def test_training_on_from_a_trained_reader_keeps_what_it_knew(settings, rank, tmp_path):
    train(EXAMPLES, tmp_path / "a", settings=settings)
    more = replace(settings, base=str(tmp_path / "a"), rank=rank, epochs=1, learning_rate=1e-6)
    card = train([replace(EXAMPLES[0], relation="other")], tmp_path / "b", settings=more)
    assert f1(Reader(tmp_path / "b", precision="fp32")) == 1
    assert card.relations_seen == ["other", "studied"]


def test_a_stopped_run_resumes_to_the_same_weights(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_SAVE_EVERY", 0)
    settings, steps = replace(settings, epochs=8), []

    def stop(done, total):
        if done == 5:
            raise KeyboardInterrupt

    train(EXAMPLES, tmp_path / "whole", settings=settings)
    with pytest.raises(KeyboardInterrupt):
        train(EXAMPLES, tmp_path / "broken", settings=settings, on_progress=stop)
    train(EXAMPLES, tmp_path / "broken", settings=settings, on_progress=lambda done, _: steps.append(done))
    whole, broken = (load_file(tmp_path / name / "adapter.safetensors") for name in ("whole", "broken"))
    assert steps[0] > 1
    assert all(torch.equal(whole[name], broken[name]) for name in whole)


@pytest.mark.parametrize(
    ("examples", "message"), [([], "no training examples"), (EXAMPLES[1:2], "Add positives")]
)
def test_a_run_with_nothing_to_learn_is_refused(settings, examples, message, tmp_path):
    with pytest.raises(AskrelError, match=message):
        train(examples, tmp_path, settings=settings)
