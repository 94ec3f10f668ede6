"""Extraction speed on the document benchmark: `python -m benchmarks.documents SHARED`."""

import json
import os
import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import torch
from transformers import AutoTokenizer, DebertaV2Config, DebertaV2ForQuestionAnswering

from askrel import Schema
from askrel.data_gen.corpora.docred import read_docred
from askrel.data_gen.labelled import LabelledText
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.runtime import load_runtime
from askrel.rcmodel.windows import Window
from benchmarks.stock import MODEL, Stock
from benchmarks.timing import ASKREL, run, timed

SAMPLE = 1500
SCHEMA_TOKENS = 140
DEBERTA_V3_BASE = DebertaV2Config(
    vocab_size=128100,
    hidden_size=768,
    num_hidden_layers=12,
    num_attention_heads=12,
    intermediate_size=3072,
    relative_attention=True,
    position_buckets=256,
    norm_rel_ebd="layer_norm",
    share_att_key=True,
    pos_att_type=["p2c", "c2p"],
    position_biased_input=False,
)


def stock_seconds(documents: list[LabelledText], schema: Schema) -> float:
    """Every gold name but dates and numbers × every relation, in its own sentence. A sample is timed."""
    named = {
        (document.text[a:b], document.text[start:end])
        for document in documents
        for entity in document.entities
        if entity.type not in ("date", "number")
        for a, b in entity.mentions
        for start, end in document.sentences
        if start <= a < end
    }
    pairs = [
        (r.questions[0].replace("{x}", name), text)
        for name, text in sorted(named)
        for r in schema.relations.values()
    ]
    stock = Stock()
    print(f"stock asks {len(pairs):,} questions")
    return timed(lambda: stock.answer(random.Random(0).sample(pairs, SAMPLE)))[1] * len(pairs) / SAMPLE


def floor_seconds(documents: list[LabelledText], folder: Path) -> tuple[float, float]:
    """An untrained DeBERTa-v3-base encoder over each document and the schema's tokens, in fp32 and in int8.

    This is a floor on the cost of a one-pass extractor, not a run of one. Tokens are counted with RoBERTa's
    tokenizer.
    """
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    inputs = [torch.tensor(tokenizer(each.text)["input_ids"] + [100] * SCHEMA_TOKENS) for each in documents]
    model = DebertaV2ForQuestionAnswering(DEBERTA_V3_BASE).eval()
    with torch.inference_mode():
        _, exact = timed(lambda: [model.deberta(ids[None])[0].shape for ids in inputs])
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    cache, os.environ["ASKREL_CACHE"] = os.environ.get("ASKREL_CACHE", ""), str(folder / "cache")
    runtime = load_runtime(Checkpoint.find(folder), precision="int8")
    os.environ["ASKREL_CACHE"] = cache
    assert runtime.precision == "int8"
    windows = [Window(ids.numpy(), 0 * ids.numpy(), 0, ids.numpy(), ids.numpy()) for ids in inputs]
    return exact, timed(lambda: sum(1 for _ in runtime.run(windows)))[1]


def main(shared: Path, folder: Path) -> None:
    documents = list(read_docred(shared / "data/re-docred/dev_revised.json.gz"))[:100]
    schema = Schema.load(shared / "cases/documents-schema.toml")
    (folder / "in.jsonl").write_text(
        "".join(json.dumps({"id": d.id, "text": d.text}) + "\n" for d in documents)
    )

    def extract(name: str, schema: Schema, *options: str) -> float:
        (folder / "schema.toml").write_text(schema.dumps(), "utf-8")
        cost = run(*ASKREL, "extract", folder / "in.jsonl", "--schema", folder / "schema.toml", *options)
        speed = f"{stock / cost.seconds:.1f}× stock, {exact / cost.seconds:.2f}× the fp32 floor"
        print(f"askrel extract, {name}: {cost}, {speed}", flush=True)
        return cost.seconds

    run(*ASKREL, "extract", "--text", "Ada wrote.", "--relations", "author")  # Compiles, if need be.
    stock, (exact, int8) = stock_seconds(documents, schema), floor_seconds(documents, folder / "floor")
    print(f"stock: {stock:.0f} s")
    for precision, seconds in (("fp32", exact), ("int8", int8)):
        print(f"one-pass floor, {precision}: {seconds:.1f} s, {stock / seconds:.1f}× stock")
    extract("default", schema)
    three = Schema.builtin(*(relation.wikidata for relation in schema.relations.values()))
    extract("the library's 20 relations, one template", _first_templates(three))
    extract("the library's 20 relations, three templates", three)
    names = [line.split("\t")[1] for line in (shared / "data/uw/relations.tsv").read_text().splitlines()]
    extract("the library's 120 relations, one template", _first_templates(Schema.builtin(*names)))


def _first_templates(schema: Schema) -> Schema:
    relations = (replace(each, questions=each.questions[:1]) for each in schema.relations.values())
    return Schema(relations, {name: questions[:1] for name, questions in schema.types.items()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
