import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from askrel import AskrelError, Relater
from askrel.eval.rerelem import BASIC, score
from askrel.eval.rerelem_reproduction import COLLECTION, match_strings, reproduce, split
from askrel.relate.learning import learn

ROOT = Path(__file__).parents[2]


def stories(count):
    """Texts whose wording, which no built-in rule knows, tells the relation."""
    draws = random.Random(0)
    for _ in range(count):
        a, b, c, d = ("".join(draws.choices("bcdfglmnprstv", k=7)).title() for _ in range(4))
        parts = [
            f"Hoje [1 LOCAL {a}: inclui 2] abrange [2 LOCAL {b}].",
            f"Já [3 LOCAL {c}: sede_de 4] acolhe [4 ACONTECIMENTO {d}].",
            f"Gosto de [5 LOCAL {a}: ident 1].",
        ]
        yield "</P><P>".join(draws.sample(parts, 3))


@pytest.mark.parametrize(
    "text",
    [
        "[1 PESSOA Rui Sá Lopes] falou. Depois [2 PESSOA LOPES: ident 1] saiu.",
        "A [1 ORGANIZACAO Liga dos Amigos do Rio] cresce. A [2 ORGANIZACAO LAR: ident 1] tem sócios.",
        "Vive em [1 LOCAL Tavira], no [2 LOCAL Algarve: inclui 1].",
        "A [1 ORGANIZACAO|LOCAL Escola de Viseu: ocorre_em 2, incluido 2] fechou. Sofre [2 LOCAL Viseu].",
        "Os adeptos do [1 PESSOA Braga] encheram [2 LOCAL Braga].",
        "[1 PESSOA Rui Santos] casou com [2 PESSOA Ana Santos]. Veio [3 PESSOA Santos].",
        "Pagou [1 VALOR 5 euros] e achou [2 VALOR 5 euros].",
        "Ninguém.",
        "[1 - ?] [2 - \u0301]",
    ],
)
def test_the_rules_find_exactly_the_marked_relations(documents, text):
    gold = documents(text)
    tally = score(gold, [Relater().relate(replace(gold[0], links=()))]).rows["all"]
    assert tally.right == tally.predicted == tally.gold


def test_training_teaches_new_wording_and_the_inputs_links_are_not_used(documents):
    labelled = documents(*stories(70))
    train, test = labelled[:60], labelled[60:]
    relater = learn(train)
    predicted = [relater.relate(replace(each, links=())) for each in test]
    assert predicted == [relater.relate(each) for each in test]
    assert (
        score(test, predicted).rows[BASIC].f1
        > 0.9
        > 0.5
        > score(test, map(Relater().relate, test)).rows[BASIC].f1
    )


def test_few_labels_leave_the_rules_and_none_are_refused(documents):
    assert learn(documents(*stories(2))).weights == Relater().weights
    with pytest.raises(AskrelError, match="no relations"):
        learn(documents("[1 LOCAL Faro]"))


def test_the_baselines_match_strings(documents):
    gold = documents("[1 LOCAL Faro] [2 LOCAL FARO: ident 1] [3 ORGANIZACAO Museu de Faro: ocorre_em 1]")
    assert score(gold, [match_strings(gold[0])]).rows["all"].recall == pytest.approx(1 / 3)
    assert score(gold, [match_strings(gold[0], nested=True)]).rows["all"].f1 == 1


def test_the_reproduction_holds_documents_out_and_resumes(harem, documents, tmp_path):
    labelled = documents(*stories(60))
    parts = split(labelled)
    assert sorted(each.id for part in parts for each in part) == sorted(each.id for each in labelled)
    assert split(labelled[::-1]) == parts
    (tmp_path / "harem").mkdir()
    harem(*stories(60)).rename(tmp_path / COLLECTION)
    results = reproduce(tmp_path, tmp_path / "run")
    assert "Test: 15 documents, after training on 45" in results
    assert re.findall('DOCID="(.*?)"', (tmp_path / "run/test/predicted.xml").read_text()) == [
        each.id for each in labelled if each in parts[2]
    ]
    assert reproduce(tmp_path, tmp_path / "run") == results


def test_the_example_is_related_without_a_false_link(run_cli, tmp_path):
    gold, related = ROOT / "examples/harem.xml", tmp_path / "related.xml"
    assert run_cli("relate", gold, "-o", related).returncode == 0
    figures = json.loads(run_cli("score", "rerelem", gold, related, "--json").stdout)
    assert (figures["precision"], figures["types"]["other"]["gold"]) == (100, 8)


def test_the_input_is_never_overwritten(run_cli, harem):
    before = (path := harem(*stories(1))).read_bytes()
    done = run_cli("relate", path, "-o", path)
    assert done.returncode == 1 and "this is the input" in done.stderr and path.read_bytes() == before
