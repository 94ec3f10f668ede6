"""The one error that askrel raises on purpose, and the callbacks through which long work reports."""

import re
from collections.abc import Callable


class AskrelError(Exception):
    """Something the user can mend. The message is one line: the place, the cause and the remedy."""


OnError = Callable[[AskrelError], None]
"""Told of each bad record that is skipped so that the rest can be processed."""

OnProgress = Callable[[int, int | None], None]
"""Told how many units of work are done, and how many there are if that is known."""


def raise_error(error: AskrelError) -> None:
    """The default `OnError`: stop at the first bad record."""
    raise error


def is_out_of_memory(error: BaseException) -> bool:
    """torch, ONNX Runtime, threads and the loader of libraries each say so in their own words."""
    words = "out of memory|allocate memory|bad_alloc|can't start new thread|failed to map segment"
    return isinstance(error, MemoryError) or bool(re.search(words, str(error), re.IGNORECASE))
