"""The span reader: every answer that a text gives to a question, or none."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee
from pathlib import Path

from askrel.errors import AskrelError
from askrel.rcmodel.card import READER, Card
from askrel.rcmodel.checkpoint import SHIPPED, Checkpoint
from askrel.rcmodel.decode import calibrated, coverage, decode, distinct, platt, vote
from askrel.rcmodel.runtime import Runtime, load_runtime
from askrel.rcmodel.windows import Window
from askrel.records import Span

FLOOR = 0.05
"""Answers less likely than this take no part in a vote, and are not kept as candidates."""

_RIVALS = 0.01  # The least probability at which a span counts in calibration.
_CHUNK = 200_000  # Characters of questions and texts in hand at a time.


class Reader:
    """Reads with askrel's own model, or with `model`: an extractive QA checkpoint's hub name or folder.

    `device` and `precision` default to fp16 on a GPU and int8 on a CPU; `threads` to every core.
    """

    device: str | None = None
    threads: int | None = None
    english_only = False

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        device: str | None = None,
        precision: str | None = None,
        threads: int | None = None,
    ) -> None:
        checkpoint = Checkpoint.find(model or SHIPPED / "reader")
        if checkpoint.task != READER:
            raise AskrelError(f"{model} is a {checkpoint.task}, which answers no questions. Give a reader.")
        runtime = load_runtime(checkpoint, device=device, precision=precision, threads=threads)
        self._assemble(runtime, checkpoint.card, checkpoint.digest)
        self.device, self.threads = device, threads
        self.english_only = SHIPPED.resolve() in (checkpoint.trained or checkpoint.base).parents

    @classmethod
    def from_runtime(cls, runtime: Runtime) -> "Reader":
        """A reader over a network that is already in memory, such as one in training."""
        reader = cls.__new__(cls)
        reader._assemble(runtime, None, "")
        return reader

    def _assemble(self, runtime: Runtime, card: Card | None, digest: str) -> None:
        card = card or Card(base="", base_digest="")
        self.runtime = runtime
        self.threshold = card.threshold
        self.calibration = card.calibration
        self.relations_seen = frozenset(card.relations_seen)
        self.fingerprint = f"{digest[:24]} {runtime.precision} {card.calibration and list(card.calibration)}"

    def ask(self, question: str, text: str) -> list[Span]:
        """The answers, best first; `[]` is the null answer."""
        return next(self.read([(question, text)]))

    def read(self, pairs: Iterable[tuple[str, str]], *, floor: float | None = None) -> Iterator[list[Span]]:
        """`ask` for each (question, text), lazily. `floor` replaces the reader's threshold."""
        floor = self.threshold if floor is None else floor
        for windows in self._decoded(pairs, min(floor, _RIVALS) if self.calibration else floor):
            scored = (
                calibrated(spans, *self.calibration) if self.calibration else spans for spans in windows
            )
            yield distinct(span for spans in scored for span in spans if span.score >= floor)

    def vote(
        self, items: Iterable[tuple[Sequence[str], str]], *, floor: float | None = None
    ) -> Iterator[list[Span]]:
        """The question ensemble for each (questions, text), lazily."""
        floor = self.threshold if floor is None else floor
        ahead, behind = tee(items)
        pairs = ((question, text) for questions, text in ahead for question in questions)
        answers = self.read(pairs, floor=min(floor, FLOOR))
        for questions, _ in behind:
            yield [span for span in vote(list(islice(answers, len(questions)))) if span.score >= floor]

    def spans(self, pairs: Iterable[tuple[str, str]], *, floor: float) -> Iterator[list[Span]]:
        """Every span to which the network gives `floor` or more, rival boundaries and repeats included."""
        return ([span for spans in windows for span in spans] for windows in self._decoded(pairs, floor))

    def weigh(self, claims: Iterable[tuple[str, str, tuple[int, int]]]) -> Iterator[float]:
        """For each (question, text, place), the probability that an answer stands at that place, lazily."""
        claims, cut = iter(claims), self.runtime.cutter.windows
        while chunk := list(islice(claims, 1024)):
            held = [
                [w for w in cut(question, text) if w.offsets[0, 0] < end and start < w.offsets[-1, 1]]
                for question, text, (start, end) in chunk
            ]
            logits = self.runtime.run(window for windows in held for window in windows)
            for (_, _, place), windows in zip(chunk, held, strict=True):
                chance = max((coverage(window, next(logits), *place) for window in windows), default=0.0)
                yield platt(chance, *self.calibration or (1.0, 0.0))

    def _decoded(self, pairs: Iterable[tuple[str, str]], floor: float) -> Iterator[list[list[Span]]]:
        """For each pair, the spans of each of its windows."""
        pairs = iter(pairs)
        while True:
            chunk: list[tuple[str, list[Window]]] = []
            logits = self.runtime.run(self._cut(pairs, chunk))  # The network starts on the first window cut.
            if not chunk:
                return
            for text, windows in chunk:
                yield [decode(text, window, next(logits), floor=floor) for window in windows]

    def _cut(
        self, pairs: Iterator[tuple[str, str]], chunk: list[tuple[str, list[Window]]]
    ) -> Iterator[Window]:
        """The windows of the next few pairs, which are noted in `chunk`."""
        size = 0
        for question, text in pairs:
            if not question.strip():
                raise AskrelError("The question is empty. Give one, such as 'Where did Turing study?'.")
            windows = list(self.runtime.cutter.windows(question, text))
            chunk.append((text, windows))
            yield from windows
            if (size := size + len(question) + len(text)) > _CHUNK:
                return
