"""Sentences that name a subject and an object without stating their relation."""

import re
from random import Random

from askrel.data_gen.labelled import Place
from askrel.data_gen.truth import Asked, stems

_CONJUGATIONS = """
acquire/acquired/acquires attend/attended/attends become/became/becomes buy/bought/buys build/built/builds
compete/competed/competes compose/composed/composes create/created/creates design/designed/designs
develop/developed/develops die/died/dies direct/directed/directs discover/discovered/discovers
employ/employed/employs enrol/enrolled establish/established/establishes feature/featured/features
fight/fought/fights flow/flowed/flows follow/followed/follows form/formed/forms found/founded/founds
graduate/graduated/graduates hire/hired/hires invent/invented/invents join/joined/joins
launch/launched/launches lead/led/leads live/lived/lives make/made/makes manage/managed/manages
manufacture/manufactured/manufactures marry/married/marries move/moved/moves open/opened/opens
operate/operated/operates own/owned/owns participate/participated/participates perform/performed/performs
play/played/plays produce/produced/produces publish/published/publishes receive/received/receives
record/recorded release/released replace/replaced/replaces represent/represented/represents
reside/resided/resides serve/served/serves settle/settled/settles sign/signed/signs star/starred/stars
study/studied succeed/succeeded/succeeds supply/supplied/supplies teach/taught/teaches win/won/wins
work/worked/works write/wrote/writes
"""
_VERBS = {form: verb.partition("/")[0] for verb in _CONJUGATIONS.split() for form in verb.split("/")[1:]}
"""The base of each past and present form."""

_LINK = r"(?:(?:by|in|at|on|to|for|from|of|with|as|after|into) )?(?:the )?[\"“]?$"
_PASSIVE = re.compile(
    rf"\b(is|was|are|were) (?:[a-z]+ly |also |later |then |first )?"
    rf"((?:[a-z]+ed and |written and )?"
    rf"(?:[a-z]+ed|born|written|built|made|held|sung|bought|sold|shot|set|run) {_LINK})"
)
_NOUN = re.compile(rf"\b(is|was) ((?:an?|the) (?:[a-z-]+ ){{1,3}}(?=of |at |for |to ){_LINK})")
_ACTIVE = re.compile(rf"\b(\w+,?) (?:also |later |then )?([a-z]+) ({_LINK})")
_BEFORE_ACTIVE = {"he", "she", "it", "they", "who", "which", "that", "He", "She", "It", "They"}
_HEDGE = re.compile(r"\b(?:not|never|no|neither|nor|if|whether)\b|n['’]t\b")
_YEAR = re.compile(r"\b[12]\d{3}\b")
_UNPLANNED = stems("born die died death son daughter father mother brother sister flow tributary located")

_FORMS = {
    "negated": {
        "passive": [
            "{be} not {rest}",
            "{be} never {rest}",
            "{be} not in fact {rest}",
            "{be} wrongly said to be {rest}",
        ],
        "noun": ["{be} not {rest}", "{be} never {rest}", "{be} mistaken for {rest}"],
        "active": [
            "{do} not {verb} {rest}",
            "{do}n't {verb} {rest}",
            "never {form} {rest}",
            "failed to {verb} {rest}",
        ],
    },
    "planned": {
        "passive": [
            "is expected to be {rest}",
            "is due to be {rest}",
            "may be {rest}",
            "might soon be {rest}",
        ],
        "noun": ["is expected to become {rest}", "could become {rest}", "is tipped to become {rest}"],
        "active": [
            "plans to {verb} {rest}",
            "hopes to {verb} {rest}",
            "intends to {verb} {rest}",
            "may {verb} {rest}",
            "would like to {verb} {rest}",
        ],
    },
    "once planned": {
        "passive": ["was supposed to be {rest}", "was meant to be {rest}", "might have been {rest}"],
        "noun": ["was supposed to become {rest}", "might have become {rest}"],
        "active": ["had planned to {verb} {rest}", "had hoped to {verb} {rest}", "wanted to {verb} {rest}"],
    },
}

_ANY = [
    "The newsletter has an item on {s} and, two pages later, one on {o}.",
    "Readers sent in questions about both {o} and {s}.",
    "After a talk about {s}, the conversation drifted to {o}.",
    "The quiz had one round on {s} and another on {o}.",
    "{s} and {o} both came up during the interview.",
    "A folder of clippings about {o} lay next to one about {s}.",
]
_FRAMES = {
    ("person", "person"): [
        "{s} once shared a taxi with {o}.",
        "At the dinner, {o} was seated opposite {s}.",
        "{s} sent {o} a short note of thanks.",
    ],
    ("person", "place"): [
        "{s} changed trains in {o} on the way to a conference.",
        "A postcard of {o} hung above the desk of {s}.",
        "{s} spent a rainy weekend in {o}.",
    ],
    ("person", "organization"): [
        "{s} complained about {o} in a letter to a newspaper.",
        "A spokesman for {o} declined to comment on {s}.",
    ],
    ("organization", "person"): [
        "{o} criticised {s} in a radio interview.",
        "{s} apologised to {o} for the delay.",
    ],
    ("organization", "place"): [
        "{s} ran an advertisement in {o}.",
        "Officials in {o} had questions for {s}.",
    ],
    ("organization", "organization"): ["{s} and {o} had neighbouring stands at the fair."],
    ("other", "person"): ["{o} praised {s} in an interview.", "{o} had never heard of {s}."],
}
_DATED = [
    "A newspaper mentioned {s} {o}.",
    "{s} came up in a debate {o}.",
    "A letter sent {o} refers to {s}.",
]


def reword(kind: str, text: str, subject: Place, answer: Place, asked: Asked, random: Random) -> str | None:
    """The sentence with the words before the answer "negated" or "planned", if they alone state it."""
    start = max(0, answer[0] - 80, subject[0] if subject[0] < answer[0] else 0)
    if _HEDGE.search(text):
        return None
    if match := _PASSIVE.search(text, start, answer[0]) or _NOUN.search(text, start, answer[0]):
        shape, cut = "passive" if match.re is _PASSIVE else "noun", match.start()
        parts = {"be": match[1], "rest": match[2]}
    elif match := _active(text, start, subject, answer):
        shape, cut, form = "active", match.end(1) + 1, match[2]
        parts = {
            "verb": _VERBS[form],
            "form": form,
            "rest": match[3],
            "do": "does" if form[-1] == "s" else "did",
        }
    else:
        return None
    phrase = stems(text[cut : answer[0]])
    stating = phrase & asked.cues - {"by", "at", "from", "with"}
    if not stating or stating & stems(f"{text[:cut]} {text[answer[1] :]}") or cut < subject[1] <= answer[0]:
        return None
    if kind == "planned" and phrase & _UNPLANNED:
        return None
    if kind == "planned" and _YEAR.search(text):
        kind = "once planned"
    return text[:cut] + random.choice(_FORMS[kind][shape]).format(**parts) + text[answer[0] :]


def _active(text: str, start: int, subject: Place, answer: Place) -> re.Match[str] | None:
    """A known verb before the answer, with the subject or a pronoun directly before it."""
    while match := _ACTIVE.search(text, start, answer[0]):
        if match[2] in _VERBS and (match.end(1) == subject[1] or match[1] in _BEFORE_ACTIVE):
            return match
        start = match.end(1)
    return None


def juxtapose(subject: str, answer: str, types: tuple[str, str], asked: Asked, random: Random) -> str | None:
    """A sentence in which the two merely occur together."""
    if types[1] == "date":
        frames = _DATED
        answer = f"{'on' if len(answer.split()) > 2 or answer.count('-') == 2 else 'in'} {answer}"
    elif answer[0].isupper():
        frames = _FRAMES.get(types, []) * 2 + _ANY
    else:
        return None
    frame = random.choice(frames)
    return None if stems(frame.format(s="", o="")) & asked.cues else frame.format(s=subject, o=answer)
