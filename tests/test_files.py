import errno
import gzip
import os
import stat

import pytest

from askrel import files
from askrel.errors import AskrelError
from askrel.tables.objects import json_lines


def test_text_keeps_line_ends_and_drops_the_bom(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes("\ufeffZoë\r\nb\rc\n".encode())
    assert files.read_text(path) == "Zoë\r\nb\rc\n"


@pytest.mark.parametrize("data", ["Zoë".encode("cp1252"), "Zoe".encode("utf-16"), b"a\0b"])
def test_other_encodings_are_named(tmp_path, data):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(AskrelError, match=r"a\.txt.*Save it as UTF-8"):
        files.read_text(tmp_path / "a.txt")


def test_lines_are_numbered_through_gzip_and_any_line_end(tmp_path):
    path = tmp_path / "a.tsv.gz"
    path.write_bytes(gzip.compress("a\t\r\n \nb\u2028c\rd".encode()))
    assert list(files.lines(path)) == [(1, "a\t"), (3, "b\u2028c"), (4, "d")]
    path.write_bytes(path.read_bytes()[:-6])
    with pytest.raises(AskrelError, match="cut-off gzip"):
        list(files.lines(path))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"a": ', "not valid JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"a": "\xe9"}', "UTF-8"),
        (b'{"a": "\\ud83d"}', "half of a character"),
        (b'{"a":' + b"[" * 100 + b"]" * 100 + b"}", "nested"),
        (b"[" * 200_000, "nested"),
    ],
    ids=range(6),
)
def test_a_bad_json_line_costs_only_itself(tmp_path, line, cause):
    path = tmp_path / "a.jsonl"
    path.write_bytes(b'{"a": NaN}\n\n' + line + b'\n{"a": "\\ud83d\\ude00"}\n')
    errors = []
    read = dict(json_lines(path, on_error=errors.append))
    assert read == {f"{path}, line 1": {"a": None}, f"{path}, line 4": {"a": "😀"}}
    [error] = map(str, errors)
    assert "a.jsonl, line 3" in error
    assert cause in error


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), files.replacing(path) as file:
        file.write("new")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_replacing_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "out", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    with files.replacing(link) as file:
        file.write("é\n")
    assert link.is_symlink()
    assert path.read_bytes() == "é\n".encode()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with files.replacing(tmp_path / "pipe", "wb") as file:
        file.write(b"x")
    assert os.read(reader, 9) == b"x"
    os.close(reader)


def test_an_output_in_a_missing_folder_is_named(tmp_path):
    with (
        pytest.raises(AskrelError, match="nowhere/out: cannot be"),
        files.replacing(tmp_path / "nowhere/out"),
    ):
        pass


def test_a_file_that_the_shell_opened_is_added_to(tmp_path):
    (tmp_path / "log").write_text("old")
    with (tmp_path / "log").open("a") as log, files.replacing(f"/dev/fd/{log.fileno()}") as file:
        file.write("new")
    assert (tmp_path / "log").read_text() == "oldnew"


def test_a_full_disk_names_the_output(tmp_path):
    with (
        pytest.raises(AskrelError, match=r"out: cannot be written \(No space"),
        files.replacing(tmp_path / "out"),
    ):
        raise OSError(errno.ENOSPC, "")
    assert not list(tmp_path.iterdir())
