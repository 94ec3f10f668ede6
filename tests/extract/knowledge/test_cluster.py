import socket
import subprocess
import sys
from pathlib import Path

import pytest
from scripted import Scripted

from askrel import AskrelError, Document
from askrel.extract import cluster

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

JOIN = """
import sys
from scripted import Scripted
from askrel import Document
from askrel.extract import cluster
cluster.check(sys.argv[1])
jobs = [(Document("d", "Ann Lee | works_at | Acme"), ["works_at"])]
for _, (fact,) in cluster.read_on_ray(Scripted, jobs, address=sys.argv[1]):
    print(fact.object)
"""


def job(number, extra=""):
    return Document(f"d{number}", f"Ann Lee | works_at | Firm {number}\n{extra}\n{'.' * 4000}"), ["works_at"]


def test_on_a_real_local_ray(monkeypatch, tmp_path):
    """One test, because Ray takes a while to start."""
    monkeypatch.setattr(cluster, "ROUND", 6)
    monkeypatch.setenv("HOME", str(tmp_path))  # Ray keeps a token there.
    import psutil
    import ray  # As a user's program may have, before askrel could set anything.

    with cluster.session(None, workers=2):
        address = ray.get_runtime_context().gcs_address
        assert address.startswith("127.0.0.1:")
        children = psutil.Process().children(recursive=True)
        commands = [
            " ".join(p.info["cmdline"] or ()) for p in psutil.process_iter(["cmdline"]) if p in children
        ]
        assert not any("UsageStatsHead" in command for command in commands)

        jobs = [job(number, "die mark" * (number == 7)) for number in range(30)]
        found = list(cluster.read_on_ray(Scripted, jobs))
        assert Path("mark").exists()
        assert found == list(Scripted().read(jobs))

        for extra, message in [("fail", "^Told to fail.$"), ("die no/mark", "died 3 times")]:
            with pytest.raises(AskrelError, match=message):
                list(cluster.read_on_ray(Scripted, [job(0, extra)]))

        joined = subprocess.run([sys.executable, "-c", JOIN, address], capture_output=True, text=True)
        assert (joined.returncode, joined.stdout) == (0, "Acme\n"), joined.stderr


def test_a_wrong_address_is_refused_at_once():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Taken, but not listening.
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(AskrelError, match="No Ray answers"):
            cluster.check(address)
        with pytest.raises(AskrelError, match="not a Ray address"):
            cluster.check(f"ray://{address}")
