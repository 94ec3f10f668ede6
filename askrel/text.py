"""Sentences, whole words and names in raw text. Every function speaks in character offsets."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import regex
import sentencex

# Scripts written without spaces have a word boundary at every character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\u200c\u00ad]--[{_UNSPACED}]]"
"""A character that continues a word, as a `regex.V1` set."""

_APOSTROPHE = "['’]"
# A separator between digits, or an apostrophe other than the possessive's, is inside a word.
_JOINER = rf"(?<=\d)[.,](?=\d)|{_APOSTROPHE}(?![sS](?!{LETTER}))"
_WORD = regex.compile(rf"{LETTER}+(?:(?:{_JOINER}){LETTER}+)*|(?!\s)\X", regex.V1)
_BLOCK_END = regex.compile(r"(?<=^[ \t]*#{1,6} [^\n]*)\n|\n(?=[ \t]*(?:#{1,6} |[-*+•] |\|))", regex.M)


def collapse(text: str) -> str:
    """The text with each run of white space as one space, and none at its ends."""
    return " ".join(text.split())


def encodable(text: str) -> str:
    """The text with each lone surrogate, which JSON allows and Rust refuses, as one question mark."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def words(text: str) -> list[tuple[int, int]]:
    """The places where an answer may begin and end: words, numbers, and single other graphemes."""
    return [match.span() for match in _WORD.finditer(text)]


def sentences(text: str) -> list[tuple[int, int]]:
    """Sentences without their outer white space.

    A hard-wrapped line does not end one; a blank line, a Markdown heading, list item or table row does.
    """
    found = []
    cuts = [0, *(match.end() for match in _BLOCK_END.finditer(text)), len(text)]
    for offset, stop in pairwise(cuts):
        for piece in sentencex.get_sentence_boundaries("en", encodable(text[offset:stop])):
            body = piece["text"]
            if size := len(body.strip()):
                start = offset + piece["start_index"] + len(body) - len(body.lstrip())
                found.append((start, start + size))
    return found


def find(name: str, text: str, *, ignore_case: bool = False) -> Iterator[tuple[int, int]]:
    """Each place where `name` stands as whole words, with any white space between them."""
    if name.strip():
        for match in _name_pattern(name, ignore_case).finditer(text):
            yield match.span()


@lru_cache(maxsize=4096)
def _name_pattern(name: str, ignore_case: bool) -> regex.Pattern[str]:
    forms = dict.fromkeys([name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)])
    body = "|".join(r"\s+".join(map(regex.escape, form.split())) for form in forms)
    body = regex.sub(_APOSTROPHE, _APOSTROPHE, body)
    # "Neil" is not in "O'Neil", though "Italia" is in "d'Italia".
    before = rf"(?:(?<!{LETTER}|(?-i:\p{{Lu}}){_APOSTROPHE})|(?!{LETTER}))"
    after = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
    return regex.compile(f"{before}(?:{body}){after}", regex.V1 | (regex.I if ignore_case else 0))
