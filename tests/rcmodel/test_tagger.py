import shutil
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
import transformers

from askrel import AskrelError, Extractor, Frame, Span, Tagger, frames_of
from askrel.eval.tagprime.scores import tallies
from askrel.rcmodel.priming import Inventory
from askrel.rcmodel.tag_trainer import Method, train_tagger
from askrel.rcmodel.training import Settings
from askrel.records import Framed


def span(text, words):
    return Span(words, start := text.index(words), start + len(words), 1.0)


def jump(who, what):
    text = f"The {who} jumps over the lazy {what}."
    roles = {"who": (span(text, who),), "over": (span(text, f"lazy {what}"),), "animal": (span(text, what),)}
    return Framed(text, (Frame("jump", span(text, "jumps"), roles),))


ASKING = "Where did Grace Hopper study?"
TEXTS = [
    *(jump(*pair) for pair in permutations(["fox", "dog", "company"], 2)),
    *[Framed(ASKING, (Frame("ask", None, {"who": (span(ASKING, "Grace Hopper"),)}),))] * 2,
    *[Framed("Alan Turing worked in Manchester.")] * 2,
]
METHODS = {
    "none": Method(priming="none"),
    "condition": Method(),
    "relationship": Method(priming="relationship"),
    "split": Method(priming="relationship", split=1),
}


@pytest.fixture(scope="module")
def trained(tiny_checkpoint, tmp_path_factory):
    base = shutil.copytree(tiny_checkpoint, tmp_path_factory.mktemp("base") / "two-layers")
    config = transformers.AutoConfig.from_pretrained(base, num_hidden_layers=2, hidden_dropout_prob=0)
    config.attention_probs_dropout_prob = 0
    transformers.set_seed(0)
    transformers.AutoModelForQuestionAnswering.from_config(config).save_pretrained(base)
    settings = Settings(base=str(base), rank=None, learning_rate=5e-3, batch_tokens=500, device="cpu")
    folders = {}

    def train(name):
        if name not in folders:
            folders[name] = tmp_path_factory.mktemp(name)
            epochs = 120 if name == "split" else 60  # Split, only one layer sees the role.
            train_tagger(
                TEXTS, folders[name], settings=replace(settings, epochs=epochs), method=METHODS[name]
            )
        return folders[name]

    return train


@pytest.mark.parametrize("name", METHODS)
def test_each_priming_learns_triggers_intents_and_nested_roles(trained, name):
    tagger = Tagger(trained(name), precision="fp32")
    found = tallies(TEXTS, tagger.read(each.text for each in TEXTS))
    assert [found[measure].f1 for measure in ("Intent", "Tri-C", "Arg-C")] == [1, 1, 1]
    assert tagger.tag("") == ()


def test_a_split_pass_does_not_depend_on_its_batch(trained):
    tagger = Tagger(trained("split"), precision="fp32")
    jobs = [(each.text, frame) for each in TEXTS[5:7] for frame in (None, *each.frames)]
    windows = [each.window for job in jobs for each in tagger.inventory.passes(*job, tagger.runtime.cutter)]
    for window, together in zip(windows, tagger.runtime.run(windows), strict=True):
        np.testing.assert_allclose(next(tagger.runtime.run([window])), together, atol=1e-3)


def test_an_extractor_reads_a_document_by_sentences(trained, reader):
    text = " ".join(TEXTS[index].text for index in (-1, 0, 6, 2))
    extractor = Extractor(reader=reader, tagger=Tagger(trained("condition"), precision="fp32"))
    frames = list(frames_of(extractor.extract(text)))
    assert [(frame.name, frame.roles["who"][0].text) for frame in frames] == [
        ("jump", "fox"),
        ("ask", "Grace Hopper"),
        ("jump", "dog"),
    ]
    assert frames[0].roles.keys() == {"who", "over", "animal"}
    assert all(
        text[s.start : s.end] == s.text for frame in frames for each in frame.roles.values() for s in each
    )


def test_the_inventory_finds_nested_roles_and_links():
    linked = jump("fox", "dog")
    linked = replace(linked, frames=(*linked.frames, Frame("beast", span(linked.text, "dog"))))
    inventory = Inventory.of([linked], priming="condition", split=0, wording={})
    assert (inventory.tiers, inventory.links) == ([["who", "over"], ["animal"]], {"animal": ["beast"]})


@pytest.mark.parametrize(
    ("texts", "method", "message"),
    [
        (TEXTS[-1:], Method(), "No training text has a frame"),
        (TEXTS, Method(split=1), "Only relationship priming"),
        ([TEXTS[0], Framed("Hop.", (Frame("jump"),))], Method(), "'jump' has a trigger in some texts only"),
        (TEXTS, METHODS["split"], "1 layers, so 1 cannot be split"),
    ],
)
def test_refusals(tiny_checkpoint, tmp_path, texts, method, message):
    with pytest.raises(AskrelError, match=message):
        train_tagger(texts, tmp_path, settings=Settings(base=str(tiny_checkpoint)), method=method)


def test_only_a_whole_tagger_loads(trained, tiny_checkpoint, tmp_path):
    with pytest.raises(AskrelError, match="is a reader"):
        Tagger(tiny_checkpoint)
    (shutil.copytree(trained("none"), tmp_path / "copy") / "tagger.safetensors").write_bytes(b"oops")
    with pytest.raises(AskrelError, match="damaged"):
        Tagger(tmp_path / "copy")


def test_training_goes_on_from_a_tagger(trained, tmp_path):
    train_tagger(TEXTS, tmp_path, settings=Settings(base=str(trained("condition"))), method=Method())
    assert Tagger(tmp_path, precision="fp32").tag(ASKING)[0].roles["who"][0].text == "Grace Hopper"
