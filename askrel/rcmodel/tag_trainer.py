"""Train a tagger on labelled frames, and write a folder that `Tagger` loads."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from askrel.errors import AskrelError, OnProgress
from askrel.rcmodel import crf
from askrel.rcmodel.card import TAGGER, Card
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.priming import CONDITION, HEAD, PRIMINGS, RELATIONSHIP, WIDTH, Inventory, Pass, words_of
from askrel.rcmodel.split import SplitRuntime
from askrel.rcmodel.torch_runtime import TorchRuntime
from askrel.rcmodel.training import Settings, Training, epoch_shares, plan_batches
from askrel.rcmodel.windows import Cutter, Ints, pad
from askrel.records import Framed

MAX_NAMES = 500
LEARNING_RATE = 2.5e-4
"""For the default base. At 7e-4 it can collapse, and give every word the same vector."""

_BRIEF = 2  # In so few epochs nothing is learnt by heart, and dropout only costs time.
_SHARING = 4  # With a split encoder, a lesson has this many roles of one text, to share the lower layers.


@dataclass(frozen=True, kw_only=True)
class Method:
    priming: str = CONDITION
    split: int = 0
    """With relationship priming, how many of the lowest layers read the text and the role apart."""
    conditions: float = 1.0
    """How many times an epoch each text is read for its triggers and intent."""
    negatives: float = 1.0
    """The share of the passes without a role to find that an epoch reads."""
    wording: Mapping[str, str] = field(default_factory=dict)
    """The words that prime a frame or a role, where its name does not say enough."""


@dataclass(frozen=True, slots=True)
class Target:
    asked: Pass
    tags: dict[int, Ints]
    """For each chain, a tag a word."""
    intent: int


class Head(nn.Module):
    """What follows the network's own head: the condition's features, the second layer, and the CRF."""

    def __init__(self, inventory: Inventory) -> None:
        super().__init__()
        self.kinds = nn.Parameter(torch.zeros(len(inventory.roles) + 1, WIDTH))
        self.output = nn.Linear(WIDTH, inventory.tags + len(inventory.intents) + 1)
        self.transitions = nn.Parameter(torch.zeros(inventory.tags, inventory.tags))


def train_tagger(
    texts: Sequence[Framed],
    out: Path,
    *,
    settings: Settings,
    method: Method,
    on_progress: OnProgress | None = None,
) -> Card:
    """Train one network to find conditions and to fill their roles. The same call resumes."""
    inventory = Inventory.of(texts, priming=method.priming, split=method.split, wording=method.wording)
    _check(inventory)
    earlier = _earlier_head(Checkpoint.find(settings.base), inventory)
    training = Training(out, settings, channels=2 * WIDTH, keep_head=bool(earlier))
    runtime = SplitRuntime(training.runtime, method.split) if method.split else training.runtime
    head = Head(inventory).to(training.device)
    head.load_state_dict(earlier, strict=False)
    if settings.epochs <= _BRIEF:
        for module in training.network.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0
    groups = [group for each in texts for group in _targets(each, inventory, training.cutter)]
    lessons: list[list[Target]] = []
    plan: list[list[int]] = []
    for epoch, drawn in enumerate(_epochs(groups, settings, method)):
        sizes = [len(lesson) * len(lesson[0].asked.window.ids) for lesson in drawn]
        steps = plan_batches(sizes, replace(settings, epochs=1, seed=settings.seed + epoch))
        plan += [[len(lessons) + index for index in step] for step in steps]
        lessons += drawn

    with training.running():
        training.fit(
            plan,
            lambda step: _loss([each for index in step for each in lessons[index]], runtime, head, inventory),
            data=(repr(each).encode() for each in (method, *texts)),
            module=nn.ModuleList([training.network, head]),
            on_progress=on_progress,
        )
        return training.save(
            parts={HEAD: head},
            task=TAGGER,
            data=dict(sorted(Counter(frame.name for each in texts for frame in each.frames).items())),
            relations_seen=[f"{name}.{role}" for name, roles in inventory.roles.items() for role in roles],
            details={"inventory": asdict(inventory)},
        )


def enough_epochs(texts: Sequence[Framed]) -> float:
    """The head starts from nothing, so a few texts must be read many times."""
    return float(min(40, max(3, round(4000 / max(1, len(texts))))))


def batch_tokens(texts: Sequence[Framed]) -> int:
    """Smaller batches give a few texts more steps."""
    return min(560, max(128, len(texts)))


def _earlier_head(start: Checkpoint, inventory: Inventory) -> dict[str, Tensor]:
    """The head of the model that training starts from, if that is a tagger with the same outputs."""
    known = start.card.details.get("inventory", {}) if start.card else {}
    same = all(
        known.get(key) == getattr(inventory, key)
        for key in ("priming", "events", "intents", "roles", "tiers")
    )
    return load_file(start.trained / HEAD) if same and start.trained else {}


def _check(inventory: Inventory) -> None:
    if inventory.priming not in PRIMINGS:
        raise AskrelError(f"There is no priming {inventory.priming!r}. Choose from {', '.join(PRIMINGS)}.")
    if inventory.split and inventory.priming != RELATIONSHIP:
        raise AskrelError("Only relationship priming has passes to share. Choose it, or split no layers.")
    if not inventory.roles:
        raise AskrelError("No training text has a frame. Label some.")
    if (names := len(inventory.roles) + sum(map(len, inventory.tiers))) > MAX_NAMES:
        raise AskrelError(f"The texts name {names:,} frames and roles. Keep at most {MAX_NAMES}.")
    if both := set(inventory.events) & set(inventory.intents):
        raise AskrelError(
            f"Frame {min(both)!r} has a trigger in some texts only. Give it one in all or none."
        )


def _targets(labelled: Framed, inventory: Inventory, cutter: Cutter) -> Iterator[list[Target]]:
    """The passes for the text's conditions, then those of each frame, with their right tags."""
    intent = next((inventory.intents.index(f.name) + 1 for f in labelled.frames if not f.trigger), 0)
    triggers = {name: [f.trigger for f in labelled.frames if f.name == name] for name in inventory.events}

    def tags(asked: Pass, chain: int) -> Ints:
        spans = asked.frame.roles if asked.frame else triggers
        found = (
            (label, words_of(asked.window, span))
            for label, name in enumerate(inventory.chains[chain][1])
            for span in spans.get(asked.role or name, ())
        )
        return crf.encode(
            [(label, at[0], at[-1]) for label, at in found if len(at)], len(asked.window.tokens)
        )

    for frame in (None, *labelled.frames):
        yield [
            Target(asked, {chain: tags(asked, chain) for chain in inventory.chains_of(asked)}, intent)
            for asked in inventory.passes(labelled.text, frame, cutter)
        ]


def _epochs(
    groups: Sequence[list[Target]], settings: Settings, method: Method
) -> Iterator[list[list[Target]]]:
    """Each epoch's lessons, drawn anew."""
    rng = random.Random(settings.seed)
    size = _SHARING if method.split else 1

    def copies(target: Target) -> int:
        empty = not any(tags.any() for tags in target.tags.values())
        return int(rng.random() + (method.conditions if not target.asked.frame else method.negatives**empty))

    for share in epoch_shares(settings.epochs):
        lessons = []
        for group in groups:
            drawn = [target for target in group for _ in range(copies(target))]
            rng.shuffle(drawn)
            lessons += [drawn[start : start + size] for start in range(0, len(drawn), size)]
        if lessons:
            yield rng.sample(lessons, max(1, round(share * len(lessons))))


def _loss(batch: Sequence[Target], runtime: TorchRuntime, head: Head, inventory: Inventory) -> Tensor:
    tokens = runtime.forward([each.asked.window for each in batch])  # [passes, tokens, 2 * WIDTH]
    pooled = [runtime.tensor(each.asked.pooling()) for each in batch]
    vectors = [weights @ row[: weights.shape[1]] for weights, row in zip(pooled, tokens, strict=True)]
    words = nn.utils.rnn.pad_sequence([v[:-1, :WIDTH] + v[-1, WIDTH:] for v in vectors], batch_first=True)
    kinds = runtime.tensor([inventory.kind(each.asked) for each in batch])
    scores = head.output((words + head.kinds[kinds, None]).relu())  # [passes, words, outputs]
    lengths = runtime.tensor([len(v) - 1 for v in vectors])
    mask = torch.arange(scores.shape[1], device=scores.device) < lengths[:, None]
    emissions = scores[..., : inventory.tags] + runtime.tensor(inventory.barred)[kinds, None]

    total = scores.new_zeros(())
    for chain, (place, _) in enumerate(inventory.chains):
        if rows := [row for row, each in enumerate(batch) if chain in each.tags]:
            gold = runtime.tensor(pad([batch[row].tags[chain] for row in rows]))
            cut = rows, slice(gold.shape[1])
            total = total + crf_loss(
                emissions[cut][..., place], head.transitions[place, place], gold, mask[cut]
            )
    if inventory.intents and (rows := [row for row, each in enumerate(batch) if not each.asked.frame]):
        means = (scores[..., inventory.tags :] * mask[..., None]).sum(1) / lengths[:, None]
        wanted = runtime.tensor([batch[row].intent for row in rows])
        total = total + nn.functional.cross_entropy(means[rows], wanted, reduction="sum")
    return total / len(batch)


def crf_loss(emissions: Tensor, transitions: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
    """The summed negative log-likelihood of the tags `gold` `[passes, words]`."""
    before = nn.functional.pad(gold[:, :-1], (1, 0))
    right = ((emissions.gather(2, gold[..., None])[..., 0] + transitions[before, gold]) * mask).sum()
    move = transitions.double().exp() * torch.as_tensor(crf.legal(len(transitions)), device=gold.device)
    peaks = emissions.detach().amax(2)
    emit = (emissions - peaks[..., None]).double().clamp(min=-300).exp()
    reach, scales = move[0], []
    for word in emit.unbind(1):
        forward = reach * word
        scales.append(forward.sum(1))
        reach = (forward / scales[-1][:, None]) @ move
    return ((torch.stack(scales, 1).log().float() + peaks) * mask).sum() - right
