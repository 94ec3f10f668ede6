"""The GIDS table and curves: the authors' ensemble from their probabilities, and models trained here."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from askrel import files
from askrel.data_gen.corpora.gids import read_published
from askrel.errors import AskrelError, OnProgress
from askrel.eval import bag_baselines
from askrel.eval import gids_members as members
from askrel.eval.bag_networks import KINDS
from askrel.eval.gids_lexical import lexical
from askrel.eval.gids_members import FOLDS, Part
from askrel.eval.ranking import Curve, markdown
from askrel.eval.stages import stage
from askrel.extract.bags.ensemble import Blend
from askrel.querify.schema import Schema

SCHEMA = Path(__file__).with_name("gids.toml")
PARTS = ("published", "zero-shot", "baselines", "lexical", "classifier")

_WEIGHT_FOLDS = 10


class Scores(NamedTuple):
    """A model's `[bags, relations]` on dev and on the split that is reported, and the stages it took."""

    dev: np.ndarray
    split: np.ndarray
    costs: Mapping[str, float]
    """CPU minutes by stage."""


def reproduce(
    data: Path,
    folder: Path,
    *,
    only: Collection[str] = (),
    split: str = "test",
    folds: int = FOLDS,
    on_progress: OnProgress,
) -> tuple[str, dict[str, Curve]]:
    """Train and measure, or take what `folder` already has. Gives the tables in Markdown, and the curves."""
    if stray := set(only).difference(PARTS):
        raise AskrelError(f"There is no part {stray.pop()!r}. Choose from {', '.join(PARTS)}.")
    wanted, tables, curves = set(only or PARTS), [], {}
    if "published" in wanted:
        theirs, blend = published(data / "published", split)
        weights = ", ".join(f"{name} {weight:.3f}" for name, weight in blend.weights.items())
        tables.append(markdown(f"GIDS {split}, the authors' probabilities (weights: {weights})", theirs))
        curves["the authors' ensemble"] = theirs["ensemble"]
    if wanted - {"published"}:
        schema = Schema.load(SCHEMA)
        dev = Part.read(data, "dev", schema)
        run = _Run(
            dev, dev if split == "dev" else Part.read(data, split, schema), schema, folder, on_progress
        )
        rows = run.rows(wanted, folds)
        bags = _scored([row.split for row in rows.values()])
        ours = {name: Curve.of(row.split[bags], run.part.truth[bags]) for name, row in rows.items()}
        minutes = {name: sum(row.costs.values()) for name, row in rows.items()}
        tables.append(
            markdown(f"GIDS {split}, {len(bags):,} bags: zero-shot, or fitted on dev", ours, minutes)
        )
        curves |= ours
    folder.mkdir(parents=True, exist_ok=True)
    with files.replacing(folder / "table.md") as file:
        print(text := "\n\n".join(tables), file=file)
    return text, curves


def published(folder: Path, split: str) -> tuple[dict[str, Curve], Blend]:
    """As in the paper, a model has one weight for all classes, NA included. NA is not ranked."""
    blend = Blend.fit(*read_published(folder / "dev_bag_probs.tsv"))
    scores, truth = read_published(folder / f"{split}_bag_probs.tsv")
    rows = {name: np.array(each) for name, each in scores.items()} | {"ensemble": blend(scores)}
    return {name: Curve.of(each[:, 1:], np.array(truth)[:, 1:]) for name, each in rows.items()}, blend


@dataclass(frozen=True)
class _Run:
    dev: Part
    part: Part
    schema: Schema
    folder: Path
    on_progress: OnProgress

    def rows(self, wanted: Collection[str], folds: int) -> dict[str, Scores]:
        rows: dict[str, Scores] = {}
        if "zero-shot" in wanted or "lexical" in wanted:
            rows["zero-shot"], templates = self.zero_shot()
            rows["templates, weighted"] = self.ensemble(templates)
        if "baselines" in wanted:
            baselines = self.baselines()
            rows |= baselines | {"PCNN + BGWA + EA": self.ensemble(baselines)}
        if "lexical" in wanted:
            rows["lexical"] = self.lexical(templates)
        if "classifier" in wanted:
            rows["classifier"] = self.classifier(folds)
        if "lexical" in wanted and "classifier" in wanted:
            rows["lexical + classifier"] = self.ensemble(
                {name: rows[name] for name in ("lexical", "classifier")}
            )
        return rows

    def stages(
        self, name: str, recipe: object, work: Callable[[Part], Any]
    ) -> tuple[Any, Any, dict[str, float]]:
        """The results of `work` on dev and on the split, and their costs."""
        done = {
            f"{name}-{part.name}": stage(
                self.folder, f"{name}-{part.name}", (recipe, _digest(part)), partial(work, part)
            )
            for part in (self.dev, self.part)
        }
        results = [each.result for each in done.values()]
        return results[0], results[-1], {key: each.minutes for key, each in done.items()}

    def zero_shot(self) -> tuple[Scores, dict[str, Scores]]:
        """The templates' mean, and each template."""
        work = partial(members.zero_shot, schema=self.schema, on_progress=self.on_progress)
        dev, split, costs = self.stages("zero-shot", self.schema, work)
        slots = [(np.mean(dev, 0).tolist(), np.mean(split, 0).tolist()), *zip(dev, split, strict=True)]
        mean, *each = (Scores(self.dev.by_bag(a), self.part.by_bag(b), costs) for a, b in slots)
        return mean, {f"template {n}": scores for n, scores in enumerate(each, 1)}

    def baselines(self) -> dict[str, Scores]:
        settings = bag_baselines.SETTINGS
        sentences = cache(lambda: bag_baselines.Sentences(self.dev.pairs(), self.part.pairs(), settings.base))

        def baseline(kind: str) -> Scores:
            work = members.Baseline(kind, self.dev, sentences, settings, self.folder)
            dev, split, costs = self.stages(kind, (settings, _digest(self.dev)), work)
            # As in the paper, a bag's score is that of its surest sentence.
            return Scores(self.dev.by_bag(dev, surest=True), self.part.by_bag(split, surest=True), costs)

        return {kind: baseline(kind) for kind in KINDS}

    def lexical(self, templates: Mapping[str, Scores]) -> Scores:
        on_dev = np.hstack([each.dev for each in templates.values()])
        on_split = np.hstack([each.split for each in templates.values()])

        def work(part: Part) -> members.Rows:
            return lexical(self.dev, part, on_dev, on_dev if part is self.dev else on_split).tolist()

        dev, split, costs = self.stages("lexical", (self.schema, _digest(self.dev)), work)
        return Scores(np.array(dev), np.array(split), {**templates["template 1"].costs, **costs})

    def classifier(self, folds: int) -> Scores:
        on_dev, on_split = [], []
        costs: dict[str, float] = {}
        for fold in range(folds):
            out, settings = self.folder / f"classifier-{fold}", members.CLASSIFIER
            train = partial(members.train_fold, self.dev, fold, out, settings, self.on_progress)
            trained = stage(self.folder, f"train-{out.name}", (settings, _digest(self.dev)), train)
            work = partial(members.classified, fold=fold, schema=self.schema, model=out)
            dev, split, own = self.stages(out.name, trained, work)
            on_dev.append(dev)
            on_split.append(split)
            costs |= own | {out.name: trained.minutes}
        return Scores(
            self.dev.by_bag(members.cross_scored(self.dev, on_dev)),
            self.part.by_bag(members.cross_scored(self.part, on_split)),
            costs,
        )

    def ensemble(self, rows: Mapping[str, Scores]) -> Scores:
        """Weights for each relation, from the dev bags that all have scored; for dev itself, in folds."""

        def blended(bags: np.ndarray, scores: Mapping[str, np.ndarray]) -> np.ndarray:
            columns = []
            for n, truth in enumerate(self.dev.truth[bags].T):
                blend = Blend.fit({name: row.dev[bags, n] for name, row in rows.items()}, truth)
                columns.append(blend({name: each[:, n] for name, each in scores.items()}))
            return np.stack(columns, 1)

        scored = _scored([row.dev for row in rows.values()])
        dev = np.full(self.dev.truth.shape, np.nan)
        for held in np.array_split(scored, _WEIGHT_FOLDS):
            dev[held] = blended(
                np.setdiff1d(scored, held), {name: row.dev[held] for name, row in rows.items()}
            )
        split = dev if self.part is self.dev else blended(scored, {n: row.split for n, row in rows.items()})
        return Scores(dev, split, {key: cost for row in rows.values() for key, cost in row.costs.items()})


def _scored(models: list[np.ndarray]) -> np.ndarray:
    """The bags that every model has a score for."""
    return np.flatnonzero(~np.isnan(models).any((0, 2)))


def _digest(part: Part) -> str:
    """Names the sentences and labels, so that a result is kept only for the same data."""
    content = [(part.pairs(), part.truth.tolist())]
    return hashlib.sha256(repr(content).encode()).hexdigest()
