"""Reading and writing users' files: UTF-8 text, lines, and outputs that are replaced whole.

Everywhere, the path "-" is standard input or output, and a name that ends in .gz is read through gzip.
"""

import errno
import gzip
import io
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, TypeVar

from askrel.errors import AskrelError, OnError, raise_error

MAX_TEXT = 50_000_000
"""The most characters in a text file, a line or a cell."""
MAX_FILE = 1_000_000_000
"""The most bytes in a PDF, and in a DOCX or XLSX file once it is unzipped."""
MAX_EXPANSION = 200
"""How many times its own size a DOCX or XLSX file may unzip to, once past `MAX_TEXT` bytes."""
HEAD = 200
"""How many of its first lines tell how a file is laid out."""
FENCE = "```"
"""Begins the lines around data that was pasted from Markdown."""

Item = TypeVar("Item")
Lines = Iterator[tuple[int, str]]
"""Lines with their numbers."""

NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_DESCRIPTOR = re.compile(r"/dev/std(?:out|err)|/(?:dev|proc/self)/fd/\d+")


def label(path: str | Path) -> str:
    """What messages and document ids call the file."""
    return "stdin" if str(path) == "-" else os.fsencode(path).decode(errors="backslashreplace")


def suffix(path: str | Path) -> str:
    """The ending that tells a file's format, in lower case and without .gz."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def check_text(text: str, place: str) -> None:
    """Refuse what `raw_lines` let through that is not UTF-8 text."""
    if NOT_TEXT.search(text):
        raise AskrelError(
            f"{place}: binary data, or text in an encoding other than UTF-8. Save it as UTF-8 (in Excel,"
            ' "CSV UTF-8"), or convert it, as with `iconv -f windows-1252 -t utf-8`.'
        )


def check_size(characters: int, place: str, limit: int = MAX_TEXT) -> None:
    if characters > limit:
        raise AskrelError(f"{place}: longer than {limit:,} characters. Split it into smaller parts.")


def read_text(path: str | Path) -> str:
    """The whole text, which offsets refer to: line ends are kept as they are and a BOM is dropped."""
    with _opened(path) as file:
        return join_text(iter(lambda: file.read(1 << 20), ""), label(path))


def join_text(pieces: Iterable[str], place: str, limit: int = MAX_TEXT) -> str:
    """The pieces as one text, refused as soon as it is too long."""
    text = io.StringIO(newline="")
    for piece in pieces:
        text.write(piece)
        check_size(text.tell(), place, limit)
    check_text(whole := text.getvalue(), place)
    return whole


def read_bytes(path: str | Path, limit: int) -> bytes:
    data = io.BytesIO()
    with _opened(path) as file:
        # A gzip file's size on disk says too little, so what is read is measured too.
        while max(os.fstat(file.fileno()).st_size, data.tell()) <= limit:
            if not data.write(file.buffer.read(1 << 20)):
                return data.getvalue()
    raise AskrelError(f"{label(path)}: larger than {limit:,} bytes. Split it into smaller files.")


def raw_lines(path: str | Path) -> Lines:
    """Every line with its number and its end, for a caller that passes each to `check_text`."""
    name = label(path)
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_TEXT + 1), ""), 1):
            if number == 1 and "\0" in line:  # The whole file is unreadable; say so once.
                check_text(line, name)
            if len(line) > MAX_TEXT:
                check_size(len(line), f"{name}, line {number}")
            yield number, line


def peek(items: Iterator[Item], most: int = HEAD) -> tuple[list[Item], Iterator[Item]]:
    """The first lines or rows, fewer if they are long, and all of them again."""
    head, size = [], 0
    for item in islice(items, most):
        head.append(item)
        if (size := size + len(str(item))) > 1 << 20:
            break
    return head, chain(head, items)


def lines(path: str | Path, *, on_error: OnError = raise_error) -> Lines:
    """Each line that is not blank, with its number and without its end."""
    return filled_lines(raw_lines(path), label(path), on_error)


def filled_lines(numbered: Lines, name: str, on_error: OnError) -> Lines:
    """`lines` for the `raw_lines` of the file called `name`."""
    for number, line in numbered:
        line = line.removeprefix("\ufeff").rstrip("\r\n")  # Files joined by `cat` have a BOM inside.
        try:
            check_text(line, f"{name}, line {number}")
        except AskrelError as error:
            on_error(error)
            continue
        if line.strip() and not line.startswith(FENCE):
            yield number, line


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
    # A pipe, a device or a file that the shell has opened is written to, not replaced.
    if _DESCRIPTOR.fullmatch(str(path)) or (Path(path).exists() and not Path(path).is_file()):
        with Path(path).open(mode.replace("w", "a"), **options) as file:
            yield file
        return
    with drafting(path) as (draft, target):
        with draft.open(mode, **options) as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)


@contextmanager
def drafting(path: str | Path) -> Iterator[tuple[Path, Path]]:
    """Where to make a new file or folder for `path`, and where it belongs. What is left there is removed."""
    target = Path(os.path.realpath(path))
    scratch = target.parent / f".{target.name[:40]}.{os.urandom(4).hex()}.tmp"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, None, scratch)
        scratch.mkdir()
        yield scratch / "new", target
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or scratch.name in str(error.filename):
            raise AskrelError(
                f"{label(path)}: cannot be written ({os.strerror(error.errno or 0)})."
                " Check its folder, the permissions and the free space."
            ) from error
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
