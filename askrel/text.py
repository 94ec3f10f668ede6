"""Sentences, whole words and names in raw text. Every function speaks in character offsets."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import regex
import sentencex

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
"""A character of a script that is written without spaces, and so has a word boundary at every character."""
LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\u00ad]--{UNSPACED}]"
"""A character that continues a word, as a `regex.V1` set."""
ARABIC = r"[\p{Arabic}&&\p{L}]"
"""A letter of the Arabic script, as a `regex.V1` set."""

_APOSTROPHE = "['’]"
_HALF_SPACE = r"[\u200c\u200d]"
# What follows a Persian half space is part of the word, but for an ezafe or "is", which are like "'s".
_GLUE = rf"{_HALF_SPACE}++(?!(?:[یي]|ست)(?!{LETTER}))"
# So is a separator between digits, an ordinal's stop, and an apostrophe other than the possessive's.
_JOINER = rf"(?<=\d)[.,．٫٬](?=\d)|\.(?=[ºª])|{_APOSTROPHE}(?![sS](?!{LETTER}))|{_GLUE}"
_WORD = regex.compile(rf"{LETTER}+(?:(?:{_JOINER}){LETTER}+)*|(?![\s\u200c])\X", regex.V1)
# "Neil" is not in "O'Neil", though "Italia" is in "d'Italia".
_OPENS = regex.compile(rf"(?<!{LETTER}{_HALF_SPACE}*|\p{{Lu}}{_APOSTROPHE})|(?!{LETTER})", regex.V1)
_CLOSES = regex.compile(rf"(?<!{LETTER})|(?!(?:{_GLUE})?{LETTER})", regex.V1)
_KEY = r"\*{0,2}\p{Lu}[^:.,\n]{0,30}:\*{0,2}\ "
_BLOCK_END = regex.compile(
    rf"""\n(?: (?<=^[ \t]*\#{{1,6}}\ [^\n]*\n) | (?=[ \t]*(?:\#{{1,6}}\ |[-*+•]\ |\|))
             | (?={_KEY})(?<=^(?:{_KEY}[^\n]*|[^\n]{{0,40}})\n) )""",
    regex.M | regex.X,
)

# sentencex splits every language by its English rules, since a text may mix several, and its own rules for
# these three know little more. Marks that it would misread are changed in a copy of the text.
# Patterns that are left as strings are compiled when first used.
_BEYOND_ENGLISH = regex.compile("[ºª\u0600-\u06ff\u200c\u3000-\uffef]")
_INNER_MARK = rf"""(?V1x)[.．!?！？؟](?:
      (?<=\d[.．])(?=\d)(?<![0-9]\.)                                  # ۱۲.۵
    | (?<=\.)(?=[ºª])                                                 # 1.º
    | (?<=(?<!{LETTER}{_HALF_SPACE}?){ARABIC}[ـ\u200c\u200d]?\.)      # An initial, or ه.ش.
    | (?<=\p{{Han}}．)(?=\p{{Han}}[^．。\n]{{0,200}}。)               # Within a name: 約翰．史密斯
    | (?<=(?:\p{{Han}}[^。！？\n]{{0,40}}|(?:^|[。！？\n])[A-Za-z.]{{0,12}})[A-Za-z][.!])
      (?=(?:\ ?\p{{Lu}}[A-Za-z.]{{0,20}})?\ ?[\p{{Han}}，、][^。！？\n]{{0,200}}[。！？])  # Dr. Li来了。
    | (?<=(?<![:：]\s?)[“「«][^“「«\n]{{1,200}}[!?！？؟])(?=[”」]\p{{Han}}|»\ ?{ARABIC})  # A quoted phrase
    | (?=»\ (?:و|را|که)\ )
)"""
_ASIDE = r"（(?<![^。！？\n].)([^（）]{1,200}[。！？])）"  # A sentence in brackets.
_SMALL_START = r"([。！？؟][”’」』»]? ?)[a-z0-9]"
_INVISIBLE = r"[\u200c\u200e\u200f\u061c]"
_STRAY_MARKS = rf"{_INVISIBLE}(?:(?<![^\s.!?؟].){_INVISIBLE}*|{_INVISIBLE}{{0,9}}(?!\S))"
_TITLE = (  # Portuguese abbreviations that never end a sentence.
    "(?i:sra?s?|srta|dra?s?|profa?s?|exm[ao]s?|exa|ilm[ao]|enga?|arq|av|s(?:é|e\u0301)cs?|vols?)"
    "|Pe|Fr|St[ao]|Des|Dep|Min|Pres|Cel|Ten|Cap|Alm|Trav|Rod|Lg|Ed|Univ|Ass|ex"
)
_SHORT = (  # Those that may.
    "p(?:á|a\u0301?)gs?|pp|fls?|arts?|caps?|n(?:ú|u\u0301?)m|[Tt]elf?|aprox|apto?|hab|ed|secs?|Cia|Lt?da"
    "|fev|abr|mai|ago|set|out|dez"
)
_WHOLE = "mar|ver|alta|ave|ida|colo|la|me|nos?|que|PS|PP|RS|MT|PA"  # Abbreviations in English only.
_PORTUGUESE_MARK = (
    rf"(?x)[.!?](?: (?<=\b(?:{_TITLE})\.) | (?=\ [\p{{Ll}}\d(])(?<=\b(?:{_SHORT})\.)"
    rf" | (?<!\.)(?=\ [—–-]\ \p{{Ll}}) | (?P<end>)(?<=\b(?:{_WHOLE})\.)(?=\s\p{{Lu}}) )"
)
_PORTUGUESE = re.compile(
    r"\b(?:[OoEe]|os|d[aeo]s?|n[ao]s?|em|ao|uma?|que|com|foi|[Ee]l[ae]|n[ãa]o|é|para|pel[ao])(?= )"
)
ENGLISH_WORD = re.compile(r"\b(?:[Tt]he|and|of|in|to|is|was|with|for|by|from|at|on|are|were|has|had|that)\b")
"""One of the commonest English words."""

_MARKS = [*range(0x64B, 0x660), 0x670, 0x640]  # Arabic vowel signs, and tatweel.
_PLAIN = str.maketrans("يىئېكةۀەأإآٱؤ・‧", "ییییکهههااااو··") | dict.fromkeys(_MARKS)
_PLAIN |= {zero + digit: str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
_VARIANT = re.compile(f"[{''.join(map(chr, _PLAIN))}\ufb50-\ufdff\ufe70-\ufefc\uff01-\uff5e]")
_RUN = regex.compile(rf"{LETTER}+|{UNSPACED}", regex.V1)
_IS_ARABIC, _IS_UNSPACED = (regex.compile(script, regex.V1).match for script in (ARABIC, UNSPACED))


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

    A hard-wrapped line does not end one; a blank line, a Markdown heading, list item or table row does, and
    so does a "Key: value" line after another or after a short line.
    """
    found = []
    marked = _with_plain_marks(text)
    cuts = [0, *(match.end() for match in _BLOCK_END.finditer(text)), len(text)]
    for offset, stop in pairwise(cuts):
        for piece in sentencex.get_sentence_boundaries("en", marked[offset:stop]):
            body = piece["text"]
            if size := len(body.strip()):
                start = offset + piece["start_index"] + len(body) - len(body.lstrip())
                found.append((start, start + size))
    return found


def _with_plain_marks(text: str) -> str:
    """A text of the same length, in which the marks that end a sentence would do so in English."""

    def portuguese(match: regex.Match[str]) -> str:
        around = text[max(0, match.start() - 60) : match.end() + 60]
        if ENGLISH_WORD.search(around) or not _PORTUGUESE.search(around):
            return match[0]
        return "_" if match["end"] is None else "!"

    if _BEYOND_ENGLISH.search(text := encodable(text)):
        text = regex.sub(_INNER_MARK, "_", text)
        text = regex.sub(_STRAY_MARKS, lambda match: " " * len(match[0]), text)
        text = regex.sub(_SMALL_START, r"\1A", regex.sub(_ASIDE, r"_\1。", text))
    return regex.sub(_PORTUGUESE_MARK, portuguese, text)


def fold(text: str) -> str:
    """The text with one spelling for what Persian and Chinese write in several.

    That is, without Arabic letter forms, vowel signs and tatweel, and with ASCII digits and Latin letters.
    """
    return text if text.isascii() else _VARIANT.sub(lambda match: _plain(match[0]), text)


@lru_cache(maxsize=1024)
def _plain(variant: str) -> str:
    return unicodedata.normalize("NFKC", variant).replace(" ", "").translate(_PLAIN)


def word_keys(text: str) -> list[str]:
    """A key for each word. If `find` finds a name in a text, the text has the key of the name's last word."""
    runs = _RUN.findall(unicodedata.normalize("NFC", fold(text)).casefold())
    # Persian words may be written together, which leaves only their ends alike.
    return runs if text.isascii() else [run[-1:] if _IS_ARABIC(run[-1]) else run for run in runs]


def find(name: str, text: str, *, ignore_case: bool = False) -> Iterator[tuple[int, int]]:
    """Each place where `name` stands as whole words, in any spelling that `fold` unites, however spaced."""
    if pattern := _name_pattern(name, ignore_case):
        folded, marks, shifts = (text, [], [0]) if text.isascii() else _folded(text)
        done = 0
        for match in pattern.finditer(folded, overlapped=True):
            start, end = match.span()
            if start >= done and _OPENS.match(folded, start) and _CLOSES.match(folded, end):
                done = end
                yield start + shifts[bisect_right(marks, start)], end + shifts[bisect_right(marks, end)]


@lru_cache(maxsize=4)
def _folded(text: str) -> tuple[str, list[int], list[int]]:
    """`fold(text)`; the offsets in it at which the text's own shift; and the shift before and after each."""
    marks, shifts = [], [0]
    for match in _VARIANT.finditer(text):
        if lost := 1 - len(_plain(match[0])):
            shifts.append(shifts[-1] + lost)
            marks.append(match.end() - shifts[-1])
    return fold(text), marks, shifts


@lru_cache(maxsize=4096)
def _name_pattern(name: str, ignore_case: bool) -> regex.Pattern[str] | None:
    name = collapse(fold(name).replace("\u200c", " "))
    if not name:
        return None
    forms = dict.fromkeys([name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)])
    body = regex.sub(_APOSTROPHE, _APOSTROPHE, "|".join(map(_however_spaced, forms)))
    return regex.compile(body, regex.V1 | (regex.I if ignore_case else 0))


def _however_spaced(name: str) -> str:
    """A pattern for the name. Chinese may have a space anywhere, and Persian a space, a half space or none.

    A Persian word is not parted within three letters of its ends: "مادر" (mother) is not "ما در" (we in).
    """
    pattern, last = "", " "
    for word in name.split():
        for index, char in enumerate(word):
            if _IS_ARABIC(last) and _IS_ARABIC(char):
                pattern += r"[\s\u200c]*" if not index or 3 <= index <= len(word) - 3 else r"\u200c*"
            elif pattern and (_IS_UNSPACED(last) or _IS_UNSPACED(char)):
                pattern += r"\s*"
            elif pattern and not index:
                pattern += r"[\s\u200c]+"
            pattern, last = pattern + regex.escape(char), char
    return pattern
