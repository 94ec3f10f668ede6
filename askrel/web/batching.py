"""One thread runs the models. Requests that wait for the same work go to it in one call."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

MAX_WAITING = 128

Item = TypeVar("Item")
Result = TypeVar("Result")


class QueueFull(Exception):
    """Too many requests are waiting."""


@dataclass
class _Job:
    work: Callable[[Sequence[Any]], Iterable[Any]]
    item: Any
    future: Future[Any] = field(default_factory=Future)


class Batcher:
    """Nothing waits for a batch to fill: a batch is whatever arrived while the last one ran."""

    def __init__(self, *, max_waiting: int = MAX_WAITING) -> None:
        self.max_waiting = max_waiting
        self._waiting: list[_Job] = []
        self._lock = threading.Lock()
        self._running = False

    def submit(self, work: Callable[[Sequence[Item]], Iterable[Result]], item: Item) -> Future[Result]:
        """`work` gives one result for each item, in order. Items whose `work` is equal share a call."""
        job = _Job(work, item)
        with self._lock:
            if len(self._waiting) >= self.max_waiting:
                raise QueueFull
            self._waiting.append(job)
            if not self._running:
                threading.Thread(target=self._drain, daemon=True).start()
                self._running = True
        return job.future

    async def run(self, work: Callable[[Sequence[Item]], Iterable[Result]], item: Item) -> Result:
        return await asyncio.wrap_future(self.submit(work, item))

    async def call(self, function: Callable[[], Result]) -> Result:
        """For work that has nothing to share."""
        return await self.run(lambda _: [function()], None)

    def _drain(self) -> None:
        while batch := self._take():
            _finish([job for job in batch if job.future.set_running_or_notify_cancel()])

    def _take(self) -> list[_Job]:
        """The oldest job, and those that can go with it."""
        with self._lock:
            waiting, self._waiting = self._waiting, []
            batch: list[_Job] = []
            for job in waiting:
                (batch if job.work == waiting[0].work else self._waiting).append(job)
            self._running = bool(batch)
            return batch


def _finish(batch: list[_Job]) -> None:
    try:
        results = batch[0].work([job.item for job in batch]) if batch else ()
        for job, result in zip(batch, results, strict=True):
            job.future.set_result(result)
    except BaseException as error:  # A panic in a Rust library is no Exception, and must not end the thread.
        left = [job for job in batch if not job.future.done()]
        for job in left:
            if len(batch) == 1:
                job.future.set_exception(error)
            else:  # One request's fault is not the others'.
                _finish([job])
