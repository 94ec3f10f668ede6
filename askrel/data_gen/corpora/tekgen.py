"""TekGen as Text2KGBench has it: training files with a triple per line, and ground truth with several."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ftfy

from askrel.data_gen.align import Claim, align
from askrel.data_gen.corpora.parsing import record
from askrel.data_gen.labelled import LabelledText
from askrel.data_gen.twins import property_id
from askrel.errors import OnError, raise_error
from askrel.tables.objects import json_lines

_YEAR_ONLY = re.compile(r"^0[01] January (?=\d{4}$)")
_LOST_SCRIPT = re.compile(r" \((?:\w+: ?)?\)|(?<=\()(?:\w+: )?[,;] ")


def read_tekgen(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[LabelledText]:
    """Each distinct sentence, with all the file's triples for it."""
    sentences: dict[str, tuple[str, list[Claim]]] = {}
    for place, row in json_lines(path, on_error=on_error):
        with record(place, "TekGen", on_error):
            claims = [_claim(triple) for triple in row.get("triples", [row])]
            sentence = _LOST_SCRIPT.sub("", ftfy.fix_text(row["sent"])).strip()
            sentences.setdefault(sentence, (row.get("id", place), []))[1].extend(claims)
    for sentence, (key, claims) in sentences.items():
        yield align(key, sentence, claims, source="tekgen", sentences=[(0, len(sentence))])


def _claim(triple: dict[str, Any]) -> Claim:
    subject, relation, answer = (
        ftfy.fix_text(triple.get(f"{key}_label") or triple[key]).strip() for key in ("sub", "rel", "obj")
    )
    # The corpus writes a bare year as the first of January.
    return Claim(subject, relation.lower(), _YEAR_ONLY.sub("", answer), property_id(triple["rel"]))
