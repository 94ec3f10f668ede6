"""Reading in several processes of this machine, in order and in bounded memory."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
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

Outcome = list[list[Fact]] | Exception
"""The candidates of each job in a batch, or what stopped the reading."""


def batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch, size = [], 0
    for job in jobs:
        batch.append(job)
        if (size := size + len(job[0].text) + 100) >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def read_batch(build: bytes, threads: int, batch: list[Job]) -> Outcome:
    """A worker's task. `build` is a pickled `Build`."""
    try:
        return [candidates for _, candidates in _extractor(build, threads).read(batch)]
    except Exception as error:
        return error


@lru_cache(maxsize=1)
def _extractor(build: bytes, threads: int) -> Extractor:
    return pickle.loads(build)(threads)


def unpacked(batch: list[Job], outcome: Outcome) -> Iterator[tuple[Document, list[Fact]]]:
    if isinstance(outcome, Exception):
        raise outcome
    return zip((document for document, _ in batch), outcome, strict=True)


def kept_dying(batch: list[Job]) -> AskrelError:
    return AskrelError(
        f"Workers died {ATTEMPTS} times at or after {batch[0][0].id}, probably for lack of memory."
        " Use fewer workers."
    )


def read_in_processes(
    build: Build, jobs: Iterable[Job], *, workers: int
) -> Iterator[tuple[Document, list[Fact]]]:
    """`Extractor.read` in `workers` processes, which share the cores. They start when there is work.

    Each has its own thread and pipe: a `ProcessPoolExecutor` can neither stop a task nor lose a worker.
    """
    task = pickle.dumps(build), max(1, cores() // workers)
    lifeline, held = multiprocessing.Pipe(duplex=False)
    own = threading.local()

    def read(batch: list[Job]) -> Outcome:
        for _ in range(ATTEMPTS):
            if not held.closed:
                own.pipe = getattr(own, "pipe", None) or _start(lifeline, *task)
                with suppress(EOFError, OSError):
                    own.pipe.send(batch)
                    return own.pipe.recv()
                own.pipe = None
        return kept_dying(batch)

    with lifeline, ThreadPoolExecutor(workers) as pool, held:
        coming = ((batch, pool.submit(read, batch)) for batch in batches(jobs))
        window = deque(islice(coming, 4 * workers))
        while window:
            batch, future = window.popleft()
            yield from unpacked(batch, future.result())
            window.extend(islice(coming, 1))


def _start(lifeline: Connection, build: bytes, threads: int) -> Connection:
    if os.name == "posix":  # Ctrl-C is the parent's business. A worker inherits this thread's mask.
        resource_tracker.ensure_running()  # Or starting it would undo the mask.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    ours, theirs = multiprocessing.Pipe()
    with theirs:
        arguments = theirs, lifeline, build, threads
        multiprocessing.get_context("spawn").Process(target=_work, args=arguments, daemon=True).start()
    return ours


def _work(pipe: Connection, lifeline: Connection, build: bytes, threads: int) -> None:
    """Ends as soon as the parent lets go of the lifeline, or is killed."""

    def watch() -> None:
        lifeline.poll(None)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
    with suppress(EOFError, OSError, KeyboardInterrupt):
        while True:
            pipe.send(read_batch(build, threads, pipe.recv()))
