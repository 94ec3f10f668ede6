"""Rebuild the shipped weights: `python -m recipe --data FOLDER`. Finished steps are skipped."""

import argparse
from functools import partial
from pathlib import Path

from askrel.rcmodel.checkpoint import SHIPPED
from recipe import steps
from recipe.finishing import calibrate, pack
from recipe.prepare import prepare
from recipe.records import save
from recipe.steps import FIRST, SECOND


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the public data; README.md lists it")
    parser.add_argument("--work", type=Path, default=Path("runs/recipe"), help="for each step's output")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="for the finished weights")
    args = parser.parse_args()
    data, work, out = args.data, args.work, args.out
    work.mkdir(parents=True, exist_ok=True)

    def prepare_round(number: int, work: Path) -> None:
        save(prepare(data, seed=number - 1), work / f"prepared-{number}")

    plan = {
        "prepared-1": partial(prepare_round, 1),
        "prepared-2": partial(prepare_round, 2),
        "names": steps.tag,
        "replay": steps.replay,
        "teacher/card.json": steps.teach,
        "labelled-0": steps.ask_by_words,
        "draft/card.json": steps.draft_scout,
        "mined-1": partial(steps.mine, turn=FIRST),
        "reader-1/card.json": partial(steps.reader, turn=FIRST),
        "mined-2": partial(steps.mine, turn=SECOND),
        "reader-2/card.json": partial(steps.reader, turn=SECOND),
        "labelled-2": steps.label,
        "scout/card.json": steps.scout,
    }
    for product, step in plan.items():
        if not (work / product).exists():
            print(f"Making {work / product}", flush=True)
            step(work)
    pack(work / "scout", out / "scout")
    for trained, name in (("reader-2", "reader"), ("teacher", "large")):
        pack(work / trained, out / name)
        calibrate(out / name, SECOND.prepared(work).dev)


if __name__ == "__main__":
    main()
