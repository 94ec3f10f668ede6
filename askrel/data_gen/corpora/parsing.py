"""What the JSON corpora's readers share."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from askrel import files
from askrel.errors import AskrelError, OnError
from askrel.tables.objects import json_values

Value = TypeVar("Value")


def read_json(path: str | Path, corpus: str, shape: type) -> Any:
    """A whole JSON file whose top level is of the type `shape`."""
    values = json_values(files.read_text(path), files.label(path))
    if len(values) != 1 or not isinstance(values[0], shape):
        raise AskrelError(f"{files.label(path)}: not a {corpus} file. Give its JSON as it was written.")
    return values[0]


def typed(value: Any, kind: type[Value]) -> Value:
    """The value, if it is of this kind. Numbers count places, and so are never negative."""
    if type(value) is not kind or (isinstance(value, int) and value < 0):
        raise TypeError(f"{reprlib.repr(value)} is out of place")
    return value


@contextmanager
def record(place: str, corpus: str, on_error: OnError) -> Iterator[None]:
    """Around the reading of one record: if it has another shape, tell `on_error` and go on."""
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        cause = f"no {error}" if isinstance(error, KeyError) else error
        on_error(AskrelError(f"{place}: not a {corpus} record ({cause}). Mend or remove it."))
