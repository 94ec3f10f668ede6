"""What every command says on stderr: errors and progress."""

import logging
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from askrel.errors import AskrelError, OnError, OnProgress


def complain(message: object) -> None:
    print(f"askrel: {printable(str(message))}", file=sys.stderr)


def printable(text: str) -> str:
    """The text on one line, without the control characters that a terminal would obey."""
    line = " ".join(text.split())
    return "".join("\ufffd" if unicodedata.category(char) in ("Cc", "Cs") else char for char in line)


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


def show_notices() -> None:
    """Print what the library logs, such as a model being fetched."""
    logger = logging.getLogger("askrel")
    logger.addHandler(handler := logging.StreamHandler())
    handler.setFormatter(_Printable())
    logger.setLevel(logging.INFO)
    logger.propagate = False


@contextmanager
def skipping() -> Iterator[OnError]:
    """Report each bad record as it comes, let the work finish, then exit with status 1 if there was one."""
    count = 0

    def report(error: AskrelError) -> None:
        nonlocal count
        count += 1
        complain(error)

    yield report
    if count:
        raise typer.Exit(1)


@contextmanager
def progress(label: str) -> Iterator[OnProgress]:
    """A bar with the time left, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
