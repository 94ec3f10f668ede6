"""What the JSON corpora's readers share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import AskrelError, OnError


def read_json(path: str | Path, corpus: str, shape: type) -> Any:
    """A whole JSON file whose top level is of the type `shape`."""
    name = files.label(path)
    try:
        data = json.loads(files.read_text(path))
    except json.JSONDecodeError as error:
        raise AskrelError(f"{name}, line {error.lineno}: not valid JSON ({error.msg}). Mend it.") from None
    except RecursionError:
        data = None
    if not isinstance(data, shape):
        raise AskrelError(f"{name}: not a {corpus} file. Give the corpus's own JSON.")
    return data


@contextmanager
def record(place: str, corpus: str, on_error: OnError) -> Iterator[None]:
    """Around the reading of one record: if it has another shape, tell `on_error` and go on."""
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        cause = f"no {error}" if isinstance(error, KeyError) else error
        on_error(AskrelError(f"{place}: not a {corpus} record ({cause}). Mend or remove it."))
