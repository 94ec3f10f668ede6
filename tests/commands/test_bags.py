import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from askrel import AskrelError
from askrel.cli import app

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/bags.md").read_text("utf-8")


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "examples").mkdir()
    shutil.copy(ROOT / "examples/bags.csv", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)


def test_the_pages_commands_run(run, reader):
    lines = re.findall(r"^askrel ((?:bags|score) .*)", PAGE, re.M)
    assert [run(line).exit_code for line in lines] == [0] * 4
    assert "Leeds" in Path("heat.html").read_text("utf-8")
    assert Path("curves.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads(run("score gids examples/bags.csv scores.jsonl --json").stdout)["auc"] == 1


def test_what_cannot_be_read_is_said(run, reader):
    Path("a.csv").write_text(
        "subject,object,text\nAda,London,Ada was born in London.\nBo,Rome,He left.\n"
        "Eva,Bonn,Eva wurde in Bonn geboren und ist dort bei ihren Eltern auch zur Schule gegangen.\n"
    )
    done = run("bags a.csv --relations place_of_birth")
    assert [json.loads(line)["subject"] for line in done.stdout.splitlines()] == ["Ada"]
    assert done.exit_code == 1
    assert "German" in done.stderr
    assert "'Bo' and 'Rome'" in done.stderr


@pytest.mark.parametrize("option", ["-o", "--fit", "--heatmap"])
def test_the_input_is_never_written_over(run, option):
    with pytest.raises(AskrelError, match="this is an input"):
        run(f"bags examples/bags.csv --relations educated_at {option} examples/bags.csv")
