"""Time and memory of `askrel extract` as its input grows: `python -m benchmarks.scale SHARED`."""

import json
import sys
import tempfile
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

from askrel.data_gen.corpora.docred import read_docred
from benchmarks.timing import ASKREL, run

RELATIONS = "place_of_birth,educated_at,founder"


def main(shared: Path, folder: Path) -> None:
    documents = list(read_docred(shared / "data/re-docred/dev_revised.json.gz"))
    sentences = [each.text[start:end] for each in documents for start, end in each.sentences]

    def extract(name: str, texts: Iterable[str], *options: object) -> None:
        with (folder / "in.jsonl").open("w") as file:
            file.writelines(json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts))
        print(
            f"{name}: {run(*ASKREL, 'extract', folder / 'in.jsonl', '--relations', RELATIONS, *options)}",
            flush=True,
        )

    run(*ASKREL, "extract", "--text", "Ada wrote.", "--relations", RELATIONS)  # Compiles, if need be.
    for count in (1, 2_000, 20_000):
        extract(f"{count:,} one-sentence documents", islice(cycle(sentences), count))
    for count in (100, 1_000):
        extract(f"{count:,} documents", (each.text for each in islice(cycle(documents), count)))
    whole = "\n\n".join(each.text for each in islice(cycle(documents), 1_000))
    for size in (100_000, 1_000_000):
        extract(f"one document of {size:,} characters", [whole[:size]])
    names = dict.fromkeys(e.name for each in documents for e in each.entities if e.type == "person")
    (folder / "names.txt").write_text("\n".join(islice(names, 500)), "utf-8")
    extract(
        "100 documents and 500 names",
        (each.text for each in documents[:100]),
        "--subjects",
        folder / "names.txt",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
