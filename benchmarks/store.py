"""What the store itself costs, with made-up candidates in place of a model.

python -m benchmarks.store --documents 500 5000
"""

import argparse
import random
import resource
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

from askrel import Document, Evidence, Fact, KnowledgeBase, Relation, Schema

RELATIONS = 12
CANDIDATES = 3  # For each document and relation.


class MadeUp:
    """Scores are mostly low and a few names are common, as in real collections."""

    names = None
    threshold = 0.5

    def __init__(self, relations: int, entities: int) -> None:
        self.entities = entities
        self.schema = Schema(
            Relation(f"r{n}", "What of {x}?", symmetric=n == 0, many=n % 3 != 1) for n in range(relations)
        )

    def fingerprint(self, relation: str) -> str:
        return relation

    def read(self, jobs):
        for document, relations in jobs:
            yield document, [fact for name in relations for fact in self._candidates(document, name)]

    def _candidates(self, document: Document, relation: str):
        rng = random.Random(document.id + relation)
        for _ in range(CANDIDATES):
            subject, object = (f"Name {int(self.entities * rng.random() ** 3)}" for _ in "so")
            score = 0.05 + 0.95 * rng.random() ** 2
            sentence = f"{subject} and {object} {rng.randbytes(60).hex()}"
            evidence = Evidence(document.id, sentence, 0, "What of it?", 0, 6, 11, 17, score)
            yield Fact(document.id, subject, relation, object, score, (evidence,))


def measure(size: int, path: Path) -> dict[str, str]:
    figures = {}

    def timed(label, work):
        start = time.perf_counter()
        work()
        figures[label] = f"{time.perf_counter() - start:.3f} s"

    def add(count, relations):
        documents = (Document(f"d{n}", f"Report {n}. " * 300) for n in range(count))
        base.add(documents, MadeUp(relations, 4 * size))

    base = KnowledgeBase(path)
    timed("first run", lambda: add(size, RELATIONS))
    timed("same run again", lambda: add(size, RELATIONS))
    timed("100 more documents, one more relation", lambda: add(size + 100, RELATIONS + 1))
    timed("all facts", lambda: deque(base.facts(), 0))
    timed("look-up by subject", lambda: list(base.facts(subject="Name 300", relation="r1")))
    timed("look-up by object", lambda: list(base.facts(object="Name 300")))
    fact = next(base.facts(relation="r2"))
    timed("reject", lambda: base.reject(fact.subject, fact.relation, fact.object))
    timed("new threshold", lambda: base.set_threshold(0.6))
    timed("merge", lambda: base.merge("Name 0", "Name 1"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return figures | {"file": f"{path.stat().st_size / 1e6:.0f} MB", "peak memory": f"{peak:.0f} MB"}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, nargs="+", default=[500, 5000])
    sizes = sorted(parser.parse_args().documents)
    with tempfile.TemporaryDirectory() as folder:
        columns = [measure(size, Path(folder, f"{size}.db")) for size in sizes]
    print("| Documents |", " | ".join(f"{size:,}" for size in sizes), "|")
    for label in columns[0]:
        print(f"| {label} |", " | ".join(column[label] for column in columns), "|")
