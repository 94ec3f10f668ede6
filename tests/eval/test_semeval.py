import json
import re
from pathlib import Path

import pytest

from askrel import AskrelError
from askrel.data_gen.corpora.semeval import read_labels
from askrel.eval.fewrel import among
from askrel.eval.metrics import Tally
from askrel.eval.semeval import score_labels
from askrel.records import Pair

FIXTURES = Path(__file__).parents[3] / "shared/data/semeval2010/scorer_fixtures"
KEY = {"1": "A(e1,e2)", "2": "A(e2,e1)", "3": "B(e1,e2)", "4": "Other", "5": "B(e1,e2)"}


def test_direction_counts_and_other_is_left_out_of_the_mean():
    scores = score_labels(KEY, {"1": "A(e1,e2)", "2": "A(e1,e2)", "3": "b (e1, e2)", "4": "C(e1,e2)"})
    assert scores.relations == {"A": Tally(1, 2, 2), "B": Tally(1, 1, 2), "Other": Tally(0, 0, 1)}
    assert scores.unknown == ("C",)
    figures = scores.to_dict()
    assert (figures["macro_f1"], figures["coverage"], figures["accuracy"]) == (58.33, 80, 40)


def test_an_id_outside_the_key_is_refused():
    with pytest.raises(AskrelError, match="id 9 is not in the key"):
        score_labels(KEY, {"9": "Other"})


@pytest.mark.skipif(not FIXTURES.is_dir(), reason="The official scorer's outputs are not here.")
@pytest.mark.parametrize("number", [1, 2, 3, 5])
def test_equal_to_the_official_scorer(number):
    key, answers = (
        read_labels(FIXTURES / f"{name}{number}.txt") for name in ("answer_key", "proposed_answer")
    )
    figures = score_labels(key, answers).to_dict()
    report = (FIXTURES / f"result_scores{number}.txt").read_text().split("OFFICIAL")[1]
    official = [
        list(map(float, re.findall(r"([\d.]+)%", line))) for line in report.splitlines() if "P =" in line
    ]
    measures = ("precision", "recall", "f1")
    ours = [[row[measure] for measure in measures] for row in figures["relations"].values()]
    assert [*ours, *([figures[f"{mean}_{m}"] for m in measures] for mean in ("micro", "macro"))] == official


def test_the_command(tmp_path, run_cli):
    (tmp_path / "key.txt").write_text("".join(f"{id}\t{label}\n" for id, label in KEY.items()))
    (tmp_path / "answers.txt").write_text("1\tA(e1,e2)\n3\tB(e2,e1)\n")
    done = run_cli("score", "semeval", tmp_path / "key.txt", tmp_path / "answers.txt", "--json")
    assert json.loads(done.stdout)["macro_f1"] == 33.33


def test_fewer_ways_hide_the_rivals():
    labels = ["A(e1,e2)", "B(e1,e2)"]
    pairs = [Pair("a b", (0, 1), (2, 3), label=label) for label in labels]
    scores = [dict(zip(labels, (0.9, 0.1), strict=True))] * 2
    assert among(1, pairs, scores) == (1, 0)
    assert among(2, pairs, scores)[0] == pytest.approx(1 / 3)
