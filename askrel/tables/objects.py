"""JSON objects as people save them: one on each line, in an array, or spread over lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import AskrelError, OnError, raise_error
from askrel.files import Lines

MAX_NESTING = 100
"""The most levels of lists and objects in JSON."""

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_OBJECT = re.compile(r'\s*+\[?\s*+\{\s*+"[^"]*+"\s*+:')
_SPREAD = re.compile(r"\s*+(?:\[\s*+(?:[]{]|$)|\{\s*+$)")
_FILLED = re.compile(r"[^\s,]")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # Python and pandas write NaN for no value.


def sniff_json(numbered: Lines) -> tuple[bool, Lines]:
    """Whether the lines begin with a JSON object, or half of the first ten do; and all the lines again."""
    head, starts = [], []
    for number, line in islice(numbered, files.HEAD):
        head.append((number, line))
        starts += [line[:1000]] if line.strip() and not line.startswith(files.FENCE) else []
        if _OBJECT.match("".join(starts)):
            return True, chain(head, numbered)
        if len(starts) == 10:
            break
    return 2 * sum(bool(_OBJECT.match(start)) for start in starts) >= len(starts) > 0, chain(head, numbered)


def json_lines(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each JSON object of the file, with its place."""
    return (
        (place, record)
        for place, _, record in json_objects(files.raw_lines(path), files.label(path), on_error)
    )


def json_objects(numbered: Lines, name: str, on_error: OnError) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """Each object's place and number, from JSONL, or else from an array or objects spread over lines."""
    source = (
        each for each in files.filled_lines(numbered, name, on_error) if not each[1].startswith(("#", "//"))
    )
    for index, (number, line) in enumerate(source):
        if index == 0 and _SPREAD.match(line):
            yield from _spread_objects(chain([(number, line)], source), name, on_error)
            return
        try:
            values = json_values(line, name, line=number)
            if not all(isinstance(value, dict) for value in values):
                raise AskrelError(
                    f"{name}, line {number}: not a JSON object. Write one {{...}} on each line."
                )
            if len(values) > 1:
                raise AskrelError(f"{name}, line {number}: several objects. Give each a line of its own.")
        except AskrelError as error:
            on_error(error)
        else:
            yield from ((f"{name}, line {number}", number, value) for value in values)


def _spread_objects(source: Lines, name: str, on_error: OnError) -> Iterator[tuple[str, int, dict[str, Any]]]:
    def restored() -> Iterator[str]:  # With the blank lines, by which errors are placed.
        last = 1
        for number, line in source:
            yield "\n" * (number - last) + line
            last = number

    values = json_values(files.join_text(restored(), name), name)
    records = chain.from_iterable(value if isinstance(value, list) else [value] for value in values)
    for number, record in enumerate(records, 1):
        if isinstance(record, dict):
            yield f"{name}, item {number}", number, record
        else:
            on_error(AskrelError(f"{name}, item {number}: not a JSON object. Write each item as {{...}}."))


def json_values(text: str, name: str, *, line: int | None = None) -> list[Any]:
    """The JSON values in the text of the file called `name`, or in one `line` of it."""
    place, values, at = f"{name}, line {line}" if line else name, [], 0
    try:
        while start := _FILLED.search(text, at):
            value, at = _DECODER.raw_decode(text, start.start())
            values.append(value)
        if text.count("[") + text.count("{") > MAX_NESTING and _nests_past(MAX_NESTING + 1, values):
            raise RecursionError
    except RecursionError:
        raise AskrelError(f"{place}: nested more than {MAX_NESTING} levels deep. Flatten it.") from None
    except json.JSONDecodeError as error:
        raise AskrelError(
            f"{name}, line {line or error.lineno}: not valid JSON ({error.msg}: column {error.colno})."
            " Check its quotes, commas and brackets."
        ) from None
    except ValueError:
        raise AskrelError(f"{place}: a number has thousands of digits. Put it in quotes.") from None
    if _ESCAPED_SURROGATE.search(text) and files.NOT_TEXT.search(json.dumps(values, ensure_ascii=False)):
        raise AskrelError(f"{place}: a \\u escape is half of a character. Complete or remove it.")
    return values


def _nests_past(levels: int, value: object) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_past(levels - 1, child) for child in children)
