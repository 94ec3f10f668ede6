import json

from typer.testing import CliRunner

from askrel.cli import app


def test_a_trained_folder_serves_extract(tiny_checkpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = {"frame": "jump", "trigger": "jumps", "roles": {"who": "fox"}}
    (tmp_path / "rows.jsonl").write_text(json.dumps({"text": "The fox jumps.", "frames": [frame]}))

    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout

    run(
        "train-tagger",
        "rows.jsonl",
        "-o",
        "tagger",
        "--base",
        tiny_checkpoint,
        "--frozen",
        0,
        "--learning-rate",
        0.01,
    )
    run(
        "extract", "--text", "The fox jumps.", "--model", "tagger", "--precision", "fp32", "-o", "facts.jsonl"
    )
    facts = map(json.loads, (tmp_path / "facts.jsonl").read_text().splitlines())
    assert [(fact["relation"], fact["object"]) for fact in facts] == [("jump.who", "fox"), ("jump", "jumps")]
