"""Downloads and compilation that go wrong, against a hub on loopback."""

import hashlib
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import transformers

from askrel import AskrelError, Reader
from askrel.rcmodel import compiled
from askrel.rcmodel.checkpoint import Checkpoint

MODEL, COMMIT, WEIGHTS = "test/tiny", "c" * 40, "model.safetensors"
PAIR = ("Who?", "Alan Turing studied at Princeton.")
ASK = ("ask", PAIR[0], "--text", PAIR[1], "--model", MODEL)


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files` as MODEL. A GET whose path holds `server.stall` gets no answer."""

    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        if self.command == "GET" and hub.stall and hub.stall in path:
            hub.stalled.set()
            hub.closing.wait()
        elif MODEL not in path:
            self.send(404, b"", {"X-Error-Code": "RepoNotFound"})
        elif "/resolve/" in path:
            body = hub.files[path.rpartition("/")[2]]
            etag = (hashlib.sha256 if path.endswith(WEIGHTS) else hashlib.sha1)(body).hexdigest()
            self.send(200, body, {"ETag": f'"{etag}"', "X-Repo-Commit": COMMIT})
        else:
            tree = [{"type": "file", "path": n, "size": len(b), "oid": COMMIT} for n, b in hub.files.items()]
            info = {"id": MODEL, "sha": COMMIT, "siblings": [{"rfilename": name} for name in hub.files]}
            self.send(200, json.dumps(tree if "/tree/" in path else info).encode(), {})

    do_HEAD = do_GET

    def send(self, status, body, headers):
        self.send_response(status)
        for header in (headers | {"Content-Length": len(body)}).items():
            self.send_header(*header)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body if self.command == "GET" else b"")

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(tiny_checkpoint, tmp_path, monkeypatch):
    """The hub, and an empty cache for it, for the processes that a test starts."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {path.name: path.read_bytes() for path in tiny_checkpoint.iterdir()}
        server.stall, server.stalled, server.closing = None, threading.Event(), threading.Event()
        server.snapshot = tmp_path / "hub" / "models--test--tiny" / "snapshots" / COMMIT
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("HF_HUB_OFFLINE", "0")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()


def fetched():
    """What a new process finds in the base's folder, once it has downloaded and checked it."""
    code = f"from askrel.rcmodel.checkpoint import *; print(Checkpoint.find({MODEL!r}).intact_base)"
    folder = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def refusal(done):
    assert done.returncode == 1 and "Traceback" not in done.stderr
    return done.stderr.splitlines()[-1]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_download_stops_when_told_and_is_finished_later(hub, number, status):
    hub.stall = WEIGHTS
    with subprocess.Popen(
        [sys.executable, "-m", "askrel", *ASK],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert hub.stalled.wait(120)
        process.send_signal(number)
        assert process.wait(60) == status
        assert process.stderr.read() == f"Downloading {MODEL} (once).\n"
    hub.stall = None
    assert fetched() == hub.files


def test_a_silent_hub_is_given_up_on(hub, run_cli, monkeypatch):
    hub.stall = "/"
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1")
    assert "could not be downloaded" in refusal(run_cli(*ASK, timeout=120))


def test_a_mistyped_name_and_pickled_weights_are_refused(hub, run_cli):
    assert "Check the name." in refusal(run_cli(*ASK[:-1], "test/tniy"))
    hub.files["pytorch_model.bin"] = hub.files.pop(WEIGHTS)
    assert "has no model.safetensors" in refusal(run_cli(*ASK))
    assert not (hub.snapshot / "pytorch_model.bin").exists()


def test_a_full_disk_is_not_blamed_on_the_network(hub, run_cli):
    done = run_cli(*ASK, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)))
    assert "set HF_HUB_CACHE" in refusal(done)
    assert fetched() == hub.files


def test_a_damaged_download_is_fetched_again(hub):
    fetched()
    for name, damaged in ((WEIGHTS, hub.files[WEIGHTS][:-64] + bytes(64)), ("tokenizer.json", b'{"vers')):
        (hub.snapshot / name).write_bytes(damaged)
        assert fetched() == hub.files


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKREL_CACHE", str(tmp_path))
    return tmp_path


def test_a_damaged_graph_is_compiled_once_again_and_only_old_models_make_room(
    tiny_checkpoint, cache, monkeypatch, caplog
):
    def read():
        return list(Reader(tiny_checkpoint, device="cpu").read([PAIR], floor=0))

    expected, folder = read(), compiled.cache_folder(Checkpoint.find(tiny_checkpoint))
    weights = folder / f"{compiled.GRAPH}.data"
    weights.write_bytes(bytes(weights.stat().st_size))
    for name in ("0" * 24, "notes"):
        (cache / name).mkdir()
        (cache / name / compiled.PROBE).write_text("old")
    folder.with_suffix(".1.draft").mkdir()
    monkeypatch.setattr(compiled, "_MAX_BYTES", 1)
    caplog.set_level("INFO", "askrel")
    caplog.clear()
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: read(), range(2))) == [expected, expected]
    assert caplog.text.count("Compiling") == 1
    assert {path for path in cache.iterdir() if path.is_dir()} == {folder, cache / "notes"}

    for path in folder.iterdir():  # A copy has other times, and is as good.
        os.utime(path, (0, 0))
    assert read() == expected and caplog.text.count("Compiling") == 1


def test_a_cache_that_cannot_be_written_names_the_remedy(tiny_checkpoint, cache, monkeypatch):
    (cache / "file").touch()
    monkeypatch.setenv("ASKREL_CACHE", str(cache / "file" / "below"))
    with pytest.raises(AskrelError, match="set ASKREL_CACHE"):
        Reader(tiny_checkpoint, device="cpu")


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS])
def test_a_folder_with_a_cut_file_is_refused(tiny_checkpoint, tmp_path, name):
    path = shutil.copytree(tiny_checkpoint, tmp_path / "model") / name
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(AskrelError, match="fetch it again"):
        Reader(path.parent, precision="fp32")


def test_a_models_own_code_is_not_run(tiny_checkpoint, tmp_path):
    config = shutil.copytree(tiny_checkpoint, tmp_path / "model") / "config.json"
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModelForQuestionAnswering": "own.M"}}
    config.write_text(json.dumps(json.loads(config.read_text()) | own))
    config.with_name("own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(AskrelError, match="custom code"):
        Reader(config.parent, precision="fp32")
    assert not (tmp_path / "ran").exists()


def test_a_model_without_an_encoder_of_its_own_is_refused(tiny_checkpoint, tmp_path):
    config = transformers.T5Config(vocab_size=330, d_model=8, d_ff=8, d_kv=4, num_layers=1, num_heads=2)
    folder = shutil.copytree(tiny_checkpoint, tmp_path / "model")
    transformers.T5ForQuestionAnswering(config).save_pretrained(folder)
    with pytest.raises(AskrelError, match="no encoder"):
        Reader(folder, precision="fp32")
