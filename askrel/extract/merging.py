"""When two names are one entity. The answer depends on the names alone, never on the order they came in."""

import unicodedata
from functools import lru_cache

import regex

from askrel import values

_NAME_TYPES = {"person", "organization", "place", "other"}
# Dots and apostrophes go (U.S., O'Neil). Signs that tell names apart stay (C++, C#, HER2-, 1.2).
_SILENT = regex.compile(r"(?<=\p{L})\.(?=\p{L}\b)|['’]")
_TOKEN = regex.compile(r"(?:[\p{L}\p{N}\p{M}\p{S}#%]|(?<=\d)[.,](?=\d))+(?:-$)?|&")
_SPELLINGS = {"&": "and"}
_LEGAL_FORMS = {"incorporated": "inc", "corporation": "corp", "limited": "ltd"} | {
    form: form for form in ("inc", "corp", "ltd", "co", "llc", "llp", "plc", "gmbh", "ag", "sa", "nv", "bv")
}
_TITLES = regex.compile(
    r"(?:(?:mr|mrs|ms|miss|mx|dr|prof|professor|sir|dame|lord|lady|rev|judge|justice|president|senator|sen"
    r"|governor|gov|mayor|general|gen|colonel|col|captain|capt|sergeant|sgt|officer|king|queen|uncle|aunt) )+"
)
_NOT_FIRST_NAMES = regex.compile(r"\p{L}|van|von|de|der|den|da|di|du|la|le|al|el|bin|jr|sr")
_DESCRIPTION = regex.compile(
    r"(?:he|she|it|they|him|her|them|we|i)$|(?:his|her|its|their|our|my|this|that|these|those) \p{Ll}.*"
    r"|the (?:company|firm|group|business|bank|university|college|school|hospital|city|town|village|state"
    r"|country|region|team|club|band|party|government|board|committee|agency|author|patient|drug|film|book)$"
)


def value_of(name: str, type: str | None) -> values.Value | None:
    """The date or number that a name spells, unless it is known to name something else, as "1984" may."""
    return None if type in _NAME_TYPES else values.parse(name)


@lru_cache(maxsize=65536)
def name_key(name: str, type: str | None = None) -> str:
    """A name without its case, punctuation and leading "the"; a date or number in standard form."""
    if value := value_of(name, type):
        return f":{value.standard} {value.unit}".rstrip()
    folded = unicodedata.normalize("NFKC", name).casefold()
    words = [_SPELLINGS.get(word, word) for word in _TOKEN.findall(_SILENT.sub("", folded))]
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if len(words) > 1:
        words[-1] = _LEGAL_FORMS.get(words[-1], words[-1])
    return " ".join(words) or f"({folded})"


@lru_cache(maxsize=65536)
def is_local(name: str, type: str | None) -> bool:
    """Whether the name could be anyone's in another document: "Smith", "Dr J. Smith", "the company"."""
    if _DESCRIPTION.match(name[:1].lower() + name[1:]) or name.lower() in ("the company", "the group"):
        return True
    key = name_key(name, type)
    title = _TITLES.match(key)
    if type != "person" and not (title and type is None):
        return False
    words = name_key(name.replace(".", " "), type)[title.end() if title else 0 :].split()
    return sum(not _NOT_FIRST_NAMES.fullmatch(word) for word in words) < 2


def company_stem(key: str) -> str | None:
    """A name key without its legal form, if it ends in one."""
    stem, _, form = key.rpartition(" ")
    return stem.removesuffix(" and") if stem and form in _LEGAL_FORMS else None
