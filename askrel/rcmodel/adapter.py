"""Choose which of a network's weights train, and write what training changed."""

from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file, save

from askrel.rcmodel.card import ADAPTER
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.network import DOWN, UP, Network


def unfreeze(network: Network, rank: int | None) -> None:
    """Train the head, biases and norms, with LoRA of this rank or else every layer's own weights.

    The word embeddings stay as they are: a small data set meets few of them.
    """
    if rank:
        config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=list(network.layers()))
        inject_adapter_in_model(config, network)
    network.requires_grad_(True)
    for module in network.modules():
        if isinstance(module, LoraLayer):
            module.get_base_layer().weight.requires_grad_(False)
        elif isinstance(module, torch.nn.Embedding):
            module.requires_grad_(False)


def save_adapter(network: Network, start: Checkpoint, folder: Path) -> None:
    """Write an adapter on `start`'s base: it includes the adapter that `start` itself has, if any."""
    tensors = load_file(start.trained / ADAPTER) if start.trained else {}
    for name, weight in network.named_parameters():
        if weight.requires_grad and ".lora_" not in name:
            name = name.replace(".base_layer", "")
            tensors[name] = weight.detach().cpu().contiguous()
            for factor in (DOWN, UP):
                tensors.pop(name.removesuffix(".weight") + factor, None)
    for name, layer in network.named_modules():
        if isinstance(layer, LoraLayer):
            down = layer.lora_A["default"].weight
            up = layer.lora_B["default"].weight * layer.scaling["default"]
            for key, matrix, axis in ((name + DOWN, down, 0), (name + UP, up, 1)):
                earlier = [tensors[key]] if key in tensors else []
                tensors[key] = torch.cat([*earlier, matrix.detach().cpu().half()], axis)
    draft = folder / f"{ADAPTER}.draft"
    draft.write_bytes(save(tensors))
    draft.replace(folder / ADAPTER)
