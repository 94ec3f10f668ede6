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


def value_of(name: str, type: str | None) -> values.Value | None:
    """The date or number that a name spells, unless it is known to name something else, as "1984" may."""
    return None if type in _NAME_TYPES else values.parse(name)


@lru_cache(maxsize=65536)
def name_key(name: str, type: str | None = None) -> str:
    """A name without its case, punctuation and leading "the"; a date or number in standard form."""
    if value := value_of(name, type):
        return f"={value.standard} {value.unit}".rstrip()
    folded = unicodedata.normalize("NFKC", name).casefold()
    words = [_SPELLINGS.get(word, word) for word in _TOKEN.findall(_SILENT.sub("", folded))]
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if len(words) > 1:
        words[-1] = _LEGAL_FORMS.get(words[-1], words[-1])
    return " ".join(words) or folded
