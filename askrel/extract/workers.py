"""Reading in several processes of this machine, in order and in bounded memory."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from askrel.errors import AskrelError
from askrel.rcmodel.runtime import cores
from askrel.records import Document, Fact

if TYPE_CHECKING:
    from askrel.extract.extractor import Extractor, Job

ATTEMPTS = 3
"""How many times a batch is tried if its worker dies."""
BATCH_CHARACTERS = 10_000

Build = Callable[[int], "Extractor"]
"""Makes a worker's extractor, given its number of threads. It must pickle."""


def batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch, size = [], 0
    for job in jobs:
        batch.append(job)
        if (size := size + len(job[0].text) + 100) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def read_batch(build: bytes, threads: int, batch: list[Job]) -> list[list[Fact]]:
    """A worker's task: each job's candidates. `build` is a pickled `Build`."""
    return [candidates for _, candidates in _extractor(build, threads).read(batch)]


@lru_cache(maxsize=1)
def _extractor(build: bytes, threads: int) -> Extractor:
    return pickle.loads(build)(threads)


def kept_dying(batch: list[Job]) -> AskrelError:
    return AskrelError(
        f"Workers died {ATTEMPTS} times at or after {batch[0][0].id}, probably for lack of memory."
        " Use fewer workers."
    )


def read_in_processes(
    build: Build, jobs: Iterable[Job], *, workers: int
) -> Iterator[tuple[Document, list[Fact]]]:
    """`Extractor.read` in `workers` processes, which share the cores. They start when there is work."""
    task = (read_batch, pickle.dumps(build), max(1, cores() // workers))
    coming = batches(jobs)
    window: deque[list[Job]] = deque()  # Handed out, and not yet given back to the caller.
    deaths = 0
    while True:
        futures: deque[Future[list[list[Fact]]]] = deque()
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
        try:
            while True:
                window.extend(islice(coming, 4 * workers - len(window)))
                if not window:
                    return
                futures.extend(pool.submit(*task, batch) for batch in islice(window, len(futures), None))
                found = futures.popleft().result()
                deaths = 0
                yield from zip((document for document, _ in window.popleft()), found, strict=True)
        except BrokenProcessPool:
            if (deaths := deaths + 1) == ATTEMPTS:
                raise kept_dying(window[0]) from None
        finally:
            pool.shutdown(wait=not window, cancel_futures=True)


def _follow_parent() -> None:
    """Stop without a word at Ctrl-C, and never outlive the parent, even if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
