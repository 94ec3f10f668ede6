"""Train, score and tabulate. Each step keeps its result, so that a second run resumes."""

import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from askrel.errors import OnProgress
from askrel.eval.markdown import table
from askrel.eval.metrics import Tally
from askrel.eval.stages import stage
from askrel.eval.tagprime import runs, zero_shot
from askrel.eval.tagprime.scores import tallies
from askrel.rcmodel.reader import Reader
from askrel.rcmodel.tagger import THRESHOLD, Tagger
from askrel.records import Framed

SAMPLE = 300
"""Zero-shot extraction reads this many texts of each test set, drawn with seed 0."""

_TIMED = 40  # texts
_PRIMINGS = {
    "phee-none": "No priming",
    "phee-condition": "Condition priming",
    "phee-relationship": "Relationship priming",
    "phee-split": "Relationship priming, split",
}

Scores = dict[str, Tally]


@dataclass(frozen=True)
class Reproduction:
    data: Path
    work: Path
    part: str = "test"
    foreign_reader: str | None = None
    """The zero-shot reader of languages other than English."""
    on_progress: OnProgress | None = None

    def mtop(self) -> str:
        minutes, measures = self._train("mtop-again"), ("Intent", "Slot-I", "Slot-C")
        rows = []
        for language in runs.LANGUAGES:
            trained = self._trained("mtop-again", language=language)
            rows.append(
                [language, *_f1(trained, measures), *_f1(self._zero_shot("mtop", language), measures)]
            )
        header = ["Language", *measures, *(f"Zero-shot {name}" for name in measures)]
        return table(f"MTOP {self.part}, F1: one model, trained for {minutes} CPU minutes", header, rows)

    def conll04(self) -> str:
        minutes, measures = self._train("conll04"), ("Tri-C", "Rel", "Rel+")
        rows = [
            ["TagPrime", *_f1(self._trained("conll04"), measures), minutes],
            ["Zero-shot", *_f1(self._zero_shot("conll04"), measures), "0"],
        ]
        return table(f"CoNLL04 {self.part}, F1", ["System", "Entities", "Rel", "Rel+", "CPU minutes"], rows)

    def phee(self) -> str:
        first, measures = self._train("phee-triggers"), ("Tri-I", "Tri-C", "Arg-I", "Arg-C")
        rows = []
        for name, label in _PRIMINGS.items():
            minutes = f"{first} + {self._train(name)}"
            scores = self._trained(name, conditions="phee-triggers")
            rows.append([label, *_f1(scores, measures), minutes, f"{self._speed(name):.1f}"])
        rows.append(["Zero-shot", *_f1(self._zero_shot("phee"), measures), "0", ""])
        return table(f"PHEE {self.part}, F1", ["System", *measures, "CPU minutes", "Events/s"], rows)

    def _train(self, name: str) -> str:
        return f"{runs.train(name, self.data, self.work, self.on_progress):.1f}"

    def _scored(
        self,
        name: str,
        recipe: object,
        gold: Sequence[Framed],
        predict: Callable[[list[str]], Iterable[Framed]],
    ) -> Scores:
        def work() -> dict[str, tuple[int, ...]]:
            found = tallies(gold, predict([each.text for each in gold]))
            return {measure: astuple(tally) for measure, tally in found.items()}

        counts = stage(self.work, f"{name}-{self.part}", recipe, work).result
        return {measure: Tally(*each) for measure, each in counts.items()}

    def _trained(self, name: str, *, language: str = "en", conditions: str | None = None) -> Scores:
        """`conditions` is another run, whose triggers this one fills."""

        def predict(texts: list[str]) -> Iterable[Framed]:
            tagger = Tagger(self.work / name)
            return tagger.fill((Tagger(self.work / conditions) if conditions else tagger).conditions(texts))

        gold = runs.read(self.data, runs.RUNS[name].corpus, self.part, language=language)
        recipe = (runs.RUNS[name], runs.RUNS[conditions or name], THRESHOLD)
        return self._scored(f"{name}-{language}", recipe, gold, predict)

    def _zero_shot(self, corpus: str, language: str = "en") -> Scores:
        gold = runs.read(self.data, corpus, self.part, language=language, natural=True)
        gold = random.Random(0).sample(gold, min(SAMPLE, len(gold)))
        model = None if language == "en" else self.foreign_reader
        return self._scored(
            f"{corpus}-zero-shot-{language}",
            (zero_shot.schema_of(corpus), model, SAMPLE),
            gold,
            lambda texts: zero_shot.predict(corpus, texts, Reader(model)),
        )

    def _speed(self, name: str) -> float:
        """Events filled in a second of one core. All run in torch, which the split encoder needs."""

        def work() -> float:
            tagger = Tagger(self.work / name, device="cpu", precision="bf16", threads=1)
            gold = runs.read(self.data, "phee", "dev")
            list(tagger.fill(gold[-4:]))
            began = time.process_time()
            events = sum(len(each.frames) for each in tagger.fill(gold[:_TIMED]))
            return events / (time.process_time() - began)

        return stage(self.work, f"{name}-speed", runs.RUNS[name], work).result


def _f1(scores: Scores, measures: Iterable[str]) -> list[str]:
    return [f"{100 * scores[name].f1:.1f}" for name in measures]
