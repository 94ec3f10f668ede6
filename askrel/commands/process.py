"""How the process starts and ends: its streams, signals and exit status."""

import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from traceback import walk_stack
from types import FrameType
from typing import NoReturn

from askrel.errors import AskrelError, is_out_of_memory

_GRACE = 3.0  # Seconds to tidy up after a signal. A download's threads would go on to its end.
_CLOSED_PIPE = 141  # What a shell reports for SIGPIPE.


@contextmanager
def guarded() -> Iterator[None]:
    """Around a whole command. A signal ends it silently, and what the user can mend in one line."""
    signals: list[int] = []

    def stop(number: int, frame: FrameType | None) -> None:
        signals.append(number)
        _later(_GRACE, os._exit, 128 + number)
        if any(_is_torch_import(each) for each, _ in walk_stack(frame)):
            _later(0.05, signal.raise_signal, number)  # There, an exception can abort Python.
        else:
            sys.unraisablehook = lambda _: None  # This may be inside a destructor.
            sys.exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)
    _prepare_streams()
    _quieten_hub()
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BaseException as error:
        if signals:  # A library may have made an error of its own of the exit.
            _leave(128 + signals[0])
        if isinstance(error.__context__ if isinstance(error, SystemExit) else error, BrokenPipeError):
            _leave(_CLOSED_PIPE)
        if (line := _explain(error)) is None:
            raise
        from askrel.commands.console import complain

        with suppress(OSError):
            complain(line)
        _leave(1)


def _is_torch_import(frame: FrameType) -> bool:
    return (frame.f_globals.get("__name__"), frame.f_code.co_name) == ("torch", "<module>")


def _later(seconds: float, action: Callable[[int], None], argument: int) -> None:
    timer = threading.Timer(seconds, action, [argument])
    timer.daemon = True
    timer.start()


def _explain(error: BaseException) -> str | None:
    if isinstance(error, AskrelError):
        return str(error)
    if is_out_of_memory(error):
        return "Out of memory. Close other programs, or use a smaller model or smaller inputs."
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}. Check the path, its permissions and the free space."
    return None


def _leave(status: int) -> NoReturn:
    """Exit, dropping output that cannot be written: Python would try again, and report it."""
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    sys.exit(status)


def _prepare_streams() -> None:
    """A closed stream is an empty one. Results are UTF-8 in any locale, unless a terminal shows them."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")


def _quieten_hub() -> None:
    """The hub's client reads these when it is imported."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    warnings.filterwarnings("ignore", module="huggingface_hub")
