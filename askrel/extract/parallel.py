"""An extractor that shares its reading among processes, and finds the facts that one process would."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from askrel.errors import AskrelError
from askrel.extract import cluster
from askrel.extract.extractor import Extractor, Job, load_models
from askrel.extract.subjects import Names
from askrel.extract.workers import read_in_processes
from askrel.querify.schema import Schema
from askrel.rcmodel.runtime import cores
from askrel.records import Document, Fact

MAX_WORKERS_PER_CORE = 4


class ParallelExtractor(Extractor):
    """Reads in `workers` processes, by default one for each core; with `ray` or a `ray_address`, on Ray Data.

    Each worker loads the models itself, so this takes the `Reader`'s options in place of a reader, and
    `tagger` is a folder.
    """

    def __init__(
        self,
        schema: Schema | None = None,
        *,
        workers: int | None = None,
        ray: bool = False,
        ray_address: str | None = None,
        model: str | Path | None = None,
        tagger: str | Path | None = None,
        device: str | None = None,
        precision: str | None = None,
        subjects: Names | None = None,
        threshold: float | None = None,
        screen: bool = True,
    ) -> None:
        most = MAX_WORKERS_PER_CORE * cores()
        if workers is not None and (workers < 1 or (workers > most and not ray_address)):
            raise AskrelError(f"{workers} workers cannot share {cores()} cores. Ask for 1 to {most}.")
        if ray or ray_address:
            cluster.check(ray_address)
            device = device or "cpu"
            self._read = partial(
                cluster.read_on_ray, address=ray_address, workers=workers, gpu=device.startswith("cuda")
            )
        else:
            self._read = partial(read_in_processes, workers=workers or cores())
        if model is not None and Path(model).exists():
            model = Path(model).resolve()
        if not (subjects is None or isinstance(subjects, Mapping | str)):
            subjects = list(subjects)
        # Loading here first fills the model cache once, and gives the fingerprints.
        models = partial(
            load_models, model, tagger and Path(tagger).resolve(), device=device, precision=precision
        )
        super().__init__(schema, **models(threads=1), subjects=subjects, threshold=threshold, screen=screen)
        self._build = partial(
            _build,
            schema,
            models,
            {"subjects": subjects, "screen": screen},
            _fingerprints(self),
        )

    def read(self, jobs: Iterable[Job]) -> Iterator[tuple[Document, list[Fact]]]:
        return self._read(self._build, jobs)


def _fingerprints(extractor: Extractor) -> list[str]:
    return [extractor.fingerprint(name) for name in extractor.schema.outputs]


def _build(
    schema: Schema | None,
    models: Callable[..., dict[str, Any]],
    extracting: dict[str, Any],
    expected: list[str],
    threads: int,
) -> Extractor:
    extractor = Extractor(schema, **models(threads=threads), **extracting)
    if _fingerprints(extractor) != expected:
        raise AskrelError("A worker has another askrel or model than this machine. Install the same on each.")
    return extractor
