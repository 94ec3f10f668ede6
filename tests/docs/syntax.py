"""Check a command without running it, against the parser or the file that defines it."""

import argparse
import runpy
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import typer.main
from packaging.requirements import Requirement

from askrel.cli import app
from tests.docs.pages import ROOT

ASKREL = typer.main.get_command(app)


def check(words):
    match words:
        case ["askrel", *rest]:
            command, arguments = subcommand(rest)
            command.make_context("askrel", arguments)
        case ["python", "-m", module, *arguments]:
            check_module(module, arguments)
        case ["make", target]:
            assert subprocess.run(["make", "--dry-run", target], cwd=ROOT).returncode == 0
        case ["pip", "install", target] if target.startswith("."):
            project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
            assert Requirement("askrel" + target[1:]).extras <= project["optional-dependencies"].keys()
        case ["neo4j-admin", *arguments]:
            assert all(Path(each.partition("=")[2]).is_file() for each in arguments if "=" in each)
        case _:
            raise AssertionError(f"There is no check for {words}.")


def subcommand(words):
    """The command that the first words name, and the other words."""
    command, words = ASKREL, list(words)
    while words and words[0][0].isalpha() and hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    return command, words


def options_of(command):
    own = {"--help", *(name for each in command.params for name in (*each.opts, *each.secondary_opts))}
    return own.union(*map(options_of, getattr(command, "commands", {}).values()))


class _Parsed(Exception):
    pass


def check_module(module, arguments):
    """Run a script as far as its parser. One without a parser takes no options."""
    script = ROOT / module.replace(".", "/")
    script = script / "__main__.py" if script.is_dir() else script.with_suffix(".py")
    if "import argparse" not in script.read_text("utf-8"):
        assert not any(argument.startswith("-") for argument in arguments)
        return

    def parse(parser):
        assert not parser.parse_known_intermixed_args(arguments)[1]
        raise _Parsed

    stop = patch.multiple(argparse.ArgumentParser, parse_args=parse, parse_intermixed_args=parse)
    with stop, patch.object(sys, "argv", [module]), suppress(_Parsed):
        runpy.run_module(module, run_name="__main__")
