import pytest

from askrel import AskrelError, Extractor, Relation, Schema
from askrel.authoring.explain import explain

TEXT = "Oona Pratt is a chemist. Pratt studied at Leiden University."


@pytest.fixture(scope="module")
def extractor(reader):
    return Extractor(Schema.builtin("educated_at", "founder"), reader)


def test_each_passage_shows_its_filter_and_each_template_its_answer(extractor):
    explanation = explain(extractor, TEXT, "Oona Pratt", "educated_at")
    first, second = explanation.passages
    assert first.stopped_by.startswith("Object type") and second.stopped_by is None
    for template in second.templates:
        span = template.answers[0].span
        assert TEXT[span.start : span.end] == "Leiden University" and template.null == 1 - span.score
    assert [fact.object for fact in explanation.facts] == ["Leiden University"]


def test_a_subject_of_another_type_or_not_mentioned(extractor):
    assert explain(extractor, TEXT, "Oona Pratt", "founder").passages[0].stopped_by.startswith("Subject type")
    assert not explain(extractor, TEXT, "Jo Moss", "founder").mentioned
    assert not explain(extractor, TEXT, " ", "founder").mentioned


def test_an_unknown_relation_is_named(extractor):
    with pytest.raises(AskrelError, match="founder"):
        explain(extractor, TEXT, "Oona Pratt", "fonder")


def test_a_fact_that_needs_its_subject_given_is_marked(extractor):
    assert explain(extractor, TEXT, "Oona Pratt", "educated_at").only_if_named == []
    text = "Every night, the lighthouse keeper studied at Leiden University."
    assert extractor.extract(text) == []
    assert explain(extractor, text, "lighthouse keeper", "educated_at").only_if_named == ["Leiden University"]


def test_a_relation_that_takes_the_answer_is_named(reader):
    schema = Schema([Relation("donor", "Who donated {x}?"), Relation("restorer", "Who restored {x}?")])
    text = "Helen Marsh restored the Ashby Tapestry in 2020."
    found = explain(Extractor(schema, reader), text, "Ashby Tapestry", "donor")
    assert not found.facts and [(f.relation, f.object) for f in found.rivals] == [("restorer", "Helen Marsh")]
