"""The network, in torch: a transformers encoder with a linear head on every token."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import torch
import transformers
from safetensors.torch import load_file
from torch import Tensor, nn

from askrel.errors import AskrelError, is_out_of_memory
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
    with _loading(checkpoint.base_name, "Give an extractive QA checkpoint, or fetch it again."):
        model, report = transformers.AutoModelForQuestionAnswering.from_pretrained(
            checkpoint.intact_base,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            attn_implementation=attention,
            output_loading_info=True,
        )
        if model.base_model is model:
            raise ValueError("it has no encoder apart from its head")
        network = Network(model.base_model, model.qa_outputs)
    if checkpoint.trained:
        with _loading(checkpoint.trained / ADAPTER, "Restore it, or train again."):
            network.adapt(load_file(checkpoint.trained / ADAPTER))
    if report["missing_keys"] and not (untrained or checkpoint.trained):
        raise AskrelError(
            f"Model {checkpoint.base_name} has no trained question-answering head. "
            "Give an extractive QA checkpoint, or train this one with `askrel train`."
        )
    return network.eval()


def load_cutter(checkpoint: Checkpoint) -> Cutter:
    with _loading(checkpoint.base_name, "Give a checkpoint with its own tokenizer, or fetch it again."):
        config = transformers.AutoConfig.from_pretrained(checkpoint.intact_base, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.base, trust_remote_code=False)
        positions = getattr(config, "max_position_embeddings", 0) - 2  # RoBERTa reserves two.
        size = min(_MAX_WINDOW, positions) if positions > 0 else _MAX_WINDOW
        return Cutter(tokenizer.backend_tokenizer, size)


@contextmanager
def _loading(what: object, remedy: str) -> Iterator[None]:
    """Keeps transformers quiet, and makes one line of its many kinds of failure."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except Exception as error:
        if isinstance(error, AskrelError) or is_out_of_memory(error):
            raise
        cause = str(error).strip().split("\n")[0].split(". ")[0]
        raise AskrelError(f"{what} cannot be loaded ({cause}). {remedy}") from error
