"""The reader beside the stock baseline, on UW rows: `python -m benchmarks.reader SHARED`."""

import os
import random
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import numpy as np
import onnx

from askrel import Reader
from askrel.data_gen.corpora.uw import read_uw
from askrel.eval.metrics import tally
from askrel.rcmodel.runtime import cores
from benchmarks.stock import MODEL, Stock
from benchmarks.timing import ASKREL, run, timed

ROWS = 2500
QUESTION, TEXT = "Where did Turing study?", "Alan Turing studied at King's College."
OPERATIONS_A_TOKEN = 2 * 6 * 12 * 768**2


def int8_peak() -> float:
    """Operations a second of the runtime's own 8-bit product, on large matrices, one to a core."""
    import onnxruntime  # After a `Reader` has turned its telemetry off.

    model = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["": 20]> peak (uint8[1024, 1024] x) => (int32[1024, 1024] y)'
        " { y = MatMulInteger(x, w) }"
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones((1024, 1024), np.int8), "w"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, feed = (
        onnxruntime.InferenceSession(model.SerializeToString(), options),
        {"x": np.ones((1024, 1024), np.uint8)},
    )
    with ThreadPoolExecutor(cores()) as pool:
        _, seconds = timed(
            lambda: sum(1 for _ in pool.map(lambda _: session.run(None, feed)[0].size, range(1000)))
        )
    return 1000 * 2 * 1024**3 / seconds


def main(shared: Path) -> None:
    rows = random.Random(0).sample(list(read_uw(shared / "data/uw/rows.tsv")), ROWS)
    pairs = [(row.question, row.text) for row in rows]

    def report(name: str, answers: list[list[str]], seconds: float) -> None:
        speed = f"{ROWS / seconds:.0f} questions/s, {baseline / seconds:.1f}× stock"
        print(f"{name}: {speed}, F1 {100 * tally(rows, answers).f1:.1f}", flush=True)

    def read(reader: Reader) -> tuple[list[list[str]], float]:
        return timed(lambda: [[span.text for span in spans] for spans in reader.read(pairs)])

    fast, stock = Reader(device="cpu"), Stock()
    answers, baseline = timed(lambda: stock.answer(pairs))
    report("stock", answers, baseline)
    report("stock weights, int8", *read(Reader(MODEL, device="cpu")))
    report("askrel, fp32", *read(Reader(device="cpu", precision="fp32")))
    answers, seconds = read(fast)
    report("askrel, int8", answers, seconds)
    tokens = sum(len(window.ids) for pair in pairs for window in fast.runtime.cutter.windows(*pair))
    reached, peak = tokens * OPERATIONS_A_TOKEN / seconds, int8_peak()
    print(f"int8: {reached / 1e9:.0f} of {peak / 1e9:.0f} G operations/s, {reached / peak:.0%} of the peak")
    same = sum(
        [span.text for span in fast.ask(*pair)] == batched
        for pair, batched in zip(pairs[:1000], answers, strict=False)
    )
    print(f"the same alone as in a batch: {same} of 1000")

    ask = (*ASKREL, "ask", QUESTION, "--text", TEXT)
    print("askrel ask, warm:", median_cost(*ask))
    print(
        "stock script, warm:",
        median_cost(sys.executable, Path(__file__).with_name("stock.py"), QUESTION, TEXT),
    )
    with tempfile.TemporaryDirectory() as cache:
        print("askrel ask, compiling:", run(*ask, env=os.environ | {"ASKREL_CACHE": cache}))


def median_cost(*command: object) -> str:
    costs = [run(*command) for _ in range(5)]
    return f"{median(cost.seconds for cost in costs):.2f} s, {max(cost.megabytes for cost in costs):.0f} MB"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
