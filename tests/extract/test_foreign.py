"""Extraction from other languages, which the English scout must not filter."""

import json
import shutil

import pytest

from askrel import AskrelError, Document, Extractor, Reader, Schema
from askrel.authoring.explain import explain
from askrel.extract.language import is_foreign
from askrel.rcmodel.checkpoint import SHIPPED

TEXTS = {
    "مریم راد": "مريم راد نقاش است. در شیراز به دنیا آمد.",
    "Ana Reis": "A Dra. Ana Reis é pintora. Nasceu no Porto.",
    "李明": "李明是一位画家。出生于上海。",
}
ENGLISH = "Ida Moss was born in Leeds. She paints. Her work is shown in Paris."
SCHEMA = Schema.builtin("place_of_birth")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """askrel's own weights in a user's folder, where they pass for a reader of any language."""
    return shutil.copytree(SHIPPED / "reader", tmp_path_factory.mktemp("foreign") / "reader")


@pytest.fixture(scope="module")
def extractor(model):
    return Extractor(SCHEMA, Reader(model))


@pytest.mark.parametrize(("subject", "text"), TEXTS.items(), ids=range(3))
def test_no_filter_stops_a_question_or_an_answer(extractor, subject, text):
    passages = explain(extractor, f"{ENGLISH}\n\n{text}", subject, "place_of_birth").passages
    assert [passage.stopped_by for passage in passages] == [None, None]  # The second has no pronoun.
    dropped = [a.dropped or "" for passage in passages for each in passage.templates for a in each.answers]
    assert not any(reason.startswith("Object type") for reason in dropped)


def test_a_fact_comes_out_with_its_offsets(extractor):
    text = "A Dra. Ana Reis nasceu em Lisboa."
    [candidates] = extractor.candidates([Document("a", text, ("Ana Reis",))])
    piece = max(candidates, key=lambda fact: fact.score).evidence[0]
    assert (piece.sentence, text[piece.object_start : piece.object_end]) == (text, "Lisboa")


@pytest.mark.parametrize("text", TEXTS.values(), ids=range(3))
def test_without_subjects_the_remedy_is_named(extractor, text):
    with pytest.raises(AskrelError, match=r"not English.*--subject"):
        extractor.extract(text)


def test_the_english_of_a_mixed_text_is_read_as_ever(extractor, reader, caplog):
    facts = extractor.extract(f"{ENGLISH}\n\n李明出生于上海。")
    assert [(fact.subject, fact.object) for fact in facts] == [("Ida Moss", "Leeds")]
    assert "1 of its sentences" in caplog.text
    assert extractor.extract(ENGLISH) == Extractor(SCHEMA, reader, scout=extractor.scout).extract(ENGLISH)


def test_the_command_skips_a_foreign_file_and_reads_the_rest(run_cli, model, tmp_path):
    (tmp_path / "a.txt").write_text(TEXTS["李明"], "utf-8")
    (tmp_path / "b.txt").write_text(ENGLISH, "utf-8")
    done = run_cli("extract", tmp_path, "--relations", "place_of_birth", "--model", model)
    assert (done.returncode, json.loads(done.stdout)["object"]) == (1, "Leeds")
    assert "a.txt: not read" in done.stderr and done.stderr.count("\n") == 1


def test_an_english_model_says_so_of_a_typed_text(run_cli):
    assert "multilingual --model" in run_cli("ask", "Who?", "--text", TEXTS["李明"]).stderr


@pytest.mark.parametrize(
    ("sentence", "foreign"),
    [
        ("Rui trabalha no Porto.", True),
        ("Ana fundou a Acme.", True),
        ("علی رفت.", True),
        ("他喜欢Lord of the Rings。", True),
        ("Steve Jobs founded Apple.", False),
        ("Ann became a Canadian.", False),
        ("José de la Cruz married María dos Santos.", False),
        ("Ivan Petrov (Иван Петрович Петров), painter.", False),
        ("毛泽东 was born in 湖南省湘潭市韶山.", False),
    ],
)
def test_a_short_sentence_shows_its_language(sentence, foreign):
    assert is_foreign(sentence) == foreign
