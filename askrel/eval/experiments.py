"""The experiments of Levy et al. (2017): which system runs on which split, resumably and side by side."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random

from askrel.data_gen.split import Split, check_leaks, fact_key, plan_folds
from askrel.errors import AskrelError, OnError, OnProgress, raise_error
from askrel.eval.results import FILE, Result, Results
from askrel.eval.systems import SYSTEMS, Design, run
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.runtime import best_device, cores
from askrel.records import Example

__all__ = ["Design", "draw", "run_experiments"]

_ON_EVERY_SPLIT = ("multiple-templates", "untuned")
_Done = tuple[list[Result], str]


def draw(examples: Iterable[Example], limit: int, *, seed: int = 0) -> tuple[list[Example], int]:
    """One random row for each of at most `limit` random facts, and how many rows there were.

    Memory grows with `limit`, not with the rows.
    """
    random, count = Random(seed), 0
    salt, cutoff = random.getrandbits(64) | 1, 1 << 64
    kept: dict[int, tuple[float, Example]] = {}
    for example in examples:
        count += 1
        rank, lot = fact_key(example) * salt % (1 << 64), random.random()
        if example.relation and rank <= cutoff and lot >= kept.get(rank, (0.0,))[0]:
            kept[rank] = lot, example
        if len(kept) > 2 * limit:
            cutoff = sorted(kept)[limit - 1]
            kept = {rank: row for rank, row in kept.items() if rank <= cutoff}
    return [kept[rank][1] for rank in sorted(kept)[:limit]], count


def make_splits(
    examples: Sequence[Example], *, folds: int, seed: int, inverses: Mapping[str, str] | None = None
) -> dict[str, Split]:
    """By entity, by template, and the first `folds` of five by relation; each checked for leaks."""
    splits = {}
    for by, name, count in (
        ("relation", "relations-{}", 5),
        ("entity", "entities", 1),
        ("template", "templates", 1),
    ):
        for number, fold in enumerate(
            plan_folds(examples, by, folds=count, seed=seed, inverses=inverses)[:folds], 1
        ):
            splits[name.format(number)] = split = fold.take(examples)
            check_leaks(by, *split)
    return splits


def run_experiments(
    examples: Sequence[Example],
    out: Path,
    design: Design,
    *,
    folds: int = 3,
    skip: Collection[str] = (),
    inverses: Mapping[str, str] | None = None,
    jobs: int = 1,
    on_error: OnError = raise_error,
    on_progress: OnProgress | None = None,
) -> Results:
    """Do the runs that `out` has no results of yet, saving each as it ends."""
    if unknown := set(skip) - set(SYSTEMS):
        raise AskrelError(f"no system is called {min(unknown)!r}. Choose among {', '.join(SYSTEMS)}.")
    splits = make_splits(examples, folds=folds, seed=design.seed, inverses=inverses)
    results = _opened(out, examples, design)
    tasks = {
        name: partial(_timed, system, test, split, design, out / "models" / name)
        for system in SYSTEMS
        for test, split in splits.items()
        if system in _ON_EVERY_SPLIT or test == "relations-1" or (system == "random-entity" and "-" in test)
        if system not in skip and (name := f"{test}.{system}") not in results.runs
    }
    crashes = []
    for done, (name, finish) in enumerate(_in_turn(tasks, jobs)):
        if on_progress:
            on_progress(done, len(tasks))
        try:
            results.runs[name], results.timings[name] = finish()
        except AskrelError as error:
            on_error(AskrelError(f"run {name}: {error}"))
        except Exception as error:  # Such as a GPU out of memory. The other runs are still worth saving.
            error.add_note(f"in run {name}")
            crashes.append(error)
        else:
            results.save(out)
    if crashes:
        raise crashes[0]
    return results


def _opened(out: Path, examples: Sequence[Example], design: Design) -> Results:
    """The folder's results so far, if they are of the same rows, weights and settings."""
    digest = hashlib.sha256()
    for row in examples:
        digest.update("\t".join([row.relation, row.question, row.text, *row.answers, "\n"]).encode())
    settings = {
        "rows": len(examples),
        "data": digest.hexdigest(),
        "base": Checkpoint.find(design.base).base_digest,
        "epochs": design.epochs,
        "seed": design.seed,
    }
    if (out / FILE).exists():
        results = Results.load(out)
        if changed := [key for key in settings if results.settings.get(key) != settings[key]]:
            raise AskrelError(
                f"{out}: holds results with other {' and '.join(changed)}. Name another folder."
            )
        return results
    out.mkdir(parents=True, exist_ok=True)
    results = Results(settings, Path(design.base).name)
    results.save(out)
    return results


def _in_turn(tasks: dict[str, partial[_Done]], jobs: int) -> Iterator[tuple[str, Callable[[], _Done]]]:
    """Each task's name, with a function that gives its result."""
    if jobs == 1:
        yield from tasks.items()
        return
    import torch

    share = partial(torch.set_num_threads, max(1, cores() // jobs))
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), initializer=share)  # CUDA cannot be forked.
    try:
        names = {pool.submit(task): name for name, task in tasks.items()}
        yield from ((names[future], future.result) for future in as_completed(names))
    finally:
        pool.shutdown(cancel_futures=True)


def _timed(system: str, test: str, split: Split, design: Design, folder: Path) -> _Done:
    import torch

    start, device = time.monotonic(), design.device or best_device()
    results = run(system, test, split, design, folder)
    hardware = torch.cuda.get_device_name(device) if device.startswith("cuda") else device
    return results, f"{time.monotonic() - start:.0f} s on {hardware}"
