"""Train the scout: tags from names, and the screen from questions that a reader has answered."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from askrel.errors import OnProgress
from askrel.extract.scout import (
    AS_CONTEXT,
    AS_QUESTION,
    AS_SUBJECT,
    BEGIN,
    TAGS,
    template_window,
    text_windows,
)
from askrel.querify.relation import TAGGER_TYPES
from askrel.rcmodel.torch_runtime import TorchRuntime
from askrel.rcmodel.training import Settings, Training, plan_batches
from askrel.rcmodel.windows import Ints, Window, batches, pad
from askrel.text import sentences
from recipe.records import Name, Probe

_POSITIVE_WEIGHT = 3.0  # A missed question loses a fact; a needless one costs milliseconds.
_MAX_FOCUS = 96  # words


@dataclass(frozen=True, slots=True)
class Page:
    window: Window
    tags: Ints  # [words, 2]: the tag from 1 (no name), and 1 + whether a name begins; 0 is unknown
    rows: Ints  # [rows, 5]: the subject's words, the focus's words, and the template's number
    chances: np.ndarray  # [rows]: the probability of an answer


def train_scout(
    names: Mapping[str, Sequence[Name]],
    probes: Iterable[Probe],
    out: Path,
    *,
    settings: Settings,
    on_progress: OnProgress | None = None,
) -> None:
    """With no probes, the result is a tagger."""
    training = Training(out, settings, channels=AS_QUESTION.stop)
    cutter = training.cutter
    by_text: dict[str, list[Probe]] = defaultdict(list, {text: [] for text in names})
    for probe in probes:
        by_text[probe.text].append(probe)
    numbers = {t: n for n, t in enumerate(sorted({p.template for group in by_text.values() for p in group}))}
    templates = [template_window(cutter, template) for template in numbers]
    pages = [
        _page(window, names.get(text), _rows(text, group, numbers))
        for text, group in by_text.items()
        for window in text_windows(cutter, text)
    ]

    with training.running():
        training.fit(
            plan_batches([len(page.window.ids) for page in pages], settings),
            lambda batch: _loss(training.runtime, [pages[index] for index in batch], templates),
            data=(page.window.ids.tobytes() + page.tags.tobytes() + page.chances.tobytes() for page in pages),
            on_progress=on_progress,
        )
        training.save(data={"texts": len(pages), "questions": sum(len(page.rows) for page in pages)})


def _rows(text: str, probes: Sequence[Probe], numbers: Mapping[str, int]) -> np.ndarray:
    """`[rows, 6]` in characters: one for each sentence that a probe's focus has from its mention on."""
    places = sentences(text) if probes else []
    rows = [
        (
            *probe.mention,
            start,
            end,
            numbers[probe.template],
            min(1, sum(p for a, _, p in probe.answers if start <= a < end)),
        )
        for probe in probes
        for low, high in places
        if (start := max(low, probe.parts[-1][0])) < (end := min(high, probe.parts[-1][1]))
        if end > probe.mention[0]
    ]
    return np.array(rows, dtype=np.float64).reshape(-1, 6)


def _page(window: Window, names: Sequence[Name] | None, rows: np.ndarray) -> Page:
    starts, ends = window.offsets.T
    tags = np.zeros((len(starts), 2), dtype=np.int64)
    tags[:, 0] = names is not None
    for start, end, kind in sorted(names or (), key=lambda name: name[1] - name[0]):
        words = tags[ends.searchsorted(start, side="right") : starts.searchsorted(end)]
        words[:] = (2 + TAGGER_TYPES.index(kind), 1) if kind else 0
        words[:1, 1] *= 2
    rows = rows[(rows[:, [0, 2]].min(1) >= starts[0]) & (rows[:, [1, 3]].max(1) <= ends[-1])]
    words = rows[:, :5].astype(np.int64)
    words[:, [0, 2]] = ends.searchsorted(words[:, [0, 2]], side="right")
    words[:, [1, 3]] = starts.searchsorted(words[:, [1, 3]])
    real = (
        (words[:, 0] < words[:, 1]) & (words[:, 2] < words[:, 3]) & (words[:, 3] - words[:, 2] <= _MAX_FOCUS)
    )
    return Page(window, tags, words[real], rows[real, 5].astype(np.float32))


def _loss(runtime: TorchRuntime, pages: Sequence[Page], templates: Sequence[Window]) -> Tensor:
    outputs = runtime.forward([page.window for page in pages])
    first = runtime.tensor(pad([page.window.tokens[:, 0] for page in pages]))
    words = outputs[torch.arange(len(pages), device=first.device)[:, None], first]  # [pages, words, channels]
    tag, begins = (runtime.tensor(pad([page.tags for page in pages])) - 1).unbind(-1)
    wrong_tag = functional.cross_entropy(
        words[..., TAGS].transpose(1, 2), tag, ignore_index=-1, reduction="sum"
    )
    wrong_begin = functional.binary_cross_entropy_with_logits(
        words[..., BEGIN], begins.clamp(min=0).float(), (begins >= 0).float(), reduction="sum"
    )
    loss = (wrong_tag + wrong_begin) / (tag >= 0).sum().clamp(min=1)

    rows = np.concatenate([page.rows for page in pages])
    if not len(rows):
        return loss
    asked, which = np.unique(rows[:, 4], return_inverse=True)
    groups = batches([len(templates[number].ids) for number in asked], 12_000)
    read = [
        runtime.forward([templates[asked[index]] for index in group])[:, 0, AS_QUESTION] for group in groups
    ]
    questions = torch.cat(read).index_select(0, runtime.tensor(np.argsort(np.concatenate(groups))[which]))
    page = np.repeat(np.arange(len(pages)), [len(page.rows) for page in pages])[:, None]

    def gathered(channels: slice, low: Ints, high: Ints) -> tuple[Tensor, Tensor]:
        index = low[:, None] + np.arange((high - low).max())
        real = runtime.tensor(index < high[:, None])
        rows = runtime.tensor(page * words.shape[1] + np.minimum(index, high[:, None] - 1))
        return words[..., channels].flatten(0, 1).index_select(0, rows.flatten()).unflatten(
            0, rows.shape
        ), real

    # As in `Survey.promise`.
    mention, real = gathered(AS_SUBJECT, rows[:, 0], rows[:, 1])
    subject = (mention * real[..., None]).sum(1) / real.sum(1, keepdim=True)
    pairs = (gathered(AS_CONTEXT, rows[:, 2], rows[:, 3])[0] + subject[:, None]).relu()
    promise = torch.einsum("rwd,rd->rw", pairs, questions[:, :-1]).amax(1) + questions[:, -1]
    chances = runtime.tensor(np.concatenate([page.chances for page in pages]))
    return loss + functional.binary_cross_entropy_with_logits(
        promise, chances, pos_weight=promise.new_tensor(_POSITIVE_WEIGHT)
    )
