"""Where a page's commands are typed."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from tests.docs import syntax

NOT_RUN = {
    "^pip install ": "It changes the environment, and needs the network.",
    "^make ": "It builds an environment; `make test` is what runs these tests.",
    "^python -m (benchmarks|recipe)": "It needs the full data or a GPU, or its point is the time it takes.",
    "^neo4j-admin ": "It needs Neo4j.",
    " --ray-address ": "It needs a cluster; tests/extract/knowledge/test_cluster.py joins one.",
}
"""The commands that are only checked by `syntax`, and why."""

QUICKER = {
    "train": "--base tiny",
    "train-tagger": "--base tiny",
    "experiment": "--base tiny --epochs 0.25 --folds 1",
    "tune": "--epochs 0.1",
}
"""Options that are added to a subcommand, so that it trains in a moment."""


class Terminal(ExitStack):
    """Runs in the working directory. On exit, it stops the servers that it started."""

    def __init__(self, capfd):
        super().__init__()
        self.capfd, self.address, self.output = capfd, None, ""
        self.env = {
            "XDG_CACHE_HOME": str(Path.home() / ".cache"),
            **os.environ,
            "HOME": str(Path.cwd()),  # Ray keeps a token there.
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        }

    def run(self, command):
        """Type a command, which must succeed, and keep its stdout in `output`."""
        words = shlex.split(command, comments=True)
        if any(re.search(pattern, command) for pattern in NOT_RUN):
            syntax.check(words)
            return
        self.capfd.readouterr()
        match words:
            case ["askrel", "serve", *options]:
                self._serve(options)
            case ["askrel", name, *rest] if not {">", "|", "--ray"}.intersection(rest):
                arguments = [name, *rest, *QUICKER.get(name, "").split()]
                assert not syntax.ASKREL.main(arguments, "askrel", standalone_mode=False)
            case ["curl", url, *_]:
                assert self.address, "The page has started no server."
                ours = f"--fail-with-body --silent --noproxy '*' {self.address}/{url.partition(':8000/')[2]}"
                self._shell(command.replace(url, ours))
            case ["export", assignment, *_]:
                name = assignment.partition("=")[0]
                self._shell(f"{command}\nprintf %s ${name}")
                self.env[name] = self.capfd.readouterr().out
            case ["askrel" | "cat", *_]:
                self._shell(command)
            case _:
                raise AssertionError("This command is neither run nor listed in NOT_RUN.")
        self.output = self.capfd.readouterr().out

    def _shell(self, command):
        subprocess.run(["bash", "-eo", "pipefail", "-c", command], env=self.env, check=True)

    def _serve(self, options):
        """On a free port of loopback, whatever the page says."""
        command = ["askrel", "serve", *options, "--host", "127.0.0.1", "--port", "0"]
        server = self.enter_context(
            subprocess.Popen(command, env=self.env, stderr=subprocess.PIPE, text=True)
        )
        self.callback(server.kill)
        addresses = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)
        self.address = next((found[0] for found in addresses if found), None)
        assert self.address, "The server did not start."
