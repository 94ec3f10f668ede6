"""Writing splits as folders of examples."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from askrel.data_gen.split import LEFT_OUT, PARTS, Fold, check_leaks, plan_folds
from askrel.data_gen.storage import (
    check_rereadable,
    read_examples,
    read_inverses,
    replacing_folder,
    write_manifest,
    writing_examples,
)
from askrel.errors import AskrelError, OnError, OnProgress, raise_error
from askrel.records import Example


def write_split(
    paths: Sequence[str | Path],
    out: str | Path,
    by: str,
    *,
    folds: int = 1,
    seed: int = 0,
    train_only: Sequence[str | Path] = (),
    on_error: OnError = raise_error,
    on_progress: OnProgress | None = None,
) -> list[Fold]:
    """Write train, dev and test under `out`, or under its fold-1, fold-2…, and check them as written."""

    def rows(paths: Sequence[str | Path], on_error: OnError) -> Iterator[Example]:
        return chain.from_iterable(read_examples(path, on_error=on_error) for path in paths)

    for path in (*paths, *train_only):
        check_rereadable(path)
        if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(out)):
            raise AskrelError(f"{out}: the split would replace its own input. Name another folder.")
    with replacing_folder(out) as root:
        planned = plan_folds(
            rows(paths, on_error),
            by,
            folds=folds,
            seed=seed,
            train_only=rows(train_only, on_error),
            inverses=read_inverses([*paths, *train_only]),
        )
        folders = [root / f"fold-{number + 1}" for number in range(folds)] if folds > 1 else [root]
        with ExitStack() as stack:
            adders = [
                [stack.enter_context(writing_examples(folder / part)) for part in PARTS] for folder in folders
            ]
            for index, example in enumerate(rows([*paths, *train_only], lambda error: None)):
                for fold, adds in zip(planned, adders, strict=True):
                    if (part := fold.parts[index]) != LEFT_OUT:
                        adds[part](example)
                if on_progress and index % 1000 == 0:
                    on_progress(index, len(planned[0].parts))
        for fold, folder in zip(planned, folders, strict=True):
            check_leaks(by, *(read_examples(folder / part) for part in PARTS))
            facts = {"held_out": fold.held_out, "too_few_templates": fold.too_few_templates}
            write_manifest(folder, {"split_by": by, "seed": seed, "left_out": fold.left_out, **facts})
    return planned
