import pytest

from askrel import AskrelError, Extractor, Schema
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


def test_an_unknown_relation_is_named(extractor):
    with pytest.raises(AskrelError, match="founder"):
        explain(extractor, TEXT, "Oona Pratt", "fonder")
