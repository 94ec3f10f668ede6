"""A trained tagger: the frames that a text states, with their roles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from askrel.errors import AskrelError
from askrel.rcmodel import crf
from askrel.rcmodel.card import TAGGER
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.decode import Floats, overlap
from askrel.rcmodel.priming import HEAD, WIDTH, Inventory, Pass
from askrel.rcmodel.runtime import Runtime, load_runtime
from askrel.records import Frame, Framed, Span

THRESHOLD = 0.4
"""A span is worth keeping if its probability exceeds half the F1."""

_CHUNK = 32  # Texts in hand at a time.
_SUMMED = 0.01  # The least probability at which a span counts towards a link.

Found = list[tuple[str, Span]]


class Tagger:
    """Reads with a folder from `askrel train-tagger`. The options are the `Reader`'s."""

    def __init__(
        self,
        model: str | Path,
        *,
        device: str | None = None,
        precision: str | None = None,
        threads: int | None = None,
    ) -> None:
        checkpoint = Checkpoint.find(model)
        if not (checkpoint.trained and checkpoint.card and checkpoint.task == TAGGER):
            raise AskrelError(f"{model} is a {checkpoint.task}. Give a folder from `askrel train-tagger`.")
        try:
            self.inventory = Inventory(**checkpoint.card.details["inventory"])
            self._head = load_file(checkpoint.trained / HEAD)
        except (OSError, KeyError, TypeError, SafetensorError):
            raise AskrelError(
                f"{model}: {HEAD} or the card is damaged. Restore it, or train again."
            ) from None
        self.runtime: Runtime
        if self.inventory.split:
            from askrel.rcmodel.split import load_split

            self.runtime = load_split(
                checkpoint, self.inventory.split, device=device, precision=precision, threads=threads
            )
        else:
            self.runtime = load_runtime(checkpoint, device=device, precision=precision, threads=threads)
        self.threshold = THRESHOLD
        self.fingerprint = f"{checkpoint.digest[:24]} {self.runtime.precision}"

    def tag(self, text: str) -> tuple[Frame, ...]:
        """The frames of a text like those of training."""
        return next(self.read([text])).frames

    def read(self, texts: Iterable[str], *, floor: float | None = None) -> Iterator[Framed]:
        """`tag` for each text, lazily. `floor` replaces the tagger's threshold."""
        return self.fill(self.conditions(texts, floor=floor), floor=floor)

    def conditions(self, texts: Iterable[str], *, floor: float | None = None) -> Iterator[Framed]:
        """Each text with its triggers and its intent, as frames without roles."""
        floor, texts = self.threshold if floor is None else floor, iter(texts)
        while chunk := list(islice(texts, _CHUNK)):
            for text, scored in zip(chunk, self._scored([(text, None) for text in chunk]), strict=True):
                triggers = _disjoint(self._spans(text, scored, 0, floor)) if self.inventory.events else []
                frames = [Frame(name, span, score=span.score) for name, span in triggers]
                yield Framed(text, (*self._intent(scored), *frames))

    def fill(self, texts: Iterable[Framed], *, floor: float | None = None) -> Iterator[Framed]:
        """The same frames, with the roles that the tagger finds for them."""
        floor, texts = self.threshold if floor is None else floor, iter(texts)
        while chunk := list(islice(texts, _CHUNK)):
            scored = self._scored([(each.text, frame) for each in chunk for frame in each.frames])
            for each in chunk:
                filled = (replace(f, roles=self._roles(each, f, next(scored), floor)) for f in each.frames)
                yield Framed(each.text, tuple(filled))

    def _scored(self, jobs: Sequence[tuple[str, Frame | None]]) -> Iterator[list[tuple[Pass, Floats]]]:
        """For each text and condition, its passes with their scores `[words, outputs]`."""
        inventory, head = self.inventory, self._head
        groups = [list(inventory.passes(*job, self.runtime.cutter)) for job in jobs]
        outputs = self.runtime.run(each.window for group in groups for each in group)

        def scores(each: Pass) -> Floats:
            vectors, kind = each.pooling() @ next(outputs), inventory.kind(each)
            hidden = np.maximum(vectors[:-1, :WIDTH] + vectors[-1, WIDTH:] + head["kinds"][kind], 0)
            found = hidden @ head["output.weight"].T + head["output.bias"]
            found[:, : inventory.tags] += inventory.barred[kind]
            return found

        return ([(each, scores(each)) for each in group] for group in groups)

    def _spans(self, text: str, scored: Iterable[tuple[Pass, Floats]], chain: int, floor: float) -> Found:
        place, labels = self.inventory.chains[chain]
        found = []
        for each, scores in scored:
            window = each.window
            chunks = crf.chunks(
                scores[:, place], self._head["transitions"][place, place], max(floor, _SUMMED)
            )
            for (label, first, last), chance in chunks.items():
                # A span that touches a cut may go on beyond it: the next window reads it.
                if not ((window.cut_before and not first) or (window.cut_after and last == len(scores) - 1)):
                    start, end = int(window.offsets[first, 0]), int(window.offsets[last, 1])
                    found.append((each.role or labels[label], Span(text[start:end], start, end, chance)))
        return found

    def _intent(self, scored: Sequence[tuple[Pass, Floats]]) -> list[Frame]:
        if not (scored and self.inventory.intents):
            return []
        logits = np.concatenate([scores[:, self.inventory.tags :] for _, scores in scored]).mean(0)
        best, chance = int(logits.argmax()), float(1 / np.exp(logits - logits.max()).sum())
        return [Frame(self.inventory.intents[best - 1], score=chance)] if best else []

    def _roles(
        self, around: Framed, frame: Frame, scored: Sequence[tuple[Pass, Floats]], floor: float
    ) -> dict[str, tuple[Span, ...]]:
        links = self.inventory.links
        roles: dict[str, list[Span]] = {}
        for asked in dict.fromkeys(each.role for each, _ in scored):
            passes = [pair for pair in scored if pair[0].role == asked]
            for chain in range(1, len(self.inventory.chains)):
                found = self._spans(around.text, passes, chain, _SUMMED if links else floor)
                linked = [
                    (role, _link(other.trigger, [span for name, span in found if name == role]))
                    for role in dict.fromkeys(name for name, _ in found if name in links)
                    for other in around.frames
                    if other.trigger and other is not frame and other.name in links[role]
                ]
                plain = [pair for pair in found if pair[0] not in links]
                for role, span in _disjoint([pair for pair in plain + linked if pair[1].score >= floor]):
                    roles.setdefault(role, []).append(span)
        return {role: tuple(spans) for role, spans in roles.items()}


def _link(trigger: Span, spans: Iterable[Span]) -> Span:
    """Another frame's trigger as a filler, with the probability that the role's span holds its last word."""
    return replace(trigger, score=min(1.0, sum(s.score for s in spans if s.start < trigger.end <= s.end)))


def _disjoint(found: Found) -> Found:
    """In the text's order, without any span that overlaps a likelier one."""
    kept: Found = []
    for name, span in sorted(found, key=lambda pair: -pair[1].score):
        if not any(overlap(span, other) for _, other in kept):
            kept.append((name, span))
    return sorted(kept, key=lambda pair: pair[1].start)
