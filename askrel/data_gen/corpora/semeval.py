"""Marked pairs in the layout of SemEval-2010 task 8, which PERLEX and NSURL 2021 share."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from askrel import files
from askrel.errors import AskrelError, OnError, raise_error
from askrel.marks import parse_pair
from askrel.records import Pair

_ROW = re.compile(r'(?:(\S+)\t)?\s*("?)(.*)\2\s*')


def read_semeval(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[Pair]:
    pair = None
    for number, line in files.lines(path, on_error=on_error):
        if "\t" in line and not line.startswith("Comment"):
            if pair:
                yield pair
            pair = None
            row = _ROW.fullmatch(line)
            try:
                pair = parse_pair(row[3], id=row[1])
            except AskrelError as error:
                on_error(AskrelError(f"{files.label(path)}, line {number}: {error}"))
        elif pair and not pair.label:
            pair = replace(pair, label=line.strip())
    if pair:
        yield pair
