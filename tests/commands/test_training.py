"""generate → split → train → evaluate, as a user runs them."""

import json
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "training"
ROW = "school\tWhere did XXX study?\tAda\tAda studied at Yale."


def test_the_example_goes_from_triples_to_a_reader(run_cli, tiny_checkpoint, tmp_path):
    def askrel(*args):
        done = run_cli(*args, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done

    sources = (
        EXAMPLE / "ships.jsonl",
        "--triples",
        EXAMPLE / "triples.csv",
        "--schema",
        EXAMPLE / "schema.toml",
    )
    askrel("generate", *sources, "-o", "examples")
    triples = len((EXAMPLE / "triples.csv").read_text().splitlines()) - 1
    assert json.loads((tmp_path / "examples/askrel.json").read_text())["examples"]["positive"] == triples
    assert askrel("split", "examples", "--folds", 3, "-o", "split").stderr.count("no leaks") == 3
    askrel("train", "split/fold-2", "--base", tiny_checkpoint, "-o", "reader")
    card = json.loads((tmp_path / "reader/card.json").read_text())
    assert "home_port" in card["relations_seen"] and "dev" in card["figures"]
    figures = askrel("evaluate", "split/fold-2/test", "--model", "reader", "--precision", "fp32", "--json")
    assert json.loads(figures.stdout)["relations"]["captain"]["seen"]


def test_generate_without_positives_says_why_and_writes_nothing(run_cli, tmp_path):
    row = {"entity": "Ada", "property": "favourite tea", "answers": ["Assam"], "document": "Ada likes Assam."}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    done = run_cli("generate", "rows.jsonl", "-o", "out", cwd=tmp_path)
    assert done.returncode == 1 and "favourite tea" in done.stderr and "no positives" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["rows.jsonl"]


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("", ["-o", "out"], "there are no rows"),
        (ROW, ["-o", "out"], "no row has an answer"),
        (f"{ROW}\tYale\nbroken\n", ["-o", "out"], "rows.tsv, line 2"),
        (f"{ROW}\tYale", ["-o", "out", "--dev", "rows.tsv"], "training rows too"),
        (f"{ROW}\tYale", ["-o", "."], "not a reader's"),
    ],
)
def test_train_refuses_before_it_starts(rows, options, cause, run_cli, tmp_path):
    (tmp_path / "rows.tsv").write_text(rows)
    done = run_cli("train", "rows.tsv", *options, cwd=tmp_path)
    assert done.returncode == 1 and cause in done.stderr and len(done.stderr.splitlines()) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["rows.tsv"]
