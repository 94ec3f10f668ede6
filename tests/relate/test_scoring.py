import random

import pytest

from askrel import AskrelError
from askrel.eval.metrics import Tally
from askrel.eval.rerelem import score
from askrel.relate.expansion import expand


@pytest.fixture
def tallies(documents):
    """Right, predicted and gold for each type that has any."""

    def run(gold, predicted):
        types = score(documents(gold), documents(predicted)).types
        return {name: tuple(vars(tally).values()) for name, tally in types.items() if tally != Tally()}

    return run


@pytest.mark.parametrize(
    ("first", "second", "follows"),
    [
        ("ident", "ident", {"ident"}),
        ("inclui", "inclui", {"inclui"}),
        ("inclui", "sede_de", {"sede_de"}),
        ("ident", "autor_de", {"autor_de"}),
        ("ocorre_em", "incluido", {"ocorre_em"}),
        ("incluido", "sede_de", set()),
        ("outra", "outra", set()),
    ],
)
def test_what_follows_from_two_relations(documents, first, second, follows):
    [document] = documents(f"[a LOCAL A: {first} b] [b LOCAL B: {second} c] [c LOCAL C]")
    assert {relation for a, relation, c in expand(document) if (a.start, c.start) == (0, 4)} == follows


def test_a_relation_that_follows_need_not_be_written(tallies):
    text = "[1 PESSOA Rui] gere a [2 ORG Messe: outra 1] da [3 ORG Escola Naval: inclui 2] ([4 ORG EN: {}])"
    assert tallies(text.format("ident 3"), text.format("ident 3, inclui 2")) == {
        "identity": (2, 2, 2),
        "inclusion": (4, 4, 4),
        "other": (2, 2, 2),
    }
    assert tallies(text.format("ident 3"), text.format("incluido 2"))["inclusion"] == (2, 6, 4)


def test_ids_spacing_and_the_inverse_make_no_difference(tallies):
    gold = "[1 LOCAL Beja: sede_de 2] recebe a [2 ACONTECIMENTO Feira do Sul]."
    assert tallies(gold, "[2 LOCAL Beja]\n recebe a[1 ACONTECIMENTO Feira  do Sul: ocorre-em 2] .") == {
        "placement": (2, 2, 2)
    }


@pytest.mark.parametrize(
    "spain", ["[1 ORGANIZACAO Espanha: inclui 2] tem", "[1 LOCAL Espanha tem: inclui 2]"]
)
def test_a_relation_with_a_mismatched_argument_is_ignored(documents, spain):
    gold = documents("[1 LOCAL Espanha: inclui 2] tem [2 LOCAL Vigo]")
    scores = score(gold, documents(f"{spain} [2 LOCAL Vigo]"))
    assert scores.rows["all"] == Tally()
    assert [scores.counts[key] for key in ("matched_entities", "ignored_gold", "ignored_predicted")] == [
        1,
        2,
        2,
    ]


def test_a_missed_entity_still_joins_its_neighbours(tallies):
    gold = "[1 PESSOA Ana Reis] [2 PESSOA Ana: ident 1] [3 PESSOA Reis: ident 2]"
    assert tallies(gold, "[1 PESSOA Ana Reis] Ana [3 PESSOA Reis: ident 1]") == {"identity": (2, 2, 2)}


def test_either_segmentation_is_right(tallies):
    whole, parts = (
        "[1 ORG Museu de Faro: ident 4]",
        "[2 ORG Museu: ident 4] de [3 LOCAL Faro: sede_de 2, ident 5]",
    )
    rest = " [4 ORG MF] [5 LOCAL Faro]"
    gold = f"<ALT>{whole}|{parts}</ALT>{rest}"
    assert tallies(gold, whole + rest) == {"identity": (2, 2, 2)}
    assert tallies(gold, parts + rest) == tallies(parts + rest, gold)
    assert tallies(gold, parts + rest) == {"identity": (4, 4, 4), "placement": (8, 8, 8)}


def test_each_facet_of_a_vague_name_has_its_own_relations(tallies):
    text = "[1 LOCAL|PESSOA Minho: {}] [2 LOCAL|PESSOA Minho] [3 LOCAL Braga: incluido 1]"
    gold = text.format("LOCAL**ident**2**LOCAL 2")
    assert tallies(gold, text.format("ident 2")) == {"identity": (2, 4, 2), "inclusion": (4, 4, 4)}
    assert tallies(gold, text.format("PESSOA**ident**2**PESSOA 2")) == {
        "identity": (0, 2, 2),
        "inclusion": (2, 2, 4),
    }
    assert tallies(gold, text.format("ident 2").replace("|PESSOA", ""))["identity"] == (2, 2, 2)


def test_a_system_need_not_give_categories(tallies):
    assert tallies("[1 LOCAL A: inclui 2] [2 LOCAL B]", "[1 - A: inclui 2] [2 - B]") == {
        "inclusion": (2, 2, 2)
    }


def test_only_the_gold_file_can_omit_a_passage(tallies):
    linked, unlinked = "[1 LOCAL A: ident 2] [2 LOCAL B]", "<OMITIDO>[1 LOCAL A]</OMITIDO> [2 LOCAL B]"
    assert tallies(unlinked, linked) == {}
    assert tallies(linked, unlinked) == {"identity": (0, 0, 2)}


def test_other_relations_count_as_one_type_and_by_name(documents):
    text = "[1 PESSOA Rui: {} 2] [2 OBRA Marés] [3 OBRA Dunas: obra_de 1]"
    scores = score(documents(text.format("autor_de")), documents(text.format("outrarel")))
    assert scores.types["other"] == Tally(4, 4, 4)
    assert scores.others == {"autor_de": Tally(2, 2, 4), "outra": Tally(0, 2, 0)}


def test_any_file_is_wholly_right_against_itself(documents):
    draws = random.Random(0)
    relations = ["ident", "inclui", "ocorre_em", "natural_de", "outra", "nova"]

    def name(number):
        category = draws.choice(["LOCAL", "PESSOA|LOCAL", "ORGANIZACAO", "-"])
        return f"[{number} {category} N: {draws.choice(relations)} {draws.randrange(12)}]"

    gold = documents(
        *(
            " ".join(f"{name(n)} <ALT>{name(n + 1)}|{name(n + 2)}</ALT>" for n in (0, 3, 6, 9))
            for _ in range(30)
        )
    )
    scores = score(gold, gold)
    assert all(tally.f1 == 1 for tally in (*scores.rows.values(), *scores.others.values()))


def test_other_texts_are_refused(documents):
    with pytest.raises(AskrelError, match=r"'d0'.*Évora.*Ã‰vora"):
        score(documents("Em Évora"), documents("Em Ã‰vora"))
    with pytest.raises(AskrelError, match="share no DOCID"):
        score(documents("A"), documents("A", "B")[1:])


def test_an_endless_expansion_is_refused(documents):
    gold = documents(" ".join(f"[{n} LOCAL A: ident 0]" for n in range(400)))
    with pytest.raises(AskrelError, match=r"gold file: document 'd0'.* 100,000"):
        score(gold, gold)
