import json
import os
import subprocess
import sys

import pytest

QUESTION = "Where did Hana Sato study?"
FACT = "Hana Sato studied at Kyoto University."


def test_text_files_and_stdin(run_cli, reader, tmp_path):
    assert run_cli("ask", QUESTION, "--text", FACT).stdout.startswith("Kyoto University\t")
    assert run_cli("ask", QUESTION, stdin=FACT).stdout.startswith("Kyoto University\t")
    (tmp_path / "a.txt").write_bytes(b"Notes.\r\n\r\n" + FACT.encode())
    (tmp_path / "b.md").write_text("Nothing happened.")
    [found] = map(json.loads, run_cli("ask", QUESTION, tmp_path, "--format", "jsonl").stdout.splitlines())
    assert (found["document"], found["start"], found["end"]) == (str(tmp_path / "a.txt"), 31, 47)


def test_empty_text_is_no_error(run_cli, reader):
    done = run_cli("ask", QUESTION, "--text", "")
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([QUESTION, "missing.txt"], "missing.txt: no such file"),
        (["why " * 500, "--text", FACT], "Shorten it"),
    ],
)
def test_bad_input_is_one_line(run_cli, reader, args, message):
    done = run_cli("ask", *args)
    assert done.returncode == 1 and message in done.stderr and done.stderr.count("\n") == 1


def test_no_network_on_the_first_run_is_one_line(run_cli, tmp_path):
    empty = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = run_cli("ask", QUESTION, "--text", FACT, env=os.environ | empty)
    assert done.returncode == 1 and "could not be downloaded" in done.stderr and done.stderr.count("\n") == 1


def test_help_imports_no_model_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "askrel", "--help"], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "transformers", "onnxruntime", "numpy", "tokenizers", "datasets"}
