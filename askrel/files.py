"""Reading and writing users' files: UTF-8 text, lines, JSON lines, and outputs that are replaced whole.

Everywhere, the path "-" is standard input or output, and a name that ends in .gz is read through gzip.
"""

import gzip
import io
import json
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from askrel.errors import AskrelError, OnError, raise_error

MAX_TEXT = 50_000_000
"""The most characters in a text file, a line or a cell."""
MAX_FILE = 1_000_000_000
"""The most bytes in a PDF, and in a DOCX or XLSX file once it is unzipped."""
MAX_EXPANSION = 200
"""How many times its own size a DOCX or XLSX file may unzip to, once past `MAX_TEXT` bytes."""
MAX_NESTING = 100
"""The most levels of lists and objects in a JSON line."""

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def label(path: str | Path) -> str:
    """What messages and document ids call the file."""
    return "stdin" if str(path) == "-" else os.fsencode(path).decode(errors="backslashreplace")


def suffix(path: str | Path) -> str:
    """The ending that tells a file's format, in lower case and without .gz."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def check_text(text: str, place: str) -> None:
    """Refuse what `raw_lines` let through that is not UTF-8 text."""
    if _NOT_TEXT.search(text):
        raise AskrelError(f"{place}: binary data, or text in an encoding other than UTF-8. Save it as UTF-8.")


def check_size(characters: int, place: str) -> None:
    if characters > MAX_TEXT:
        raise AskrelError(f"{place}: longer than {MAX_TEXT:,} characters. Split it into smaller parts.")


def read_text(path: str | Path) -> str:
    """The whole text, which offsets refer to: line ends are kept as they are and a BOM is dropped."""
    with _opened(path) as file:
        return join_text(iter(lambda: file.read(1 << 20), ""), label(path))


def join_text(pieces: Iterable[str], place: str) -> str:
    """The pieces as one text, refused as soon as it is too long or is not text."""
    text = io.StringIO(newline="")
    for piece in pieces:
        check_text(piece, place)
        text.write(piece)
        check_size(text.tell(), place)
    return text.getvalue()


def read_bytes(path: str | Path, limit: int) -> bytes:
    data = io.BytesIO()
    with _opened(path) as file:
        # A gzip file's size on disk says too little, so what is read is measured too.
        while max(os.fstat(file.fileno()).st_size, data.tell()) <= limit:
            if not data.write(file.buffer.read(1 << 20)):
                return data.getvalue()
    raise AskrelError(f"{label(path)}: larger than {limit:,} bytes. Split it into smaller files.")


def raw_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """Every line with its number and its end, for a caller that passes each to `check_text`."""
    name = label(path)
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_TEXT + 1), ""), 1):
            if number == 1 and "\0" in line:  # The whole file is unreadable; say so once.
                check_text(line, name)
            check_size(len(line), f"{name}, line {number}")
            yield number, line


def lines(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number and without its end."""
    name = label(path)
    for number, line in raw_lines(path):
        try:
            check_text(line, f"{name}, line {number}")
        except AskrelError as error:
            on_error(error)
            continue
        if not line.isspace():
            yield number, line.rstrip("\r\n")


def json_lines(path: str | Path, *, on_error: OnError = raise_error) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's JSON object, with the line's number."""
    return json_objects(raw_lines(path), label(path), on_error)


def json_objects(
    numbered: Iterable[tuple[int, str]], name: str, on_error: OnError
) -> Iterator[tuple[int, dict[str, Any]]]:
    """`json_lines` for the `raw_lines` of the file called `name`."""
    for number, line in numbered:
        if line.isspace():
            continue
        if number == 1 and (line.strip() in ("[", "{") or line.startswith("[{")):
            raise AskrelError(f"{name}: JSON, but not JSONL. Write one whole object on each line.")
        try:
            record = json_object(line.rstrip("\r\n"), f"{name}, line {number}")
        except AskrelError as error:
            on_error(error)
        else:
            yield number, record


def json_object(line: str, place: str) -> dict[str, Any]:
    """The object on one line of JSONL. NaN, which Python and pandas write for no value, is null."""
    line = line.removeprefix("\ufeff")  # Files joined by `cat` have a BOM inside.
    check_text(line, place)
    try:
        record = json.loads(line, parse_constant=lambda _: None)
        if line.count("[") + line.count("{") > MAX_NESTING and _nests_past(MAX_NESTING, record):
            raise RecursionError
    except RecursionError:
        raise AskrelError(f"{place}: nested more than {MAX_NESTING} levels deep. Flatten it.") from None
    except ValueError as error:
        cause = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise AskrelError(f"{place}: not valid JSON ({cause}). Write one object on each line.") from None
    if not isinstance(record, dict):
        raise AskrelError(f"{place}: not a JSON object. Write one {{...}} on each line.")
    if _ESCAPED_SURROGATE.search(line) and _NOT_TEXT.search(json.dumps(record, ensure_ascii=False)):
        raise AskrelError(f"{place}: a \\u escape is half of a character. Complete or remove it.")
    return record


def _nests_past(levels: int, value: object) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_past(levels - 1, child) for child in children)


@contextmanager
def parsing(path: str | Path, kind: str) -> Iterator[None]:
    """Around a library's work on a file: its many kinds of failure become one line."""
    try:
        yield
    except AskrelError:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise AskrelError(
                f"{label(path)}: {os.strerror(error.errno)}. Check the path and its permissions."
            ) from error
        raise AskrelError(
            f"{label(path)}: not a readable {kind} file. It is damaged, encrypted or of another format;"
            " save it again, without a password."
        ) from error


def check_zip(path: str | Path) -> None:
    """Refuse an Office file that unzips to more than any real one does."""
    import zipfile

    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > min(MAX_FILE, max(MAX_TEXT, MAX_EXPANSION * Path(path).stat().st_size)):
        raise AskrelError(f"{label(path)}: unzips to {size:,} bytes, which is over the limit. Split it.")


@contextmanager
def _opened(path: str | Path) -> Iterator[io.TextIOWrapper]:
    opener: Any = gzip.open if str(path).lower().endswith(".gz") else open
    options = {"encoding": "utf-8-sig", "errors": "surrogateescape", "newline": ""}
    try:
        if str(path) == "-":
            stdin = io.TextIOWrapper(sys.stdin.buffer, **options)  # type: ignore[arg-type]
            try:
                yield stdin
            finally:
                stdin.detach()
        else:
            with opener(path, "rt", **options) as file:
                yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise AskrelError(f"{label(path)}: damaged or cut-off gzip data. Fetch the file again.") from error
    except OSError as error:
        raise AskrelError(f"{label(path)}: {error.strerror}. Check the path and its permissions.") from error


@contextmanager
def replacing(path: str | Path | None, mode: str = "w") -> Iterator[IO[Any]]:
    """A file to write ("w" or "wb") that takes the place of `path` only if the block succeeds."""
    options: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    if path is None or str(path) == "-":
        if options and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(**options)
        yield sys.stdout if options else sys.stdout.buffer
        sys.stdout.flush()
        return
    if Path(path).is_dir():
        raise AskrelError(f"{label(path)}: this is a folder. Name a file to write.")
    if Path(path).exists() and not Path(path).is_file():  # A pipe or a device is written to, not replaced.
        with Path(path).open(mode, **options) as file:
            yield file
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise AskrelError(
            f"{label(path)}: cannot be written ({error.strerror}). Check its folder and permissions."
        ) from error
    try:
        if target.exists():
            shutil.copymode(target, draft)
        with draft.open(mode, **options) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
