"""`askrel evaluate`: the paper's precision, recall and F1 on labelled rows."""

import json
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askrel.commands import options
from askrel.commands.console import complain, printable, progress
from askrel.commands.output import Output
from askrel.errors import AskrelError

if TYPE_CHECKING:
    from askrel.eval.metrics import Tally


def evaluate(
    rows: Annotated[Path, typer.Argument(help="UW-format rows, or a folder from `generate` or `split`.")],
    predictions: Annotated[
        Path | None, typer.Option(help='Write one {"answers": […]} line per row here, in order.')
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    threshold: options.Threshold = None,
    model: options.Model = None,
    device: options.Device = None,
    precision: options.Precision = None,
) -> None:
    """Read each row's question and report precision, recall and F1, overall and per relation."""
    from askrel import files
    from askrel.data_gen.storage import CONTENTS, read_examples
    from askrel.data_gen.twins import family
    from askrel.eval.metrics import Tally, tally_by_relation
    from askrel.rcmodel.reader import Reader

    for needed in (rows, *(rows / name for name in CONTENTS)) if predictions else ():
        Output("jsonl", predictions).spare(needed, "the file of rows")
    # Every row is checked before any is read: one left out would shift the predictions.
    examples = read_examples(rows)
    if not (rows.is_file() or rows.is_dir()):  # A pipe can be read only once.
        examples = iter(piped := list(examples))
        total = len(piped)
    else:
        total = sum(1 for _ in read_examples(rows))
    if not total:
        raise AskrelError(
            f"{rows}: there are no rows. Write relation, template, subject, sentence and answers."
        )

    with files.replacing(predictions) if predictions else nullcontext() as file, progress("Reading") as tell:
        reader = Reader(model, device=device, precision=precision)
        ahead, behind = tee(examples)

        def predicted() -> Iterator[list[str]]:
            for done, spans in enumerate(
                reader.read(((e.question, e.text) for e in ahead), floor=threshold), 1
            ):
                answers = [span.text for span in spans]
                if file:
                    print(json.dumps({"answers": answers}), file=file)
                tell(done, total)
                yield answers

        tallies = dict(sorted(tally_by_relation(behind, predicted()).items()))

    trained = {family(name) for name in reader.relations_seen}
    seen = {name for name in tallies if name and family(name) in trained}
    overall = sum(tallies.values(), Tally())
    if not overall.gold:
        complain("No row has a gold answer, so there is nothing to score.")
    if as_json:
        relations = {name: {**_figures(each), "seen": name in seen} for name, each in tallies.items()}
        print(json.dumps({"rows": total, **_figures(overall), "relations": relations}, indent=2))
    elif overall.gold:
        width = max(8, *map(len, tallies))
        print(f"{'relation':{width}}  precision  recall     F1  answered  gold")
        for name, each in [*tallies.items(), ("overall", overall)]:
            line = "{precision:9.1f}  {recall:6.1f}  {f1:5.1f}  {predicted:8}  {gold:4}".format(
                **_figures(each)
            )
            print(f"{printable(name):{width}}  {line}{'  seen in training' if name in seen else ''}")


def _figures(tally: "Tally") -> dict[str, float]:
    shares = {name: round(100 * getattr(tally, name), 2) for name in ("precision", "recall", "f1")}
    return {**shares, "right": tally.right, "predicted": tally.predicted, "gold": tally.gold}
