"""The corpora, and how each tagger is trained."""

from dataclasses import dataclass, replace
from pathlib import Path

from askrel.data_gen.corpora.frames import read_conll04, read_mtop, read_phee
from askrel.errors import OnProgress
from askrel.eval.stages import stage
from askrel.rcmodel.priming import CONDITION, NONE, RELATIONSHIP
from askrel.rcmodel.tag_trainer import LEARNING_RATE, Method, train_tagger
from askrel.rcmodel.training import Settings
from askrel.records import Framed

LANGUAGES = ("en", "es", "fr", "de")

_CONLL04_WORDS = {
    "Peop": "Employer, home or victim of",
    "Org": "Where is the organization",
    "Loc": "Where is the place",
}
_PHEE_WORDS = {
    "Potential_therapeutic_event": "therapy",
    "Effect": "what effect?",
    "Subject": "which patients?",
    "Subject.Age": "how old?",
    "Subject.Disorder": "what other illness?",
    "Subject.Gender": "what sex?",
    "Subject.Population": "how many patients?",
    "Subject.Race": "what race?",
    "Treatment": "what treatment?",
    "Treatment.Disorder": "treated for what?",
    "Treatment.Dosage": "what dose?",
    "Treatment.Drug": "which drug?",
    "Treatment.Duration": "for how long?",
    "Treatment.Freq": "how often?",
    "Treatment.Route": "by what route?",
    "Treatment.Time_elapsed": "how long after?",
    "Combination.Drug": "which drugs combined?",
}


@dataclass(frozen=True)
class Run:
    corpus: str
    settings: Settings
    method: Method
    roles: bool = True
    """Without them, only the conditions are learnt."""


def _settings(base: str, frozen: int, epochs: float, rate: float = 7e-4) -> Settings:
    return Settings(base=base, rank=32, frozen=frozen, epochs=epochs, learning_rate=rate, batch_tokens=560)


def _phee(priming: str, epochs: float, *, split: int = 0) -> Run:
    negatives, rate = (0.25, 7e-4) if priming == RELATIONSHIP else (1.0, LEARNING_RATE)
    method = Method(priming=priming, split=split, conditions=0, negatives=negatives, wording=_PHEE_WORDS)
    return Run("phee", _settings(Settings.base, 1, epochs, rate), method)


RUNS = {
    "mtop": Run("mtop", _settings("FacebookAI/xlm-roberta-base", 4, 1.05), Method(conditions=0.2)),
    "mtop-again": Run(
        "mtop", replace(_settings("mtop", 4, 0.45), learning_rate=3e-4, seed=1), Method(conditions=0.4)
    ),
    "conll04": Run(
        "conll04",
        _settings("deepset/roberta-base-squad2", 4, 4),
        Method(conditions=1.6, negatives=0.55, wording=_CONLL04_WORDS),
    ),
    "phee-triggers": Run("phee", _settings(Settings.base, 1, 1, LEARNING_RATE), Method(), roles=False),
    "phee-none": _phee(NONE, 5),
    "phee-condition": _phee(CONDITION, 5),
    "phee-relationship": _phee(RELATIONSHIP, 0.35),
    "phee-split": _phee(RELATIONSHIP, 0.35, split=3),
}


def read(data: Path, corpus: str, part: str, *, language: str = "en", natural: bool = False) -> list[Framed]:
    """`part` is train, dev or test."""
    if corpus == "mtop":
        return list(read_mtop(data / corpus / f"{part}_{language}.txt.gz", natural=natural))
    if corpus == "phee":
        return list(read_phee(data / corpus / f"{part}.jsonl", natural=natural))
    return list(read_conll04(data / corpus / f"{part}.json", natural=natural))


def train(name: str, data: Path, work: Path, on_progress: OnProgress | None = None) -> float:
    """Train run `name` into `work / name`, unless that is done. Gives its CPU minutes.

    A base that names another run is trained first, and its minutes count too.
    """
    run = RUNS[name]
    base = run.settings.base
    before = train(base, data, work, on_progress) if base in RUNS else 0.0

    def fit() -> None:
        languages = ("en", *LANGUAGES) if run.corpus == "mtop" else ("en",)  # English is read twice.
        texts = [
            each for language in languages for each in read(data, run.corpus, "train", language=language)
        ]
        if not run.roles:
            texts = [Framed(each.text, tuple(replace(f, roles={}) for f in each.frames)) for each in texts]
        settings = replace(run.settings, base=str(work / base)) if base in RUNS else run.settings
        train_tagger(texts, work / name, settings=settings, method=run.method, on_progress=on_progress)

    return before + stage(work, f"{name}-training", run, fit).minutes
