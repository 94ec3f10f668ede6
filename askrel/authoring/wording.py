"""English templates worded from a relation's name, its description, or the way that examples state it.

These are rules of thumb with no parser behind them. They propose freely; the reader picks.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from askrel.authoring.examples import place_of
from askrel.records import SUBJECT as X
from askrel.records import Example
from askrel.values import normalise


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ARTICLES = _set("a an the its his her their")
_BE = _set("is was are were been be")
_PREPOSITIONS = _set(
    "about across after against along among around as at before between by during for from in inside into"
    " near of on onto over through to under upon with within"
)
FUNCTION_WORDS = (
    _ARTICLES
    | _BE
    | _PREPOSITIONS
    | _set("and or but also has have had that which who what where when it he she they this not do does did")
)
_REGULAR_AS_PAST = _set(
    "bought brought built found held kept led left lost made met paid sent set sold taught won"
)
_PARTICIPLES = _REGULAR_AS_PAST | _set(
    "born chosen drawn driven flown given grown known run seen shown spoken sung taken worn written"
)
_ASKS = {
    "date": "When",
    "time": "When",
    "year": "When",
    "place": "Where",
    "location": "Where",
    "site": "Where",
}
_WORD = re.compile(r"\w[\w'’-]*|[^\w\s]")
_NEAR = 6  # Words between a subject and its answer that can still be made a question as they stand.


def name_words(name: str) -> list[str]:
    """`insuredBy`, `insured_by` and `Insured by` give the same words."""
    return re.findall(r"[^\W_]+|/", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _is_participle(word: str) -> bool:
    return word in _PARTICIPLES or bool(re.fullmatch(r"[a-z-]+[^e]ed", word) and len(word) > 3)


def _is_third_person(word: str) -> bool:
    return _ends_in_s(word) and not word.endswith(("ions", "ments", "ics", "ors", "ists", "ities"))


def _ends_in_s(word: str) -> bool:
    return bool(re.fullmatch(r"[a-z]{2,}[^sui]s", word)) and word not in FUNCTION_WORDS


def _without_s(word: str) -> str:
    return re.sub(r"(?<=ss|ch|sh)es$|(?<=[xo])es$|s$", "", re.sub(r"(?<=\w\w)ies$", "ys", word))


def _is_plain(word: str) -> bool:
    """Whether it may be a common noun."""
    return word.isalpha() and word.islower() and word not in FUNCTION_WORDS and not _is_participle(word)


def _a(phrase: str) -> str:
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"


def from_name(name: str) -> Iterator[str]:
    """The likeliest first. A name such as "owner or lessee" is also asked in its parts."""
    whole = " ".join(name_words(name)).replace("/", "or")
    for phrase in dict.fromkeys([whole, *whole.split(" or ")]):
        words = phrase.split()
        while words and words[0] in _BE | _ARTICLES | {"has", "have", "or"}:
            words.pop(0)
        if words:
            yield from _from_phrase(words)


def _from_phrase(words: list[str]) -> Iterator[str]:
    first, last = words[0], words[-1]
    inner = next((n for n, word in enumerate(words[:-1]) if word in _PREPOSITIONS), None)
    if last in _PREPOSITIONS and len(words) > 1:  # insured by, supplier to, reports to
        yield from _ending_in_preposition(words)
    elif inner is not None and (_is_participle(first) or _is_third_person(first) or not inner):
        link, kind = " ".join(words[: inner + 1]), " ".join(words[inner + 1 :])  # moored in harbour
        verb = (
            f"does {X} {_without_s(first)}{link[len(first) :]}"
            if _is_third_person(first)
            else f"is {X} {link}"
        )
        yield from (f"Which {kind} {verb}?", f"What {verb}?", f"What is the {kind} of {X}?")
    elif _is_participle(last) and len(words) == 1:  # sponsored
        yield from (f"What has {X} {last}?", f"Who has {X} {last}?", f"When was {X} {last}?")
    else:
        nouns = _from_noun(words, inner)
        yield next(nouns)
        if _is_third_person(first) and len(words) <= 2:  # supplies, ships product
            yield f"{' '.join(['What', *words[1:]])} does {X} {_without_s(first)}?"
            yield f"Who does {X} {_without_s(first)}?"
        yield from nouns


def _ending_in_preposition(words: list[str]) -> Iterator[str]:
    first, last, phrase, head = words[0], words[-1], " ".join(words), " ".join(words[:-1])
    if _is_third_person(first) and last not in ("by", "of"):
        frames = [f"does {X} {' '.join([_without_s(first), *words[1:]])}"]
    elif any(map(_is_participle, words)):
        frames = [f"was {X} {phrase}", f"is {X} {phrase}"]
    elif last == "by":  # music by
        frames = [f"{'are' if _ends_in_s(head) else 'is'} the {head} of {X} by", f"is {X} by"]
    else:
        frames = [f"is {X} {phrase if first in _PREPOSITIONS else _a(phrase)}", f"is {X} {phrase}"]
    for ask in ("Who", "What") if last == "by" else ("What", "Who"):
        yield from (f"{ask} {frame}?" for frame in frames)
    if last in ("in", "at", "on"):
        yield from (f"{ask} {frames[0].removesuffix(f' {last}')}?" for ask in ("Where", "When"))
    if last == "by" and _is_participle(words[-2]):
        yield f"Who {'has ' * (not head.endswith('ed') and head not in _REGULAR_AS_PAST)}{head} {X}?"
    elif last == "by":
        yield f"Who made the {head} of {X}?"


def _from_noun(words: list[str], inner: int | None) -> Iterator[str]:
    phrase = " ".join(words)
    for asked, rest in ((words[0], words[2:] if inner == 1 else []), (words[-1], words[:-1])):
        if asked in _ASKS and rest:  # date of delivery, delivery date
            yield f"{_ASKS[asked]} was the {' '.join(rest)} of {X}?"
    be = "are" if _ends_in_s(words[-1]) else "is"
    person = bool(re.search(r"(?:er|or|ist|ant|dent|ian|ee|man)s?$", words[-1]))
    for ask in ("Who", "What") if person else ("What", "Who"):
        yield f"{ask} {be} the {phrase} of {X}?"
        yield f"{ask} {be} {X}'s {phrase}?"
    head = words[-1] if inner is None else words[inner - 1]
    for kind in dict.fromkeys([phrase, head] if inner is None else [head]):
        yield from (f"Which {kind} {frame}?" for frame in (f"does {X} have", f"{be} {X}", f"{be} {X} in"))
        yield f"Which {kind} does {X} belong to?"


def from_description(description: str) -> Iterator[str]:
    """For a clause, as in "Where a ship is registered", or a phrase: "the firm that insures a ship"."""
    text = re.split(r"[;(]|\.(?:\s|$)", description)[0].strip(" ?,")
    if X not in text:
        marked = re.sub(r"\b(?:X|(?:the|this) (?:subject|item|entity))\b", X, text, count=1)
        nouns = list(re.finditer(r"(?<=\s)(?:an?|this) \w+|\bit\b", text))
        nouns = nouns or list(re.finditer(r"(?<=\s)the \w+", text))[-1:]
        text = marked if X in marked or not nouns else text[: nouns[0].start()] + X + text[nouns[0].end() :]
    if not text:
        return
    text = text[0].lower() + text[1:]
    if re.match(r"(?:who|what|which|where|when|why|how)\b", text):
        if X in text:
            turned = re.sub(r"\{x\} (is|was|are|were|has|can)\b", rf"\1 {X}", text, count=1)
            if turned == text:
                turned = re.sub(r"\{x\} (\w+[^s\W]s)\b", lambda m: f"does {X} {_without_s(m[1])}", text)
            yield f"{turned[0].upper()}{turned[1:]}?"
        return
    text = re.sub(r"^(?:an?|the) ", "", text)
    if relative := re.fullmatch(r"(.+?) (?:that|who|which) ((?!\{x\}).*\{x\}.*)", text):
        yield from (f"Which {relative[1]} {relative[2]}?", f"Who {relative[2]}?")
    yield from (f"{ask} is the {text if X in text else f'{text} of {X}'}?" for ask in ("What", "Who"))


def from_examples(examples: Sequence[Example]) -> list[str]:
    """Templates that echo the words around the answers, those that most examples give first."""
    votes: Counter[str] = Counter()
    for example in examples:
        given = (template for answer in example.answers for template in _echoes(example, answer))
        votes.update(dict.fromkeys(given, 1))
    return [template for template, _ in votes.most_common()]


def _echoes(example: Example, answer: str) -> Iterator[str]:
    text = example.text
    if not (place := place_of(answer, text)):
        return
    subject = place_of(example.subject, text)
    is_date = bool(re.match(r"\d{4}(?:-|$)", normalise(answer) or ""))
    may_be_person = bool(re.fullmatch(r"(?:[^\W\da-z]\S* ){1,3}[^\W\da-z]\S*", answer))
    asks = ["When"] if is_date else ["What", "Who"] if may_be_person else ["What"]

    if subject and subject[0] >= place[1]:  # Halden Mutual insures the Petrel.
        if gap := _gap(text[place[1] : subject[0]]):
            yield from (f"{ask} {' '.join(gap)} {X}?" for ask in asks if not is_date)
    elif subject and (gap := _gap(text[subject[1] : place[0]])):  # The Petrel sails under Halden.
        yield from _turned_round(gap, asks)

    start = subject[1] if subject and subject[1] <= place[0] else 0
    before = _WORD.findall(text[start : place[0]])[-12:]
    beside = [*before[-1:], *_WORD.findall(text[place[1] : place[1] + 40])[:1]]
    kinds = [
        word for word in beside if _is_plain(word) and not word.endswith(("s", "ing", "ly")) and not is_date
    ]
    yield from (f"What is the {kind} of {X}?" for kind in kinds)
    asks += [f"Which {kind}" for kind in kinds]

    links = [n for n, word in enumerate(before) if word in _PREPOSITIONS and n >= len(before) - 5]
    if not links:
        yield from (f"Which {kind} is {X}?" for kind in kinds)
        return
    link, lead = before[links[-1]], before[: links[-1]]
    yield from (f"Which {kind} is {X} {link}?" for kind in kinds)
    if verb := next(
        (word for word in reversed(lead[-1 if link == "of" else -6 :]) if _is_participle(word)), None
    ):
        yield from (f"{ask} was {X} {verb}{f' {link}' * (not is_date)}?" for ask in asks)
        if link == "by" and (verb.endswith("ed") or verb in _REGULAR_AS_PAST):
            yield f"Who {verb} {X}?"
    if lead and _is_plain(word := lead[-1]) and not is_date and not word.endswith(("ing", "ly")):
        noun = f"has {X} had {word}" if _ends_in_s(word) else f"is {X} {_a(word)}"
        frame = f"does {X} {_without_s(word)}" if _is_third_person(word) and link != "of" else noun
        yield from (f"{ask} {frame} {link}?" for ask in asks)


def _gap(text: str) -> list[str]:
    """The words between two names without their last article, if they are few and ordinary."""
    words = _WORD.findall(re.sub(r"\([^()]*\)", "", text))
    words = words[:-1] if words and words[-1] in _ARTICLES else words
    ordinary = all(word.isalpha() and word.islower() for word in words) and "and" not in words
    return words if ordinary and len(words) <= _NEAR and set(words) - FUNCTION_WORDS else []


def _turned_round(gap: list[str], asks: Sequence[str]) -> Iterator[str]:
    first, *rest = gap
    if first in _BE or first in ("has", "have", "had"):
        frame = [first, X, *rest]
    elif _is_third_person(first):
        frame = ["does", X, _without_s(first), *rest]
    elif first.endswith("ed") or first in _REGULAR_AS_PAST:
        frame = ["has", X, *gap]
    else:
        yield from (f"{X} {' '.join(gap)} {ask.lower()}?" for ask in asks)
        return
    if asks == ["When"] and frame[-1] in _PREPOSITIONS:
        frame.pop()
    elif rest and _is_plain(frame[-1]) and not _PREPOSITIONS.isdisjoint(rest):
        return  # The last word names the answer's kind, which the other rules ask for.
    yield from (f"{ask} {' '.join(frame)}?" for ask in asks)
