"""Choose which of a network's weights train, and write what training changed."""

from collections.abc import Mapping
from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file, save
from torch import Tensor

from askrel.errors import AskrelError
from askrel.rcmodel.card import ADAPTER
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.network import DOWN, FACTORS, SCALE, UP, Network


def unfreeze(network: Network, rank: int | None, *, frozen: int = 0) -> None:
    """Train the head, biases and norms, with LoRA of this rank or else every layer's own weights.

    The `frozen` lowest layers stay as they are. So do the word embeddings: a small data set meets few.
    """
    blocks = network.blocks()
    if frozen >= len(blocks):
        raise AskrelError(f"The model has {len(blocks)} layers, so {frozen} cannot be frozen. Freeze fewer.")
    if rank:
        kept = set(blocks[:frozen].modules())
        targets = [name for name, layer in network.layers().items() if layer not in kept]
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets), network)
    network.requires_grad_(True)
    for module in network.modules():
        if isinstance(module, LoraLayer):
            module.get_base_layer().weight.requires_grad_(False)
        elif isinstance(module, torch.nn.Embedding):
            module.requires_grad_(False)
    if frozen:
        network.encoder.embeddings.requires_grad_(False)
        blocks[:frozen].requires_grad_(False)


def lighten(network: Network, frozen: int, dtype: torch.dtype) -> None:
    """Make a step cheaper: no dropout in frozen layers or in attention, and no frozen weight to recast."""
    lower = {*network.encoder.embeddings.modules(), *network.blocks()[:frozen].modules()}
    for name, module in network.named_modules():
        if isinstance(module, torch.nn.Dropout) and (module in lower or name.endswith(".self.dropout")):
            module.p = 0.0
        elif isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
            module.weight.data = module.weight.data.to(dtype)


def changes(network: Network) -> dict[str, Tensor]:
    """What training changed, as an adapter on the starting network. LoRA's factors take 8 bits."""
    tensors = {
        name.replace(".base_layer", ""): weight.detach().cpu().contiguous()
        for name, weight in network.named_parameters()
        if weight.requires_grad and ".lora_" not in name
    }
    for name, layer in network.named_modules():
        if isinstance(layer, LoraLayer):
            tensors[name + SCALE] = torch.tensor(float(layer.scaling["default"]))
            for key, factor in (
                (DOWN, layer.lora_A["default"].weight),
                (UP, layer.lora_B["default"].weight.T),
            ):
                rows = factor.detach().cpu()  # [rank, features]
                step = rows.abs().amax(1).clamp(min=1e-12) / 127
                tensors[name + key] = (rows / step[:, None]).round().to(torch.int8).contiguous()
                tensors[name + SCALE] = tensors[name + SCALE] * step
    return tensors


def blend(adapter: Mapping[str, Tensor], start: Network, share: float) -> dict[str, Tensor]:
    """The adapter that moves the encoder only this share of the way from `start` (WiSE-FT).

    Part of the way often reads unseen relations better than all of it.
    """
    blended = dict(adapter)
    for name, tensor in adapter.items():
        if name.endswith(SCALE):
            blended[name] = tensor * share
        elif name.startswith("encoder.") and not name.endswith(FACTORS):
            blended[name] = start.get_parameter(name).detach().cpu().lerp(tensor.float(), share)
    return blended


def save_adapter(adapter: Mapping[str, Tensor], start: Checkpoint, folder: Path) -> None:
    """Write an adapter on `start`'s base: it includes the adapter that `start` itself has, if any."""
    tensors = load_file(start.trained / ADAPTER) if start.trained else {}
    for name, tensor in adapter.items():
        if name.endswith(".weight"):  # A layer trained in full has its earlier factors in it.
            for factor in FACTORS:
                tensors.pop(name.removesuffix(".weight") + factor, None)
        stacked = name.endswith(FACTORS) and name in tensors
        tensors[name] = torch.cat([tensors[name], tensor]) if stacked else tensor
    (folder / ADAPTER).write_bytes(save(tensors))
