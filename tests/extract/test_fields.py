import random

import pytest

from askrel import Extractor, Schema

ROWS = [
    ["No.", "Company", "Founder", "Headquarters"],
    ["1", "Tellwick Mills", "Ida Moss", "Leeds"],
    ["", "Korvax GmbH", "", "Berlin"],
    ["3", "Brightwater Labs", "Oona Pratt", ""],
]
TABLE = {
    ("Tellwick Mills", "founder", "Ida Moss"),
    ("Tellwick Mills", "headquarters", "Leeds"),
    ("Korvax GmbH", "headquarters", "Berlin"),
    ("Brightwater Labs", "founder", "Oona Pratt"),
}
RECORD = {("Korvax GmbH", "founder", "Jens Albrecht"), ("Korvax GmbH", "headquarters", "Bremen")}


@pytest.fixture(scope="module")
def extractor(reader):
    return Extractor(Schema.builtin("founder", "headquarters", "place_of_birth", "father"), reader)


def triples(extractor, text, subjects=None):
    facts = extractor.extract(text, subjects)
    for fact in facts:
        for piece in fact.evidence:
            assert text[piece.sentence_start :].startswith(piece.sentence)
            assert text[piece.object_start : piece.object_end] in piece.sentence
            assert text[piece.subject_start : piece.subject_end] in piece.sentence
    return {(fact.subject, fact.relation, fact.object) for fact in facts}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_cell_is_read_with_its_header(extractor, end):
    head, *rows = (f"| {' | '.join(row)} |" for row in ROWS)
    assert triples(extractor, end.join(["# Suppliers", "", head, "|---|:--|--:|---|", *rows])) == TABLE
    assert triples(extractor, (end * 2).join(map(" | ".join, ROWS))) == TABLE  # As from HTML or Word.


def test_a_long_cell_is_read_too(extractor):
    notes = "Headquartered in Berlin. " + "The order book is full, and deliveries were on time. " * 15
    text = f"Company | Since | Notes\n\nKorvax GmbH | 2019 | {notes}"
    assert ("Korvax GmbH", "headquarters", "Berlin") in triples(extractor, text)


def test_each_table_has_its_own_header(extractor):
    text = "| Firm | Founder |\n|--|--|\n| Korvax GmbH | Jens Albrecht |\n\n| Firm | Auditor |\n|--|--|\n"
    assert triples(extractor, text + "| Acme Ltd | Tom Hale |") == {
        ("Korvax GmbH", "founder", "Jens Albrecht")
    }


def test_a_row_is_about_its_first_name_whoever_is_asked_about(extractor):
    text = "\n\n".join(map(" | ".join, ROWS))
    assert triples(extractor, text, ["Korvax GmbH", "Ida Moss"]) == {
        ("Korvax GmbH", "headquarters", "Berlin")
    }


def test_the_answer_may_be_the_name_that_the_row_is_about(extractor):
    text = (
        "| Person | Founded |\n|---|---|\n| Oona Pratt | Brightwater Labs |\n| Jens Albrecht | Korvax GmbH |"
    )
    assert triples(extractor, text) == {
        ("Brightwater Labs", "founder", "Oona Pratt"),
        ("Korvax GmbH", "founder", "Jens Albrecht"),
    }


@pytest.mark.parametrize(
    "text",
    [
        "## Korvax GmbH\n\n- **Founder:** Jens Albrecht\n- **Auditor:** Tom Hale\n- **Headquarters:** Bremen",
        "Name: Korvax GmbH\nFounder: Jens Albrecht\nAuditor: Finch Partners\nHead office: Bremen\n",
        "Korvax GmbH\n\nFounder | Jens Albrecht\n\nHeadquarters | Bremen",
    ],
)
def test_fields_belong_to_the_name_above_them(extractor, text):
    assert triples(extractor, text) == RECORD


@pytest.mark.parametrize(
    "text",
    [
        "Ruth Bell\n\nFrom: Tom Hale\nTo: Ida Moss\nDate: 4 March 2020",
        "Ida Moss\n\nInterviewer: My father was Henry Finch.\nTom Hale: Really?",
        "Korvax GmbH\n\nThe next entry is another firm's.\n\nFounder: Jens Albrecht",
    ],
)
def test_other_lines_with_a_colon_are_not_about_it(extractor, text):
    assert triples(extractor, text) == set()


def test_evidence_of_ragged_records_points_into_the_text(extractor):
    rng = random.Random(0)
    pieces = [
        "|",
        " | ",
        "\n",
        "\n",
        "\r\n",
        ": ",
        "- ",
        "# ",
        "|---|",
        "**",
        "Founder",
        "Acme Ltd",
        "Ida Moss",
        "😀",
    ]
    for _ in range(40):
        noise = "".join(rng.choices(pieces, k=20))
        found = triples(extractor, f"{noise}\n\nNotes.\n\nKorvax GmbH\nFounder: Jens Albrecht\n\n{noise}")
        assert ("Korvax GmbH", "founder", "Jens Albrecht") in found
