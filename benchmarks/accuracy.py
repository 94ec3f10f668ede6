"""Accuracy with default settings: `python -m benchmarks.accuracy SHARED [--model M] [--dev] [NAME…]`.

SHARED holds `data/` and `cases/`. `--dev` reads the splits that may be tuned on.
"""

import argparse
import gzip
import json
import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from askrel import Document, Extractor, Reader, Relation, Schema
from askrel.data_gen.corpora.uw import read_uw
from askrel.data_gen.policy import DEV, Policy
from askrel.eval.metrics import Tally, answer_words, calibration_error, is_right, is_right_span, tally
from askrel.text import find
from benchmarks import triples

CONLL_SUBJECTS = {
    "Work_For": "Peop",
    "Kill": "Peop",
    "OrgBased_In": "Org",
    "Live_In": "Peop",
    "Located_In": "Loc",
}


@dataclass(frozen=True)
class Bench:
    shared: Path
    reader: Reader
    dev: bool
    screen: bool
    threshold: float | None

    @property
    def data(self) -> Path:
        return self.shared / "data"

    def extractor(self, schema: Schema | Path) -> Extractor:
        schema = schema if isinstance(schema, Schema) else Schema.load(schema)
        return Extractor(schema, self.reader, screen=self.screen, threshold=self.threshold)

    def unseen_rows(self) -> list:
        unseen = DEV if self.dev else Policy.load(self.data).never
        return [row for row in read_uw(self.data / "uw/rows.tsv") if row.wikidata in unseen]


def shown(counts: Tally) -> str:
    return f"P {100 * counts.precision:.1f}  R {100 * counts.recall:.1f}  F1 {100 * counts.f1:.1f}"


def uw(bench: Bench) -> Iterator[str]:
    """Never-trained relations, one question a row."""
    rows = bench.unseen_rows()
    found = list(bench.reader.read((row.question, row.text) for row in rows))
    yield f"{len(rows)} rows: {shown(tally(rows, ([span.text for span in spans] for spans in found)))}"
    judged = [
        (s.score, is_right_span(s.text, row.answers))
        for row, spans in zip(rows, found, strict=True)
        for s in spans
    ]
    yield f"calibration error of {len(judged)} answers: {calibration_error(judged):.3f}"


def uw_extracted(bench: Bench) -> Iterator[str]:
    """The same rows through the extractor and its screen, which must find the subject by itself."""
    rows = [row for row in bench.unseen_rows() if "{x}" in row.template and any(find(row.subject, row.text))]
    names = {template: f"r{n}" for n, template in enumerate(sorted({row.template for row in rows}))}
    extractor = bench.extractor(Schema(Relation(name, template) for template, name in names.items()))
    read = extractor.read((Document("row", row.text), [names[row.template]]) for row in rows)
    found = (
        [f.object for f in facts if f.score >= extractor.threshold and is_right([f.subject], [row.subject])]
        for row, (_, facts) in zip(rows, read, strict=True)
    )
    yield f"{len(rows)} rows: {shown(tally(rows, found))}"


def cases(bench: Bench) -> Iterator[str]:
    extractor, right, total = bench.extractor(bench.shared / "cases/schema.toml"), Counter(), Counter()
    for row in map(json.loads, (bench.shared / "cases/cases.jsonl").read_text("utf-8").splitlines()):
        found = {(f.subject, f.relation, f.object) for f in extractor.extract(row["text"], row["subjects"])}
        right[bool(row["facts"])] += found == set(map(tuple, row["facts"]))
        total[bool(row["facts"])] += 1
    yield f"{right[True]} of {total[True]} with facts, {right[False]} of {total[False]} without"


def documents(bench: Bench) -> Iterator[str]:
    schema = Schema.load(bench.shared / "cases/documents-schema.toml")
    items = triples.docred(bench.data, schema, *((100, 150) if bench.dev else (0, 100)))
    yield shown(triples.score(items, triples.extract(bench.extractor(schema), items)))


def documents_untyped(bench: Bench) -> Iterator[str]:
    """The first 25 documents, with the schema's types taken out."""
    typed = Schema.load(bench.shared / "cases/documents-schema.toml")
    schema = Schema(replace(relation, subject=(), object=()) for relation in typed.relations.values())
    items = triples.docred(bench.data, schema, *((100, 125) if bench.dev else (0, 25)))
    yield shown(triples.score(items, triples.extract(bench.extractor(schema), items)))


def conll04(bench: Bench) -> Iterator[str]:
    items = triples.sentence_corpus(bench.data / f"conll04/{'dev' if bench.dev else 'test'}.json")
    extractor = bench.extractor(triples.CONLL04)
    about = triples.extract_about(extractor, items, CONLL_SUBJECTS)
    yield f"gold subjects: {shown(triples.score(items, about))}"
    yield f"raw text: {shown(triples.score(items, triples.extract(extractor, items)))}"


def ade(bench: Bench) -> Iterator[str]:
    items = triples.sentence_corpus(bench.data / "ade/test.json", reverse=True)
    extractor = bench.extractor(triples.SCHEMAS / "ade.toml")
    about = triples.extract_about(extractor, items, {"Adverse-Effect": "Drug"})
    yield f"gold drugs: {shown(triples.score(items, about))}"
    yield f"raw text: {shown(triples.score(items, triples.extract(extractor, items)))}"


def crossre(bench: Bench) -> Iterator[str]:
    items = triples.crossre(sorted(bench.data.glob(f"crossre/*-{'dev' if bench.dev else 'test'}.json")))
    facts = triples.extract(bench.extractor(triples.SCHEMAS / "crossre.toml"), items)
    yield shown(triples.score(items, (replace(fact, relation=fact.relation.split(".")[0]) for fact in facts)))


def squad(bench: Bench) -> Iterator[str]:
    """SQuAD 2.0's token F1. It wants one span, so the best answer is taken, with those listed beside it."""
    articles = json.loads(gzip.decompress((bench.data / "squad/v2_dev_half.json.gz").read_bytes()))["data"]
    rows = [(qa, p["context"]) for article in articles for p in article["paragraphs"] for qa in p["qas"]]
    total = 0.0
    for (qa, text), spans in zip(
        rows, bench.reader.read((qa["question"], text) for qa, text in rows), strict=True
    ):
        start, end = (spans[0].start, spans[0].end) if spans else (0, 0)
        for span in sorted(spans[1:], key=lambda span: abs(span.start - start)):
            if not answer_words([text[min(end, span.end) : max(start, span.start)]]):
                start, end = min(start, span.start), max(end, span.end)
        total += max(_token_f1(gold, text[start:end]) for gold in [a["text"] for a in qa["answers"]] or [""])
    yield f"{len(rows)} questions: F1 {100 * total / len(rows):.1f}"


def _token_f1(gold: str, predicted: str) -> float:
    bare = (text.lower().translate(str.maketrans("", "", string.punctuation)) for text in (gold, predicted))
    a, b = (Counter(re.sub(r"\b(a|an|the)\b", " ", text).split()) for text in bare)
    return 2 * (a & b).total() / (a.total() + b.total()) if a and b else float(a == b)


BENCHMARKS = {
    each.__name__: each
    for each in (uw, uw_extracted, cases, documents, documents_untyped, conll04, ade, crossre, squad)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("names", nargs="*", default=list(BENCHMARKS), help=", ".join(BENCHMARKS))
    parser.add_argument("--model")
    parser.add_argument("--precision")
    parser.add_argument("--threshold", type=float, help="for extraction")
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--no-screen", action="store_true")
    args = parser.parse_intermixed_args()
    bench = Bench(
        args.shared,
        Reader(args.model, precision=args.precision),
        args.dev,
        not args.no_screen,
        args.threshold,
    )
    for name in args.names:
        for line in BENCHMARKS[name](bench):
            print(f"{name:18} {line}", flush=True)
