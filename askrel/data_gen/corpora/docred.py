"""DocRED and Re-DocRED: tokenised documents with typed, coreferent entities."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from askrel import files
from askrel.data_gen.corpora.parsing import read_json, record, typed
from askrel.data_gen.detokenise import detokenise, place_of
from askrel.data_gen.labelled import Entity, LabelledText, Place, Triple
from askrel.data_gen.twins import property_id, property_name
from askrel.errors import OnError, raise_error

_TYPES = {"PER": "person", "ORG": "organization", "LOC": "place", "TIME": "date", "NUM": "number"}


def read_docred(
    path: str | Path, *, complete: bool = False, on_error: OnError = raise_error
) -> Iterator[LabelledText]:
    """The documents in the file's order, each with its title as id.

    Say `complete` for Re-DocRED only: the original leaves many stated facts unlabelled.
    """
    name = files.label(path)
    for number, document in enumerate(read_json(path, "DocRED", list), 1):
        with record(f"{name}, document {number}", "DocRED", on_error):
            yield _labelled(document, complete)


def _labelled(document: dict[str, Any], complete: bool) -> LabelledText:
    text, places = detokenise([token for sentence in document["sents"] for token in sentence])
    firsts = [0, *accumulate(map(len, document["sents"]))]
    entities = []
    for mentions in document["vertexSet"]:
        found = {place_of(places, *(firsts[item["sent_id"]] + at for at in item["pos"])) for item in mentions}
        name = max((text[start:end] for start, end in sorted(found)), key=len)
        entities.append(Entity(name, tuple(sorted(found)), _TYPES.get(mentions[0]["type"], "other")))
    triples = []
    for label in document.get("labels", ()):
        head, tail, *evidence = (typed(n, int) for n in (label["h"], label["t"], *label.get("evidence", ())))
        if max(head, tail) >= len(entities):
            raise ValueError("a label names an entity that is not in vertexSet")
        triples.append(Triple(head, property_name(label["r"]), tail, property_id(label["r"]), (*evidence,)))
    sentences: list[Place] = []
    for first, last in pairwise(firsts):  # An empty sentence keeps its index, which evidence refers to.
        reach = sentences[-1][1] if sentences else 0
        has_words = any(start < end for start, end in places[first:last])
        sentences.append(place_of(places, first, last) if has_words else (reach, reach))
    return LabelledText(
        document["title"], text, tuple(sentences), tuple(entities), tuple(triples), "docred", complete
    )
