"""What a schema's rules derive from stated facts, and which facts conflict. Entities are keys here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from heapq import heappop, heappush
from typing import TYPE_CHECKING, NamedTuple

from askrel import values
from askrel.errors import AskrelError
from askrel.extract.merging import name_key
from askrel.store.choices import Triple

if TYPE_CHECKING:
    from askrel.querify.schema import Relation

MAX_DERIVED = 100_000
"""Rules may derive this many facts, or `MAX_DERIVED_PER_FACT` for each stated one if that is more."""
MAX_DERIVED_PER_FACT = 10


class Derivation(NamedTuple):
    score: float
    """That of the weakest stated fact behind it."""
    depth: int
    rule: str
    premises: tuple[Triple, ...]


def derive(
    stated: Mapping[Triple, float],
    relations: Mapping[str, Relation],
    *,
    allowed: Callable[[Triple, float], bool] = lambda triple, score: True,
) -> dict[Triple, Derivation]:
    """Every fact that follows from the stated ones and is not among them, each by its strongest derivation.

    A fact that is not `allowed` is left out, and nothing is derived from it. Nor is "A relates to A".
    """
    closure = _Closure(relations)
    if not closure.has_rules:
        return {}
    limit = max(MAX_DERIVED, MAX_DERIVED_PER_FACT * len(stated))
    derived: dict[Triple, Derivation] = {}
    # Best first, as in Dijkstra's algorithm: a fact leaves the queue with its final score, and only once.
    queue = sorted((-score, 0, triple) for triple, score in stated.items())
    done: set[Triple] = set()
    while queue:
        cost, depth, triple = heappop(queue)
        if triple in done:
            continue
        done.add(triple)
        for new, rule, premises in closure.add(triple, derived[triple].rule if depth else None):
            if new[0] == new[2] or new in stated or new in derived or not allowed(new, -cost):
                continue
            derived[new] = Derivation(-cost, depth + 1, rule, premises)
            heappush(queue, (cost, depth + 1, new))
            if len(derived) > limit:
                raise AskrelError(
                    f"The schema's rules derive more than {limit:,} facts, the last by the {rule} rule for "
                    f"'{new[1]}'. Remove that rule, or raise the threshold so that fewer facts feed it."
                )
    return derived


def grounds(triple: Triple, derived: Mapping[Triple, Derivation]) -> list[Triple]:
    """The stated facts that a derived fact rests on, in the order of its premises."""
    seen: dict[Triple, None] = {}
    stack = [triple]
    while stack:
        if (step := stack.pop()) not in seen:
            seen[step] = None
            if step in derived:
                stack.extend(reversed(derived[step].premises))
    return [step for step in seen if step not in derived]


_Step = tuple[Triple, str, tuple[Triple, ...]]
_Index = defaultdict[str, defaultdict[str, list[Triple]]]


def _index() -> _Index:
    """Facts by one of their entities, then by relation."""
    return defaultdict(lambda: defaultdict(list))


class _Closure:
    """The facts known so far, indexed so that a new one meets only those that it can join."""

    def __init__(self, relations: Mapping[str, Relation]) -> None:
        self.identities = sorted(name for name, relation in relations.items() if relation.identity)
        self.transitive = {name for name, each in relations.items() if each.transitive or each.identity}
        self.mirrors: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self.chains: defaultdict[str, list[tuple[str, tuple[str, ...], int]]] = defaultdict(list)
        for name, relation in sorted(relations.items()):
            if relation.inverse:
                self.mirrors[name][relation.inverse] = self.mirrors[relation.inverse][name] = "inverse"
            if relation.symmetric or relation.identity:
                self.mirrors[name][name] = "symmetric"
            for chain in relation.chains:
                for position, link in enumerate(chain):
                    self.chains[link].append((name, chain, position))
        self.has_rules = bool(self.transitive or self.mirrors or self.chains)
        self.leaving, self.entering, self.single_steps = _index(), _index(), _index()

    def add(self, fact: Triple, rule: str | None) -> Iterator[_Step]:
        """Learn a fact that `rule` made, and give what follows from it together with the earlier ones."""
        subject, relation, object = fact
        self.leaving[subject][relation].append(fact)
        self.entering[object][relation].append(fact)
        for mirror, name in self.mirrors[relation].items():
            if rule != "transitive" or mirror not in self.transitive:  # Else the mirrored steps lead there.
                yield (object, mirror, subject), name, (fact,)
        if relation in self.transitive:
            yield from self._extend(fact, single=rule != "transitive")
        for implied, chain, position in self.chains[relation]:
            ends = self._walk(object, chain[position + 1 :], forward=True)
            for start, before in self._walk(subject, chain[:position][::-1], forward=False).items():
                for end, after in ends.items():
                    yield (start, implied, end), "chain", (*before[::-1], fact, *after)
        yield from self._substitute(fact)

    def _extend(self, fact: Triple, *, single: bool) -> Iterator[_Step]:
        """Paths grow a single step at a time, so each is found once and not at each of its joints."""
        subject, relation, object = fact
        for step in self.single_steps[object][relation]:
            yield (subject, relation, step[2]), "transitive", (fact, step)
        if single:
            self.single_steps[subject][relation].append(fact)
            for path in self.entering[subject][relation]:
                yield (path[0], relation, object), "transitive", (path, fact)

    def _walk(self, start: str, links: tuple[str, ...], *, forward: bool) -> dict[str, tuple[Triple, ...]]:
        """Each entity that the relations lead to in turn, with one path to it."""
        index, end = (self.leaving, 2) if forward else (self.entering, 0)
        paths: dict[str, tuple[Triple, ...]] = {start: ()}
        for link in links:
            paths = {step[end]: (*path, step) for at, path in paths.items() for step in index[at][link]}
        return paths

    def _substitute(self, fact: Triple) -> Iterator[_Step]:
        subject, relation, object = fact
        if relation in self.identities:
            about = (*self.leaving[object].items(), *self.entering[object].items())
            pairs = [(fact, other) for name, some in about if name not in self.identities for other in some]
        else:
            pairs = [
                (same, fact)
                for name in self.identities
                for entity in (subject, object)
                for same in self.entering[entity][name]
            ]
        for same, other in pairs:
            new, _, old = same
            triple = (new, other[1], other[2]) if other[0] == old else (other[0], other[1], new)
            yield triple, "identity", (same, other)


def conflicts(
    stated: Iterable[Triple],
    derived: Mapping[Triple, Derivation],
    relations: Mapping[str, Relation],
    *,
    name: Callable[[str], str],
) -> set[Triple]:
    """The facts of single-valued relations whose subject has another value that cannot also be true.

    A value that a rule only widens (born in Leeds, so born in England) is no rival.
    """
    single = {key for key, relation in relations.items() if not relation.many}
    identities = {key for key, relation in relations.items() if relation.identity}
    groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    same: set[tuple[str, str]] = set()
    for triple in (*stated, *derived):
        subject, relation, object = triple
        if relation in identities:
            same.add((subject, object))
        if relation in single and not _widens(triple, derived):
            groups[subject, relation].append(object)
    return {
        (subject, relation, object)
        for (subject, relation), objects in groups.items()
        for object in objects
        if any(
            other != object and (object, other) not in same and not _agree(name(object), name(other))
            for other in objects
        )
    }


def _widens(triple: Triple, derived: Mapping[Triple, Derivation]) -> bool:
    while how := derived.get(triple):
        if how.rule == "transitive" or (how.rule == "chain" and how.premises[0][1] == triple[1]):
            return True
        triple = how.premises[-1]
    return False


def _agree(first: str, second: str) -> bool:
    """Whether one only says more than the other: "1912" and "23 June 1912", "Leeds" and "Leeds, England"."""
    if (one := values.parse(first)) and (other := values.parse(second)):
        return values.agree(one, other)
    parts, other_parts = ({name_key(part) for part in text.split(", ")} for text in (first, second))
    return parts <= other_parts or other_parts <= parts
