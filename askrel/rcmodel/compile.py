"""Derive an 8-bit ONNX graph from the torch network.

Run as `python -m askrel.rcmodel.compile MODEL FOLDER`, so that torch's memory leaves with the process.
"""

import sys
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from askrel.errors import AskrelError
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.compiled import GRAPH, PROBE, REFUSED
from askrel.rcmodel.network import Network, load_cutter, load_network

# Read once to find each layer's outlier channels, which are the same for any text.
_PROBES = [
    ("Where did Ada study?", "Ada Lovelace (1815-1852) was taught in London, and wrote on the engine."),
    ("Who bought the firm?", "Shares fell 3% after Norr Ltd. said it had sold 12 plants. Nobody knows why!"),
]

_UNEVEN = 5  # How many times the median token's size the largest may have, and still share its scale.

# Gives 1 where the CPU's 8-bit products are exact, and about 0.5 where they overflow, as without VNNI.
_OVERFLOW_PROBE = """<ir_version: 10, opset_import: ["": 20, "com.microsoft": 1]>
probe (float[1, 2] x) => (float[1, 1] y) <int8[2, 1] w = {127, 127}, float scale = {0.003937}> {
    y = com.microsoft.DynamicQuantizeMatMul(x, w, scale)
}"""


class Int8Linear(nn.Module):
    """A linear layer with 8-bit weights, whose input is scaled to 8 bits anew for each window.

    A few input channels are far larger than the rest and would use up that range, so half of their size,
    on a log scale, is first moved into the weights (SmoothQuant). In the wide layers of some models it is a
    few tokens that are far larger, so there each token gets a scale of its own.
    """

    def __init__(self, layer: nn.Linear, sizes: Tensor) -> None:
        """`sizes` `[tokens, channels]` are those of the layer's inputs on the probes."""
        super().__init__()
        peaks, tokens = sizes.amax(0), sizes.amax(1)
        widening = layer.in_features <= layer.out_features  # The wide layers' peaks do depend on the text.
        excess = (peaks / peaks.median().clamp(min=1e-6)).clamp(min=1).sqrt()
        weight = layer.weight.detach() * (excess if widening else 1)
        scale = weight.abs().amax(1).clamp(min=1e-12) / 127
        self.shrink = nn.Buffer(1 / excess) if widening else None
        self.weight = nn.Buffer((weight / scale[:, None]).round().to(torch.int8).T.contiguous())
        self.scale = nn.Buffer(scale)
        self.bias = layer.bias
        self.by_token = not widening and bool(tokens.max() > _UNEVEN * tokens.median())

    def forward(self, x: Tensor) -> Tensor:
        if not self.by_token:
            return self._product(x if self.shrink is None else x * self.shrink, self.bias)
        size = x.amax(-1, keepdim=True).clamp(min=0.2)  # GELU gives nothing below -0.2.
        product = self._product(x * (1 / size), None) * size
        return product if self.bias is None else product + self.bias

    def _product(self, x: Tensor, bias: Tensor | None) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            [x, self.weight, self.scale, None, bias],
            dtype=x.dtype,
            shape=(*x.shape[:-1], len(self.scale)),
            version=1,
        )


@torch.no_grad()
def quantize(network: Network, probes: list[tuple[Tensor, Tensor]]) -> None:
    sizes: dict[nn.Module, list[Tensor]] = {}

    def watch(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        sizes.setdefault(layer, []).append(inputs[0].abs().flatten(0, -2))

    layers = network.layers()
    for layer in layers.values():
        layer.register_forward_pre_hook(watch)
    for probe in probes:
        network(*probe)
    for name, layer in layers.items():
        if layer in sizes:
            network.set_submodule(name, Int8Linear(layer, torch.cat(sizes[layer])))


def compile_into(checkpoint: Checkpoint, folder: Path) -> None:
    """Write the tokenizer and the graph; only the tokenizer, if torch cannot export this architecture."""
    network, cutter = load_network(checkpoint, attention="eager"), load_cutter(checkpoint)
    cutter.save(folder)
    windows = [next(cutter.windows(*probe)) for probe in _PROBES]
    probes = [(torch.from_numpy(w.ids)[None], torch.from_numpy(w.segments)[None]) for w in windows]
    quantize(network, probes)
    length = {1: torch.export.Dim.DYNAMIC}
    try:
        program = torch.onnx.export(
            network.eval(),
            probes[0],
            input_names=["ids", "segments"],
            dynamic_shapes=(length, length),
            opset_version=20,
            verbose=False,
        )
    except torch.onnx.OnnxExporterError:
        return
    assert program is not None
    onnx.save(onnx.parser.parse_model(_OVERFLOW_PROBE), folder / PROBE)
    program.save(folder / GRAPH, external_data=True)


if __name__ == "__main__":
    try:
        compile_into(Checkpoint.find(sys.argv[1]), Path(sys.argv[2]))
    except AskrelError as error:
        print(error, file=sys.stderr)
        sys.exit(REFUSED)
