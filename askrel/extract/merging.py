"""When two names are one entity. The answer depends on the names alone, never on the order they came in."""

import unicodedata
from functools import lru_cache

import regex

from askrel import values
from askrel.text import ARABIC, UNSPACED, fold

_NAME_TYPES = {"person", "organization", "place", "other"}
# Dots and apostrophes go (U.S., O'Neil). Signs that tell names apart stay (C++, C#, HER2-, 1.2).
_SILENT = regex.compile(r"(?<=\p{L})\.(?=\p{L}\b)|['’]")
_TOKEN = regex.compile(r"(?:[\p{L}\p{N}\p{M}\p{S}#%]|(?<=\d)[.,](?=\d))+(?:-$)?|&")
# Persian parts a name with a space, a half space or nothing, and Chinese needs no spaces.
_NO_GAP = rf"(?V1)(?<={ARABIC}) (?={ARABIC})|(?<={UNSPACED}) | (?={UNSPACED})"
_SPELLINGS = {"&": "and"}
_LEGAL_FORMS = {"incorporated": "inc", "corporation": "corp", "limited": "ltd"} | {
    form: form for form in ("inc", "corp", "ltd", "co", "llc", "llp", "plc", "gmbh", "ag", "sa", "nv", "bv")
}
_TITLES = regex.compile(
    r"(?i)(?:(?:mr|mrs|ms|miss|mx|dr|prof|professor|sir|dame|lord|lady|rev|judge|justice|president|senator"
    r"|sen|governor|gov|mayor|general|gen|colonel|col|captain|capt|sergeant|sgt|officer|king|queen)[. ]+)+"
)
_NOT_FIRST_NAMES = regex.compile(r"\p{Lu}|van|von|de|der|den|da|di|du|la|le|al|el|bin|Jr|Sr")
_DESCRIPTION = regex.compile(
    r"[Hh]e|[Ss]he|[Ii]t|[Tt]hey|him|her|them|[Ww]e|I|[Ee]l[ae]s?|[他她它我]们?|او|وی|ایشان"
    r"|(?:[Hh]is|[Hh]er|[Ii]ts|[Tt]heir|[Oo]ur|[Mm]y|[Tt]h(?:is|at|ese|ose)) \p{Ll}.*"
    r"|(?i:the (?:company|firm|group|business|bank|university|college|school|hospital|city|town|village|state"
    r"|country|region|team|club|band|party|government|board|committee|agency|author|patient|drug|film|book))"
)


def value_of(name: str, type: str | None, *, english: bool = True) -> values.Value | None:
    """The date or number that a name spells, unless it is known to name something else, as "1984" may."""
    return None if type in _NAME_TYPES else values.parse(name, english=english)


@lru_cache(maxsize=65536)
def name_key(name: str, type: str | None = None) -> str:
    """A name without its case, punctuation, letter forms and "the"; a date or number in standard form."""
    if value := value_of(name, type):
        return f":{value.standard} {value.unit}".rstrip()
    folded = unicodedata.normalize("NFKC", fold(name)).casefold()
    words = [_SPELLINGS.get(word, word) for word in _TOKEN.findall(_SILENT.sub("", folded))]
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if len(words) > 1:
        words[-1] = _LEGAL_FORMS.get(words[-1], words[-1])
    key = " ".join(words) or f"({folded})"
    return key if key.isascii() else regex.sub(_NO_GAP, "", key)


@lru_cache(maxsize=65536)
def is_local(name: str, type: str | None) -> bool:
    """Whether the name could be anyone's in another document: "Smith", "Dr J. Smith", "the company"."""
    if _DESCRIPTION.fullmatch(name):
        return True
    title = _TITLES.match(name)
    if type != "person" and not (title and type is None):
        return False
    words = name[title.end() if title else 0 :].replace(".", " ").replace(",", " ").split()
    return sum(not _NOT_FIRST_NAMES.fullmatch(word) for word in words) < 2


def company_stem(key: str) -> str | None:
    """A name key without its legal form, if it ends in one."""
    stem, _, form = key.rpartition(" ")
    return stem.removesuffix(" and") if stem and form in _LEGAL_FORMS else None
