import pytest

from askrel import Extractor, Schema


@pytest.fixture(scope="module")
def extractor(reader):
    return Extractor(Schema.builtin("founder", "author", "manufacturer"), reader)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Oona Pratt is a chemist. In 2011 she founded Brightwater Labs.",
            [("Brightwater Labs", "Oona Pratt")],
        ),
        (
            "Ruth Bell is a novelist. Her brother Tom Bell is a painter. In 1998 she wrote Night Train.",
            [("Night Train", "Ruth Bell")],
        ),
        ("Tom Hale has a sister. She founded Acme Ltd in 1990.", []),
        ("Tom Hale is a painter. His mother was a chemist. She founded Acme Ltd in 1990.", []),
        ("Ida Moss is a chemist. Her father founded Acme Ltd.", []),
        ("Ida Moss hired Tom Hale. He founded Acme Ltd in 1990.", []),
        ("Tom Hale is a painter. He visited Korvax GmbH in 2001.", []),
        ("Tom Hale is a painter. Ida Moss said that she founded Acme Ltd.", [("Acme Ltd.", "Ida Moss")]),
    ],
)
def test_a_pronoun_as_the_answer_gives_its_name(extractor, text, expected):
    facts = extractor.extract(text)
    assert [(fact.subject, fact.object) for fact in facts] == expected
    assert all(text[p.object_start : p.object_end] == fact.object for fact in facts for p in fact.evidence)


def test_two_facts_may_share_the_name(extractor):
    text = "Oona Pratt is a chemist. She founded Brightwater Labs. In 2015 she founded Tellwick Mills."
    assert [fact.object for fact in extractor.extract(text)] == ["Oona Pratt"] * 2


def test_the_company_is_the_one_that_was_named(extractor):
    text = "Korvax GmbH is in Bremen. The company manufactures the Kestrel 9."
    assert [fact.object for fact in extractor.extract(text, ["Kestrel 9"])] == ["Korvax GmbH"]
