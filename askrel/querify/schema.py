"""A schema: the relations and frames to extract and the types of its own, read from TOML and checked."""

from __future__ import annotations

import re
import reprlib
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import AskrelError
from askrel.querify import builtin
from askrel.querify.frame import FrameType
from askrel.querify.names import did_you_mean
from askrel.querify.relation import (
    ANY,
    TAGGER_TYPES,
    Relation,
    checked_table,
    clean_questions,
    located,
    lower_keys,
    type_name,
)
from askrel.records import SUBJECT

__all__ = ["TAGGER_TYPES", "FrameType", "Relation", "Schema"]

VERSION = 1
MAX_CHARS = 5_000_000

_DEEP_KEY = re.compile(r"""\.(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){100}""")
_STRAYS = {  # What editors put in, as it shows in a line up to the fault.
    "[“”]|[„‘’«]$": 'Replace the curly quotes around text with straight ones, as in "text"',
    r"[^\S \t]$": "Replace the no-break space there with a plain one",
    "^`$": "Remove the lines that begin with ```",
}


@dataclass(init=False)
class Schema:
    """Relations and frames by name, and for each of its own types the questions that find its members."""

    relations: dict[str, Relation]
    types: dict[str, tuple[str, ...]]
    frames: dict[str, FrameType]

    def __init__(
        self,
        relations: Iterable[Relation] | Mapping[str, Relation] = (),
        types: Mapping[str, Sequence[str]] | None = None,
        frames: Iterable[FrameType] | Mapping[str, FrameType] = (),
    ) -> None:
        if isinstance(relations, str | Path):
            raise AskrelError(
                f"Schema() takes relations, not {reprlib.repr(str(relations))}. Use Schema.load(path),"
                " Schema.loads(toml) or Schema.builtin(name)."
            )
        self.types = {}
        for name, questions in (types or {}).items():
            self._add_type(name, questions)
        self.relations = {}
        for relation in relations.values() if isinstance(relations, Mapping) else relations:
            if relation.name in self.relations:
                raise AskrelError(
                    f"relation {relation.name!r} is defined twice. Merge the two or rename one."
                )
            self.relations[relation.name] = relation
        self.frames = {}
        for frame in frames.values() if isinstance(frames, Mapping) else frames:
            if frame.name in self.frames:
                raise AskrelError(f"frame {frame.name!r} is defined twice. Merge the two or rename one.")
            self.frames[frame.name] = frame
        if not (self.relations or self.frames):
            raise AskrelError(
                "the schema has no relations. Add a table such as [relations.educated_at] "
                'with questions = ["Where did {x} study?"].'
            )
        self._check_references()

    @cached_property
    def outputs(self) -> dict[str, Relation]:
        """The relations that facts can be read for: those defined, and each frame's and role's."""
        return self.relations | {
            each.name: each for frame in self.frames.values() for each in frame.outputs()
        }

    @classmethod
    def load(cls, path: str | Path) -> Schema:
        """Read a TOML file."""
        text = files.read_text(path)
        with located(files.label(path)):
            return cls.loads(text)

    @classmethod
    def loads(cls, text: str) -> Schema:
        """Read TOML text."""
        return cls.from_dict(_parse(text))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Schema:
        """Read the tables of a schema file, as `to_dict` gives them."""
        data = _top_level(data)
        relations = [Relation.from_dict(name, table) for name, table in data.get("relations", {}).items()]
        types = {}
        for name, table in data.get("types", {}).items():
            with located(f"type {name!r}"):
                types[name] = checked_table(table, ["questions"], header=f"[types.{name}]").get(
                    "questions", ()
                )
        frames = [FrameType.from_dict(name, table) for name, table in data.get("frames", {}).items()]
        return cls(relations, types, frames)

    @classmethod
    def builtin(cls, *names: str) -> Schema:
        """Relations of the built-in library by name, alias or Wikidata id; with no names, all of them."""
        whole = cls.from_dict(builtin.pick(names))
        return whole.only(whole.relations)

    def only(self, names: Iterable[str]) -> Schema:
        """The named frames and relations, with their types and the chains that they can still complete.

        A relation without questions brings along those that it is derived from.
        """
        wanted = list(dict.fromkeys([names] if isinstance(names, str) else names))
        frames = [self.frames[name] for name in wanted if name in self.frames]
        wanted = [name for name in wanted if name not in self.frames]
        inverses = {each.inverse: name for name, each in self.relations.items() if each.inverse}
        kept: dict[str, Relation] = {}
        for name in wanted:  # Grows as it is read.
            if name not in self.relations:
                raise AskrelError(
                    f"the schema has no relation {name!r}. {did_you_mean(name, self.relations | self.frames)}"
                    "`askrel templates list --schema FILE` shows its relations."
                )
            relation = self.relations[name]
            if name not in kept and not relation.questions:
                steps = (step for chain in relation.chains for step in chain)
                wanted += [step if step in self.relations else inverses[step] for step in steps]
            kept[name] = relation
        known = _relation_names(kept.values())
        used = {name for relation in kept.values() for name in relation.subject + relation.object}
        return Schema(
            (_within(relation, known) for relation in kept.values()),
            {name: questions for name, questions in self.types.items() if name in used},
            frames,
        )

    def with_threshold(self, threshold: float | None) -> Schema:
        """The schema with this threshold in place of every other; with None, as it is."""
        if threshold is None:
            return self
        return Schema(
            (replace(each, threshold=threshold) for each in self.relations.values()),
            self.types,
            (replace(each, threshold=threshold) for each in self.frames.values()),
        )

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"version": VERSION}
        if self.types:
            data["types"] = {name: {"questions": list(asked)} for name, asked in self.types.items()}
        data["relations"] = {name: relation.to_dict() for name, relation in self.relations.items()}
        if self.frames:
            data["frames"] = {name: frame.to_dict() for name, frame in self.frames.items()}
        return data

    def dumps(self) -> str:
        """TOML text that `loads` reads back as an equal schema."""
        import tomlkit

        document = tomlkit.item(data := self.to_dict())
        for section in ("types", "relations"):
            for name, table in data.get(section, {}).items():
                if len(table.get("questions", ())) > 1:
                    document[section][name]["questions"].multiline(True)
        return document.as_string()

    def _add_type(self, typed_name: str, questions: Sequence[str]) -> None:
        with located(f"type {typed_name!r}"):
            name = type_name(typed_name)
            if name in (ANY, *TAGGER_TYPES):
                raise AskrelError("is a built-in type. Remove the table, or give it another name.")
            if name in self.types:
                raise AskrelError("is defined twice. Merge the two or rename one.")
        with located(f"type {typed_name!r}, key 'questions'"):
            self.types[name] = clean_questions(questions)
            example = f'questions = ["Which {name.replace("_", " ")} is mentioned?"]'
            if not self.types[name]:
                raise AskrelError(f"no questions. Add one, as in {example}.")
            if any(SUBJECT in question for question in self.types[name]):
                raise AskrelError(f"a type's question has no subject. Leave {SUBJECT} out, as in {example}.")

    def _check_references(self) -> None:
        types = dict.fromkeys([*TAGGER_TYPES, *self.types, ANY])
        known = _relation_names(self.relations.values())
        for name in sorted(known):
            if (frame := name.partition(".")[0]) in self.frames:
                raise AskrelError(
                    f"relation {name!r} is named like the facts of frame {frame!r}. Rename one."
                )
        for relation in self.relations.values():
            for key in ("subject", "object"):
                for name in getattr(relation, key):
                    if name not in types:
                        raise AskrelError(
                            f"relation {relation.name!r}, key {key!r}: unknown type {name!r}. "
                            f"{did_you_mean(name, types)}Use one of {', '.join(types)}, or add "
                            f'[types.{name}] with questions = ["Which {name} is mentioned?"].'
                        )
            for step in (step for chain in relation.chains for step in chain):
                if step not in known:
                    raise AskrelError(
                        f"relation {relation.name!r}, key 'chains': unknown relation {step!r}. "
                        f"{did_you_mean(step, sorted(known))}Define it, or remove the chain."
                    )


def _relation_names(relations: Iterable[Relation]) -> set[str]:
    """Every relation that a fact can have: those defined, and their inverses."""
    return {name for relation in relations for name in (relation.name, relation.inverse) if name}


def _within(relation: Relation, known: Collection[str]) -> Relation:
    """The relation without its chains through relations that are not known."""
    chains = tuple(chain for chain in relation.chains if all(step in known for step in chain))
    return relation if chains == relation.chains else replace(relation, chains=chains)


def _parse(text: str) -> dict[str, Any]:
    if len(text) > MAX_CHARS:
        raise AskrelError(f"over {MAX_CHARS:,} characters is too long for a schema. Check that it is one.")
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    try:
        if _DEEP_KEY.search(text):  # The parser's memory grows with the square of a key's parts.
            raise RecursionError
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise AskrelError(_syntax_message(str(error), text)) from None
    except (RecursionError, ValueError):
        raise AskrelError("a value is nested too deeply or is too long. Remove it.") from None


def _syntax_message(error: str, text: str) -> str:
    cause, _, place = error.removesuffix(")").rpartition(" (at ")
    if twice := re.fullmatch(r"Cannot declare \('(relation|type|frame)s', (.+)\) twice", cause):
        return f"{place}: {twice[1]} {twice[2]} is defined twice. Merge the two or rename one."
    if at := re.fullmatch(r"line (\d+), column (\d+)", place):
        before = text.split("\n")[int(at[1]) - 1][: int(at[2])]
        for stray, advice in _STRAYS.items():
            if re.search(stray, before):
                return f"{place}: not valid TOML ({cause}). {advice}."
    if cause == "Cannot overwrite a value":
        return f"{place}: a key is given twice. Keep one, or begin a new [relations.NAME] table above it."
    return (
        f"{place}: not valid TOML ({cause}). Check for [relations.NAME] headers without spaces, text in "
        'straight "quotes", commas in lists, and true or false in lower case.'
    )


def _top_level(data: object) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        raise AskrelError('a schema is a table. Write {"relations": {NAME: {"questions": [...]}}}.')
    data = lower_keys(data)
    version = data.get("version", VERSION)
    if type(version) is not int or version < 1:
        raise AskrelError(f"key 'version': {reprlib.repr(version)} is unknown. Write version = {VERSION}.")
    if version > VERSION:
        raise AskrelError(
            f"the schema is version {version}, and this askrel reads {VERSION}. Upgrade askrel."
        )
    for key, value in data.items():
        if key in ("relations", "types", "frames"):
            if not isinstance(value, Mapping) or any(
                isinstance(value.get(k), list) for k in ("questions", "triggers")
            ):
                raise AskrelError(f"key {key!r}: needs a name for each. Head each table [{key}.NAME].")
        elif key == "questions":
            raise AskrelError("key 'questions' is in no relation. Write [relations.NAME] above it.")
        elif isinstance(value, Mapping) and "triggers" in value:
            raise AskrelError(f"table {key!r} is outside the frames. Head it [frames.NAME].")
        elif isinstance(value, Mapping) and "questions" in value:
            raise AskrelError(f"table {key!r} is outside the relations. Head it [relations.NAME].")
    return checked_table(data, ["relations", "frames", "types", "version"], header="[relations.NAME]")
