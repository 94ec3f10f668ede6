import json
import signal
import subprocess
import sys
from http.client import HTTPConnection

import pytest

from askrel import AskrelError
from askrel.commands import serve
from askrel.web import server


def test_serve_answers_on_loopback_and_stops_quietly():
    command = [sys.executable, "-m", "askrel", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stderr if line.startswith("Workbench: http://127.0.0.1:"))
            connection = HTTPConnection(line.split("/")[2], timeout=60)
            body = {"question": "Where did Turing study?", "text": "Turing studied at Princeton."}
            connection.request("POST", "/api/ask", json.dumps(body), {"Content-Type": "application/json"})
            assert json.load(connection.getresponse())["answers"][0]["text"] == "Princeton"
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()


def test_what_cannot_be_served_is_refused_before_listening(monkeypatch, tmp_path):
    monkeypatch.setattr(server, "listen", lambda host, port: pytest.fail("It went on to listen."))
    (broken := tmp_path / "broken.toml").write_text("[relations.a")
    for options, cause in [
        ({"host": "0.0.0.0"}, "needs a token"),
        ({"schema": broken}, "not valid TOML"),
        ({"schema": tmp_path / "no" / "schema.toml"}, "no such folder"),
        ({"store": tmp_path / "none.db"}, "no such store"),
    ]:
        with pytest.raises(AskrelError, match=cause):
            serve.serve(**options)


def test_a_port_in_use():
    with server.listen("127.0.0.1", 0) as taken, pytest.raises(AskrelError, match="Give another --port"):
        serve.serve(port=taken.getsockname()[1])


def test_a_missing_extra_gives_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(AskrelError, match=r"pip install .*uvicorn"):
        serve.serve()
