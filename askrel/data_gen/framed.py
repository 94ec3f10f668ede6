"""Texts that a user has labelled with frames, as JSON lines."""

import reprlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from askrel.errors import AskrelError, OnError, raise_error
from askrel.querify.frame import FrameType
from askrel.querify.relation import clean_name, listed, located, lower_keys
from askrel.records import Frame, Framed, Span
from askrel.tables.objects import json_lines
from askrel.text import find

_SHAPE = '{"text": "…", "frames": [{"frame": "purchase", "trigger": "bought", "roles": {"buyer": "Acme"}}]}'
_KEYS = {"frame", "trigger", "roles", "score", "document"}  # As `--format frames` prints them.


def read_framed(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[Framed]:
    """A span is its words, or its `start` and `end`. A frame without a trigger is the text's intent."""
    for place, row in json_lines(path, on_error=on_error):
        try:
            with located(place):
                framed = _framed(lower_keys(row))
        except AskrelError as error:
            on_error(error)
        else:
            yield framed


def _framed(row: dict[str, Any]) -> Framed:
    text, tables = row.get("text"), row.get("frames")
    if not (isinstance(text, str) and text.strip() and isinstance(tables, list)):
        raise AskrelError(f"needs a text and a list of frames, which may be empty. Write {_SHAPE}.")
    frames = tuple(_frame(text, table) for table in tables)
    if sum(frame.trigger is None for frame in frames) > 1:
        raise AskrelError("several frames have no trigger, but a text has one intent. Give each its trigger.")
    return Framed(text, frames)


def _frame(text: str, table: object) -> Frame:
    if not (isinstance(table, dict) and _KEYS >= (table := lower_keys(table)).keys() >= {"frame"}):
        raise AskrelError(f"{reprlib.repr(table)} is not a frame. Write {_SHAPE}.")
    if not isinstance(roles := table.get("roles") or {}, dict):
        raise AskrelError(f"the roles {reprlib.repr(roles)} are not an object. Write {_SHAPE}.")
    name = FrameType(table["frame"], roles=dict.fromkeys(roles, ()), trained=True).name  # Checks the names.
    with located(f"frame {name!r}"):
        trigger = None if table.get("trigger") is None else _span(text, table["trigger"])
        filled = {
            clean_name(role): tuple(_span(text, each) for each in listed(value) if each is not None)
            for role, value in roles.items()
        }
    return Frame(name, trigger, filled)


def _span(text: str, value: object) -> Span:
    if isinstance(value, str):
        places = list(islice(find(value, text), 2))
        if len(places) != 1:
            fault = "is in the text more than once" if places else "is not in the text as whole words"
            raise AskrelError(
                f'{reprlib.repr(value)} {fault}. Give its place, as in {{"start": 0, "end": 4}}.'
            )
        [(start, end)] = places
    elif isinstance(value, dict) and all(type(value.get(key)) is int for key in ("start", "end")):
        start, end = value["start"], value["end"]
        if not (0 <= start < end <= len(text) and text[start:end].strip()):
            raise AskrelError(f"the text has no words from {start} to {end}. Count characters from 0.")
        if value.get("text", text[start:end]) != text[start:end]:
            there = reprlib.repr(text[start:end])
            raise AskrelError(
                f"from {start} to {end} is {there}, not {reprlib.repr(value['text'])}. Mend it."
            )
    else:
        raise AskrelError(
            f'{reprlib.repr(value)} is not a span. Give its words, or {{"start": 0, "end": 4}}.'
        )
    return Span(text[start:end], start, end, 1.0)
