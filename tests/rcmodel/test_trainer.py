import resource
from dataclasses import replace
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest

from askrel import AskrelError, Example, Reader
from askrel.eval.metrics import tally
from askrel.rcmodel import fitting
from askrel.rcmodel.trainer import train
from askrel.rcmodel.training import Settings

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


def stop(done, total):
    if done == 5:
        raise KeyboardInterrupt


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "resume-lock"}


@pytest.mark.parametrize(
    ("damage", "first_step"),
    [
        (lambda state: state, 6),
        (lambda state: state[: len(state) // 2], 1),
        (lambda state: state[:20_000] + bytes(4000) + state[24_000:], 1),
    ],
)
def test_a_stopped_run_ends_with_the_same_folder(settings, tmp_path, monkeypatch, damage, first_step):
    monkeypatch.setattr(fitting, "time", SimpleNamespace(monotonic=partial(next, count(step=1e6))))
    monkeypatch.setattr(fitting, "_SAVING_SHARE", 1e6)
    settings, steps = replace(settings, epochs=8), []
    train(EXAMPLES, tmp_path / "whole", settings=settings)
    with pytest.raises(KeyboardInterrupt):
        train(EXAMPLES, tmp_path / "broken", settings=settings, on_progress=stop)
    [state] = (tmp_path / "broken").glob("resume-*.pt")
    state.write_bytes(damage(state.read_bytes()))
    train(EXAMPLES, tmp_path / "broken", settings=settings, on_progress=lambda done, _: steps.append(done))
    assert steps[0] == first_step
    assert files(tmp_path / "whole") == files(tmp_path / "broken")


@pytest.mark.parametrize("save_every", [-1, 1e6])
def test_a_full_disk_keeps_the_earlier_model(settings, tmp_path, monkeypatch, save_every):
    monkeypatch.setattr(fitting, "_SAVE_EVERY", save_every)
    train(EXAMPLES, tmp_path, settings=replace(settings, epochs=1))
    before, limits = files(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    named = [replace(EXAMPLES[0], relation="long" * 20_000)]  # The adapter fits, and the card does not.
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(AskrelError, match="free space"):
            train(named, tmp_path, settings=replace(settings, epochs=1))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert files(tmp_path) == before


def test_a_second_training_into_one_folder_is_refused(settings, tmp_path):
    def intrude(done, total):
        with pytest.raises(AskrelError, match="another training"):
            train(EXAMPLES, tmp_path, settings=settings)

    train(EXAMPLES, tmp_path, settings=replace(settings, epochs=1), on_progress=intrude)
    assert (tmp_path / "card.json").exists()


def test_a_run_that_diverges_writes_no_model(settings, tmp_path):
    with pytest.raises(AskrelError, match="Lower the learning rate"):
        train(EXAMPLES, tmp_path, settings=replace(settings, learning_rate=1e6))
    assert not files(tmp_path)


@pytest.mark.parametrize("examples", [[], EXAMPLES[1:2]])
def test_a_run_with_nothing_to_learn_is_refused(settings, examples, tmp_path):
    with pytest.raises(AskrelError, match="Add positives"):
        train(examples, tmp_path, settings=settings)
