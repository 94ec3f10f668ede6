import json
import os
from pathlib import Path

import pytest

from askrel import AskrelError, Example
from askrel.data_gen.questions import Questions
from askrel.data_gen.sources import read_source
from askrel.data_gen.storage import read_examples, replacing_folder, write_examples

EXAMPLES = [
    Example(
        "school",
        "Where did {x} study?",
        "Zoë",
        "Zoë went\tto Yale.",
        ("Yale",),
        (12,),
        "P69",
        "own",
        "positive",
    ),
    Example("", "Why?", "", "No reason.", kind="unanswerable"),
]


def test_uw_rows_load_as_published(tmp_path):
    (tmp_path / "train.0").write_bytes(
        '\ufeffsister\tWho is XXX\'s sister?\tAda\t"Ada" has Eve and Joy.\tEve\tJoy\r\n\r\n'
        "odd\tWhat is XXX?\tAda\tAda is here.\t\r\n".encode()
    )
    positive, negative = read_examples(tmp_path / "train.0")
    assert (positive.question, positive.text) == ("Who is Ada's sister?", '"Ada" has Eve and Joy.')
    assert (positive.answers, positive.wikidata, negative.answers, negative.wikidata) == (
        ("Eve", "Joy"),
        "P9",
        (),
        "",
    )


def test_a_spreadsheets_quotes_are_removed_and_a_sentences_own_are_kept(tmp_path):
    rows = [
        'r\tXXX?\tAda\t"Ada" sang "Joy"',
        'r\tXXX?\tAda\t"""Ada"" sang ""Joy"""',
        '"r"\t"XXX?"\t"Ada"\t"""Ada"" sang ""Joy"""',
    ]
    (tmp_path / "rows.tsv").write_text("\n".join(rows))
    assert {(e.question, e.text) for e in read_examples(tmp_path / "rows.tsv")} == {
        ("Ada?", '"Ada" sang "Joy"')
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("r,XXX?,Ada,Text", "1 of the 4 fields"),
        ("r\tXXX?\t\tText", "subject is empty"),
        ("r\tWho?\tAda\tText", "no XXX"),
    ],
)
def test_a_malformed_row_is_named_by_file_and_line(row, cause, tmp_path):
    (tmp_path / "rows.tsv").write_text(f"r\tXXX?\tAda\tText\n\n{row}\n")
    with pytest.raises(AskrelError, match=rf"rows\.tsv, line 3: .*{cause}"):
        list(read_examples(tmp_path / "rows.tsv"))


def test_squad_gives_the_commonest_wording(tmp_path):
    answers = [{"text": "in Leeds", "answer_start": 5}, *[{"text": "Leeds", "answer_start": 8}] * 2]
    questions = [
        {"question": "Where?", "answers": answers},
        {"question": "When?", "answers": [], "is_impossible": True},
    ]
    (tmp_path / "s.json").write_text(
        json.dumps({"data": [{"paragraphs": [{"context": "Born in Leeds.", "qas": questions}]}]})
    )
    assert [(e.question, e.answers, e.starts) for e in read_examples(tmp_path / "s.json")] == [
        ("Where?", ("Leeds",), (8,)),
        ("When?", (), ()),
    ]


def test_a_folder_reads_back_here_and_in_datasets(tmp_path):
    from datasets import load_dataset

    assert write_examples(EXAMPLES * 3000, tmp_path / "e") == {"positive": 3000, "unanswerable": 3000}
    assert list(read_examples(tmp_path / "e")) == EXAMPLES * 3000
    rows = load_dataset(str(tmp_path / "e"), split="train", cache_dir=str(tmp_path / "cache"))
    assert (len(rows), rows[0]["answers"]) == (6000, ["Yale"])


def test_another_version_is_refused(tmp_path):
    write_examples(EXAMPLES, tmp_path)
    (tmp_path / "askrel.json").write_text('{"version": 2}')
    with pytest.raises(AskrelError, match="format 2"):
        list(read_examples(tmp_path))


def test_a_folder_is_replaced_only_on_success_and_only_if_it_is_examples(tmp_path):
    write_examples(EXAMPLES, tmp_path / "e")
    with pytest.raises(KeyError), replacing_folder(tmp_path / "e") as folder:
        write_examples(EXAMPLES[:1], folder)
        raise KeyError
    assert list(read_examples(tmp_path / "e")) == EXAMPLES
    assert [path.name for path in tmp_path.iterdir()] == ["e"]
    (tmp_path / "e" / "notes.txt").write_text("mine")
    with pytest.raises(AskrelError, match="something other than examples"), replacing_folder(tmp_path / "e"):
        pass


def test_a_device_or_the_working_folder_is_never_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AskrelError, match="in use"), replacing_folder("."):
        pass
    os.mkfifo("pipe")
    with pytest.raises(AskrelError, match="something other"), replacing_folder("pipe"):
        pass


def test_an_interrupt_while_folders_change_places_keeps_the_old_one(tmp_path, monkeypatch):
    def rename(path, target):
        if path.name == "new":
            raise KeyboardInterrupt
        path.replace(target)

    write_examples(EXAMPLES, tmp_path / "e")
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(KeyboardInterrupt), replacing_folder(tmp_path / "e"):
        pass
    assert list(read_examples(tmp_path / "e")) == EXAMPLES


ROWS = "r\tWho is XXX?\tAcme, Inc.\tIt is A, or B.\tA\tB\nr\tWhy XXX?\tAda\tNo reason.\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.tsv",
            "# Test rows\nMay 2020\t\t\t\n\nrel\tq\tent\tsent\n" + ROWS.replace("\n", "\t\t\r\n\ufeff"),
        ),
        ("a.tsv", "Rows\nRelation\tQuestion\tEntity\tSentence\tAnswers\n" + ROWS),
        ("a.txt", ROWS.replace("Acme, Inc.", '"Acme, Inc."').replace("It is A, or B.", '"It is A, or B."')),
        (
            "a.csv",
            'Rows\nr,Who is XXX?,"Acme, Inc.","It is A, or B.",A,B\n,,,\nr,Why XXX?,Ada,No reason.,,\n',
        ),
        ("a.csv", ROWS.replace("\t", ";")),
        (
            "a.csv",
            "id;text;subject;template;relation;answer 1;answer 2\n"
            "1;It is A, or B.;Acme, Inc.;Who is {x}?;r;A;B\n2;No reason.;Ada;Why {x}?;r;;\n",
        ),
        (
            "a.jsonl",
            '{"relation": "r", "template": "Who is XXX?", "subject": "Acme, Inc.", "text": "It is A, or B.",'
            ' "answers": ["A", "B"]}\n'
            '{"relation": "r", "template": "Why XXX?", "subject": "Ada", "text": "No reason."}',
        ),
    ],
)
def test_uw_rows_as_people_save_them(name, content, tmp_path):
    (tmp_path / "clean").write_text(ROWS)
    (tmp_path / name).write_bytes(content.encode())
    clean = list(read_examples(tmp_path / "clean"))
    assert [each.answers for each in clean] == [("A", "B"), ()]
    assert list(read_examples(tmp_path / name)) == list(read_source(tmp_path / name, Questions())) == clean


def test_a_bad_first_row_is_not_taken_for_a_title(tmp_path):
    (tmp_path / "a.tsv").write_text("r\tName it\tAda\tIt is A.\n" + ROWS)
    with pytest.raises(AskrelError, match="line 1: the template has no XXX"):
        list(read_examples(tmp_path / "a.tsv"))
