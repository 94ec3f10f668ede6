from random import Random

import pytest

from askrel import AskrelError
from askrel.data_gen.course import course, cropped
from askrel.eval import xquad
from askrel.eval.overlap import exact_and_f1
from askrel.records import Example
from tests.corpora import PARAGRAPH, write_xquad


@pytest.mark.parametrize(
    ("predicted", "gold", "language", "expected"),
    [
        ("The Old Mill.", "old mill", "en", (True, 1)),
        ("old mill, Leeds", "the mill", "en", (False, 0.5)),
        ("«los ríos»", "ríos", "es", (True, 1)),
        ("einem Fluss", "der Fluss", "de", (True, 1)),
        ("النهر،", "نهر", "ar", (True, 1)),
        ("《北京》", "北京大学 1898年", "zh", (False, 0.5)),
        ("", "mill", "en", (False, 0)),
    ],
)
def test_overlap(predicted, gold, language, expected):
    assert exact_and_f1(predicted, gold, language) == expected


def test_a_cropped_question_keeps_its_answer_in_place():
    example = Example("", "Who founded Acme?", "", PARAGRAPH, ("Ida Moss",), (PARAGRAPH.index("Ida"),))
    lessons = [lesson for seed in range(60) for lesson in cropped(example, Random(seed))]
    assert all(each.text.startswith("Ida Moss", each.starts[0]) for each in lessons if each.answers)
    assert {each.text for each in lessons if not each.answers} == {"Nobody founded anything else."}
    assert len({each.text for each in lessons if each.answers}) == 3


@pytest.fixture
def data(tmp_path):
    write_xquad(tmp_path)
    return tmp_path


def test_the_course_has_no_closed_relation_and_no_dev_paragraph(data):
    examples, dev = course(data)
    assert [example.subject for example in examples if example.relation] == ["Acme"]
    assert dev and not {each.text for each in dev} & {each.text for each in examples}


def test_the_reproduction_trains_measures_and_resumes(data, tiny_checkpoint, monkeypatch):
    monkeypatch.setitem(xquad.SETTINGS, "frozen", 0)
    monkeypatch.setattr("askrel.rcmodel.runtime.compiled", lambda _: data)  # No graph: compiling is slow.
    run = {"languages": ["en"], "base": str(tiny_checkpoint)}
    results = xquad.reproduce(data, data / "out", **run)
    assert results.splitlines()[-1].startswith("| en, 2 |") and results.endswith("| 100.0 |")
    assert xquad.reproduce(data, data / "out", **run) == results
    with pytest.raises(AskrelError, match="Choose among"):
        xquad.reproduce(data, data / "out", languages=["xx"])
