import gzip
import json

import pytest

from askrel import AskrelError, Document
from askrel.data_gen.align import Claim
from askrel.data_gen.generate import Report, generate
from askrel.data_gen.questions import Questions
from askrel.data_gen.sources import label_documents, read_source

TOKENS = ["Zoë", "Roe", "(", "a", "poet", ")", "studied", "at", "Yale", "."]
TEXT = "Zoë Roe (a poet) studied at Yale."
MOJIBAKE = TEXT.encode().decode("latin-1")
CORPORA = {
    "fewrel": {"P69": [{"tokens": TOKENS, "h": ["zoë roe", "Q1", [[0, 1]]], "t": ["yale", "Q2", [[8]]]}]},
    "wiki80": {
        "token": TOKENS,
        "h": {"pos": [0, 2], "type": "PERSON"},
        "t": {"pos": [8, 9]},
        "relation": "educated at",
    },
    "docred": [
        {
            "title": "Zoë Roe",
            "sents": [["Yale", "is", "old", "."], [], TOKENS],
            "vertexSet": [
                [{"pos": [0, 2], "sent_id": 2, "type": "PER"}],
                [{"pos": [0, 1], "sent_id": 0, "type": "ORG"}, {"pos": [8, 9], "sent_id": 2, "type": "ORG"}],
            ],
            "labels": [{"h": 0, "t": 1, "r": "P69", "evidence": [2]}],
        }
    ],
    "tekgen-train": {
        "sub_label": "Zoë Roe",
        "rel_label": "educated at",
        "obj_label": "Yale",
        "rel": "P69",
        "sent": MOJIBAKE,
    },
    "tekgen-truth": {"sent": MOJIBAKE, "triples": [{"sub": "Zoë Roe", "rel": "educated at", "obj": "Yale"}]},
    "wikireading": {"entity": "Zoë Roe", "property": "educated_at", "answers": ["Yale"], "document": TEXT},
}


@pytest.fixture(scope="module")
def questions():
    return Questions.load()


@pytest.mark.parametrize("corpus", CORPORA)
def test_every_corpus_gives_the_same_positive(corpus, questions, tmp_path):
    path = tmp_path / "corpus.json.gz"
    path.write_bytes(gzip.compress(json.dumps(CORPORA[corpus]).encode()))
    [example] = generate(read_source(path, questions), questions, kinds=[])
    assert (example.wikidata, example.subject, example.text) == ("P69", "Zoë Roe", TEXT)
    assert (example.answers, example.starts) == (("Yale",), (TEXT.index("Yale"),))


def test_tekgens_first_of_january_is_a_year(questions, tmp_path):
    triple = {"sub": "Fog", "rel": "publication date", "obj": "01 January 1999"}
    (tmp_path / "t.jsonl").write_text(
        json.dumps({"sent": "Fog came out on 3 May 1999.", "triples": [triple]})
    )
    [example] = generate(read_source(tmp_path / "t.jsonl", questions), questions, kinds=[])
    assert example.answers == ("3 May 1999",)


@pytest.mark.parametrize(
    ("corpus", "bad"),
    [
        ("wiki80", {"t": {"pos": [8, 99]}}),
        ("tekgen-truth", {"triples": [{"sub": "Zoë"}]}),
        ("wikireading", {"answers": []}),
        ("wikireading", {"entity": ["Zoë"]}),
    ],
)
def test_a_bad_line_is_named_and_the_rest_is_read(corpus, bad, questions, tmp_path):
    (tmp_path / "c.jsonl").write_text(f"{json.dumps(CORPORA[corpus])}\n{json.dumps(CORPORA[corpus] | bad)}\n")
    errors = []
    assert len(list(read_source(tmp_path / "c.jsonl", questions, on_error=errors.append))) == 1
    assert ["c.jsonl, line 2" in str(error) for error in errors] == [True]


def test_cut_off_json_is_refused(questions, tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(CORPORA["fewrel"])[:-9])
    with pytest.raises(AskrelError, match=r"c\.json, line 1: not valid JSON"):
        list(read_source(tmp_path / "c.json", questions))


def test_an_entitys_rows_are_gathered_from_anywhere_in_the_file(questions, tmp_path):
    ada = "Ada Roe was born in Leeds. Roe studied at Yale."
    (tmp_path / "w.csv").write_text(
        "Entity;Property;Answers;Document\n"
        f"Ada Roe;place of birth;Leeds;{ada}\nIvo;P20;Bath;Ivo died in Bath.\n"
        f'Ada Roe;P69;"[""Yale"", ""Z\\u00fcrich""]";{ada}\n'
    )
    first, second = read_source(tmp_path / "w.csv", questions)
    assert [entity.name for entity in first.entities] == ["Ada Roe", "Leeds", "Yale", "Zürich"]
    assert (len(first.entities[0].mentions), len(second.triples)) == (2, 1)


def test_documents_get_the_triples_of_the_subjects_that_they_name():
    claims = [
        Claim("Ada Roe", "r", "Yale"),
        Claim("Phillip Marlowe", "r", "Bonn"),
        Claim("Ada Fox", "r", "Yale"),
    ]
    documents = [Document("a", "Ada Roe met Philip Marlowe."), Document("b", "Nobody is here.")]
    report = Report()
    [text] = label_documents(documents, claims, report=report)
    assert {text.entities[triple.subject].name for triple in text.triples} == {"Ada Roe", "Phillip Marlowe"}
    assert report.dropped == {"no document names the subject": 1}
