"""Zero-shot classification on FewRel: choose among 5, 10 or 15 relations that the reader has never seen."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, pstdev

from askrel.data_gen.corpora.fewrel import read_fewrel
from askrel.errors import AskrelError, OnProgress
from askrel.eval.semeval import macro_f1_on
from askrel.extract.classifier import Classifier
from askrel.marks import directed
from askrel.querify.schema import Schema
from askrel.rcmodel.reader import Reader
from askrel.records import Pair

SCHEMA = Path(__file__).with_suffix(".toml")
ROWS = 100
"""For each relation."""
WAYS = (5, 10, 15)
DRAWS = 100


def zero_shot(folder: Path, on_progress: OnProgress) -> dict[int, tuple[float, float]]:
    """For each of `WAYS`, the mean and the standard deviation of macro F1 over draws of the relations."""
    schema, reader = Schema.load(SCHEMA), Reader()
    names = {each.wikidata: name for name, each in schema.relations.items() if each.wikidata}
    if seen := reader.relations_seen.intersection(names):
        raise AskrelError(
            f"The reader was trained on {', '.join(sorted(seen))}, so the test is not zero-shot."
        )
    pairs, scores = sample(folder, names), []
    for row in Classifier(schema, reader, relations=names.values(), either_way=False).scores(pairs):
        scores.append(row)
        on_progress(len(scores), len(pairs))
    return {ways: among(ways, pairs, scores) for ways in WAYS}


def sample(folder: Path, names: Mapping[str, str]) -> list[Pair]:
    """`ROWS` different pairs of each relation, with the head as e1."""
    found: dict[str, dict[Pair, None]] = defaultdict(dict)
    for path in sorted(folder.glob("*.json.gz")):
        for row in read_fewrel(path):
            if name := names.get(row.triples[0].wikidata):
                head, tail = (entity.mentions[0] for entity in row.entities)
                found[name][Pair(row.text, head, tail, label=directed(name, backward=False))] = None
    if short := [name for name in names.values() if len(found[name]) < ROWS]:
        raise AskrelError(f"{folder}: under {ROWS} rows of {short[0]}. Give all of FewRel's .json.gz files.")
    return [pair for name in names.values() for pair in random.Random(0).sample(list(found[name]), ROWS)]


def among(ways: int, pairs: Sequence[Pair], scores: Sequence[Mapping[str, float]]) -> tuple[float, float]:
    rng, results = random.Random(0), []
    for _ in range(DRAWS):
        labels = rng.sample(sorted(scores[0]), ways)
        kept = [index for index, pair in enumerate(pairs) if pair.label in labels]
        chosen = [max(labels, key=scores[index].__getitem__) for index in kept]
        results.append(macro_f1_on([pairs[index] for index in kept])(chosen))
    return fmean(results), pstdev(results)
