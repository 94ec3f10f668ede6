"""Files past each limit are refused in one line, and those that are slow to parse naively are not."""

import gzip
import os
import zipfile

import pytest

from askrel import AskrelError, Schema, files
from askrel.data_gen.corpora.harem import Collection
from askrel.data_gen.corpora.semeval import read_pairs
from askrel.data_gen.questions import Questions
from askrel.data_gen.sources import read_source
from askrel.data_gen.split_folders import write_split
from askrel.data_gen.storage import read_examples
from askrel.extract.inputs import read_documents


def documents(path):
    return list(read_documents([path]))


@pytest.mark.parametrize("suffix", ["txt", "csv", "jsonl", "html", "data"])
def test_a_gzip_file_is_not_inflated_past_the_limit(suffix, tmp_path):
    (path := tmp_path / f"a.{suffix}.gz").write_bytes(gzip.compress(b"a" * 2**20) * 2000)
    with pytest.raises(AskrelError, match=f"than {files.MAX_TEXT:,}"):
        documents(path)


@pytest.mark.parametrize("suffix", ["docx", "xlsx"])
def test_an_office_file_is_not_unzipped_past_the_limit(suffix, tmp_path):
    with zipfile.ZipFile(path := tmp_path / f"a.{suffix}", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", b" " * (files.MAX_TEXT + 1))
    with pytest.raises(AskrelError, match="unzips to 50,000,001"):
        documents(path)


@pytest.mark.parametrize(
    ("name", "read", "start", "repeated", "cause"),
    [
        ("a.jsonl", documents, '{"text":', "[", "nested more than 100"),
        ("a.json", documents, "[\n", "[", "nested more than 100"),
        ("a.json", lambda path: list(read_examples(path)), '{"data":', "1", "thousands of digits"),
        ("a.html", documents, "", "<div>", "nested more than 10,000"),
        ("a.xml", Collection, "", "<P>", "depth"),
        ("a.toml", Schema.load, "", "a.", "nested too deeply"),
        ("a.toml", Schema.load, "a=", "{a=", "nested too deeply"),
        ("a.toml", Schema.load, "", "#" * 51, "over 5,000,000"),
        ("a.txt", lambda path: list(read_pairs(path)), "", "<e1>", "over 1,000 tags"),
        ("a.txt", lambda path: list(read_pairs(path)), "<", " " * 10, "no line has a marked pair"),
    ],
)
def test_one_thing_repeated(name, read, start, repeated, cause, tmp_path):
    (tmp_path / name).write_text(start + repeated * 100_000)
    with pytest.raises(AskrelError, match=rf"{name}.*{cause}"):
        read(tmp_path / name)


def test_rows_that_each_open_a_quotation_do_not_each_read_the_rest(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n" + 'x","y\n' * 50_000 + "1,A.\n")
    errors = []
    assert [each.text for each in read_documents([tmp_path / "a.csv"], on_error=errors.append)] == ["A."]
    assert len(errors) == 50_000


def test_a_pipe_is_refused_where_it_would_be_read_twice(tmp_path):
    os.mkfifo(pipe := tmp_path / "rows.tsv")
    with pytest.raises(AskrelError, match="a pipe cannot be read twice"):
        read_source(pipe, Questions())
    with pytest.raises(AskrelError, match="a pipe cannot be read twice"):
        write_split([pipe], tmp_path / "split", "entity")
