import itertools
import json
import multiprocessing
import shutil
import subprocess
import sys

import numpy as np
import pytest
import transformers
from huggingface_hub.constants import HF_HUB_CACHE

from askrel import AskrelError, Reader
from askrel.rcmodel.checkpoint import SHIPPED, STOCK, Checkpoint
from askrel.rcmodel.compiled import cache_folder

QUESTION = "Where did Hana Sato study?"
FACT = "Hana Sato studied at Kyoto University."
FILLER = "The weather was mild and the roads were quiet that week. "


def texts(spans):
    return [span.text for span in spans]


def test_the_null_answer(reader):
    assert reader.ask("Where did Turing study?", "Turing was an English mathematician.") == []
    assert reader.ask("Where did Turing study?", "") == []


def test_a_stock_checkpoint_reads():
    stock = Reader(STOCK)
    assert texts(stock.ask(QUESTION, FACT)) == ["Kyoto University"]
    assert stock.ask("Who married Hana Sato?", FILLER) == []


def test_offsets_are_into_the_text_as_given(reader):
    text = "😀👩‍🔬 A </s> tag.\r\n\r\nHana  Sato studied at Universite\u0301 de\r\nLie\u0300ge."
    [span] = reader.ask(QUESTION, text)
    assert span.text == text[span.start : span.end] == "Universite\u0301 de\r\nLie\u0300ge"


@pytest.mark.parametrize(
    "text",
    [
        "## Conservation\n\nPriya Raman cleaned the ewer.",
        "The ewer was cleaned by Priya Raman\r\n\r\nAcme Labs",
    ],
)
def test_an_answer_does_not_run_over_a_blank_line(reader, text):
    assert texts(reader.ask("Who cleaned the ewer?", text)) == ["Priya Raman"]


def test_several_values_are_several_spans(reader):
    found = reader.ask(
        "Who founded Tellwick Mills?", "Ida Moss, Jon Perry and Lev Orlov set up Tellwick Mills."
    )
    assert sorted(texts(found)) == ["Ida Moss", "Jon Perry", "Lev Orlov"]
    assert [span.score for span in found] == sorted((span.score for span in found), reverse=True)
    assert texts(reader.ask("Where was Emir born?", "Emir was born in Bosnia and Herzegovina.")) == [
        "Bosnia and Herzegovina"
    ]


@pytest.mark.parametrize("before", [*range(19, 33, 2), 1900])
def test_a_fact_at_a_windows_edge_or_far_into_the_text_is_found_once(reader, before):
    text = FILLER * before + FACT + " " + FILLER * 20
    assert [(span.text, span.start) for span in reader.ask(QUESTION, text)] == [
        ("Kyoto University", text.index("Kyoto"))
    ]


def test_an_answer_does_not_depend_on_its_batch(reader):
    pairs = [(QUESTION, FILLER * count + FACT) for count in range(8)]
    assert list(reader.read(pairs[::-1]))[::-1] == [reader.ask(*pair) for pair in pairs]


def test_reading_is_lazy(reader):
    endless = itertools.repeat((QUESTION + " " * 50_000, FACT))
    assert texts(next(reader.read(endless))) == ["Kyoto University"]


def test_templates_vote(reader):
    items = [([QUESTION, "Which university did Hana Sato attend?"], FACT), ([QUESTION], FILLER)]
    assert list(map(texts, reader.vote(items))) == [["Kyoto University"], []]


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta", "albert", "deberta-v2"])
def test_each_family_compiles_to_the_torch_networks_logits(make_checkpoint, family, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKREL_CACHE", str(tmp_path))
    folder = make_checkpoint(family)
    fast, exact = (Reader(folder, precision=precision, device="cpu") for precision in ("int8", "fp32"))
    assert fast.runtime.precision == "int8"
    windows = [w for text in ("Alan", FACT, FILLER * 12) for w in fast.runtime.cutter.windows("Who?", text)]
    for ours, theirs in zip(fast.runtime.run(windows), exact.runtime.run(windows), strict=True):
        assert np.abs(ours - theirs).mean() < 0.1 * theirs.std()
    [span] = next(fast.read([("Who?", FACT)], floor=0))
    assert span.text == FACT[span.start : span.end]


def test_models_that_cannot_read_are_refused(make_checkpoint, tmp_path):
    with pytest.raises(AskrelError, match="no trained question-answering head"):
        Reader(make_checkpoint("bert", transformers.AutoModel), precision="fp32")
    with pytest.raises(AskrelError, match=r"has no config\.json"):
        Reader(tmp_path)
    with pytest.raises(AskrelError, match="neither a folder nor a model"):
        Reader("./no/such/folder")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"base_digest": "0"}, "other weights"),
        ({"format": 99}, "Upgrade"),
        ({"threshold": "high"}, "check threshold"),
        ({"treshold": 0.2}, "check treshold"),
    ],
)
def test_an_adapter_fits_only_its_base_and_format(tmp_path, change, message):
    card = shutil.copytree(SHIPPED / "reader", tmp_path / "reader") / "card.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | change))
    with pytest.raises(AskrelError, match=message):
        Reader(card.parent)


def test_the_shipped_weights_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*.safetensors")) <= 15_000_000


def test_a_warm_reader_needs_neither_network_nor_torch_and_leaves_no_telemetry(reader, tmp_path):
    code = (
        "import sys, askrel; r = askrel.Reader(device='cpu');"
        f"print(r.ask({QUESTION!r}, {FACT!r})[0].text, 'torch' in sys.modules)"
    )
    env = {
        "HOME": str(tmp_path),
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": HF_HUB_CACHE,
        "ASKREL_CACHE": str(cache_folder(Checkpoint.find(SHIPPED / "reader")).parent),
    }
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=env)
    assert done.stdout == "Kyoto University False\n"
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_reader_that_has_read_goes_on_reading_in_a_fork(reader):
    expected = reader.ask(QUESTION, FACT)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(reader.ask(QUESTION, FACT) != expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0
