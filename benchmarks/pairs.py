"""Marked pairs and bags, on small and large inputs: `python -m benchmarks.pairs SHARED [CLASSIFIER]`."""

import sys
import tempfile
from pathlib import Path

from askrel import BagScorer, Classifier, Schema, TrainedClassifier
from askrel.data_gen.bags import read_bags
from askrel.data_gen.corpora.semeval import read_pairs
from benchmarks.timing import ASKREL, run, timed

RELATIONS = ("educated_at", "place_of_birth")


def main(folder: Path, shared: str, trained: str | None = None) -> None:
    schema, zero_shot = Schema.builtin(*RELATIONS), ("--relations", ",".join(RELATIONS))
    pairs = (Path(shared) / "data/semeval2010/TRAIN_FILE.TXT").read_text("utf-8").splitlines()[::4]
    bags = (Path(shared) / "data/gids/dev.tsv").read_text("utf-8").splitlines()
    jobs = [
        ("classify", pairs, read_pairs, Classifier(schema), zero_shot),
        ("bags", bags, read_bags, BagScorer(schema), zero_shot),
    ]
    if trained:
        jobs.append(("classify", pairs, read_pairs, TrainedClassifier.load(trained), ("--model", trained)))
    for command, lines, read, judge, options in jobs:
        for count in (1, 50, 500):
            (path := folder / "rows.tsv").write_text("\n".join(lines[:count]), "utf-8")
            seconds = timed(lambda j=judge, r=read, p=path: list(j.stream(r(p))))[1]
            cost = run(*ASKREL, command, path, *options)
            print(
                f"{command} {options[0]}, {count} rows: {cost}; in Python, loaded: {seconds:.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
