"""Splits that hold out entities, templates or relations, and the check that nothing leaks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import combinations
from random import Random
from sys import intern
from typing import NamedTuple

from askrel.data_gen.twins import family, family_of, property_id
from askrel.errors import AskrelError
from askrel.querify.names import snake_case
from askrel.records import Example

HELD_OUT = ("entity", "template", "relation")
PARTS = ("train", "dev", "test")
TRAIN, DEV, TEST, LEFT_OUT = range(4)
MIN_TEMPLATES = 3

_NOT_WORDS = re.compile(r"[\W_]+")
_SHARES = (8, 1, 1)


class Split(NamedTuple):
    train: list[Example]
    dev: list[Example]
    test: list[Example]


@dataclass
class Fold:
    """Where each row goes."""

    parts: bytearray
    """For each row in order, an index into `PARTS`, or `LEFT_OUT`."""
    left_out: Counter[str]
    held_out: dict[str, list[str]] = field(default_factory=dict)
    """In a split by relation, the relations of dev and of test."""
    too_few_templates: list[str] = field(default_factory=list)

    def take(self, examples: Iterable[Example]) -> Split:
        split = Split([], [], [])
        for example, part in zip(examples, self.parts, strict=True):
            if part != LEFT_OUT:
                split[part].append(example)
        return split


class _Row(NamedTuple):
    relation: str
    key: str
    """The subject or the template, whichever is held out."""
    unit: int
    """Rows of one unit give each other away, so only one part may have it."""
    positive: bool
    train_only: bool


def plan_folds(
    examples: Iterable[Example],
    by: str,
    *,
    folds: int = 1,
    seed: int = 0,
    train_only: Iterable[Example] = (),
    inverses: Mapping[str, str] | None = None,
) -> list[Fold]:
    """Assign the rows of `examples`, then those of `train_only`, in each fold.

    Each entity or relation is in one fold's test part; a lone fold tests a fifth of them. Dev has a tenth.
    By template, each relation gives one to test and one to dev. Rows with no relation are for training only.
    `inverses` pairs relations of your own that must be held out together.
    """
    if by not in HELD_OUT:
        raise AskrelError(f"cannot split by {by!r}. Choose {', '.join(HELD_OUT)}.")
    families: dict[str, str] = {}
    rows: list[_Row | None] = []
    seen: set[int] = set()
    for only, source in ((False, examples), (True, train_only)):
        for example in source:
            if example.wikidata or example.relation not in families:
                families[example.relation] = family_of(example)
            digest = row_key(example)
            key = _plain(example.subject if by == "entity" else example.template) if by != "relation" else ""
            unit, is_extra = _unit(example, by), only or not example.relation
            rows.append(
                None
                if digest in seen
                else _Row(intern(example.relation), intern(key), unit, bool(example.answers), is_extra)
            )
            seen.add(digest)
    with_id = {snake_case(name): code for name, code in families.items() if property_id(code)}
    families = {name: with_id.get(snake_case(name), code) for name, code in families.items()}
    for pair in (inverses or {}).items():
        kept, joined = (families.get(name) or family(name) for name in pair)
        families = {name: kept if code == joined else code for name, code in families.items()}
    own = [row for row in rows if row and not row.train_only]
    if not own:
        raise AskrelError("there are no rows with a relation to split. Check the input.")
    if by == "template":
        return list(_template_folds(rows, own, folds, seed))
    key_of = (lambda row: families[row.relation]) if by == "relation" else (lambda row: row.key)
    planned = []
    for held in _held_out_keys({key_of(row) for row in own}, by, folds, seed):
        wishes = [held.get(key_of(row), TRAIN) if row else LEFT_OUT for row in rows]
        planned.append(fold := _settle(rows, wishes, lambda parts, _: max(parts)))
        if by == "relation":
            for part in (DEV, TEST):
                fold.held_out[PARTS[part]] = sorted(
                    name for name in families if held.get(families[name]) == part
                )
    return planned


def _held_out_keys(keys: set[str], by: str, folds: int, seed: int) -> Iterator[dict[str, int]]:
    shares = 5 if folds == 1 else folds
    if len(keys) < (needed := max(folds, 3 + (folds == 2))):
        raise AskrelError(
            f"this split by {by} needs {needed} different ones, and the rows have {len(keys)}"
            f"{' (twins count as one)' * (by == 'relation')}. Add data, or split another way."
        )
    ring = Random(seed).sample(sorted(keys), len(keys))
    for fold in range(folds):
        start = len(ring) * fold // shares
        end = max(start + 1, len(ring) * (fold + 1) // shares)
        dev = (ring[index % len(ring)] for index in range(end, end + max(1, len(ring) // 10)))
        yield dict.fromkeys(dev, DEV) | dict.fromkeys(ring[start:end], TEST)


def _template_folds(
    rows: Sequence[_Row | None], own: Sequence[_Row], folds: int, seed: int
) -> Iterator[Fold]:
    templates: dict[str, set[str]] = {}
    for row in own:
        templates.setdefault(row.relation, set()).add(row.key)
    few = sorted(name for name in templates if len(templates[name]) < MIN_TEMPLATES)
    if len(few) == len(templates):
        raise AskrelError(f"no relation has the {MIN_TEMPLATES} templates that this split needs. Add some.")
    rings = [
        Random(f"{seed} {name}").sample(sorted(own), len(own))
        for name, own in templates.items()
        if name not in few
    ]

    def choose(parts: list[int], unit: int) -> int:
        return Random(unit + seed).choices(parts, [_SHARES[part] for part in parts])[0]

    for number in range(folds):
        # Relations may share a template; it is then held out of them all.
        held = {ring[(number + 1) % len(ring)]: DEV for ring in rings}
        held |= {ring[number % len(ring)]: TEST for ring in rings}
        unsplit = set(few)
        wishes = [
            held.get(row.key, TRAIN) if row and (row.train_only or row.relation not in unsplit) else LEFT_OUT
            for row in rows
        ]
        fold = _settle(rows, wishes, choose)
        fold.too_few_templates = few
        yield fold


def _settle(
    rows: Sequence[_Row | None], wishes: Sequence[int], choose: Callable[[list[int], int], int]
) -> Fold:
    """Give each row the part that its key asks for, unless that would leak."""
    claims: dict[int, int] = {}
    for row, wish in zip(rows, wishes, strict=True):
        if row and wish != LEFT_OUT and not row.train_only:
            claims[row.unit] = claims.get(row.unit, 0) | 1 << wish
    for unit, bits in claims.items():
        parts = [part for part in (TRAIN, DEV, TEST) if bits >> part & 1]
        claims[unit] = parts[0] if len(parts) == 1 else choose(parts, unit)
    fold, positives = Fold(bytearray(), Counter()), set()
    for row, wish in zip(rows, wishes, strict=True):
        if not row:
            reason = "duplicates"
        elif wish == LEFT_OUT:
            reason = f"the relation has fewer than {MIN_TEMPLATES} templates"
        elif row.train_only and wish != TRAIN:
            reason = "for training only, but held out"
        elif claims.get(row.unit, wish) != wish:
            reason = "the text is in another part"
        else:
            fold.parts.append(wish)
            if row.positive:
                positives.add(wish)
            continue
        fold.parts.append(LEFT_OUT)
        fold.left_out[reason] += 1
    for part, name in enumerate(PARTS):
        if part not in positives:
            lacks = "have no positives" if part in fold.parts else "be empty"
            raise AskrelError(f"the {name} part would {lacks}. Add data, or use fewer folds or another seed.")
    return fold


def check_leaks(by: str, train: Iterable[Example], dev: Iterable[Example], test: Iterable[Example]) -> None:
    """Refuse parts that share a held-out key, a relation's twin or a row, and a part that repeats a row."""
    found = []
    for name, examples in zip(PARTS, (train, dev, test), strict=True):
        marks: dict[Hashable, str] = {}
        for example in examples:
            if (row := row_key(example)) in marks:
                raise AskrelError(f"{name} has the row {example.question!r} twice. Split it again.")
            marks[row] = "a row"
            marks["unit", _unit(example, by)] = "a text"
            if by == "relation":
                keys = {family(example.relation), family_of(example)}
            else:
                keys = {_plain(example.subject if by == "entity" else example.template)}
            marks.update(
                (key, f"the {by} {example.relation if by == 'relation' else key!r}") for key in keys if key
            )
        found.append((name, marks))
    for (first, some), (second, others) in combinations(found, 2):
        if shared := [others[mark] for mark in some.keys() & others.keys()]:
            raise AskrelError(f"{max(shared)} of {second} leaks into {first}. Split them together again.")


def row_key(example: Example) -> int:
    """Equal for rows that ask the same thing of the same text."""
    return _digest(example.question, example.text)


def fact_key(example: Example) -> int:
    """Equal for rows that differ only in their template."""
    return _digest(property_id(example.relation) or example.relation, example.subject, example.text)


def _unit(example: Example, by: str) -> int:
    if by == "entity":
        return _digest(example.text)
    return fact_key(example) if by == "template" else row_key(example)


def _plain(text: str) -> str:
    return _NOT_WORDS.sub(" ", text.casefold()).strip() or text


def _digest(*texts: str) -> int:
    joined = "\0".join(" ".join(text.casefold().split()) for text in texts)
    return int.from_bytes(blake2b(joined.encode(errors="replace"), digest_size=8).digest())
