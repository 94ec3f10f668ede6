"""From an ordinary question to a template, and from an edited schema back to its file."""

import re
from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit
from rapidfuzz.distance import Indel
from tomlkit.items import Array

from askrel import files
from askrel.errors import AskrelError
from askrel.querify.relation import type_name
from askrel.querify.schema import Relation, Schema
from askrel.records import SUBJECT
from askrel.text import collapse, find

_FILLER = re.compile(r"\b(?:a|an|the|is|was|are|were|do|does|did|has|have|had)\b|['’]s\b")
_SAME = {"which": "what", "whom": "who"}


def make_template(question: str, subject: str | None = None) -> str:
    """The question with `{x}` for its subject. One that has `{x}` already needs no subject."""
    question = collapse(question)
    if SUBJECT in question:
        return question
    if not (subject := collapse(subject or "")):
        raise AskrelError(f"{question!r} has no {SUBJECT}. Write it for the subject, or name the subject.")
    places = list(find(subject, question)) or list(find(subject, question, ignore_case=True))
    if not places:
        raise AskrelError(f"{subject!r} is not in {question!r}. Give the subject as the question spells it.")
    for start, end in reversed(places):
        question = question[:start] + SUBJECT + question[end:]
    return question


def stem(word: str) -> str:
    """One key for the forms of an English word: "launch", "launches" and "launched"."""
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$", "", word.casefold())


def alike(one: str, other: str) -> bool:
    """Whether two templates differ only in case, punctuation, tense, articles or about one word in seven."""

    def wording(template: str) -> list[str]:
        words = re.findall(r"\{x\}|\w+", _FILLER.sub(" ", template.casefold()))
        return [stem(_SAME.get(word, word)) for word in words]

    return Indel.normalized_similarity(wording(one), wording(other)) >= 0.85


def near_duplicates(template: str, schema: Schema) -> list[tuple[str, str]]:
    """Each relation's name and template that is worded like this one, or the same."""
    return [
        (name, other)
        for name, relation in schema.relations.items()
        for other in relation.questions
        if alike(template, other)
    ]


def with_templates(schema: Schema | None, name: str, templates: Sequence[str]) -> Schema:
    """The schema with these templates after the relation's own. A new relation comes last."""
    relations = dict(schema.relations) if schema else {}
    old = relations.get(name)
    relations[name] = (
        replace(old, questions=(*old.questions, *templates)) if old else Relation(name, tuple(templates))
    )
    return Schema(relations, schema.types if schema else None, schema.frames if schema else ())


def with_keys(schema: Schema, name: str, **keys: Any) -> Schema:
    """The schema with other values for some of a relation's keys."""
    changed = {name: replace(schema.relations[name], **keys)}
    return Schema(schema.relations | changed, schema.types, schema.frames)


def load_if_written(path: str | Path) -> Schema | None:
    """The file's schema; None if there is no file yet, or it holds only comments."""
    return Schema.load(path) if re.search(r"^\s*(?!version\b)[^#\s]", _text(path), re.M) else None


def write_schema(path: str | Path, schema: Schema) -> None:
    """Make the file equal the schema. What has not changed keeps its comments, spelling and order."""
    text, old = _text(path), load_if_written(path)
    document = tomlkit.parse(re.sub(r"\r\n?", "\n", text).removesuffix("\n") + "\n" if text.strip() else "")
    if not text.strip():
        document["version"] = schema.to_dict()["version"]
    added = []
    for section in ("types", "relations"):
        before: dict[str, Any] = old.to_dict().get(section, {}) if old else {}
        after, own = schema.to_dict().get(section, {}), _spelt(section, document)
        spelt = {
            type_name(key) if section == "types" else collapse(key): key for key in document.get(own, ())
        }
        for name in before.keys() - after.keys():
            del document[own][spelt[name]]
        for name, table in after.items():
            if name not in before:  # At the end, since a header would swallow the dotted keys after it.
                added.append(tomlkit.dumps({own: {name: {k: _item(k, value) for k, value in table.items()}}}))
            elif table != before[name]:
                _update(document[own][spelt[name]], before[name], table)
    written = "\n".join([document.as_string(), *added])
    if not _reads_as(written, schema):
        raise AskrelError(
            f"{files.label(path)}: cannot be edited as it is laid out."
            " Give each relation a [relations.NAME] header."
        )
    with files.replacing(path) as file:
        file.write(written.replace("\n", "\r\n") if "\r\n" in text else written)


def _text(path: str | Path) -> str:
    return files.read_text(path) if Path(path).exists() else ""


def _reads_as(text: str, schema: Schema) -> bool:
    try:
        return Schema.loads(text) == schema
    except AskrelError:
        return False


def _update(table: MutableMapping[str, Any], before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
    for key in before.keys() - after.keys():
        del table[_spelt(key, table)]
    for key, value in after.items():
        if value == before.get(key):
            continue
        if key == "questions" and isinstance(array := table.get(_spelt(key, table)), Array):
            _update_questions(array, value)
        else:
            table[_spelt(key, table)] = _item(key, value)


def _spelt(key: str, table: Mapping[str, Any]) -> str:
    """A key in the letter case that the file gives it."""
    return next((each for each in table if each.lower() == key), key)


def _update_questions(array: Array, questions: Sequence[str]) -> None:
    """Edit the list in place, since each question may have a comment."""
    for step in reversed(Indel.opcodes([collapse(each) for each in array], questions).as_list()):
        kind, start, end, new_start, new_end = step
        if kind == "delete":
            for index in reversed(range(start, end)):
                del array[index]
        elif kind == "insert":
            for offset, question in enumerate(questions[new_start:new_end]):
                array.insert(start + offset, question)
    if "\n" not in (line := array.as_string()) and len(line) > 90:
        array.multiline(True)


def _item(key: str, value: Any) -> Any:
    return tomlkit.item(value).multiline(True) if key == "questions" and len(value) > 1 else value
