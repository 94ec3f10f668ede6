import csv
import io
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrel.errors import AskrelError
from askrel.tables import read_table

COLUMNS = {"text": ("text", "body", "report"), "id": ("id", "doc_id")}


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode())
    return list(read_table(path, COLUMNS, required=["text"], **options))


@pytest.mark.parametrize(
    "content",
    [
        'id,text,year\n7,"One, two; three",1999\n',
        '\ufeffDoc ID;TEXT ;year\r\n7;"One, two; three";1999\r\n',
        "id\ttext\tyear\r7\tOne, two; three\t1999",
        "id|body|year\n7|One, two; three|1999\n",
        'sep=,\nReport\n,,\n\nid,text,year,,\n\n7,"One, two; three",1999,,\n,,\nid,text,year,,\n',
        'id, text, year\n7, "One, two; three", 1999\n',
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    [row] = read(tmp_path / "a.csv", content)
    assert (row.values, row.others) == ({"id": "7", "text": "One, two; three"}, {"year": "1999"})
    assert row.number == 1


def test_one_column_needs_no_quotes(tmp_path):
    rows = read(tmp_path / "a.csv", 'text\nOne, two\n"Three, four"\n"Five," she said\n')
    assert [row.values["text"] for row in rows] == ["One, two", "Three, four", '"Five," she said']


def test_bad_rows_are_reported_by_line_and_the_rest_are_read(tmp_path):
    errors = []
    rows = read(tmp_path / "a.csv", 'id,text\n1,"open\n2,b\n3,c,d\n4,"e\nf"\n5\n', on_error=errors.append)
    assert [row.values for row in rows] == [
        {"id": "2", "text": "b"},
        {"id": "4", "text": "e\nf"},
        {"id": "5", "text": ""},
    ]
    assert "line 2: a quotation mark" in str(errors[0])
    assert "line 4: 3 cells" in str(errors[1])
    assert len(errors) == 2


def test_a_cell_that_says_text_is_no_header(tmp_path):
    [row] = read(tmp_path / "a.csv", "kind,body\ntext,It rained.\n")
    assert row.values == {"text": "It rained."}
    with pytest.raises(AskrelError, match="found 'kind', 'story'"):
        read(tmp_path / "a.csv", "kind,story\nreport,It rained.\nletter,It snowed.\n")


def test_a_missing_or_doubled_column_is_named(tmp_path):
    with pytest.raises(AskrelError, match=r"no text column \(found 'a', 'b'\)"):
        read(tmp_path / "a.csv", "Title\na;b\n1;2\n")
    with pytest.raises(AskrelError, match="two columns are called 'text'"):
        read(tmp_path / "a.csv", "text,Text\n1,2\n")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    cells=st.lists(st.text('a,;|\t"\r\n é', max_size=8).map(lambda cell: f"x{cell}"), max_size=5),
    separator=st.sampled_from(",;\t|"),
)
def test_what_csv_writes_comes_back(tmp_path_factory, cells, separator):
    content = io.StringIO(newline="")
    csv.writer(content, delimiter=separator).writerows([("id", "text"), *enumerate(cells)])
    rows = read(tmp_path_factory.getbasetemp() / "written.csv", content.getvalue())
    assert [row.values["text"] for row in rows] == cells


def test_every_sheet_with_the_header_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Prepared in May"])
    for name, number in (("A", 1), ("B", 2.0)):
        sheet = book.create_sheet(name)
        for cells in (
            ["Reports"],
            [],
            [None, "ID", "Text", "Day"],
            [None, number, name, datetime(2020, 1, 2)],
        ):
            sheet.append(cells)
    book.save(tmp_path / "a.xlsx")
    rows = read(tmp_path / "a.xlsx")
    assert [row.values for row in rows] == [{"id": "1", "text": "A"}, {"id": "2", "text": "B"}]
    assert rows[1].others == {"Day": "2020-01-02"}
    assert rows[1].place.endswith("a.xlsx, sheet 'B', row 4")


def test_a_long_sheet_without_the_header_is_reported(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    more = book.create_sheet("More")
    for number in range(60):
        more.append([f"Sentence {number}"])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(AskrelError, match="sheet 'More': no text column"):
        read(tmp_path / "a.xlsx")


def test_parquet_cells_become_json_values(tmp_path):
    table = {"id": [1.0], "text": ["a"], "day": [date(2020, 1, 2)], "tags": [["x"]], "gap": [float("nan")]}
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    [row] = read(tmp_path / "a.parquet")
    assert (row.values, row.others) == ({"id": "1", "text": "a"}, {"day": "2020-01-02", "tags": ["x"]})


def test_speech_across_rows_of_an_unquoted_file_is_no_cell(tmp_path):
    rows = read(tmp_path / "a.tsv", 'id\ttext\n1\t"I came home.\n2\tIt was late."\n3\t"One\n\ttwo"\n')
    assert [row.values["text"] for row in rows] == ['"I came home.', 'It was late."', "One\n\ttwo"]


def test_files_joined_with_their_boms(tmp_path):
    rows = read(tmp_path / "a.csv", "\ufeffid,text\n1,A\n" * 2)
    assert [row.values for row in rows] == [{"id": "1", "text": "A"}] * 2


def test_a_line_break_as_excel_saves_it(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["One_x000D_\ntwo"])
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx")[0].values == {"text": "One\ntwo"}


@pytest.mark.parametrize("row", ["1;One", '"1,""One, two"""'])
def test_a_row_that_the_headers_separator_does_not_split_is_not_read_as_empty(tmp_path, row):
    with pytest.raises(AskrelError, match="line 2: the whole row is one cell"):
        read(tmp_path / "a.csv", f"id,text\n{row}\n")
