"""Reading on Ray Data: on a Ray that is started here for the job, or on a cluster."""

from __future__ import annotations

import logging
import os
import pickle
import signal
import socket
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any
from unittest.mock import patch
from urllib.parse import urlsplit

from askrel import extras
from askrel.errors import AskrelError
from askrel.extract.workers import ATTEMPTS, Build, batches, kept_dying, read_batch, unpacked
from askrel.rcmodel.runtime import cores
from askrel.records import Document, Fact

if TYPE_CHECKING:
    from askrel.extract.extractor import Job

ROUND = 2000
"""Batches in one dataset. The documents come from this process, so this bounds its memory."""


def check(address: str | None) -> None:
    """Refuse at once what Ray would refuse after minutes of retries."""
    extras.require("ray")
    if address in (None, "auto"):
        return
    try:
        parts = urlsplit(f"//{address}")
        if not (parts.hostname and parts.port) or parts.path:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), timeout=5).close()
    except ValueError:
        raise AskrelError(
            f"{address!r} is not a Ray address. Give the head node's HOST:PORT, or auto; Ray Data cannot"
            " use ray://."
        ) from None
    except OSError as error:
        raise AskrelError(f"No Ray answers at {address} ({error}). Check it with `ray status`.") from None


@contextmanager
def session(address: str | None, *, workers: int | None = None) -> Iterator[None]:
    """A connection to the cluster, or a private Ray on loopback; or the one that is already open."""
    import ray

    if ray.is_initialized():
        yield
        return
    options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    with ExitStack() as stack:
        if not address:
            # Despite its name, this is Ray's switch for staying on loopback. Each process reads it on import.
            stack.enter_context(patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"))
            stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            # With the dashboard and usage reporting off, its process would still ask the cloud providers'
            # metadata addresses where it runs. Ray has no option to leave it out.
            stack.enter_context(patch("ray._private.node.Node.start_api_server"))
            options |= {"num_cpus": workers or cores(), "object_store_memory": 512 << 20}
        stack.callback(ray.shutdown)
        handler = signal.getsignal(signal.SIGTERM)
        try:
            ray.init(address or "local", include_dashboard=False, **options)
        except Exception as error:  # Ray raises plain ones too.
            raise AskrelError(f"Ray could not be started or reached: {error}") from error
        with suppress(ValueError):  # Outside the main thread.
            if callable(handler):  # Ray has put its own in its place, which prints a native stack.
                signal.signal(signal.SIGTERM, handler)
        yield


def read_on_ray(
    build: Build,
    jobs: Iterable[Job],
    *,
    address: str | None = None,
    workers: int | None = None,
    gpu: bool = False,
) -> Iterator[tuple[Document, list[Fact]]]:
    """`Extractor.read` in at most `workers` Ray tasks at a time; by default, one for each CPU."""
    threads = max(1, cores() // workers) if workers and not address else 1
    coming = batches(jobs)
    with ExitStack() as stack:
        while work := list(islice(coming, ROUND)):
            stack.enter_context(session(address, workers=workers))  # Only once there is work.
            yield from _read_round(pickle.dumps(build), threads, work, workers=workers, gpu=gpu)


def _read_round(
    build: bytes, threads: int, work: list[list[Job]], *, workers: int | None, gpu: bool
) -> Iterator[tuple[Document, list[Fact]]]:
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    dataset = ray.data.from_items(
        [{"jobs": pickle.dumps(batch)} for batch in work], override_num_blocks=len(work)
    )
    dataset.context.enable_progress_bars = False
    dataset.context.execution_options.preserve_order = True
    with warnings.catch_warnings(action="ignore"):  # max_retries is deprecated, and its default is for ever.
        dataset = dataset.map(
            _read_row,
            fn_args=(build, threads),
            compute=ray.data.TaskPoolStrategy(size=workers),
            num_gpus=int(gpu),
            max_retries=ATTEMPTS - 1,
        )
    results = iter(dataset.iter_batches(batch_size=1, batch_format="pyarrow", prefetch_batches=0))
    for batch in work:
        try:
            found = pickle.loads(next(results)["found"][0].as_py())
        except (ray.exceptions.WorkerCrashedError, ray.exceptions.OutOfMemoryError):
            raise kept_dying(batch) from None
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise AskrelError(f"Ray failed at {batch[0][0].id}: {cause} Check the cluster.") from error
        yield from unpacked(batch, found)
    next(results, None)  # Lets Ray Data finish the run.


def _read_row(row: dict[str, bytes], build: bytes, threads: int) -> dict[str, bytes]:
    return {"found": pickle.dumps(read_batch(build, threads, pickle.loads(row["jobs"])))}
