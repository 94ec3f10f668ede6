"""The one error that askrel raises on purpose, and the callbacks through which long work reports."""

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
