"""Train the small reader to read as the large one does."""

import multiprocessing
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import torch
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file
from torch import Tensor

from askrel.errors import OnProgress
from askrel.rcmodel.adapter import changes, save_adapter, unfreeze
from askrel.rcmodel.card import ADAPTER, Card
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.fitting import fit, training_precision
from askrel.rcmodel.loss import answer_spans, log_partition, span_set_loss, targets
from askrel.rcmodel.network import DOWN, SCALE, UP, Network, load_cutter, load_network
from askrel.rcmodel.runtime import best_device
from askrel.rcmodel.torch_runtime import TorchRuntime
from askrel.rcmodel.trainer import Lesson, read_lessons, relations_of
from askrel.rcmodel.training import Settings, plan_batches
from askrel.rcmodel.windows import Cutter
from askrel.records import Example

_SOFT = 2.0
"""At this temperature the teacher also shows which wrong answers were nearly right."""


def distil(
    examples: Sequence[tuple[Example, float]],
    teacher: Path,
    out: Path,
    *,
    settings: Settings,
    earlier: Path | None = None,
    on_progress: OnProgress | None = None,
) -> None:
    """Each example comes with the weight of its own answers; the teacher's get the rest.

    With `earlier`, training goes on in that folder's adapter.
    """
    start = Checkpoint.find(settings.base)
    cutter = load_cutter(start)
    with multiprocessing.Pool() as pool:
        parts = (examples[index : index + 5000] for index in range(0, len(examples), 5000))
        lessons = [each for part in pool.imap(partial(_lessons, cutter), parts) for each in part]
    plan = plan_batches([len(window.ids) for (window, _), _ in lessons], settings)

    device = torch.device(settings.device or best_device())
    precision = training_precision(device)
    torch.manual_seed(settings.seed)
    network = load_network(start)
    network.resize_head(3)
    unfreeze(network, settings.rank)
    if earlier:
        _restore(network, load_file(earlier / ADAPTER))
    student = TorchRuntime(network.to(device), cutter, precision=precision)
    large = TorchRuntime.load(Checkpoint.find(teacher), device=device.type, precision=precision, threads=None)

    def loss(batch: list[int]) -> Tensor:
        taught = [lessons[index][0] for index in batch]
        own = student.tensor([lessons[index][1] for index in batch])[:, None, None]
        with torch.no_grad():
            known, words, counts = read_lessons(large, taught)
        known, words = torch.cat([known, known / _SOFT]).requires_grad_(), words.repeat(2)
        # The gradient of the log partition is the probability of each start, end and inside.
        sharp, soft = torch.autograd.grad(log_partition(known, words).sum(), known)[0].chunk(2)
        scores = read_lessons(student, taught)[0]
        wanted = torch.cat([own * counts + (1 - own) * sharp, soft])
        at_one, at_soft = span_set_loss(torch.cat([scores, scores / _SOFT]), words, wanted).chunk(2)
        return (at_one + _SOFT * (1 - own.flatten()) * at_soft).mean()

    out.mkdir(parents=True, exist_ok=True)
    state_file = out / "resume.pt"
    fit(
        network,
        plan,
        loss,
        learning_rate=settings.learning_rate or 3e-4,
        state_file=state_file,
        on_progress=on_progress,
    )
    save_adapter(changes(network), start, out)
    before = Card.load(earlier) if earlier else Card("", "")
    Card(
        start.base_name,
        start.base_digest,
        start.revision,
        data=dict(Counter(example.source for example, _ in examples) + Counter(before.data)),
        relations_seen=sorted(relations_of(example for example, _ in examples).union(before.relations_seen)),
        settings={key: value for key, value in asdict(settings).items() if key not in ("base", "device")},
    ).save(out)
    state_file.unlink(missing_ok=True)


@torch.no_grad()
def _restore(network: Network, adapter: dict[str, Tensor]) -> None:
    for name, weight in network.named_parameters():
        if (key := name.replace(".base_layer", "")) in adapter:
            weight.copy_(adapter[key])
    for name, layer in network.named_modules():
        if isinstance(layer, LoraLayer):
            down = adapter[name + DOWN].float()
            norm = down.norm(dim=1)
            layer.lora_A["default"].weight.copy_(down / norm[:, None])
            scale = adapter[name + SCALE] * norm / layer.scaling["default"]
            layer.lora_B["default"].weight.copy_(adapter[name + UP].T * scale)


def _lessons(cutter: Cutter, examples: Sequence[tuple[Example, float]]) -> list[tuple[Lesson, float]]:
    return [
        ((window, targets(window, spans)), own)
        for example, own in examples
        if len(example.question) < 250 and (spans := answer_spans(example)) is not None
        for window in cutter.windows(example.question, example.text)
    ]
