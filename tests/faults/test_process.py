"""How a command ends when its streams or its memory fail, or a signal comes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

QUESTION, FACT = "Where did Hana Sato study?", "Hana Sato studied at Łódź University."
ASK = ("ask", QUESTION, "--text", FACT)
BUFFERED = os.environ | {"PYTHONUNBUFFERED": ""}


def run(*args, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": BUFFERED} | options
    return subprocess.run([sys.executable, "-m", "askrel", *args], encoding="utf-8", **options)


def run_guarded(body):
    code = f"import signal\nfrom askrel.commands.process import guarded\nwith guarded():\n{body}"
    return subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("args", [ASK, ["--help"], ["--version"]])
def test_a_closed_pipe_ends_it_silently(reader, args):
    source, sink = os.pipe()
    os.close(source)
    done = run(*args, stdout=sink)
    os.close(sink)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_stdout_is_one_line(reader):
    with Path("/dev/full").open("w") as full:
        done = run(*ASK, stdout=full)
    assert done.returncode == 1 and "No space left" in done.stderr and done.stderr.count("\n") == 1


def test_closed_streams_are_empty_ones(reader):
    done = run("ask", QUESTION, preexec_fn=lambda: (os.close(0), os.close(2)))
    assert (done.returncode, done.stdout) == (0, "")


def test_results_are_utf8_in_any_locale(reader):
    assert run(*ASK, env=BUFFERED | {"PYTHONIOENCODING": "cp1252"}).stdout.startswith("Łódź University\t")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([QUESTION, "--text", b"Li\xe8ge"], "other than UTF-8"),
        (["Who made {x}?", "--text", FACT], "write the subject's name"),
        ([__file__, QUESTION], "Give the question first"),
    ],
)
def test_a_slip_in_the_arguments_is_named(args, message):
    assert message in run("ask", *args).stderr


def test_a_notice_cannot_drive_the_terminal():
    done = run_guarded(
        " import logging; from askrel.commands.console import show_notices; show_notices()\n"
        " logging.getLogger('askrel.any').warning('Left out %s', 'a\\x1b[2J')"
    )
    assert done.stderr == "Left out a\ufffd[2J\n"


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_tidies_up_and_is_silent_even_if_it_becomes_another_error(name, status):
    done = run_guarded(
        f" try: signal.raise_signal(signal.{name})\n"
        " except BaseException: raise ImportError\n"
        " finally: print('tidied')"
    )
    assert (done.returncode, done.stdout, done.stderr) == (status, "tidied\n", "")


def test_a_signal_waits_for_the_end_of_torchs_import(tmp_path):
    (tmp_path / "torch.py").write_text(
        "import signal; signal.raise_signal(signal.SIGINT); print('whole', flush=True)"
    )
    done = run_guarded(f" import sys; sys.path[0] = {str(tmp_path)!r}; import torch\n while True: pass")
    assert (done.returncode, done.stdout, done.stderr) == (130, "whole\n", "")


def test_running_out_of_memory_is_one_line_and_a_bug_is_not_hidden():
    assert run_guarded(" bytes(1 << 60)").stderr.startswith("askrel: Out of memory.")
    assert "ZeroDivisionError" in run_guarded(" 1 / 0").stderr
