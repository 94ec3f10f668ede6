"""The members of an ensemble: each template of a reader, and each trained classifier."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from askrel.extract.classifier import TrainedClassifier
from askrel.marks import directed
from askrel.querify.names import snake_case
from askrel.querify.relation import Relation
from askrel.rcmodel.card import CLASSIFIER
from askrel.rcmodel.checkpoint import SHIPPED, Checkpoint
from askrel.rcmodel.reader import FLOOR, Reader
from askrel.records import SUBJECT, Pair
from askrel.text import collapse

Model = Reader | TrainedClassifier


class Member(NamedTuple):
    relation: str
    model: str
    template: str = ""
    """Empty for a classifier."""

    @property
    def name(self) -> str:
        return f"{self.model} {self.template}".strip()

    def question(self, pair: Pair) -> str:
        return self.template.replace(SUBJECT, collapse(pair.text[slice(*pair.e1)]))


def load_models(
    names: Iterable[str | Path] = (), *, device: str | None = None, precision: str | None = None
) -> dict[str, Model]:
    """Readers and classifiers, by a name that says exactly which weights they are. "reader" is askrel's."""
    models: dict[str, Model] = {}
    for name in list(names) or ["reader"]:
        name = SHIPPED / name if name == "reader" and not Path(name).is_dir() else name
        found = Checkpoint.find(name)
        load = TrainedClassifier.load if found.task == CLASSIFIER else Reader
        key = f"{Path(found.trained or found.base_name).name}@{found.digest[:8]}"
        models[key] = load(name, device=device, precision=precision)
    return models


def members_of(relation: Relation, models: Mapping[str, Model]) -> list[Member]:
    members = []
    for name, model in models.items():
        if isinstance(model, Reader):
            members += [Member(relation.name, name, template) for template in relation.questions]
        elif _label(model, relation.name):
            members.append(Member(relation.name, name))
    return members


def hear(
    pairs: Sequence[Pair], members: Sequence[Member], models: Mapping[str, Model]
) -> list[dict[Member, float]]:
    """Each member's probability that each pair holds its relation."""
    heard: list[dict[Member, float]] = [{} for _ in pairs]
    for name, model in models.items():
        if not (own := [member for member in members if member.model == name]):
            continue
        if isinstance(model, Reader):
            _ask(model, pairs, own, heard)
        else:
            labels = {member: _label(model, member.relation) for member in own}
            for known, scores in zip(heard, model.scores(pairs), strict=True):
                known |= {member: scores[label] for member, label in labels.items()}
    return heard


def _label(classifier: TrainedClassifier, relation: str) -> str:
    known = (name for name in classifier.relations if snake_case(name) == snake_case(relation))
    return next((directed(name, backward=False) for name in known), "")


def _ask(
    reader: Reader, pairs: Sequence[Pair], members: Sequence[Member], heard: list[dict[Member, float]]
) -> None:
    """Where a relation's first template finds next to nothing, its score stands for the others'."""

    def put(asks: list[tuple[int, Member]]) -> None:
        claims = ((member.question(pairs[n]), pairs[n].text, pairs[n].e2) for n, member in asks)
        for (n, member), score in zip(asks, reader.weigh(claims), strict=True):
            heard[n][member] = score

    first = {member.relation: member for member in reversed(members)}
    others = [(n, each) for n in range(len(pairs)) for each in members if each != first[each.relation]]
    put([(n, member) for n in range(len(pairs)) for member in first.values()])
    for n, member in others:
        heard[n][member] = heard[n][first[member.relation]]
    put([(n, member) for n, member in others if heard[n][member] >= FLOOR])
