"""FewRel, and Wiki80, which is FewRel in OpenNRE's format: one labelled pair per tokenised sentence."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from askrel import files
from askrel.data_gen.corpora.parsing import read_json, record
from askrel.data_gen.detokenise import detokenise, place_of
from askrel.data_gen.labelled import Entity, LabelledText, Place, Triple
from askrel.data_gen.twins import property_id, property_name
from askrel.errors import OnError, raise_error
from askrel.tables.objects import json_lines

_TYPES = {"PERSON": "person", "ORG": "organization", "DATE": "date"}
_TYPES |= dict.fromkeys(["GPE", "LOC", "FAC"], "place")
_TYPES |= dict.fromkeys(["CARDINAL", "ORDINAL", "QUANTITY", "MONEY", "PERCENT"], "number")
_TYPES |= dict.fromkeys(["WORK_OF_ART", "NORP", "EVENT", "PRODUCT", "LANGUAGE", "LAW"], "other")


def read_fewrel(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[LabelledText]:
    """The sentences, taking each relation in turn so that any stretch of them is a mix."""
    name, data = files.label(path), read_json(path, "FewRel", dict)
    for index in range(max((len(rows) for rows in data.values() if isinstance(rows, list)), default=1)):
        for relation in data:
            place = f"{name}, {relation} number {index + 1}"
            with record(place, "FewRel", on_error):
                for row in data[relation][index : index + 1]:
                    text, places = detokenise(row["tokens"])
                    pair = [
                        _entity(text, [place_of(places, run[0], run[-1] + 1) for run in runs], code)
                        for _, code, runs in (row["h"], row["t"])
                    ]
                    yield _labelled(place, text, pair, relation, "fewrel")


def read_wiki80(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[LabelledText]:
    for place, row in json_lines(path, on_error=on_error):
        with record(place, "Wiki80", on_error):
            text, places = detokenise(row["token"])
            pair = [
                _entity(text, [place_of(places, *end["pos"])], end.get("id", ""), end.get("type"))
                for end in (row["h"], row["t"])
            ]
            yield _labelled(place, text, pair, row["relation"], "wiki80")


def _entity(text: str, mentions: Sequence[Place], code: str, label: Any = None) -> Entity:
    start, end = mentions[0]
    return Entity(text[start:end], tuple(sorted(mentions)), _TYPES.get(label), code)


def _labelled(place: str, text: str, pair: Sequence[Entity], relation: str, source: str) -> LabelledText:
    triple = Triple(0, property_name(relation), 1, property_id(relation))
    return LabelledText(place, text, ((0, len(text)),), tuple(pair), (triple,), source)
