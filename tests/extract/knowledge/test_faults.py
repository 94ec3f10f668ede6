import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from scripted import Scripted

from askrel import AskrelError, Document, KnowledgeBase


def fill(base, count=30):
    base.add([Document(f"d{n}", f"Ann Lee | works_at | Firm {n}") for n in range(count)], Scripted())
    return list(base.facts())


def test_a_store_that_cannot_be_written_is_read_and_nothing_is_left_beside_it(monkeypatch):
    facts = fill(KnowledgeBase(name := "a?b#c%41 d.db"))
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Root may write anything.
    reading = KnowledgeBase(name).facts(threshold=0.1)
    assert next(reading) == facts[0]
    assert [path.name for path in Path().iterdir()] == [name]
    os.utime(name, (0, 0))
    with pytest.raises(AskrelError, match="changed while it was read"):
        list(reading)


@pytest.mark.parametrize("seed", range(30))
def test_a_damaged_store_is_refused_or_gives_its_facts(base, seed):
    facts, data, rng = fill(base), bytearray(base.path.read_bytes()), random.Random(seed)
    at = rng.randrange(1, len(data) // 512) * 512
    data[at : at + 512 if seed % 3 else None] = (b"", bytes(512), rng.randbytes(512))[seed % 3]
    base.path.write_bytes(data)
    try:
        assert list(KnowledgeBase(base.path).facts()) == facts
    except AskrelError as error:
        assert "damaged" in str(error)


def test_garbled_evidence_and_broken_characters_end_in_one_line(base):
    fill(base, 1)
    with pytest.raises(AskrelError, match="cannot be written as UTF-8"):
        base.add([Document("\udcff", "")], Scripted())
    with closing(sqlite3.connect(base.path)) as db, db:
        db.execute("UPDATE candidates SET evidence = substr(evidence, 2)")
    with pytest.raises(AskrelError, match="damaged"):
        list(base.facts())


def test_ctrl_c_ends_the_wait_for_another_writer(base):
    fill(base, 1)
    command = [sys.executable, "-m", "askrel", "store", "threshold", "kb.db", "0.3"]
    with closing(sqlite3.connect(base.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c) as process:
            assert "Waiting for another program" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=60)[1], process.returncode) == ("", 130)


def hear_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


STUCK = """
from scripted import Scripted
from askrel import Document
from askrel.extract.workers import read_in_processes
jobs = [(Document(text[:4], text + "\\n" + "." * 10_000), []) for text in ("easy", "hang", "hang")]
try:
    for document, _ in read_in_processes(Scripted, jobs, workers=2):
        print(document.id, flush=True)
except KeyboardInterrupt:
    pass
"""


@pytest.mark.parametrize(("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)])
def test_busy_workers_end_silently_with_their_parent(send, number):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", STUCK]
    with subprocess.Popen(command, **pipes, start_new_session=True, preexec_fn=hear_ctrl_c) as process:
        assert process.stdout.readline() == "easy\n"
        send(process.pid, number)
        assert process.communicate(timeout=60) == ("", "")  # A worker that lived would hold the pipes open.


def test_a_row_keeps_its_place_when_another_table_has_its_id(base):
    for name in "ab":
        Path(f"{name}.jsonl").write_text(json.dumps({"id": "1", "text": f"Ann Lee | works_at | Firm {name}"}))
    base.sync("b.jsonl", Scripted())
    update = base.sync(["a.jsonl", "b.jsonl"], Scripted())
    assert (update.read, update.removed, base.info().documents) == (1, 0, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names.")
def test_a_file_whose_name_is_not_utf8_is_followed_like_any_other(base):
    (file := Path(os.fsdecode(b"docs/caf\xe9.txt"))).parent.mkdir()
    Path("docs/other.txt").write_text("Nothing.")
    for company in ("Acme", "Bolt"):
        file.write_text(f"Ann Lee | works_at | {company}")
        base.sync("docs", Scripted())
    assert [fact.object for fact in base.facts()] == ["Bolt"]
    file.unlink()
    assert base.sync("docs", Scripted()).removed == 1
