"""The relater beside string matching, on held-out documents of the Second HAREM's golden collection."""

import random
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from askrel import files
from askrel.data_gen.corpora.harem import IDENTITY, Collection, HaremDocument, Link
from askrel.errors import AskrelError, OnProgress
from askrel.eval.markdown import table
from askrel.eval.metrics import Tally
from askrel.eval.rerelem import BASIC, score
from askrel.eval.stages import stage
from askrel.relate import learning
from askrel.relate.expansion import INCLUDES, PLACE, PLACE_OF
from askrel.relate.relater import RULES, THRESHOLDS, Relater
from askrel.text import find

COLLECTION = "harem/CDSegundoHAREMReRelEM.xml"
SEED = 0
SHOWN = ("identity", "inclusion", "placement", BASIC)
BASELINES = ("Equal names", "Equal and nested names")
TRAINED = "askrel, trained"

Documents = Sequence[HaremDocument]
System = Callable[[HaremDocument], HaremDocument]


def split(documents: Documents) -> tuple[Documents, Documents, Documents]:
    """Train, dev and test: about 60%, 15% and 25% of the documents, whatever their order."""
    shuffled = sorted(documents, key=lambda document: document.id)
    random.Random(SEED).shuffle(shuffled)
    first, second = round(0.59 * len(shuffled)), round(0.745 * len(shuffled))
    return shuffled[:first], shuffled[first:second], shuffled[second:]


def match_strings(document: HaremDocument, *, nested: bool = False) -> HaremDocument:
    """Equal names of one category are identical. With `nested`, a name also holds those that contain it."""
    first: dict[tuple[str, str], str] = {}
    links = []
    for mention in document.mentions:
        for category in mention.categories:
            key = document.text[mention.start : mention.end].casefold(), category
            if first.setdefault(key, mention.id) != mention.id:
                links.append(Link(mention.id, IDENTITY, first[key], category, category))
    for (name, category), id in first.items() if nested else ():
        for (longer, its_category), its_id in first.items():
            if name in longer and name != longer and any(find(name, longer)):
                if category == its_category:
                    relation = IDENTITY if category == "PESSOA" else INCLUDES
                    links.append(Link(id, relation, its_id, category, its_category))
                elif category == PLACE and its_category in ("ORGANIZACAO", "ACONTECIMENTO"):
                    links.append(Link(id, PLACE_OF, its_id, category, its_category))
    return replace(document, links=tuple(links))


def reproduce(data: Path, folder: Path, *, on_progress: OnProgress | None = None) -> str:
    """The dev and test tables in Markdown. The folder gets each part's gold and predicted files."""
    collection = Collection(data / COLLECTION)
    train, dev, test = split(collection.documents)
    if not (train and dev and test):
        raise AskrelError(f"{collection.name}: too few documents to split. Give the whole collection.")
    recipe = (zlib.crc32(repr(collection.documents).encode()), SEED, THRESHOLDS, RULES, learning.FREEDOM)
    parts = []
    for name, seen, held_out in [("dev", train, dev), ("test", [*train, *dev], test)]:
        work = partial(_measure, collection, seen, held_out, folder / name, on_progress)
        done = stage(folder, name, recipe, work)
        title = f"{name.title()}: {len(held_out)} documents, after training on {len(seen)}"
        parts += [
            table(f"{title} (P / R / F1)", ["System", *SHOWN], done.result["rows"]),
            "Trained, over the better baseline: {:+.1f} F1 (95% interval by documents: {:+.1f} to {:+.1f}). "
            "{:.1f} CPU minutes.".format(*done.result["gain"], done.minutes),
        ]
    with files.replacing(folder / "results.md") as file:
        file.write((results := "\n\n".join(parts)) + "\n")
    return results


def _measure(
    collection: Collection, seen: Documents, gold: Documents, folder: Path, on_progress: OnProgress | None
) -> dict[str, Any]:
    systems: dict[str, System] = {
        BASELINES[0]: match_strings,
        BASELINES[1]: partial(match_strings, nested=True),
        "askrel, untrained": Relater().relate,
        TRAINED: learning.learn(seen, on_progress=on_progress).relate,
    }
    predicted = {name: [system(replace(each, links=())) for each in gold] for name, system in systems.items()}
    folder.mkdir(exist_ok=True)
    collection.write(folder / "gold.xml", gold)
    collection.write(folder / "predicted.xml", predicted[TRAINED])
    scores = {
        name: [score([one], [other]).rows for one, other in zip(gold, answers, strict=True)]
        for name, answers in predicted.items()
    }
    rows = [[name, *(_cell(_total(each, type)) for type in SHOWN)] for name, each in scores.items()]
    baseline = max((scores[name] for name in BASELINES), key=lambda each: _total(each).f1)
    return {"rows": rows, "gain": _gain(scores[TRAINED], baseline)}


def _total(documents: Sequence[dict[str, Tally]], type: str = BASIC) -> Tally:
    return sum((rows[type] for rows in documents), Tally())


def _cell(tally: Tally) -> str:
    return " / ".join(f"{100 * share:.1f}" for share in (tally.precision, tally.recall, tally.f1))


def _gain(ours: Sequence[dict[str, Tally]], theirs: Sequence[dict[str, Tally]]) -> list[float]:
    """The difference in F1, and its interval by a paired bootstrap: a few long documents weigh much."""

    def difference(picks: Sequence[int]) -> float:
        return 100 * (_total([ours[at] for at in picks]).f1 - _total([theirs[at] for at in picks]).f1)

    every, draws = range(len(ours)), random.Random(SEED)
    samples = sorted(difference(draws.choices(every, k=len(every))) for _ in range(1000))
    return [difference(every), samples[24], samples[974]]
