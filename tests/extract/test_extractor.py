import itertools
import json
from pathlib import Path

import pytest

from askrel import AskrelError, Document, Extractor, Relation, Schema

CASES = Path(__file__).with_name("cases")
ROWS = [json.loads(line) for line in (CASES / "cases.jsonl").read_text("utf-8").splitlines()]
STILL_WRONG = {"plain-4", "co-occurrence-7", "two-subjects-16"}

TEXTS = [
    "Oona Pratt was born in Galway. She studied at Leiden University.",
    "Tellwick Mills Ltd. (TML) was founded by Ida Moss. TML is headquartered in Leeds.",
    "Nothing happened.",
]
RELATIONS = ["place_of_birth", "educated_at", "founder", "headquarters"]


def triples(facts):
    return {(fact.subject, fact.relation, fact.object) for fact in facts}


@pytest.fixture(scope="module")
def extractor(reader):
    return Extractor(Schema.builtin(*RELATIONS), reader)


@pytest.fixture(scope="module")
def for_cases(reader, extractor):
    return Extractor(Schema.load(CASES / "schema.toml"), reader, scout=extractor.scout)


@pytest.mark.parametrize("row", ROWS, ids=[row["id"] for row in ROWS])
def test_model_labelled_cases(for_cases, row, request):
    if row["id"] in STILL_WRONG:
        request.applymarker(pytest.mark.xfail(reason="A known fault of the reader."))
    assert triples(for_cases.extract(row["text"], subjects=row["subjects"])) == set(map(tuple, row["facts"]))


def test_subjects_are_found_and_followed_across_sentences(extractor):
    assert triples(extractor.stream(TEXTS)) == {
        ("Oona Pratt", "place_of_birth", "Galway"),
        ("Oona Pratt", "educated_at", "Leiden University"),
        ("Tellwick Mills Ltd.", "founder", "Ida Moss"),
        ("Tellwick Mills Ltd.", "headquarters", "Leeds"),
    }


def test_evidence_points_into_the_text(extractor):
    text = "😀 Notes\r\n\r\nOona\r\nPratt is a chemist. Rain fell. She studied at Leiden\r\nUniversity."
    [fact] = extractor.stream([Document("a", text, page_starts=(0, 40), meta={"year": 1})])
    [piece] = fact.evidence
    assert (fact.subject, fact.object, fact.meta, piece.page) == (
        "Oona Pratt",
        "Leiden University",
        {"year": 1},
        2,
    )
    assert text[piece.subject_start : piece.subject_end] == "Oona\r\nPratt"
    assert text[piece.object_start : piece.object_end] == "Leiden\r\nUniversity"
    assert text[piece.sentence_start :] == piece.sentence


@pytest.mark.parametrize(
    ("text", "subject", "place"),
    [
        ("- **Oona Pratt** was born in [Galway](https://example.org/galway).", "Oona Pratt", "Galway"),
        ("OONA PRATT, A CHEMIST, WAS BORN IN GALWAY.", "OONA PRATT", "GALWAY"),
        ("Oona Pratt ( 1901 - 1980 ) , a chemist , was born in Galway .", "Oona Pratt", "Galway"),
        ("Oona B. Pratt was born in St. Louis.", "Oona B. Pratt", "St. Louis"),
    ],
)
def test_text_as_people_write_it(extractor, text, subject, place):
    assert triples(extractor.extract(text)) == {(subject, "place_of_birth", place)}


def test_his_fact_is_not_hers(extractor):
    text = "Oona Pratt is the daughter of Jon Moss. She never met him: he left and studied at Yale."
    assert extractor.extract(text, subjects=["Oona Pratt"]) == []


def test_a_repeat_is_one_fact_with_all_its_evidence(extractor):
    [fact] = extractor.extract("Oona Pratt was born in Galway. Pratt, who was born in Galway, is a chemist.")
    assert len(fact.evidence) == 2 and fact.score >= fact.evidence[0].score


@pytest.mark.parametrize(
    ("subjects", "text", "expected"),
    [
        (["oona pratt"], "Oona Pratt was born in Galway.", {("oona pratt", "Galway")}),
        (["Oona Pratt (chemist)"], "Oona Pratt was born in Galway.", {("Oona Pratt (chemist)", "Galway")}),
        (["Pratt"], "Oona Pratt is a chemist. She was born in Galway.", {("Pratt", "Galway")}),
        (["Jo Pratt"], "Oona Pratt was born in Galway.", set()),
        (["Ann"], "Ann-Marie Holt was born in Galway.", set()),
        (["Will"], "He will move to Galway, where he was born.", set()),
        ([], "Oona Pratt was born in Galway.", set()),
    ],
)
def test_given_subjects_come_back_as_given(extractor, subjects, text, expected):
    assert {(fact.subject, fact.object) for fact in extractor.extract(text, subjects=subjects)} == expected


def test_a_list_of_subjects_has_aliases(reader, extractor):
    listed = Extractor(
        extractor.schema, reader, subjects={"O. M. Pratt": ["Oona Pratt"]}, scout=extractor.scout
    )
    assert {fact.subject for fact in listed.stream(TEXTS)} == {"O. M. Pratt"}


def test_a_schemas_own_type_finds_subjects(reader, extractor):
    found = Extractor(Schema.builtin("treats"), reader, scout=extractor.scout)
    assert triples(found.extract("Doctors use colchicine to treat gout.")) == {
        ("colchicine", "treats", "gout")
    }


def test_a_subject_is_never_its_own_answer(reader, extractor):
    schema = Schema([Relation("who", "Who is {x}?")])
    anything = Extractor(schema, reader, threshold=0, screen=False, scout=extractor.scout)
    assert all(
        "Pratt" not in fact.object for fact in anything.extract("Oona Pratt is Oona Pratt.", ["Pratt"])
    )


def test_type_filters_apply_before_the_reader(extractor, monkeypatch):
    asked = []
    monkeypatch.setattr(
        extractor.reader, "read", lambda pairs, floor: [[] for p in pairs if not asked.append(p[0])]
    )
    extractor.extract("Oona Pratt was born in Galway.")
    assert asked and all("Oona Pratt" in question and "stud" not in question for question in asked)


def test_results_do_not_depend_on_order_or_company(reader, extractor):
    documents = [Document(text, text) for text in TEXTS]
    backwards = Extractor(Schema.builtin(*RELATIONS[::-1]), reader, scout=extractor.scout)
    alone = [fact for document in documents for fact in extractor.stream([document])]
    assert sorted(map(repr, backwards.stream(documents[::-1]))) == sorted(map(repr, alone))


def test_the_screen_changes_no_plain_fact(reader, extractor):
    everything = Extractor(extractor.schema, reader, screen=False, scout=extractor.scout)
    assert triples(everything.stream(TEXTS)) == triples(extractor.stream(TEXTS))
    assert everything.fingerprint("founder") != extractor.fingerprint("founder")


def test_a_fact_after_20000_words_is_found_once(extractor):
    [fact] = extractor.extract(
        "The roads were quiet and the weather was mild that week. " * 1900 + "Oona Pratt was born in Galway."
    )
    assert len(fact.evidence) == 1


def test_a_document_past_the_limit_is_refused(extractor):
    with pytest.raises(AskrelError, match=r"big: over 10,000,000 characters"):
        list(extractor.stream([Document("big", "x" * 10_000_001)]))


def test_streaming_is_lazy(extractor):
    assert next(extractor.stream(itertools.repeat(TEXTS[0] + " " * 10_000))).object == "Galway"


@pytest.mark.parametrize("text", ["", " \n", ".", "\ud800", "\x00\x01", "x" * 5000, "(((", "A. B. C."])
def test_odd_text_gives_no_facts_and_no_error(extractor, text):
    assert extractor.extract(text) == extractor.extract(text, subjects=["x", "(", "A."]) == []
