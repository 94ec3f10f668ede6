"""The network, in torch: a transformers encoder with a linear head on every token."""

from collections.abc import Mapping

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from askrel.errors import AskrelError
from askrel.rcmodel.card import ADAPTER
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.windows import Cutter

FACTORS = DOWN, UP, SCALE = ".down", ".up", ".scale"
"""An adapter adds `NAME.up.T @ diag(NAME.scale) @ NAME.down` to layer NAME, and replaces other tensors."""

_MAX_WINDOW = 384


class Network(nn.Module):
    """Token ids `[batch, tokens]` to logits `[batch, tokens, channels]`.

    A stock reader's channels are start and end; a trained reader adds a third, inside.
    """

    def __init__(self, encoder: transformers.PreTrainedModel, head: nn.Linear) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head
        self.segmented = getattr(encoder.config, "type_vocab_size", 0) > 1

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> Tensor:
        extra = {"token_type_ids": segments} if self.segmented else {}
        hidden = self.encoder(input_ids=ids, attention_mask=mask, **extra)[0]
        with torch.autocast(ids.device.type, enabled=False):  # Logits of ±10 need more than 8 bits.
            return self.head(hidden.to(self.head.weight.dtype))

    def layers(self) -> dict[str, nn.Linear]:
        """The encoder's linear layers, which hold nearly all of its work."""
        modules = self.encoder.named_modules(prefix="encoder")
        return {name: module for name, module in modules if isinstance(module, nn.Linear)}

    def blocks(self) -> nn.ModuleList:
        """The encoder's transformer layers, lowest first."""
        return next(module for module in self.encoder.modules() if isinstance(module, nn.ModuleList))

    @torch.no_grad()
    def resize_head(self, channels: int) -> None:
        """Keep the channels that the head has, and start new ones at zero."""
        old, self.head = self.head, nn.Linear(self.head.in_features, channels)
        for new, kept in zip(self.head.parameters(), old.parameters(), strict=True):
            new.zero_()[: len(kept)] = kept[:channels]

    @torch.no_grad()
    def adapt(self, adapter: Mapping[str, Tensor]) -> None:
        """Merge an adapter into the weights."""
        self.resize_head(len(adapter["head.bias"]))
        for name, tensor in adapter.items():
            if not name.endswith(FACTORS):
                self.get_parameter(name).copy_(tensor)
        for name, layer in self.layers().items():
            if name + UP in adapter:
                layer.weight += (adapter[name + UP].T * adapter[name + SCALE]) @ adapter[name + DOWN].float()


def load_network(checkpoint: Checkpoint, *, untrained: bool = False, attention: str | None = None) -> Network:
    """The checkpoint's network in fp32. Only with `untrained` may it be a bare encoder with a new head."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, report = transformers.AutoModelForQuestionAnswering.from_pretrained(
            checkpoint.base,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            attn_implementation=attention,
            output_loading_info=True,
        )
        network = Network(model.base_model, model.qa_outputs)
        if checkpoint.trained:
            network.adapt(load_file(checkpoint.trained / ADAPTER))
    except (OSError, ValueError, RuntimeError, AttributeError, KeyError, SafetensorError) as error:
        raise AskrelError(
            f"Model {checkpoint.trained or checkpoint.base_name} cannot be loaded as a reader "
            f"({str(error).splitlines()[0]}). Give an extractive QA checkpoint, or fetch it again."
        ) from error
    if report["missing_keys"] and not (untrained or checkpoint.trained):
        raise AskrelError(
            f"Model {checkpoint.base_name} has no trained question-answering head. "
            "Give an extractive QA checkpoint, or train this one with `askrel train`."
        )
    return network.eval()


def load_cutter(checkpoint: Checkpoint) -> Cutter:
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.base, trust_remote_code=False)
    config = transformers.AutoConfig.from_pretrained(checkpoint.base, trust_remote_code=False)
    positions = getattr(config, "max_position_embeddings", 0) - 2  # RoBERTa reserves two.
    return Cutter(tokenizer.backend_tokenizer, min(_MAX_WINDOW, positions) if positions > 0 else _MAX_WINDOW)
