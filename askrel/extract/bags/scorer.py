"""A pair's score for each relation, from all the sentences that name both."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from askrel.errors import AskrelError, OnProgress
from askrel.extract.bags.ensemble import Blend
from askrel.extract.bags.excerpts import Excerpt, excerpts
from askrel.extract.bags.members import Member, Model, hear, load_models, members_of
from askrel.extract.conclusions import best_first, combine
from askrel.querify.names import snake_case
from askrel.querify.relation import Relation
from askrel.querify.schema import Schema
from askrel.rcmodel.reader import Reader
from askrel.records import Bag, Fact

_CHUNK = 64  # Bags in hand at a time.


@dataclass(frozen=True)
class Reading:
    """A bag's excerpts, and what every member made of each."""

    bag: Bag
    excerpts: list[Excerpt]
    heard: list[dict[Member, float]]

    def score(self, member: Member) -> float:
        return combined(self.excerpts, [known[member] for known in self.heard])


def combined(found: Sequence[Excerpt], scores: Iterable[float]) -> float:
    """A bag's score from those of its excerpts, as extraction combines evidence."""
    return combine([each.evidence("", "", score) for each, score in zip(found, scores, strict=True)])


class BagScorer:
    """Scores bags for a schema's relations with `models`, by default askrel's reader.

    Without `weights`, the members' mean for each sentence is evidence, and a bag's evidence is combined.
    With them, each member's evidence is combined, and the bag's score is the weighted sum.
    """

    def __init__(
        self,
        schema: Schema,
        models: Mapping[str, Model] | None = None,
        *,
        weights: Mapping[str, Blend] | None = None,
    ) -> None:
        self.schema, self.models, self.weights = schema, models or load_models(), weights
        self.members = {
            name: members_of(relation, self.models)
            for name, relation in schema.relations.items()
            if relation.questions
        }
        for name, members in self.members.items():
            if not members:
                raise AskrelError(f"No model knows the relation {name!r}. Add a reader, or leave it out.")
            if weights is not None:
                _check_weights(weights, name, members)
        readers = [model.threshold for model in self.models.values() if isinstance(model, Reader)]
        self.threshold = fmean(readers) if readers and weights is None else 0.5

    def score(self, bag: Bag) -> list[Fact]:
        """A fact for every relation, however unlikely, best first; none if no text has both names."""
        return self.facts(next(self.read([bag])))

    def stream(self, bags: Iterable[Bag]) -> Iterator[Fact]:
        """The facts that pass their relation's threshold, lazily."""
        return (fact for reading in self.read(bags) for fact in self.facts(reading) if self.passes(fact))

    def passes(self, fact: Fact) -> bool:
        own = self.schema.relations[fact.relation].threshold
        return fact.score >= (self.threshold if own is None else own)

    def read(self, bags: Iterable[Bag], *, on_progress: OnProgress | None = None) -> Iterator[Reading]:
        members = [member for group in self.members.values() for member in group]
        total, bags, done = len(bags) if isinstance(bags, Sequence) else None, iter(bags), 0
        while chunk := [(bag, excerpts(bag)) for bag in islice(bags, _CHUNK)]:
            heard = iter(hear([each.pair for _, found in chunk for each in found], members, self.models))
            yield from (Reading(bag, found, list(islice(heard, len(found)))) for bag, found in chunk)
            done += len(chunk)
            if on_progress:
                on_progress(done, total)

    def facts(self, reading: Reading) -> list[Fact]:
        facts = [self._fact(reading, name) for name in self.members if reading.excerpts]
        return sorted(facts, key=lambda fact: -fact.score)

    def _fact(self, reading: Reading, relation: str) -> Fact:
        bag, members = reading.bag, self.members[relation]
        evidence = best_first(
            excerpt.evidence(
                bag.id,
                max(members, key=lambda member: (bool(member.template), known[member])).question(
                    excerpt.pair
                ),
                fmean(known[member] for member in members),
            )
            for excerpt, known in zip(reading.excerpts, reading.heard, strict=True)
        )
        if self.weights is None:
            score = combine(evidence)
        else:
            score = float(self.weights[relation]({m.name: reading.score(m) for m in members}))
        return Fact(bag.id, bag.subject, relation, bag.object, score, evidence)

    def fit(self, bags: Sequence[Bag], *, on_progress: OnProgress | None = None) -> dict[str, Blend]:
        """Each relation's weights, from labelled bags that no model was trained on."""
        truth = {name: [holds(bag, self.schema.relations[name]) for bag in bags] for name in self.members}
        for name, column in truth.items():
            if len(set(column)) < 2:
                raise AskrelError(
                    f"{sum(column):,} of {len(bags):,} bags are labelled {name!r}."
                    " Fitting needs bags with and without each relation."
                )
        readings = list(self.read(bags, on_progress=on_progress))
        return {
            name: Blend.fit({m.name: [each.score(m) for each in readings] for m in members}, truth[name])
            for name, members in self.members.items()
        }


def holds(bag: Bag, relation: Relation) -> bool:
    """Whether a bag is labelled with the relation's name or Wikidata id."""
    if bag.labels is None:
        raise AskrelError(
            f"The pair {bag.subject[:60]!r}, {bag.object[:60]!r} has no label."
            " Write its relation, or NA, in a column called label."
        )
    names = {snake_case(name) for name in (relation.name, relation.wikidata) if name}
    return not names.isdisjoint(map(snake_case, bag.labels))


def _check_weights(weights: Mapping[str, Blend], relation: str, members: Sequence[Member]) -> None:
    fitted = weights[relation].weights.keys() if relation in weights else set()
    if odd := sorted(fitted ^ {member.name for member in members}):
        cause = f"were fitted with {odd[0]!r}" if odd[0] in fitted else f"lack {odd[0]!r}"
        raise AskrelError(
            f"The weights for {relation!r} {cause}. Give the same models and questions, or fit again."
        )
