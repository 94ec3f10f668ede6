"""Our own text: read the files in `text/`, and fill their slots. README.md gives the format."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from askrel.data_gen.labelled import Place

Claim = tuple[str, str, str]
"""Relation, subject slot, object slot."""

_SLOT = re.compile(r"\{(\w+)(?:\.(first|last|short)|(?::(\w+))?=([^{}]*))?\}")
_CLAIM = re.compile(r"([!?]?)(\w+)\((\w+), *(\w+)\)")
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_TYPES = {
    pool: kind
    for kind, pools in {
        "person": "man woman person",
        "org": "org university agency party team newspaper hospital",
        "place": "place city country region demonym",
        "date": "date year",
        "number": "number money percent",
        "other": "other product title award event",
    }.items()
    for pool in pools.split()
}


@dataclass(frozen=True)
class Relation:
    subject: frozenset[str]
    object: frozenset[str]
    templates: list[str]


@dataclass(frozen=True)
class Line:
    pattern: str
    facts: frozenset[Claim]
    traps: frozenset[Claim]
    unsure: frozenset[Claim]
    world: str
    """Among the relations of this world, the line states no other facts."""


@dataclass
class Slot:
    pool: str | None
    """None for a literal without a type."""
    value: str
    literal: bool
    mentions: list[Place] = field(default_factory=list)

    @property
    def kinds(self) -> set[str]:
        return {self.pool, _TYPES.get(self.pool, self.pool)} if self.pool else set()


@dataclass
class Written:
    pools: dict[str, list[str]] = field(default_factory=dict)
    relations: dict[str, Relation] = field(default_factory=dict)
    worlds: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    lines: list[Line] = field(default_factory=list)

    @classmethod
    def load(cls) -> "Written":
        written, drafts = cls(), []
        rules: dict[str, list[tuple[str, str, bool]]] = defaultdict(list)  # relation: (kind, other, flipped)
        for path in sorted(Path(__file__).with_name("text").glob("*.txt")):
            world = "news" if path.name.startswith("news") else path.stem
            for line in path.read_text("utf-8").splitlines():
                if line.startswith("@"):
                    written._declare(line, world, rules)
                elif line.strip() and not line.startswith("#"):
                    drafts.append((*line.rpartition("=>")[::2], world))
        for pattern, claims, world in drafts:
            marked: dict[str, set[Claim]] = {mark: set() for mark in ("", "!", "?")}
            for mark, *claim in _CLAIM.findall(claims):
                marked[mark].add(tuple(claim))
            facts = _closed(marked[""], rules, {"inverse", "implies"})
            unsure = _closed(facts | marked["?"], rules, {"inverse", "implies", "maybe"}) - facts
            traps = _closed(marked["!"], rules, {"inverse"}) - facts
            written.lines.append(Line(pattern.strip(), facts, traps, unsure - traps, world))
        return written

    def _declare(self, line: str, world: str, rules: dict[str, list[tuple[str, str, bool]]]) -> None:
        head, _, body = line.partition(":")
        kind, name, *rest = head[1:].replace(", ", ",").split()
        values = [value.strip() for value in body.split("|")]
        if kind == "pool":
            self.pools.setdefault(name, []).extend(values)
        elif kind == "relation":
            self.relations[name] = Relation(
                frozenset(rest[0].split(",")), frozenset(rest[2].split(",")), values
            )
            self.worlds[world].append(name)
        elif kind in ("inverse", "symmetric"):
            other = rest[0] if rest else name
            rules[name].append(("inverse", other, True))
            rules[other].append(("inverse", name, True))
        else:
            rules[name].append((kind, rest[0], False))

    def fill(self, line: Line, rng: random.Random) -> tuple[str, dict[str, Slot]]:
        """The line's text with new values in its slots, and where each slot ended up."""
        slots: dict[str, Slot] = {}
        text, at = "", 0
        for match in _SLOT.finditer(line.pattern):
            key, part, pool, literal = match.groups()
            if key not in slots:
                if literal is not None:
                    slots[key] = Slot(pool, literal, literal=True)
                else:
                    pool = key.rstrip("0123456789")
                    taken = {slot.value for slot in slots.values()}
                    value = next(v for v in self._values(pool, rng) if v not in taken)
                    slots[key] = Slot(pool, value, literal=False)
            shown = literal or slots[key].value
            if part:
                shown = (
                    shown.split(" ", 1)[-1].split(". ")[-1] if part == "last" else shown.split()[0].strip(",")
                )
            text += line.pattern[at : match.start()]
            if not text or text.endswith(". "):
                shown = shown[:1].upper() + shown[1:]
            slots[key].mentions.append((len(text), len(text) + len(shown)))
            text, at = text + shown, match.end()
            at += shown.endswith(".") and line.pattern.startswith(".", at)
        return text + line.pattern[at:], slots

    def _values(self, pool: str, rng: random.Random) -> Iterator[str]:
        while True:
            year, month, day = rng.randint(1890, 2030), rng.choice(_MONTHS), rng.randint(1, 28)
            amount = rng.choice([rng.randint(2, 900), round(rng.uniform(1, 40), 1)])
            if pool in ("man", "woman", "person"):
                sex = {"man": "male", "woman": "female"}.get(pool) or rng.choice(["male", "female"])
                initial = f" {rng.choice('ABCDEFGHJKLMPRSTW')}." if rng.random() < 0.07 else ""
                yield f"{rng.choice(self.pools[f'{sex}_name'])}{initial} {rng.choice(self.pools['surname'])}"
            elif pool == "date":
                yield rng.choice([f"{day} {month} {year}", f"{month} {day}, {year}", f"{month} {year}"])
            elif pool == "year":
                yield str(year)
            elif pool == "money":
                scale = rng.choice(["million", "billion"])
                yield rng.choice(
                    [f"{rng.choice('$$€£')}{amount} {scale}", f"{amount} {scale} euros", f"${amount}m"]
                )
            elif pool == "number":
                count = rng.choice([rng.randint(2, 99), rng.randint(100, 999), rng.randint(10, 900) * 100])
                yield f"{count:,}"
            elif pool == "percent":
                share = round(rng.uniform(1, 80), rng.choice([None, 1]))
                yield f"{share}{rng.choice(['%', '%', ' percent'])}"
            else:
                yield rng.choice(self.pools[pool])


def _closed(
    claims: set[Claim] | frozenset[Claim], rules: dict[str, list[tuple[str, str, bool]]], kinds: set[str]
) -> frozenset[Claim]:
    known, queue = set(claims), list(claims)
    for relation, subject, answer in queue:
        for kind, other, flipped in rules[relation]:
            claim = (other, answer, subject) if flipped else (other, subject, answer)
            if kind in kinds and claim not in known:
                known.add(claim)
                queue.append(claim)
    return frozenset(known)
