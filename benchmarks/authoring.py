"""What suggest, check and its threshold gain over a relation's bare name, on relations never trained on.

python -m benchmarks.authoring DATA [--dev]

DATA holds never-train.tsv and uw/rows.tsv. Each relation gives 20 random rows to the tools, and is scored on
the rows about other subjects. The tools see the relation's name, but no crowd template, and no library entry
for any relation that the reader was kept from.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

from askrel import Example, Reader, Schema
from askrel.authoring.check import check
from askrel.authoring.suggest import SHOWN, suggest
from askrel.data_gen.corpora.uw import read_uw
from askrel.data_gen.policy import DEV, Policy
from askrel.eval.metrics import Tally, tally
from askrel.eval.outcomes import interval, resampled_f1
from askrel.records import SUBJECT

LABELLED = 20
NAME, NAMED, TOOLS = "The name as the question", "The name and the subject", "Suggest, check and threshold"


def rows_by_relation(data: Path, codes) -> dict[str, list[Example]]:
    """One row for each relation, subject and sentence, without its template."""
    rows = defaultdict(dict)
    for row in read_uw(data / "uw" / "rows.tsv"):
        if row.wikidata in codes:
            bare = Example(row.relation, "", row.subject, row.text, row.answers)
            rows[row.relation].setdefault((row.subject, row.text), bare)
    return {name: list(rows[name].values()) for name in sorted(rows)}


def library_without(policy: Policy) -> Schema:
    """The built-in library, less the held-out relations, their twins, and any asked in their words."""
    whole = Schema.builtin()
    return whole.only(
        name
        for name, relation in whole.relations.items()
        if relation.questions and policy.allows(relation.wikidata or name)
        if all(map(policy.allows_wording, relation.questions))
    )


def score(reader: Reader, templates, rows, threshold=None) -> list[Tally]:
    asked = (([t.replace(SUBJECT, row.subject) for t in templates], row.text) for row in rows)
    found = reader.vote(asked, floor=threshold)
    return [tally([row], [[span.text for span in spans]]) for row, spans in zip(rows, found, strict=True)]


def trial(reader: Reader, library: Schema, name: str, rows, seed: int) -> tuple[dict[str, list[Tally]], str]:
    labelled = random.Random(f"{name} {seed}").sample(rows, LABELLED)
    known = {row.subject for row in labelled} | {row.text for row in labelled}
    others = [row for row in rows if row.subject not in known and row.text not in known]
    best = [
        each.template for each in suggest(name, examples=labelled, reader=reader, library=library)[:SHOWN]
    ]
    report = check(reader, best, labelled)
    kept = report.kept or best  # If none passes, `templates check --write` changes nothing.
    return {
        NAME: score(reader, [name], others),
        NAMED: score(reader, [f"{name} {SUBJECT}"], others),
        TOOLS: score(reader, kept, others, report.threshold),
    }, f"{' '.join(kept)} at {report.threshold:g}"


def run(reader: Reader, data: Path, *, dev: bool, seeds: int) -> None:
    policy = Policy.load(data)
    library, units = library_without(policy), defaultdict(list)
    print(f"| Relation | {NAME} | {NAMED} | {TOOLS} | Templates |\n|---|---|---|---|---|")
    for name, rows in rows_by_relation(data, DEV if dev else policy.never).items():
        for seed in range(seeds):
            tallies, chosen = trial(reader, library, name, rows, seed)
            cells = (f"{100 * sum(each, Tally()).f1:.1f}" for each in tallies.values())
            print(f"| {name} | {' | '.join(cells)} | {chosen} |", flush=True)
            for system, each in tallies.items():
                units[system] += each
    print(f"\n| {len(units[TOOLS]):,} rows scored | Precision | Recall | F1 |\n|---|---|---|---|")
    totals = {system: sum(each, Tally()) for system, each in units.items()}
    for system, total in totals.items():
        print(f"| {system} | {100 * total.precision:.1f} | {100 * total.recall:.1f} | {100 * total.f1:.1f} |")
    for system in (NAME, NAMED):
        low, high = interval(100 * (resampled_f1(units[TOOLS]) - resampled_f1(units[system])))
        spread = f" (95% over rows: {low:.1f} to {high:.1f})" * (seeds == 1)  # Several seeds repeat rows.
        print(f"\nGain over {system.lower()}: {100 * (totals[TOOLS].f1 - totals[system].f1):.1f} F1{spread}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true", help="Use the reader's dev relations instead.")
    parser.add_argument("--seeds", type=int, default=1, help="How many times to draw the labelled rows.")
    parser.add_argument("--model")
    options = parser.parse_args()
    run(Reader(options.model), options.data, dev=options.dev, seeds=options.seeds)
