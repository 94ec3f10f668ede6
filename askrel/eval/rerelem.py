"""ReRelEM's measure (Freitas et al., 2009): relations alone, after expansion, between matching entities."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from rapidfuzz.distance import Prefix

from askrel.data_gen.corpora.harem import IDENTITY, HaremDocument
from askrel.errors import AskrelError
from askrel.eval.markdown import table
from askrel.eval.metrics import Tally
from askrel.querify.relation import located
from askrel.relate.expansion import (
    INCLUDED,
    INCLUDES,
    OCCURS_IN,
    OTHER,
    PLACE_OF,
    RELATIONS,
    Triple,
    expand,
    facets,
)

TYPES = {
    "identity": (IDENTITY,),
    "inclusion": (INCLUDES, INCLUDED),
    "placement": (PLACE_OF, OCCURS_IN),
    "other": (OTHER,),
}
_TYPE_OF = {relation: type for type, relations in TYPES.items() for relation in relations}
_INVERSE_OF = {relation.inverse: name for name, relation in RELATIONS.items()}
BASIC = "all but other"


@dataclass
class Scores:
    """Tallies of triples, and how much of the gold file they rest on."""

    types: dict[str, Tally] = field(default_factory=lambda: dict.fromkeys(TYPES, Tally()))
    others: dict[str, Tally] = field(default_factory=dict)
    """The "other" relations by their own names, each together with its inverse."""
    counts: Counter[str] = field(default_factory=Counter)

    @property
    def rows(self) -> dict[str, Tally]:
        basic = sum((tally for type, tally in self.types.items() if type != "other"), Tally())
        return {**self.types, BASIC: basic, "all": basic + self.types["other"]}

    def to_dict(self) -> dict[str, Any]:
        """Precision, recall and F1 are percentages. Those at the top level are over all types."""
        return {
            **self.rows["all"].figures(),
            "types": {name: tally.figures() for name, tally in self.rows.items() if name != "all"},
            "others": {name: tally.figures() for name, tally in sorted(self.others.items())},
            **self.counts,
        }

    def markdown(self) -> str:
        header = ["Relation", "P", "R", "F1", "Right", "Predicted", "Gold"]
        tables = (
            table(title, header, ([name, *map(str, tally.figures().values())] for name, tally in rows))
            for title, rows in [("Types", self.rows.items()), ("Other, by name", sorted(self.others.items()))]
        )
        basis = (
            "Scored: {scored_documents:,} of {gold_documents:,} gold documents, and {matched_entities:,} of "
            "their {gold_entities:,} entities. Ignored for an argument that is omitted or does not match: "
            "{ignored_gold:,} gold and {ignored_predicted:,} predicted relations."
        )
        return "\n\n".join([*filter(None, tables), basis.format_map(self.counts)])


def score(gold: Iterable[HaremDocument], predicted: Iterable[HaremDocument]) -> Scores:
    """Micro-averaged over the documents that both sides have."""
    scores = Scores()
    answers = {document.id: document for document in predicted}
    for document in gold:
        scores.counts["gold_documents"] += 1
        if document.id in answers:
            _add(scores, *_align(document, answers[document.id]))
    if not scores.counts["scored_documents"]:
        raise AskrelError("The gold and the predicted file share no DOCID. Give two files of the same texts.")
    return scores


def _add(scores: Scores, gold: HaremDocument, predicted: HaremDocument) -> None:
    judged = [mention for mention in gold.mentions if not mention.omitted]
    matched = {facet for mention in judged for facet in facets(mention)}
    matched &= {facet for mention in predicted.mentions for facet in facets(mention)}
    scores.counts.update(
        scored_documents=1,
        gold_entities=len(judged),
        matched_entities=sum(not matched.isdisjoint(facets(mention)) for mention in judged),
    )
    sides = []
    for side, document in [("gold", gold), ("predicted", predicted)]:
        # Expanding first lets A = B and B = C make A = C right, though one side lacks B.
        with located(f"the {side} file"):
            triples = expand(document)
        sides.append({triple for triple in triples if triple[0] in matched and triple[2] in matched})
        scores.counts[f"ignored_{side}"] += len(triples) - len(sides[-1])
    for tallies, group in [(scores.types, _by_type), (scores.others, _by_name)]:
        wanted, found = map(group, sides)
        for name in {*wanted, *found}:
            tally = Tally(len(wanted[name] & found[name]), len(found[name]), len(wanted[name]))
            tallies[name] = tallies.get(name, Tally()) + tally


def _by_type(triples: Iterable[Triple]) -> dict[str, set[Triple]]:
    """As a type, "other" says only that the two are related: it has neither name nor direction."""
    groups = defaultdict(set)
    for source, relation, target in triples:
        if relation in _TYPE_OF:
            groups[_TYPE_OF[relation]].add((source, relation, target))
        else:
            groups["other"] |= {(source, OTHER, target), (target, OTHER, source)}
    return groups


def _by_name(triples: Iterable[Triple]) -> dict[str, set[Triple]]:
    groups = defaultdict(set)
    for triple in triples:
        if _TYPE_OF.get(relation := triple[1], "other") == "other":
            groups[_INVERSE_OF.get(relation, relation)].add(triple)
    return groups


def _align(gold: HaremDocument, predicted: HaremDocument) -> tuple[HaremDocument, HaremDocument]:
    """Both documents with offsets into one text, so that matching entities have equal facets."""
    gold, predicted = _without_spaces(gold), _without_spaces(predicted)
    if gold.text != predicted.text:
        at = Prefix.similarity(gold.text, predicted.text)
        ours, theirs = (text[max(0, at - 15) : at + 15] for text in (gold.text, predicted.text))
        raise AskrelError(
            f"document {gold.id!r}: spaces aside, the gold text has {ours!r} where the predicted one has "
            f"{theirs!r}. Keep the text as it is, and check each file's declared encoding."
        )
    return _facing(gold, predicted), _facing(predicted, gold)


def _without_spaces(document: HaremDocument) -> HaremDocument:
    solid = (offset for offset, char in enumerate(document.text) if not char.isspace())
    at = {offset: index for index, offset in enumerate(solid)}
    mentions = (replace(each, start=at[each.start], end=at[each.end - 1] + 1) for each in document.mentions)
    return replace(document, text="".join(document.text.split()), mentions=tuple(mentions))


def _facing(document: HaremDocument, other: HaremDocument) -> HaremDocument:
    """Without the alternatives that the other did not choose, and with its categories where we have none."""
    theirs: defaultdict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    for mention in other.mentions:
        theirs[mention.start, mention.end].update(mention.categories)
    chosen = {each.alt for each in document.mentions if (each.start, each.end) in theirs} - {None}
    kept = {
        each.id: replace(each, categories=each.categories or theirs.get((each.start, each.end), {}))
        for each in document.mentions
        if (each.start, each.end) in theirs or each.alt not in chosen
    }
    links = (link for link in document.links if link.source in kept and link.target in kept)
    return replace(document, mentions=tuple(kept.values()), links=tuple(links))
