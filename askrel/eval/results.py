"""`results.json`: all that the table and the plots are drawn from."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askrel import files
from askrel.errors import AskrelError
from askrel.eval.metrics import Tally
from askrel.eval.outcomes import Outcome, resampled_f1, total

VERSION = 1
FILE = "results.json"

ROWS = {
    "random-entity": "Random named entity",
    "relation-id": "Relation id as question",
    "relation-name": "Relation name as question",
    "single-template": "Single template",
    "multiple-templates": "Multiple templates",
    "ensemble": "Question ensemble",
    "untuned": "Untuned checkpoint",
    "bidaf": "BiDAF, multiple templates",
}
"""The rows of the table, by the name that results go under."""


@dataclass(frozen=True)
class Result:
    """One system on one test set."""

    test: str
    """`entities`, `seen-templates`, `unseen-templates`, or `relations-N` for a fold."""
    row: str
    threshold: float
    """Chosen on dev."""
    seen: list[str]
    """The test relations that the model was trained on, themselves or as a twin."""
    outcomes: list[Outcome]

    @property
    def fold(self) -> int | None:
        kind, _, number = self.test.partition("-")
        return int(number) if kind == "relations" else None

    @property
    def tally(self) -> Tally:
        return total(self.outcomes, self.threshold)

    def by_relation(self) -> dict[str, list[Tally]]:
        """Each row's tally, under its relation."""
        rows: dict[str, list[Tally]] = {}
        for outcome in self.outcomes:
            rows.setdefault(outcome.relation, []).append(outcome.at(self.threshold))
        return dict(sorted(rows.items()))

    def resampled(self) -> NDArray[np.float64]:
        """Bootstrap F1s. A relation fold stands for other relations, so whole relations are resampled."""
        groups = self.by_relation().values()
        if self.fold:
            return resampled_f1([sum(rows, Tally()) for rows in groups], seed=self.fold)
        return resampled_f1([row for rows in groups for row in rows])


@dataclass
class Results:
    settings: dict[str, Any]
    """What every run shares. Runs with other settings are never mixed in."""
    base: str
    runs: dict[str, list[Result]] = field(default_factory=dict)
    timings: dict[str, str] = field(default_factory=dict)

    def find(self, test: str, row: str) -> Result | None:
        return next((one for one in self.of(row) if one.test == test), None)

    def of(self, row: str) -> list[Result]:
        found = (result for results in self.runs.values() for result in results if result.row == row)
        return sorted(found, key=lambda result: result.test)

    def folds(self, row: str) -> list[Result]:
        return [result for result in self.of(row) if result.fold]

    @classmethod
    def load(cls, folder: Path) -> Results:
        if not (path := folder / FILE).is_file():
            raise AskrelError(f"{folder}: no {FILE} here. Give the rows to run the experiments on.")
        with files.parsing(path, "results"):
            data = json.loads(path.read_bytes())
            if (version := data.pop("version")) != VERSION:
                raise AskrelError(
                    f"{path}: format {version!r}, but this askrel reads {VERSION}. Run it anew."
                )
            data["runs"] = {
                name: [
                    Result(**one | {"outcomes": [Outcome(*row) for row in one["outcomes"]]}) for one in run
                ]
                for name, run in data["runs"].items()
            }
            return cls(**data)

    def save(self, folder: Path) -> None:
        with files.replacing(folder / FILE) as file:
            file.write(json.dumps({"version": VERSION, **vars(self)}, default=vars, separators=(",", ":")))
