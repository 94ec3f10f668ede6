"""Dates and numbers in standard form. What could be read two ways is left alone."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize

from askrel.text import fold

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


def parse(text: str, *, english: bool = True) -> Value | None:
    """Like `normalise`, but with the unit, so that $5 and €5 can be told apart.

    Unless the words around it are `english`, "1.200" can be read two ways and "5 mil" is 5000.
    """
    written = " ".join(text.split()).rstrip(".,;")
    if len(written) > MAX_LENGTH:
        return None
    text = fold(written)
    if day := _date(text.lower()) or _foreign_date(text.lower()):
        # In Persian digits or words, 1357/11/22 is a day of another calendar.
        hijri = "-" in day and "1200" < day < "1500" and (text != written or not english)
        return None if hijri and not _CHINESE_DATE.fullmatch(text) else Value(day)
    if not _PERSIAN_OR_CHINESE.search(written):
        return _number(text) if english else _foreign_number(text, doubtful=".,")
    return _foreign_number(text, doubtful=".")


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
    unit = (money or unit).lower()
    return _amount(amount, _UNITS.get(unit, unit))


def _amount(amount: Decimal, unit: str) -> Value | None:
    """None for an identifier, which arithmetic would round."""
    return Value(f"{amount.normalize() + 0:f}", unit) if amount < 10**20 else None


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


_PERSIAN_OR_CHINESE = re.compile("[\u0600-\u06ff\u4e00-\u9fff\ufb50-\uffef]")
_FOREIGN_MONTH_NAMES = (
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "ژانویه فوریه مارس اوریل مه ژوین ژوییه اوت سپتامبر اکتبر نوامبر دسامبر",  # As `fold` spells them.
)
_FOREIGN_MONTHS = {name: n for names in _FOREIGN_MONTH_NAMES for n, name in enumerate(names.split(), 1)}
_FOREIGN_DATE = re.compile(
    r"(?:(?:em|a|در) )?(?:(\d\d?)(?:\.?º)? (?:de )?)?(\S+) (?:de )?(\d{4})(?: میلادی)?"
)
_CHINESE_DATE = re.compile(r"(\d{4}) ?年(?: ?(\d\d?) ?月(?: ?(\d\d?) ?[日号號])?)?")
_FOREIGN_SCALES = {
    word: 10**power
    for power, words in {
        3: "mil هزار 千",
        4: "万 萬",
        6: "milhão milhões میلیون",
        8: "亿 億",
        9: "bilhão bilhões میلیارد",
    }.items()
    for word in words.split()
}
_FOREIGN_SCALE = "|".join(sorted(_FOREIGN_SCALES, reverse=True))
# Any other word after a number might be a scale.
_FOREIGN_UNIT = "[%٪€]|euros|reais|dólares|pessoas|km|درصد|دلار|تومان|ریال|نفر|[美欧]?元|[人名个岁米]|公里"
_FOREIGN_NUMBER = re.compile(
    r"(?P<sign>[-−])?(?P<money>[A-Z]{0,2}[$€£¥])? ?"
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,٬])\d{3}(?:(?P=mark)\d{3})*|[1-9]\d*|0)"
    r"(?:(?!(?P=mark))[.,٫](?P<part>\d+))?"
    rf"(?P<scales>(?: ?(?:{_FOREIGN_SCALE}))*) ?(?:de )?(?P<unit>{_FOREIGN_UNIT})?"
)
_SAME_UNITS = {"٪": "%", "درصد": "%", "euros": "€", "欧元": "€"}


def _foreign_date(text: str) -> str | None:
    if match := _CHINESE_DATE.fullmatch(text):
        return _iso(*(int(part) for part in match.groups() if part))
    if (match := _FOREIGN_DATE.fullmatch(normalize("NFC", text))) and match[2] in _FOREIGN_MONTHS:
        return _iso(int(match[3]), _FOREIGN_MONTHS[match[2]], *([int(match[1])] if match[1] else []))
    return None


def _foreign_number(text: str, *, doubtful: str) -> Value | None:
    """A `doubtful` mark before three digits may part thousands or decimals."""
    if not (match := _FOREIGN_NUMBER.fullmatch(normalize("NFC", text))):
        return None
    groups = re.split("[.,٬]", match["whole"])
    if len(groups) == 2 and match["mark"] in doubtful and not match["part"]:
        return None
    amount = Decimal(f"{''.join(groups)}.{match['part'] or 0}") * (-1 if match["sign"] else 1)
    for scale in re.findall(_FOREIGN_SCALE, match["scales"]):
        amount *= _FOREIGN_SCALES[scale]
    unit = (match["money"] or match["unit"] or "").lower()
    return _amount(amount, _SAME_UNITS.get(unit, unit))
