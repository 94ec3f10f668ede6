"""Folders of examples, and one reader for every file of examples.

A folder holds `examples.parquet`, which `datasets.load_dataset` opens, and `askrel.json` with the format's
version and the counts.
"""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from askrel import files
from askrel.data_gen.corpora.parsing import read_json
from askrel.data_gen.corpora.squad import read_squad
from askrel.data_gen.corpora.uw import read_uw
from askrel.errors import AskrelError, OnError, raise_error
from askrel.records import Example

VERSION = 1
MANIFEST = "askrel.json"
_TABLE = "examples.parquet"
CONTENTS = (MANIFEST, _TABLE, ".DS_Store")
_LISTS = {"answers": "string", "starts": "int32", "scores": "float64"}
_BATCH = 5000
_COLUMNS = [field.name for field in fields(Example)]


def read_examples(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[Example]:
    """Stream UW rows, a SQuAD file (.json), or a folder that `generate` or `split` wrote."""
    if Path(path).is_dir():
        return _read_folder(Path(path))
    return (read_squad if files.suffix(path) == ".json" else read_uw)(path, on_error=on_error)


def check_rereadable(path: str | Path) -> None:
    """Refuse stdin and pipes, which the second reading would find empty."""
    if str(path) == "-" or Path(path).is_fifo() or Path(path).is_char_device():
        raise AskrelError(f"{files.label(path)}: a pipe cannot be read twice. Save it and name the file.")


def read_inverses(paths: Iterable[str | Path]) -> dict[str, str]:
    """The relations that the schemas behind these folders declare to be each other's inverses."""
    inverses: dict[str, str] = {}
    for manifest in filter(Path.is_file, (Path(path) / MANIFEST for path in paths)):
        with files.parsing(manifest, "manifest"):
            declared = read_json(manifest, "manifest", dict).get("inverses", {})
            inverses |= {name: other.strip() for name, other in declared.items()}
    return inverses


def _read_folder(folder: Path) -> Iterator[Example]:
    if not (folder / MANIFEST).is_file() or not (folder / _TABLE).is_file():
        inner = sorted(folder.glob(f"*/{_TABLE}")) or sorted(folder.glob(f"*/*/{_TABLE}"))
        remedy = f"Name one, such as {inner[0].parent}" if inner else "Make one with `askrel generate`"
        raise AskrelError(f"{folder}: not a folder of examples. {remedy}.")
    import pyarrow.parquet

    if (version := read_json(folder / MANIFEST, "manifest", dict).get("version")) != VERSION:
        raise AskrelError(
            f"{folder}: format {version!r}, but this askrel reads {VERSION}. Generate it again."
        )
    with files.parsing(folder / _TABLE, "Parquet"), (folder / _TABLE).open("rb") as file:
        for batch in pyarrow.parquet.ParquetFile(file, pre_buffer=False).iter_batches(_BATCH):
            columns = batch.to_pydict()
            for name in _LISTS:
                columns[name] = map(tuple, columns[name])
            yield from map(Example, *(columns[name] for name in _COLUMNS))


@contextmanager
def writing_examples(folder: Path) -> Iterator[Callable[[Example], None]]:
    """A function that adds an example to a new folder. Few are held in memory."""
    from datasets import Features, List, Value
    from datasets.arrow_writer import ParquetWriter

    lists = {name: List(Value(kind)) for name, kind in _LISTS.items()}
    features = Features(dict.fromkeys(_COLUMNS, Value("string")) | lists)
    folder.mkdir(parents=True, exist_ok=True)
    kinds: Counter[str] = Counter()
    batch: list[Example] = []

    def flush() -> None:
        kinds.update(example.kind for example in batch)
        writer.write_batch({name: [getattr(example, name) for example in batch] for name in _COLUMNS})
        batch.clear()

    def add(example: Example) -> None:
        batch.append(example)
        if len(batch) == _BATCH:
            flush()

    with ParquetWriter(features=features, path=str(folder / _TABLE)) as writer:
        yield add
        flush()
        writer.finalize()
    write_manifest(folder, {"examples": dict(kinds)})


def write_examples(examples: Iterable[Example], folder: Path) -> Counter[str]:
    """Stream examples into a new folder, and count them by kind."""
    with writing_examples(folder) as add:
        for example in examples:
            add(example)
    return Counter(read_json(folder / MANIFEST, "manifest", dict)["examples"])


def write_manifest(folder: Path, facts: Mapping[str, Any]) -> None:
    with files.replacing(folder / MANIFEST) as file:
        json.dump({"version": VERSION, **facts}, file, indent=2, ensure_ascii=False)


@contextmanager
def replacing_folder(path: str | Path) -> Iterator[Path]:
    """An empty folder that takes the place of `path` if the block succeeds.

    Only a folder that holds nothing but askrel's examples is replaced.
    """
    target = Path(os.path.realpath(path))
    if target == Path.cwd() or os.path.ismount(target):
        raise AskrelError(f"{path}: this folder is in use and cannot be replaced. Name a new one inside it.")
    if os.path.lexists(target) and not _holds_only_examples(target):
        raise AskrelError(f"{path}: exists and holds something other than examples. Name a new folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with files.drafting(path) as (draft, _):
        draft.mkdir()
        yield draft
        old = draft.with_name("old")
        try:
            if target.exists():
                target.rename(old)
            draft.rename(target)
        finally:
            if old.exists() and not target.exists():  # Interrupted between the two.
                old.rename(target)


def _holds_only_examples(folder: Path) -> bool:
    return folder.is_dir() and all(
        item.name in CONTENTS or (item.is_dir() and not item.is_symlink()) for item in folder.rglob("*")
    )
