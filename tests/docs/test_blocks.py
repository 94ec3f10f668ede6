"""Every code block of every page, in order, in a scratch copy of `examples/`.

The words after a fence's backticks say what a block is; `run_block` lists them.
"""

import re
import shutil
from functools import cache
from pathlib import Path

import pytest

from askrel import Schema
from askrel.rcmodel import runtime
from askrel.rcmodel.checkpoint import SHIPPED
from askrel.rcmodel.compiled import compiled
from tests import corpora
from tests.docs.pages import PAGES, ROOT, tokens
from tests.docs.terminal import Terminal

LARGE_BASES = ["FacebookAI/xlm-roberta-base", "FacebookAI/roberta-base", "deepset/roberta-base-squad2"]
COMMAND = r"(?:.*<<'END'\n(?s:.*?)\nEND|(?:.*\\\n)*.+)"
"""A line, with its here-document or its continuation lines."""
DECIMAL = r"(\d+\.\d+)"


@pytest.mark.parametrize("page", PAGES)
def test_the_blocks_run(page, terminal):
    for block in tokens(page, "fence", "code_block"):
        try:
            run_block(block.info, block.content, terminal)
        except Exception as error:
            error.add_note(f"In the block at {page}:{block.map[0] + 1}")
            raise


def run_block(info, text, terminal):
    match info.split():
        case ["sh"]:
            for command in re.findall(COMMAND, text):
                terminal.run(command.replace("\\\n", ""))
        case ["console"]:
            assert text.startswith("$ ")
            for command, shown in re.findall(rf"^\$ ({COMMAND})\n((?:(?!\$ ).*\n)*)", text, re.M):
                terminal.run(command.replace("\\\n", ""))
                assert_shows(shown, terminal.output, re.fullmatch)
        case ["python"]:
            exec(text, {"__name__": "__main__"})
        case ["toml"]:
            Schema.loads(text)
        case [_, "output"]:  # A part of what the last command printed.
            assert_shows(text, terminal.output, re.search)
        case [_, path]:  # Lines of a file that a command or the recipe reads.
            assert set(text.splitlines()) <= set((ROOT / path).read_text("utf-8").splitlines())
        case _:
            raise AssertionError(f"There is no way to run a block of kind {info!r}.")


def assert_shows(shown, printed, match):
    """But for white space, and for scores, which differ a little between CPUs."""
    parts = re.split(DECIMAL, "".join(shown.split()))
    found = match(DECIMAL.join(map(re.escape, parts[::2])), "".join(printed.split()))
    assert found, printed
    assert list(map(float, found.groups())) == pytest.approx(list(map(float, parts[1::2])), abs=0.05), printed


@pytest.fixture
def terminal(tmp_path, monkeypatch, capfd, stand_ins):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for each in stand_ins.iterdir():
        (tmp_path / each.name).symlink_to(each)
    monkeypatch.chdir(tmp_path)
    with Terminal(capfd) as terminal:
        yield terminal


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory, tiny_checkpoint):
    """Tiny corpora as `DATA`, and a tiny base as `tiny` and as each large one: a folder hides a hub name."""
    from transformers import AutoConfig, AutoModelForQuestionAnswering

    folder = tmp_path_factory.mktemp("stand-ins")
    corpora.write_all(folder / "DATA")
    shutil.copytree(tiny_checkpoint, folder / "tiny")
    config = AutoConfig.from_pretrained(tiny_checkpoint, num_hidden_layers=5)  # Four may be frozen.
    AutoModelForQuestionAnswering.from_config(config).save_pretrained(folder / "tiny")
    for name in LARGE_BASES:
        shutil.copytree(folder / "tiny", folder / name)
    return folder


@pytest.fixture(scope="module", autouse=True)
def short_cuts(tmp_path_factory):
    """The shipped models are loaded once. Those that a page trains run in torch, since compiling is slow."""
    no_graph = tmp_path_factory.mktemp("no-graph")

    def compile_if_shipped(checkpoint):
        return (
            compiled(checkpoint) if SHIPPED.resolve() in Path(checkpoint.trained or "").parents else no_graph
        )

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runtime, "compiled", compile_if_shipped)
        patch.setattr(runtime, "OnnxRuntime", cache(runtime.OnnxRuntime))
        patch.setattr("askrel.eval.fewrel.ROWS", 1)
        yield


@pytest.mark.parametrize(
    ("info", "text"),
    [
        ("", "askrel templates list\n"),
        ("yaml", "a: 1\n"),
        ("sh", "ls\n"),
        ("sh", "make no-such-target\n"),
        ("sh", "python -m recipe --data DATA --no-such-option\n"),
        ("console", "$ cat examples/names.txt\nAda Lovelace\n"),
        ("text examples/names.txt", "Nobody\n"),
    ],
)
def test_a_block_that_is_wrong_or_of_no_known_kind_fails(info, text, terminal):
    with pytest.raises(AssertionError):
        run_block(info, text, terminal)
