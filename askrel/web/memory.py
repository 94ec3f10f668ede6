"""Models that remember what they have read, so that editing one question reads only that question again."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from copy import copy
from typing import TypeVar

from askrel.extract.scout import Scout
from askrel.rcmodel.decode import Floats
from askrel.rcmodel.reader import Reader
from askrel.rcmodel.runtime import Runtime
from askrel.rcmodel.windows import Window

MAX_BYTES = 100_000_000

Model = TypeVar("Model", Reader, Scout)


def remembering(model: Model) -> Model:
    """The same model, on the same weights, with a memory of its own. It is for one thread."""
    twin = copy(model)
    twin.runtime = RememberingRuntime(model.runtime)
    return twin


class RememberingRuntime:
    """Keeps the outputs of the windows that were used last."""

    def __init__(self, runtime: Runtime, *, max_bytes: int = MAX_BYTES) -> None:
        self.cutter, self.precision = runtime.cutter, runtime.precision
        self._runtime = runtime
        self._outputs: OrderedDict[bytes, Floats] = OrderedDict()
        self._room = max_bytes

    def run(self, windows: Iterable[Window]) -> Iterator[Floats]:
        keys: list[bytes] = []
        new: dict[bytes, None] = {}

        def unread() -> Iterator[Window]:
            for window in windows:
                keys.append(key := window.ids.tobytes())
                if key not in self._outputs and key not in new:
                    new[key] = None
                    yield window

        outputs = self._runtime.run(unread())
        for key, output in zip(new, outputs, strict=True):
            self._outputs[key] = output.copy()  # A view would keep its whole batch alive.
            self._room -= len(key) + output.nbytes
        found = [self._outputs[key] for key in keys]
        for key in keys:
            self._outputs.move_to_end(key)
        while self._room < 0:
            key, output = self._outputs.popitem(last=False)
            self._room += len(key) + output.nbytes
        return iter(found)
