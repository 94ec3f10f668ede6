"""Dates and numbers in standard form. What could be read two ways is left alone."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

MAX_LENGTH = 100
"""No date or number is written with more characters."""


class Value(NamedTuple):
    standard: str
    """An ISO 8601 year, month or day, or a plain decimal number."""
    unit: str = ""
    """What a number counts, in lower case: `$`, `%`, `km`."""


def normalise(text: str) -> str | None:
    """The ISO date (or year-month, or year) or plain number; None if the text is neither, or is ambiguous."""
    value = parse(text)
    return value.standard if value else None


def parse(text: str) -> Value | None:
    """Like `normalise`, but with the unit, so that $5 and €5 can be told apart."""
    text = " ".join(text.split()).rstrip(".,;")
    if len(text) > MAX_LENGTH:
        return None
    if day := _date(text.lower()):
        return Value(day)
    return _number(text)


def agree(first: Value, second: Value) -> bool:
    """Whether both can be true at once: they are equal, or one is a date within the other."""
    short, long = sorted((first.standard, second.standard), key=len)
    same_unit = first.unit == second.unit or not first.unit or not second.unit
    return same_unit and (short == long or long.startswith(short + "-"))


_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {"sept": 9} | {
    form: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for form in (name, name[:3])
}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[1-9]\d{2,3})"
_GAP = r"(?: ?, ?| of |[ -])"
_LEAD = re.compile(r"(?:(?:in|on) )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day ?,? )?")
_DATES = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        _DAY + _GAP + _MONTH + _GAP + _YEAR,
        _MONTH + " " + _DAY + _GAP + _YEAR,
        _MONTH + _GAP + r"(?P<year>[1-9]\d{3})",
        r"(?P<year>[1-9]\d{3})(?:([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?))?",
    )
]
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([1-9]\d{3})", re.ASCII)
_YEAR_MONTH = re.compile(r"([1-9]\d(\d\d))-(\d\d)", re.ASCII)


def _date(text: str) -> str | None:
    text = _LEAD.sub("", text, count=1)
    for pattern in _DATES:
        if match := pattern.fullmatch(text):
            parts = [match.groupdict().get(name) for name in ("year", "month", "day")]
            return _iso(*(_MONTHS.get(part) or int(part) for part in parts if part))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        readings = {_iso(year, first, second), _iso(year, second, first)} - {None}
        return readings.pop() if len(readings) == 1 else None
    if (match := _YEAR_MONTH.fullmatch(text)) and match[3] <= match[2]:  # 2011-12 may be a season.
        return _iso(int(match[1]), int(match[3]))
    return None


def _iso(*parts: int) -> str | None:
    year, month, day = (*parts, 1, 1)[:3]
    try:
        return "-".join(date(year, month, day).isoformat().split("-")[: len(parts)])
    except ValueError:
        return None


_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_ONES.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SCALES |= {"billion": 10**9, "bn": 10**9, "trillion": 10**12}
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "mm": 10**6, "b": 10**9, "tn": 10**12}
_UNITS = {"percent": "%", "per cent": "%", "dollars": "$", "euros": "€", "eur": "€", "gbp": "£", "usd": "us$"}
_DIGITS = re.compile(
    r"(?P<sign>[-−+]?)(?:(?P<money>[A-Z]{0,2} ?[$€£¥₹]|USD|EUR|GBP) ?)?"
    r"(?P<digits>(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?)(?P<rest>[ %].*|(?i:bn|[kmb]|[mt]n))?",
    re.ASCII,
)
# One lower-case word is a unit. "12 Angry Men" is a name, and "3 to 5" a range.
_UNIT = re.compile(r"%|per cent|USD|EUR|GBP|(?:square )?[a-z]+[²³]?|")
_NOT_UNITS = {"am", "pm", "bc", "bce", "half", "third", "thirds", "quarter", "quarters", "fifth", "fifths"}


def _number(text: str) -> Value | None:
    if match := _DIGITS.fullmatch(text):
        amount = Decimal(match["digits"].replace(",", "")) * (-1 if match["sign"] in ("-", "−") else 1)
        money, rest = (match["money"] or "").replace(" ", ""), match["rest"] or ""
        if not money and rest[:1].isalpha() and rest.lower() != "bn":
            return None  # 5m may be metres or millions, and 3M is a name.
        words = rest.split()
    else:
        money, words = "", text.replace("-", " ").split()
        if (spelt := _take_spelt(words)) is None:
            return None
        amount = Decimal(spelt)
    scales = _SCALES | _MONEY_SCALES if money else _SCALES
    while words and words[0].lower() in scales:
        amount *= scales[words.pop(0).lower()]
    unit = " ".join(words)
    if not _UNIT.fullmatch(unit) or unit in _NOT_UNITS or unit in _WORDS or unit in _MONTHS:
        return None
    if amount >= 10**20:
        return None  # An identifier, which arithmetic would round.
    unit = (money or unit).lower()
    return Value(f"{amount.normalize() + 0:f}", _UNITS.get(unit, unit))


def _take_spelt(words: list[str]) -> int | None:
    """Remove a number such as "two hundred and five" from the start of `words`."""
    total = group = taken = 0
    room = 100  # The next word must be less than this: "twenty five", but not "nineteen twelve".
    for index, word in enumerate(words):
        word = word if index else word.lower()
        if word in _WORDS and _WORDS[word] < room:
            group += _WORDS[word]
            room = 10 if _WORDS[word] >= 20 else 0
        elif word == "hundred" and 0 < group < 100:
            group, room = group * 100, 100
        elif group and _SCALES.get(word, 0) >= 1000 and (not total or group * _SCALES[word] < total):
            total, group, room = total + group * _SCALES[word], 0, 100
        elif word == "and" and taken == index > 0 and room == 100:
            continue
        else:
            break
        taken = index + 1
    del words[:taken]
    return total + group if taken else None
