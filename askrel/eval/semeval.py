"""SemEval-2010 task 8's official measure: macro F1 over the relations, with the direction counted."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from askrel.errors import AskrelError
from askrel.eval.markdown import table
from askrel.eval.metrics import Tally, percent
from askrel.marks import parse_label
from askrel.records import OTHER, Pair
from askrel.tables.columns import name_key


@dataclass(frozen=True)
class Scores:
    relations: dict[str, Tally]
    """Those of the key, Other included."""
    answered: int
    unknown: tuple[str, ...]
    """Predicted relations that the key lacks. They are wrong, and have no row."""

    @property
    def real(self) -> list[Tally]:
        return [tally for name, tally in self.relations.items() if name != OTHER]

    @property
    def macro_f1(self) -> float:
        return fmean([tally.f1 for tally in self.real] or [0])

    def to_dict(self) -> dict[str, Any]:
        """In percent, to two places, as the official scorer prints them."""
        every = sum(self.relations.values(), Tally())
        micro = sum(self.real, Tally()).figures()
        return {
            "macro_f1": percent(self.macro_f1),
            "macro_precision": percent(fmean([tally.precision for tally in self.real] or [0])),
            "macro_recall": percent(fmean([tally.recall for tally in self.real] or [0])),
            **{f"micro_{measure}": micro[measure] for measure in ("f1", "precision", "recall")},
            "accuracy": percent(every.right / every.gold),
            "coverage": percent(self.answered / every.gold),
            "relations": {name: tally.figures() for name, tally in self.relations.items()},
        }

    def markdown(self) -> str:
        figures = self.to_dict()
        measures = ("precision", "recall", "f1")
        rows = [
            [
                name,
                *(f"{row[m]:.2f}" for m in measures),
                *(str(row[n]) for n in ("right", "predicted", "gold")),
            ]
            for name, row in figures["relations"].items()
        ]
        for mean in ("micro", "macro"):
            cells = (f"{figures[f'{mean}_{measure}']:.2f}" for measure in measures)
            rows.append([f"{mean.title()}, without Other", *cells, "", "", ""])
        title = f"Macro F1 {figures['macro_f1']:.2f}, with {figures['coverage']:.2f}% of the key answered"
        return table(title, ["Relation", "Precision", "Recall", "F1", "Right", "Predicted", "Gold"], rows)


def score_labels(key: Mapping[str, str], predicted: Mapping[str, str]) -> Scores:
    """A wrong direction is wrong, and so is an id that is not answered. Case and punctuation do not count."""
    if stray := next((id for id in predicted if id not in key), None):
        raise AskrelError(f"id {stray} is not in the key. Give the key of the same test set.")
    spellings: dict[str, str] = {}

    def parsed(label: str) -> tuple[str, bool]:
        relation, backward = parse_label(label)
        return spellings.setdefault(name_key(relation), relation), backward

    gold = {id: parsed(label) for id, label in key.items()}
    tallies: dict[str, Tally] = defaultdict(Tally)
    for relation, _ in gold.values():
        tallies[relation] += Tally(gold=1)
    for id, label in predicted.items():
        answer = parsed(label)
        tallies[answer[0]] += Tally(right=int(answer == gold[id]), predicted=1)
    names = sorted(tallies, key=lambda name: (name == OTHER, name))
    return Scores(
        {name: tallies[name] for name in names if tallies[name].gold},
        len(predicted),
        tuple(name for name in names if not tallies[name].gold),
    )


def macro_f1_on(pairs: Sequence[Pair]) -> Callable[[Sequence[str]], float]:
    """Scores a label for each of the pairs, in their order."""
    key = {str(index): pair.label or OTHER for index, pair in enumerate(pairs)}
    return lambda labels: score_labels(key, dict(zip(key, labels, strict=True))).macro_f1
