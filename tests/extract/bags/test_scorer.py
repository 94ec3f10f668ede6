from dataclasses import replace

import lxml.html
import pytest

from askrel import AskrelError, Bag, BagScorer, Schema
from askrel.extract.bags.ensemble import Blend
from askrel.extract.bags.heatmap import write_importance
from askrel.extract.conclusions import combine

SCHEMA = Schema.builtin("place_of_birth", "place_of_death")
BORN, VISIT = "Mara Quill was born in Leeds.", "Mara Quill gave a concert in Leeds."


def bag(*texts, labels=None):
    return Bag("Mara Quill", "Leeds", texts, labels if labels is None else frozenset(labels))


@pytest.fixture(scope="module")
def scorer(reader):
    return BagScorer(SCHEMA, {"reader": reader})


def test_one_telling_sentence_decides_the_bag(scorer):
    birth, death = scorer.score(bag(VISIT, BORN))
    assert birth.relation == "place_of_birth"
    assert birth.score > 0.7 > 0.1 > death.score
    assert [(piece.page, piece.sentence) for piece in birth.evidence] == [(2, BORN), (1, VISIT)]
    assert list(scorer.stream([bag(VISIT), bag("Nobody is named."), bag(VISIT, BORN)])) == [birth]


def test_evidence_combines_as_in_extraction(scorer):
    [one, copied, two] = (
        scorer.score(each)[0]
        for each in (bag(BORN), bag(BORN, BORN), bag(BORN, "Leeds is the birthplace of Mara Quill."))
    )
    assert one.score == copied.score < two.score == combine(two.evidence)


def test_fitted_weights_follow_the_labels(scorer):
    died = "Mara Quill died in Leeds."
    # The last bags teach that only half of the stated deaths are true.
    bags = [bag(BORN, labels=["P19"]), bag(VISIT, labels=[])]
    bags += [bag(died, labels=["Place of death"]), bag(died, labels=[])]
    weights = scorer.fit(bags)
    assert len(weights["place_of_birth"].weights) == len(SCHEMA.relations["place_of_birth"].questions)
    weighted = BagScorer(SCHEMA, scorer.models, weights=weights)
    assert weighted.score(bag(BORN))[0].score > 0.9
    assert weighted.score(bag(died))[0].score == pytest.approx(0.5, abs=0.05)


def test_fitting_needs_labels_of_both_kinds(scorer):
    with pytest.raises(AskrelError, match="has no label"):
        scorer.fit([bag(BORN)])
    with pytest.raises(AskrelError, match="0 of 2 bags are labelled 'place_of_death'"):
        scorer.fit([bag(BORN, labels=["place_of_birth"]), bag(VISIT, labels=[])])


def test_weights_of_other_members_are_refused(scorer):
    with pytest.raises(AskrelError, match="fitted with 'large'"):
        BagScorer(SCHEMA, scorer.models, weights={"place_of_birth": Blend({"large": 1.0}, 0.0)})


def test_the_heat_map_shows_the_telling_word_and_keeps_text_as_text(scorer, tmp_path):
    text = "Mara Quill, a <b>fine</b> cellist, died in Leeds."
    [reading] = scorer.read([bag(text)])
    fact = replace(scorer.facts(reading)[0], subject="<script>x</script>")
    write_importance(scorer, [(fact, reading)], tmp_path / "heat.html")
    page = lxml.html.parse(tmp_path / "heat.html").getroot()
    assert text in page.text_content()
    assert not page.xpath("//script | //b")
    assert max(page.xpath("//span"), key=lambda span: float(span.get("title"))).text == "died"
