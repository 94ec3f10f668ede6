"""Links between given entities: first which mentions are one entity, then which entity holds which."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product

from askrel.data_gen.corpora.harem import IDENTITY, HaremDocument, Link, Mention
from askrel.relate.clues import Entity, Scene, by_name, joined
from askrel.relate.expansion import INCLUDES, PLACE, PLACE_OF

NAMESAKES = "namesakes"
"""The decision whether the mentions that share a name and a category are one entity."""
THRESHOLDS = {NAMESAKES: 0.4, IDENTITY: 0.3, INCLUDES: 0.25, PLACE_OF: 0.2}
_UNPLACED = (PLACE, "PESSOA", "TEMPO", "VALOR")

Weights = Mapping[str, Mapping[str, float]]
"""For each decision, each clue's share of the log odds. Every case has the empty clue."""

_PART_OF = ("1 ends", "2 1 gap de", "2 1 gap em", "2 1 gap , em")
RULES: Weights = {
    NAMESAKES: {"": 2, "VALOR": -4},
    IDENTITY: {
        "": -3,
        **{f"{side} {way}": 5 for side in "12" for way in ("initials", "abbreviates")},
        **{f"{side} begins, no rival": 4 for side in "12"},
        **{f"PESSOA>PESSOA: {side} ends, no rival": 5 for side in "12"},
        **{f"{name}>{name}: ": -2 for name in ("TEMPO", "VALOR")},
        "other numbers": -5,
    },
    INCLUDES: {
        "": -3,
        **{f"{name}>{name}: {clue}": 4 for name in (PLACE, "ORGANIZACAO") for clue in _PART_OF},
    },
    PLACE_OF: {"": -3, **dict.fromkeys(_PART_OF, 4)},
}
"""What holds of Portuguese names without any training."""


class Relater:
    """Finds identity, inclusion and placement. `learning.learn` gives one that has learned from labels."""

    def __init__(self, weights: Weights = RULES) -> None:
        self.weights = weights

    def relate(self, document: HaremDocument) -> HaremDocument:
        """The document with predicted links in the place of its own, which are never looked at."""
        scene = Scene(document, self._entities(document))
        links = [
            _link(mention, IDENTITY, entity.anchor, (entity.category, entity.category))
            for entity in scene.entities
            for mention in entity.mentions
        ]
        for pair in scene.pairs():
            chances = {
                (relation, one, other): self._chance(relation, evidence(scene, one, other))
                for relation, one, other in readings(*pair)
            }
            if chances:
                relation, one, other = best = max(chances, key=chances.__getitem__)
                if chances[best] >= THRESHOLDS[relation]:
                    links.append(_link(one.anchor, relation, other.anchor, (one.category, other.category)))
        return replace(document, links=tuple(link for link in links if link.source != link.target))

    def _chance(self, decision: str, clues: Iterable[str]) -> float:
        weights = self.weights[decision]
        return (1 + math.tanh(sum(weights.get(clue, 0.0) for clue in clues) / 2)) / 2

    def _entities(self, document: HaremDocument) -> list[Entity]:
        scene = Scene(document, by_name(document))
        apart = [
            entity
            for entity in scene.entities
            if len(entity.facets) > 1 and self._chance(NAMESAKES, scene.alone(entity)) < THRESHOLDS[NAMESAKES]
        ]
        whole = set(scene.entities).difference(apart)
        chances = {
            (one, other): self._chance(IDENTITY, evidence(scene, one, other))
            for one, other in scene.pairs()
            if one.category == other.category and one in whole and other in whole
        }
        singles = (replace(entity, mentions=[mention]) for entity in apart for mention in entity.mentions)
        return [*gather([entity for entity in scene.entities if entity in whole], chances), *singles]


def evidence(scene: Scene, one: Entity, other: Entity) -> list[str]:
    """The clues, and what the rules make of them: thrice, so that training's penalty spares their weight."""
    clues = scene.clues(one, other)
    present = set(clues)
    return clues + [
        f"the rules say {decision} ({time})"
        for decision in (IDENTITY, INCLUDES, PLACE_OF)
        if sum(weight for clue, weight in RULES[decision].items() if clue in present) > 0
        for time in range(3)
    ]


def gather(names: Iterable[Entity], chances: Mapping[tuple[Entity, Entity], float]) -> list[Entity]:
    """The likeliest names join first, if their groups' mentions are one entity on average.

    So "Santos" does not make one person of "Rui Santos" and "Ana Santos".
    """
    groups: dict[Entity, tuple[Entity, ...]] = {entity: (entity,) for entity in names}
    likely = [pair for pair, chance in chances.items() if chance >= THRESHOLDS[IDENTITY]]
    for one, other in sorted(likely, key=chances.__getitem__, reverse=True):
        if groups[one] is not groups[other]:
            margin = sum(
                len(a.facets)
                * len(b.facets)
                * (chances.get((a, b), chances.get((b, a), 0)) - THRESHOLDS[IDENTITY])
                for a, b in product(groups[one], groups[other])
            )
            if margin >= 0:
                group = groups[one] + groups[other]
                groups.update(dict.fromkeys(group, group))
    return [joined(group) for group in dict.fromkeys(groups.values())]


def readings(first: Entity, second: Entity) -> Iterator[tuple[str, Entity, Entity]]:
    """The relations other than identity that two entities' categories allow."""
    for one, other in [(first, second), (second, first)]:
        if one.category == other.category:
            yield INCLUDES, one, other
        elif one.category == PLACE and other.category not in _UNPLACED:
            yield PLACE_OF, one, other


def _link(source: Mention, relation: str, target: Mention, facets: tuple[str, str]) -> Link:
    vague = len(source.categories) > 1 or len(target.categories) > 1
    return Link(source.id, relation, target.id, *(facets if vague else ()))
