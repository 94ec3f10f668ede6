"""One relation of a schema, and the checks on each of its keys."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

from askrel.errors import AskrelError
from askrel.querify.names import did_you_mean, snake_case
from askrel.records import SUBJECT

TAGGER_TYPES = ("person", "organization", "place", "date", "number", "other")
ANY = "any"
MAX_QUESTIONS = 500
MAX_QUESTION_CHARS = 500

_TYPE_SPELLINGS = {"organisation": "organization", "org": "organization", "location": "place"}
_PLACEHOLDER = re.compile(r"\$?\{+[^{}]*\}+")
_STAND_IN = re.compile(rf"{_PLACEHOLDER.pattern}|<\w+>|\[\w+\]|\(x\)|\$\w+|%s|\b(?:XXX|X|x)\b")


@dataclass(frozen=True, slots=True)
class Relation:
    """A relation, as the questions whose answers are its objects.

    A list or a lone string will do for any tuple:
    `Relation("educated_at", "Where did {x} study?", subject="person")`.
    """

    name: str
    questions: tuple[str, ...] = ()
    """Templates that ask the same thing about `{x}`. Only a relation with `chains` may have none."""
    _: KW_ONLY
    description: str | None = None
    subject: tuple[str, ...] = ()
    """The types that a subject may have; empty for any."""
    object: tuple[str, ...] = ()
    wikidata: str | None = None
    threshold: float | None = None
    many: bool = True
    """Whether a subject can have several objects without a conflict."""
    symmetric: bool = False
    transitive: bool = False
    inverse: str | None = None
    """The relation that holds from object to subject. The schema need not define it."""
    chains: tuple[tuple[str, ...], ...] = ()
    """Sequences of relations which, followed in turn, imply this one."""
    identity: bool = False
    """Whether subject and object are one entity."""

    def __post_init__(self) -> None:
        with located("relation name"):
            object.__setattr__(self, "name", clean_name(self.name))
        for key, clean in _CLEANERS.items():
            value = getattr(self, key)
            with located(f"relation {self.name!r}, key {key!r}"):
                object.__setattr__(self, key, _DEFAULTS[key] if value is None else clean(value))
        with located(f"relation {self.name!r}"):
            if not self.questions and not self.chains:
                raise AskrelError('no questions. Add some, as in questions = ["Where did {x} study?"].')
        with located(f"relation {self.name!r}, key 'inverse'"):
            if self.inverse == self.name:
                raise AskrelError("names the relation itself. Write symmetric = true instead.")

    @classmethod
    def from_dict(cls, name: str, table: Mapping[str, Any]) -> Relation:
        with located(f"relation {name!r}"):
            table = checked_table(table, _CLEANERS, header=f"[relations.{name}]")
        return cls(name, **table)

    def to_dict(self) -> dict[str, Any]:
        """The keys that differ from their defaults, as a schema file writes them."""
        table = {key: getattr(self, key) for key in _DEFAULTS if getattr(self, key) != _DEFAULTS[key]}
        for key, value in table.items():
            if key in ("subject", "object") and len(value) == 1:
                table[key] = value[0]
            elif isinstance(value, tuple):
                table[key] = [list(item) if key == "chains" else item for item in value]
        return table


@contextmanager
def located(place: object) -> Iterator[None]:
    """Begin the message of any error in the block with the place where it was found."""
    try:
        yield
    except AskrelError as error:
        raise AskrelError(f"{place}: {error}") from None


def lower_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """The table with its keys in lower case, unless that would make two of them one."""
    lowered = {str(key).lower(): value for key, value in table.items()}
    return lowered if len(lowered) == len(table) else dict(table)


def checked_table(table: object, keys: Collection[str], *, header: str) -> dict[str, Any]:
    """Refuse anything but a table whose keys, in any letter case, are among `keys`."""
    if not isinstance(table, Mapping):
        raise AskrelError(
            f"{reprlib.repr(table)} is not a table. Write {header!r}, and questions = [...] on the next line."
        )
    for key in (table := lower_keys(table)):
        if key not in keys:
            raise AskrelError(
                f"unknown key {key!r}. {did_you_mean(str(key), keys)}The keys are {', '.join(keys)}."
            )
    return table


def type_name(value: object) -> str:
    """The standard spelling of a type's name."""
    name = snake_case(clean_name(value))
    return _TYPE_SPELLINGS.get(name, name)


def clean_questions(value: object) -> tuple[str, ...]:
    """One question or a list of them, each on one line, without repeats."""
    questions = tuple(dict.fromkeys(map(clean_text, listed(value))))
    if len(questions) > MAX_QUESTIONS:
        raise AskrelError(f"has over {MAX_QUESTIONS} questions. Keep the best few.")
    for question in questions:
        if len(question) > MAX_QUESTION_CHARS:
            raise AskrelError(
                f"{reprlib.repr(question)} is over {MAX_QUESTION_CHARS} characters. Shorten it."
            )
        if not any(map(str.isalnum, question.replace(SUBJECT, ""))):
            raise AskrelError(f"{question!r} asks nothing. Write a question or remove it.")
    return questions


def _templates(value: object) -> tuple[str, ...]:
    templates = clean_questions(value)
    for template in templates:
        strays = [stray for stray in _PLACEHOLDER.findall(template) if stray != SUBJECT]
        if SUBJECT not in template:
            found = _STAND_IN.search(template)
            where = f"in place of {found[0]}" if found else "where the subject's name belongs"
            raise AskrelError(f"{template!r} has no {SUBJECT}. Write {SUBJECT} {where}.")
        if strays:
            raise AskrelError(
                f"{template!r} has {strays[0]}, but only {SUBJECT} is filled in. "
                "Ask so that the answer is the object."
            )
    return templates


def listed(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def clean_text(value: object) -> str:
    if not isinstance(value, str):
        raise AskrelError(f"{reprlib.repr(value)} is not text. Write it in quotes.")
    if re.search(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff]", text := " ".join(value.split())):
        raise AskrelError(f"{reprlib.repr(value)} holds a control character. Remove it.")
    return text


def clean_name(value: object) -> str:
    if name := clean_text(value):
        return name
    raise AskrelError("is empty. Write a name.")


def _types(value: object) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(map(type_name, listed(value))))
    return () if ANY in names else names


def _wikidata(value: object) -> str:
    if isinstance(value, str) and re.fullmatch(r"P[1-9][0-9]*", code := value.strip().upper()):
        return code
    raise AskrelError(f'{reprlib.repr(value)} is not a Wikidata property. Write its id, such as "P69".')


def clean_threshold(value: object) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1:
        return float(value)
    raise AskrelError(
        f"{reprlib.repr(value)} is not a probability. Write a number from 0 to 1 without quotes, such as 0.6."
    )


def clean_flag(value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise AskrelError(f"{reprlib.repr(value)} is not a switch. Write true or false, without quotes.")


def _chains(value: object) -> tuple[tuple[str, ...], ...]:
    chains = listed(value)
    if chains and all(isinstance(step, str) for step in chains):
        chains = [chains]
    if not all(chain and isinstance(chain, list | tuple) for chain in chains):
        raise AskrelError('is not a list of chains. Write it as in chains = [["born_in", "located_in"]].')
    return tuple(dict.fromkeys(tuple(map(clean_name, listed(chain))) for chain in chains))


_CLEANERS: dict[str, Callable[[object], object]] = {
    "questions": _templates,
    "description": clean_text,
    "subject": _types,
    "object": _types,
    "wikidata": _wikidata,
    "threshold": clean_threshold,
    "many": clean_flag,
    "symmetric": clean_flag,
    "transitive": clean_flag,
    "inverse": clean_name,
    "chains": _chains,
    "identity": clean_flag,
}
_DEFAULTS = {field.name: field.default for field in fields(Relation) if field.name in _CLEANERS}
