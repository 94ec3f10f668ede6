"""One frame of a schema: how to find an event or an intent, and the questions that fill its roles."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from askrel.errors import AskrelError
from askrel.querify.names import did_you_mean
from askrel.querify.relation import (
    Relation,
    checked_table,
    clean_flag,
    clean_name,
    clean_questions,
    clean_text,
    clean_threshold,
    listed,
    located,
)
from askrel.records import SUBJECT

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
TRIGGER = SUBJECT[1:-1]
MAX_NAME_CHARS = 100
MAX_ROLES = 500


@dataclass(frozen=True, slots=True)
class FrameType:
    """An event or an intent. A list or a lone string will do for any tuple:

    `FrameType("purchase", ["buy", "bought"], {"buyer": "Who {x} it?", "item": "What did {buyer} buy?"})`
    """

    name: str
    triggers: tuple[str, ...] = ()
    """Words or phrases that state it."""
    roles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each role's questions, in which `{x}` is the trigger and `{role}` the answer to an earlier role."""
    _: KW_ONLY
    questions: tuple[str, ...] = ()
    """Questions whose answers are triggers too."""
    intent: bool = False
    """Whether it is what a whole sentence asks for. A sentence has at most one intent."""
    description: str | None = None
    threshold: float | None = None
    trained: bool = False
    """Whether a tagger fills it, so that it needs no words and no questions."""

    def __post_init__(self) -> None:
        with located("frame name"):
            object.__setattr__(self, "name", _label(self.name, without=".{}"))
        for key, clean in _CLEANERS.items():
            with located(f"frame {self.name!r}, key {key!r}"):
                value = getattr(self, key)
                object.__setattr__(self, key, _DEFAULTS[key] if value is None else clean(value))
        if self.trained:
            return
        if not (self.triggers or self.questions):
            raise AskrelError(
                f"frame {self.name!r}: nothing says how to find it. "
                'Add words, as in triggers = ["buy", "bought"].'
            )
        for index, (role, questions) in enumerate(self.roles.items()):
            with located(f"frame {self.name!r}, role {role!r}"):
                _check_role(questions, list(self.roles), index)

    @classmethod
    def from_dict(cls, name: str, table: Mapping[str, Any]) -> FrameType:
        with located(f"frame {name!r}"):
            for key, value in table.items() if isinstance(table, Mapping) else ():
                if key not in _CLEANERS and not did_you_mean(str(key), _CLEANERS) and "?" in str(value):
                    raise AskrelError(
                        f"unknown key {key!r}. If it is a role, write [frames.{name}.roles] above it."
                    )
            table = checked_table(table, _CLEANERS, header=f"[frames.{name}]")
        return cls(name, **table)

    def to_dict(self) -> dict[str, Any]:
        """The keys that differ from their defaults, as a schema file writes them."""
        table = {key: value for key in _CLEANERS if (value := getattr(self, key)) != _DEFAULTS[key]}
        if self.roles:
            table["roles"] = {role: list(questions) for role, questions in self.roles.items()}
        return {key: list(value) if isinstance(value, tuple) else value for key, value in table.items()}

    def outputs(self) -> list[Relation]:
        """The relations of its facts, as a store keeps them: the frame itself, then each role."""
        asked = {self.name: "trigger"} | {f"{self.name}.{role}": role for role in self.roles}
        return [
            Relation(name, (f"What is the {what} of {SUBJECT}?",), threshold=self.threshold)
            for name, what in asked.items()
        ]


def _label(value: object, *, without: str) -> str:
    name = clean_name(value)
    if len(name) > MAX_NAME_CHARS:
        raise AskrelError(f"{reprlib.repr(name)} is over {MAX_NAME_CHARS} characters. Shorten it.")
    if stray := next((char for char in without if char in name), None):
        raise AskrelError(f"{name!r} has {stray!r} in it. Use letters, digits and underscores.")
    return name


def _triggers(value: object) -> tuple[str, ...]:
    triggers = tuple(dict.fromkeys(map(clean_text, listed(value))))
    for trigger in triggers:
        if not any(map(str.isalnum, trigger)) or re.search(r"[?*|,{}]", trigger):
            raise AskrelError(
                f"{reprlib.repr(trigger)} is not a word or a phrase. Give each its own quotes, as in "
                '["buy", "take over"]; a question goes under questions.'
            )
    return triggers


def _cues(value: object) -> tuple[str, ...]:
    questions = clean_questions(value)
    for question in questions:
        if found := PLACEHOLDER.search(question):
            raise AskrelError(
                f"{question!r} has {found[0]}, but nothing is known before the trigger. Leave it out."
            )
    return questions


def _roles(value: object) -> dict[str, tuple[str, ...]]:
    if not isinstance(value, Mapping):
        raise AskrelError(
            'is not a table. Write [frames.NAME.roles], and then lines such as buyer = "Who bought it?".'
        )
    if len(value) > MAX_ROLES:
        raise AskrelError(f"has over {MAX_ROLES} roles. Keep those that you need.")
    roles: dict[str, tuple[str, ...]] = {}
    for typed, questions in value.items():
        with located(f"role {typed!r}"):
            if (role := _label(typed, without="{}")) in roles:
                raise AskrelError("is defined twice. Merge the two or rename one.")
            if role in _CLEANERS and "?" not in str(questions) and questions != ():
                raise AskrelError("is a key of the frame. Move it above the roles, or make it a question.")
            if isinstance(questions, Mapping):
                raise AskrelError(
                    f'is a table. Write one question or a list, as in {role} = ["Who bought it?"].'
                )
            roles[role] = clean_questions(questions)
    return roles


def _check_role(questions: Sequence[str], roles: Sequence[str], index: int) -> None:
    if roles[index] == TRIGGER:
        raise AskrelError(f"{SUBJECT} stands for the trigger. Rename the role.")
    if not questions:
        raise AskrelError('no questions. Add one, as in buyer = "Who bought it?".')
    for question in questions:
        for name in PLACEHOLDER.findall(question):
            if name in roles[index:]:
                raise AskrelError(
                    f"{question!r} has {{{name}}}, which is not filled yet. Name only roles above it."
                )
            if name not in (TRIGGER, *roles):
                raise AskrelError(
                    f"{question!r} has {{{name}}}, which is no role. {did_you_mean(name, roles)}"
                    f"Write {SUBJECT} for the trigger, or an earlier role's name."
                )


_CLEANERS: dict[str, Callable[[object], object]] = {
    "description": clean_text,
    "intent": clean_flag,
    "triggers": _triggers,
    "questions": _cues,
    "threshold": clean_threshold,
    "roles": _roles,
}
_DEFAULTS: dict[str, object] = dict.fromkeys(_CLEANERS) | {
    "intent": False,
    "triggers": (),
    "questions": (),
    "roles": {},
}
