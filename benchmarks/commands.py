"""Each command on small and large inputs: `python -m benchmarks.commands SHARED`."""

import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from askrel import Extractor, Reader, Schema
from askrel.data_gen.corpora.uw import read_uw
from benchmarks.timing import ASKREL, run, timed

QUESTION = "Where did Turing study?"
FACT = "Alan Turing studied at Princeton University."


def main(shared: Path, folder: Path) -> None:
    lines = (shared / "data/uw/rows.tsv").read_text("utf-8").splitlines()
    words = " ".join(line.split("\t")[3] for line in lines[::7]).split()
    reader = Reader()
    extractor = Extractor(Schema.builtin("educated_at"), reader)

    def report(name: str, *command: object, library: float | None = None) -> None:
        python = "" if library is None else f"; in Python, loaded: {library:.3f} s"
        print(f"{name}: {run(*ASKREL, *command)}{python}", flush=True)

    def rows(count: int) -> Path:
        """Past the file's own rows, each copy has its own subjects and sentences."""
        cells = (line.split("\t") for line in islice(cycle(lines[:: 1 if count > 5000 else 5]), count))
        with (path := folder / f"rows-{count}.tsv").open("w", encoding="utf-8") as file:
            for number, (relation, template, subject, text, *answers) in enumerate(cells):
                copy = " I" * (number // len(lines))
                print(relation, template, subject + copy, text + copy, *answers, sep="\t", file=file)
        return path

    for count in (0, 2_000, 20_000):
        (path := folder / "text.txt").write_text(text := " ".join([*words[:count], FACT]), "utf-8")
        size = f"{len(text.split()):,} words"
        report(
            f"ask, {size}", "ask", QUESTION, path, library=timed(lambda t=text: reader.ask(QUESTION, t))[1]
        )
        seconds = timed(lambda t=text: extractor.extract(t))[1]
        report(f"extract, {size}", "extract", path, "--relations", "educated_at", library=seconds)
    for count in (1, 250, 2_500):
        pairs = [(row.question, row.text) for row in read_uw(rows(count))]
        report(
            f"evaluate, {count:,} rows",
            "evaluate",
            rows(count),
            library=timed(lambda p=pairs: list(reader.read(p)))[1],
        )
    for count in (100, 14_000, 140_000):
        report(f"generate, {count:,} rows", "generate", rows(count), "-o", folder / f"examples-{count}")
        report(
            f"split, {count:,} rows", "split", folder / f"examples-{count}", "-o", folder / f"split-{count}"
        )
    for count in (100, 1_000):
        report(f"train, {count:,} rows", "train", rows(count), "-o", folder / f"reader-{count}")
    store = folder / "kb.db"
    report(
        "extract --store, one sentence",
        "extract",
        "--text",
        FACT,
        "--relations",
        "educated_at",
        "--store",
        store,
    )
    for format in ("jsonl", "csv", "wide", "parquet", "turtle", "neo4j", "graphml", "html"):
        report(
            f"export {format}, one fact", "export", store, "--format", format, "-o", folder / f"out-{format}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
