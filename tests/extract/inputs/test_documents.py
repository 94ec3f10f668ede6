import io
import json
import logging
import subprocess
import sys
from pathlib import Path

import pytest

from askrel.errors import AskrelError
from askrel.extract.inputs import read_documents, read_names
from askrel.records import Document


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def read(*paths, **options):
    errors = []
    documents = list(read_documents(paths, on_error=errors.append, **options))
    return documents, [str(error) for error in errors]


def test_text_is_passed_as_given():
    text = "# Ada  Lovelace #\r\n\r\n*She* was\r\nborn 😀.\r\n"
    assert read(write("./a.MD", text)) == (
        [Document("./a.MD", text, title="Ada  Lovelace", source="./a.MD")],
        [],
    )


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('---\ndate: 1\ntitle: "Ada"\n---\n# Life', "Ada"),
        ("---\r\ndate: 1\r\n---\r\n\r\n# Ada\r\n", "Ada"),
        ("Ada\n===\n", "Ada"),
        ("---\rTitle: Ada\r---\r", "Ada"),
        ("# C#\n", "C#"),
        ("Words.\n# Later", None),
    ],
)
def test_markdown_titles(text, title):
    assert read(write("a.md", text))[0][0].title == title


def test_a_folder_is_sorted_and_its_unsupported_files_are_one_notice(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("askrel"), "propagate", True)
    for name in (
        "d/b.txt",
        "d/a/z.md",
        "d/.hidden.txt",
        "d/.git/x.txt",
        "d/~$lock.docx",
        "d/1.png",
        "d/2.png",
    ):
        write(name, "Words.")
    Path("d/a/loop").symlink_to("..")
    documents, [] = read("d/", "d/b.txt")
    assert [document.id for document in documents] == ["d/a/z.md", "d/b.txt"]
    assert "2 unsupported files (2 .png), such as d/1.png" in caplog.text
    write("pictures/1.png", "")
    assert "1 unsupported file" in read("pictures")[1][0]


def test_a_missing_path_fails_before_any_work():
    with pytest.raises(AskrelError, match=r"gone\.txt: no such file"):
        read_documents([write("a.txt", "Words."), "gone.txt"])


@pytest.mark.parametrize("suffix", ["txt", "html", "pdf", "docx", "csv", "xlsx", "jsonl", "parquet"])
def test_an_empty_file_is_no_error_and_a_binary_one_is_reported(suffix):
    documents, errors = read(write(f"empty.{suffix}", ""))
    assert not errors
    assert not any(document.text for document in documents)
    documents, [error] = read(write(f"bad.{suffix}", bytes(range(256)) * 4), write("good.txt", "Words."))
    assert error.startswith(f"bad.{suffix}: ")
    assert [document.id for document in documents] == ["good.txt"]


def test_jsonl_keeps_ids_subjects_and_other_fields():
    lines = [
        '{"id": 0, "text": " A.\\r\\n", "subjects": ["ada  L; x", "B"], "title": "T", "year": 1843}',
        "{oops",
        '{"text": "B.", "subjects": []}',
        '{"text": ["C."]}',
        '{"txt": "D."}',
        '{"text": "E.", "subjects": [1]}',
        '{"id": "0", "text": "F."}',
        '{"text": null, "subjects": null}',
    ]
    documents, errors = read(write("a.jsonl", "\n".join(lines)))
    assert documents == [
        Document("0", " A.\r\n", ("ada  L; x", "B"), "T", meta={"year": 1843}, source="a.jsonl"),
        Document("a.jsonl#3", "B.", (), source="a.jsonl"),
        Document("a.jsonl#8", "", source="a.jsonl"),
    ]
    places = [error.split(":")[0].removeprefix("a.jsonl, ") for error in errors]
    assert places == ["line 2", "line 4", "line 5", "line 6", "id '0'"]


def test_a_callback_that_stops_is_told_once():
    told = []

    def stop(error):
        told.append(error)
        raise error

    with pytest.raises(AskrelError, match="line 1"):
        list(read_documents([write("a.jsonl", "oops")], on_error=stop))
    assert len(told) == 1


def test_named_columns():
    write("a.csv", "Ref,Story,Firm,Subject\nr1,It grew.,Acme,Hello\n")
    [document], _ = read("a.csv", text_column="story", id_column="ref", subject_column="firm")
    assert document == Document("r1", "It grew.", ("Acme",), meta={"Subject": "Hello"}, source="a.csv")
    assert "no id column" in read("a.csv", text_column="story", id_column="key")[1][0]
    assert "no text column (found 'Ref', 'Story'" in read("a.csv")[1][0]


def test_a_column_can_be_both_id_and_subject():
    [document], _ = read(
        write("a.csv", "name,text\nAda,She wrote.\n"), id_column="name", subject_column="name"
    )
    assert (document.id, document.subjects) == ("Ada", ("Ada",))


def test_the_title_as_subject():
    paths = write("a.md", "# Ada"), write("Alan_Turing.txt", "He ran."), write("c.csv", "title,text\nA | B,x")
    documents, _ = read(*paths, subject_column="title")
    assert [document.subjects for document in documents] == [("Ada",), ("Alan Turing",), ("A | B",)]


@pytest.mark.parametrize(
    ("content", "expected", "bad"),
    [
        ("One.\r\n\r\nTwo.", [("stdin", "One.\r\n\r\nTwo.")], 0),
        ("{x} is a template.\n", [("stdin", "{x} is a template.\n")], 0),
        ('\n{"text": "A."}\n{"id": "b", "text": "B."}\n', [("stdin#2", "A."), ("b", "B.")], 0),
        ('{"text": "A\n{"text": "B."}\n', [("stdin#2", "B.")], 1),
        ("", [("stdin", "")], 0),
    ],
)
def test_stdin(monkeypatch, content, expected, bad):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    documents, errors = read("-")
    assert [(document.id, document.text) for document in documents] == expected
    assert len(errors) == bad


def test_english_only():
    write("a.txt", "Die Firma wurde im Jahr 1950 gegründet und hat ihren Sitz seit vielen Jahren in Bonn.")
    assert len(read("a.txt")[0]) == 1
    documents, [error] = read("a.txt", english_only=True)
    assert not documents
    assert "a.txt: skipped, because it is in German" in error


def test_a_text_file_imports_no_format_library():
    write("a.txt", "Words.")
    script = (
        "import sys, json; from askrel.extract.inputs import read_documents;"
        "list(read_documents(['a.txt'])); print(json.dumps(list(sys.modules)))"
    )
    loaded = json.loads(
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    )
    assert not {"lxml", "docx", "pypdfium2", "openpyxl", "pyarrow", "numpy", "pycld2", "w3lib"} & set(loaded)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Acme, Inc. | Acme\tACME Co\r\n\r\nBolt\nAcme, Inc.;Acme\n"),
        ("a.csv", 'Firms\nName,Aliases\n"Acme, Inc.",Acme; ACME Co\nBolt,\n'),
        ("a.csv", "company;alias 1;alias 2\nAcme, Inc.;Acme;ACME Co\nBolt\n"),
        ("a.jsonl", '{"name": "Acme, Inc.", "aliases": ["Acme", "ACME Co"]}\n{"name": "Bolt"}'),
    ],
)
def test_names(name, content):
    assert read_names(write(name, content)) == {"Acme, Inc.": ("Acme", "ACME Co"), "Bolt": ()}


def test_no_names():
    with pytest.raises(AskrelError, match="no names"):
        read_names(write("a.txt", "\n"))


def test_an_overlong_document_is_skipped_and_the_next_is_read(tmp_path):
    (tmp_path / "a.txt").write_text("word " * 2_000_001)
    (tmp_path / "b.txt").write_text("Ada wrote notes.")
    errors = []
    assert [each.text for each in read_documents([tmp_path], on_error=errors.append)] == ["Ada wrote notes."]
    assert "a.txt: skipped, because it is over 10,000,000 characters" in str(errors[0])


def test_a_table_pasted_with_its_markdown_fence(tmp_path):
    (tmp_path / "a.csv").write_text("```csv\ntext,id\nAda wrote notes.,1\n```\n")
    assert [each.text for each in read_documents([tmp_path / "a.csv"])] == ["Ada wrote notes."]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.data"])
@pytest.mark.parametrize(
    "saved",
    [
        json.dumps,
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: "\r\n".join(json.dumps(row, indent=2) for row in rows),
        lambda rows: "".join(f"{json.dumps(row)},\n" for row in rows),
    ],
)
def test_json_in_another_shape_is_read_like_jsonl(name, saved):
    documents, errors = read(write(name, saved([{"text": "A."}, {"Text": "B."}])))
    assert ([(each.id, each.text) for each in documents], errors) == (
        [(f"{name}#1", "A."), (f"{name}#2", "B.")],
        [],
    )


def test_a_fault_in_spread_json_is_placed():
    assert "a.json, line 4: not valid JSON" in read(write("a.json", '[\n\n{"text": "A."},\n{text}]'))[1][0]


def test_a_list_as_pandas_saves_it():
    [document], _ = read(write("a.csv", """text,subjects\nA.,"['Acme, Inc.', ""O'Neil""]"\n"""))
    assert document.subjects == ("Acme, Inc.", "O'Neil")


def test_tables_that_both_count_from_one_are_both_read():
    documents, [error] = read(write("a.csv", "id,text\n1,A\n"), write("b.csv", "id,text\n1,B\n2,C\n1,D\n"))
    assert [(each.id, each.text) for each in documents] == [("1", "A"), ("b.csv:1", "B"), ("2", "C")]
    assert "b.csv, id '1': skipped" in error


@pytest.mark.parametrize(
    "body",
    [
        "\nZoë came.",
        "Content-Type: text/plain; charset=l1\nContent-Transfer-Encoding: quoted-printable\n\nZo=EB came.",
        "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n\n<p>Zoë came.\n--b--",
    ],
)
def test_an_email(body):
    [document], _ = read(write("a.eml", f"From: ann@example.org\nSubject: =?utf-8?q?Caf=C3=A9?=\n{body}"))
    assert (document.text, document.title, document.meta) == (
        "Zoë came.",
        "Café",
        {"from": "ann@example.org"},
    )
