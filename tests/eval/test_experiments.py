import json
from dataclasses import replace
from random import Random

import pytest
import torch

from askrel import AskrelError, Example
from askrel.data_gen.split import Split
from askrel.eval.bidaf import NULL, BiDAF
from askrel.eval.experiments import Design, draw, run_experiments
from askrel.eval.report import markdown
from askrel.eval.results import ROWS, Results
from askrel.eval.systems import SYSTEMS, run
from askrel.rcmodel.trainer import train
from askrel.rcmodel.training import Settings

VERBS = ["studied", "worked", "lived", "sang", "swam", "painted"]


def corpus(size):
    random, rows = Random(0), []
    for number in range(size):
        asked, place = random.choice(VERBS), random.choice(["Princeton", "Manchester", "Leeds"])
        stated, template = (
            random.choice([asked, "sneezed"]),
            random.choice(["Where", "In what town", "Whither"]),
        )
        text, answers = f"Alan {number} {stated} at {place}.", (place,) * (stated == asked)
        rows.append(Example(asked, f"{template} {asked} {{x}}?", f"Alan {number}", text, answers))
    return rows


def only(*systems):
    return set(SYSTEMS) - set(systems)


def test_every_row_is_run_once_and_the_table_is_redrawn_from_the_file(tiny_checkpoint, run_cli, tmp_path):
    design, examples = Design(base=str(tiny_checkpoint), epochs=0.25, device="cpu"), corpus(120)
    first = run_experiments(examples, tmp_path, design, folds=2, skip=only("untuned"))
    assert "Not run yet: Random named entity; Relation id" in markdown(first)
    steps = []
    results = run_experiments(
        examples,
        tmp_path,
        design,
        folds=2,
        skip=["random-entity"],
        on_progress=lambda *step: steps.append(step),
    )
    assert len(steps) == len(results.runs) - len(first.runs) == 8
    folds = {row: [result.fold for result in results.folds(row)] for row in ROWS}
    assert folds["multiple-templates"] == folds["ensemble"] == folds["untuned"] == [1, 2]
    assert folds["bidaf"] == folds["relation-id"] == folds["relation-name"] == folds["single-template"] == [1]
    assert not any(result.seen for row in ROWS for result in results.folds(row))
    assert results.find("entities", "multiple-templates").seen == sorted(VERBS)

    redrawn = run_cli("experiment", "-o", tmp_path)
    assert redrawn.stdout.strip() == markdown(results).strip() == (tmp_path / "table.md").read_text().strip()
    assert {path.stem for path in tmp_path.glob("*.png")} == {"systems", "precision-recall", "relations"}
    with pytest.raises(AskrelError, match="other epochs"):
        run_experiments(examples, tmp_path, replace(design, epochs=1))


def test_a_base_that_saw_the_test_relations_is_called_out(tiny_checkpoint, tmp_path):
    examples = corpus(120)
    train(examples, tmp_path / "base", settings=Settings(base=str(tiny_checkpoint), epochs=0.1))
    design = Design(base=str(tmp_path / "base"), device="cpu")
    results = run_experiments(examples, tmp_path / "out", design, folds=1, skip=only("untuned"))
    assert f"was trained on {results.folds('untuned')[0].outcomes[0].relation}" in markdown(results)


def test_bidaf_learns_answers_and_the_null_answer(tiny_checkpoint, tmp_path):
    rows = corpus(260)
    split = Split(rows[:200], rows[200:230], rows[230:])
    [result] = run(
        "bidaf", "entities", split, Design(base=str(tiny_checkpoint), epochs=7, device="cpu"), tmp_path
    )
    assert result.tally.f1 > 0.9


def test_bidaf_does_not_depend_on_its_batch():
    torch.manual_seed(0)
    model = BiDAF(torch.randn(9, 8), torch.randint(1, 200, (9, 16))).eval()
    alone = model(torch.tensor([[2, 3]]), torch.tensor([[4, 5, NULL]]))
    padded = model(torch.tensor([[2, 3, 0], [6, 7, 8]]), torch.tensor([[4, 5, NULL, 0], [6, 7, 8, NULL]]))
    for one, both in zip(alone, padded, strict=True):
        torch.testing.assert_close(one[0], both[0, :3])


def test_the_random_entity_is_never_the_subject(tmp_path):
    rows = [Example("r", "{x}?", "Alan Turing", "Alan Turing was born in London.", ("London",))] * 8
    [result] = run("random-entity", "relations-1", Split(rows, rows, rows), Design(device="cpu"), tmp_path)
    assert result.tally.f1 == 1


def test_a_draw_keeps_one_row_of_each_fact():
    rows = corpus(300)
    doubled = rows + [replace(row, template="And {x}?") for row in rows]
    everything, count = draw(doubled, 1000)
    assert (len({row.text for row in everything}), len(everything), count) == (300, 300, 600)
    assert 100 < sum(row.template == "And {x}?" for row in everything) < 200
    assert draw(doubled, 20)[0] == everything[:20]


def test_results_of_another_version_are_refused(tmp_path):
    (tmp_path / "results.json").write_text(json.dumps({"version": 9}))
    with pytest.raises(AskrelError, match="format 9"):
        Results.load(tmp_path)
