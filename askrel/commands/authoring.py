"""`askrel templates add`, `suggest` and `check`: write a relation's questions and try them out."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askrel.commands import options
from askrel.commands.console import printable, progress
from askrel.commands.store import counted, print_columns
from askrel.errors import AskrelError
from askrel.records import Example

if TYPE_CHECKING:
    from askrel.authoring.check import Report, Result
    from askrel.querify.schema import Schema

_Name = Annotated[str, typer.Argument(metavar="RELATION", help="Its name, such as insured_by.")]
_Description = Annotated[str | None, typer.Option(help='Such as "the firm that insures a ship".')]
_Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_EXAMPLES = "A table with subject, sentence and answer columns. An empty answer means that there is none."
_HEADINGS = ["hits", "partial", "false", "missed", "F1"]
_FAULTS_SHOWN = 20


def add(
    name: _Name,
    questions: Annotated[list[str], typer.Argument(help="Questions with {x}, or about the --subject.")],
    schema: Annotated[Path, typer.Option(metavar="FILE", help="The schema to write. It is made if missing.")],
    subject: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name in the questions that becomes {x}.")
    ] = None,
    subject_type: Annotated[list[str] | None, typer.Option(metavar="TYPE", help="Such as person.")] = None,
    object_type: Annotated[list[str] | None, typer.Option(metavar="TYPE", help="The answer's type.")] = None,
    description: _Description = None,
) -> None:
    """Add questions to a relation of a schema file, keeping the file's comments and order."""
    from askrel.authoring.add import make_template

    templates = [make_template(question, subject) for question in questions]
    _add(schema, name, templates, subject=subject_type, object=object_type, description=description)


def suggest(
    name: _Name,
    description: _Description = None,
    examples: Annotated[Path | None, typer.Option(metavar="FILE", help=_EXAMPLES)] = None,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="How many.", show_default="5")] = None,
    schema: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The schema for --write, and for the description.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Add those that pass the examples to it.")] = False,
    as_json: _Json = False,
    model: options.Model = None,
    device: options.Device = None,
) -> None:
    """Propose templates from a relation's name, description and examples, the best first."""
    if write and not (schema and examples):
        raise AskrelError("--write needs --schema FILE, and --examples FILE to try the templates on.")
    from askrel.authoring import suggest as suggesting
    from askrel.authoring.add import load_if_written
    from askrel.rcmodel.reader import Reader

    written = load_if_written(schema) if schema else None
    if known := written and written.relations.get(_spelt(name, written)):
        description = description or known.description
    rows = _examples(examples, name) if examples else []
    reader = Reader(model, device=device) if rows else None
    with progress("Reading") as on_progress:
        best = suggesting.suggest(
            name, description=description, examples=rows, reader=reader, on_progress=on_progress
        )[: top or suggesting.SHOWN]
    if as_json:
        print(json.dumps([asdict(each) for each in best]))
    elif rows:
        lines = [[each.template, *_cells(each.check), each.source] for each in best if each.check]
        print_columns(["template", *_HEADINGS, "from"], lines)
    else:
        print_columns(["template", "from"], [[each.template, each.source] for each in best])
        print("These are untried. Give --examples FILE to rank them.", file=sys.stderr)
    if write and schema:
        if not (passed := [each.template for each in best if each.check and each.check.keep]):
            raise AskrelError("No suggestion passed the examples. Write one with `askrel templates add`.")
        _add(schema, name, passed, description=description)


def check(
    name: _Name,
    examples: Annotated[Path, typer.Option(metavar="FILE", help=_EXAMPLES)],
    schema: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its schema.", show_default="the built-in library")
    ] = None,
    question: Annotated[
        list[str] | None, typer.Option(metavar="TEMPLATE", help="Try this too; without --schema, instead.")
    ] = None,
    write: Annotated[
        bool, typer.Option("--write", help="Save the templates to keep and the threshold in the schema.")
    ] = False,
    as_json: _Json = False,
    model: options.Model = None,
    device: options.Device = None,
) -> None:
    """Read examples with each template: hits, false answers, agreement, and which to drop."""
    if write and not schema:
        raise AskrelError("--write needs a schema to write to. Give --schema FILE.")
    from askrel.authoring import check as checking
    from askrel.authoring.add import with_keys, with_templates, write_schema
    from askrel.querify.schema import Schema
    from askrel.rcmodel.reader import Reader

    whole = Schema.load(schema) if schema else None if question else Schema.builtin(name)
    name = _spelt(name, whole) if schema or question else next(iter(whole.relations if whole else ()))
    if question or not whole:
        whole = with_templates(whole, name, question or ())
    if name in whole.frames:
        raise AskrelError(
            f"{name!r} is a frame, and only relations can be checked. Try it with `askrel extract`."
        )
    relation = whole.only(name).relations[name]
    if not relation.questions:
        raise AskrelError(f"relation {name!r} is derived by rules and has no questions. Check its parts.")
    rows, reader = _examples(examples, name), Reader(model, device=device)
    present = reader.threshold if relation.threshold is None else relation.threshold
    with progress("Reading") as on_progress:
        report = checking.check(reader, relation.questions, rows, threshold=present, on_progress=on_progress)
    if as_json:
        print(json.dumps(asdict(report)))
    else:
        _print_report(report, rows, present)
    if write and schema:
        if not report.kept:
            raise AskrelError(
                f"No template passed, so {schema} is unchanged. Try `askrel templates suggest`."
            )
        threshold = relation.threshold if report.threshold == present else report.threshold
        write_schema(schema, with_keys(whole, name, questions=report.kept, threshold=threshold))
        kept = counted(len(report.kept), "template")
        _say(f"{schema}: {name} has {kept}, at threshold {report.threshold:g}.")


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _spelt(name: str, schema: Schema | None) -> str:
    """The name as the schema has it, if it differs only in case and separators."""
    from askrel.querify.names import snake_case

    names = schema.relations if schema else {}
    same = (each for each in names if snake_case(each) == snake_case(name))
    return name if name in names else next(same, " ".join(name.split()))


def _add(path: Path, name: str, templates: Sequence[str], **keys: object) -> None:
    from askrel.authoring.add import load_if_written, near_duplicates, with_keys, with_templates, write_schema

    schema = load_if_written(path)
    name, notes = _spelt(name, schema), []
    for template in templates:
        near = near_duplicates(template, schema) if schema else []
        if (name, template) in near:
            notes.append(f"{name} already has {template!r}.")
        else:
            notes.append(f"Added {template!r} to {name}.")
            notes += [f"It is a near-duplicate of {other!r} in {owner}." for owner, other in near]
        schema = with_templates(schema, name, [template])
    assert schema
    write_schema(path, with_keys(schema, name, **{key: value for key, value in keys.items() if value}))
    for note in notes:
        _say(note)


def _examples(path: Path, name: str) -> list[Example]:
    from askrel.authoring.examples import load_examples

    rows = load_examples(path, name)
    if all(row.answers for row in rows):
        _say(
            "Every example has an answer. Add some without, or a template that always answers will look good."
        )
    return rows


def _cells(result: Result) -> list[object]:
    return [result.hits, result.partial, result.false_answers, result.misses, round(100 * result.f1)]


def _print_report(report: Report, rows: Sequence[Example], present: float) -> None:
    lines = [
        [
            f"{number}. {each.template}",
            *_cells(each),
            None if each.agreement is None else round(100 * each.agreement),
            "keep" if each.keep else f"drop: {each.reason}",
        ]
        for number, each in enumerate(report.templates, 1)
    ]
    lines.append([f"All, voting at {present:g}", *_cells(report.together), None, ""])
    if report.kept and (report.threshold != present or len(report.kept) < len(report.templates)):
        lines.append([f"Those kept, at {report.threshold:g}", *_cells(report.advised), None, ""])
    print(f"{counted(len(rows), 'example')}, {sum(bool(row.answers) for row in rows):,} with an answer\n")
    print_columns(["template", *_HEADINGS, "agree %", "advice"], lines)

    faults = [(row, wrong) for index, row in enumerate(rows) if (wrong := _faults(report, index))]
    faults.sort(key=lambda fault: set(fault[1]) == {"missed"})  # False answers matter more.
    for row, wrong in faults[:_FAULTS_SHOWN]:
        print("\n" + printable(row.text))
        print("  " + printable(f"{row.subject} → {'; '.join(row.answers) or 'no answer'}"))
        for fault, numbers in wrong.items():
            print("  " + printable(f"{', '.join(numbers)}: {fault}"))
    if (more := len(faults) - _FAULTS_SHOWN) > 0:
        print(f"\n{counted(more, 'more example')} went wrong; --json gives them all.")


def _faults(report: Report, index: int) -> dict[str, list[str]]:
    """What went wrong with one example, and the numbers of the templates with which it did."""
    faults: dict[str, list[str]] = {}
    for number, each in enumerate(report.templates, 1):
        if (outcome := each.outcomes[index]) not in ("hit", "silent"):
            given = "; ".join(f"{span.text} ({span.score:.2f})" for span in each.answers[index])
            faults.setdefault(f"{outcome} {given}" if given else "missed", []).append(str(number))
    return faults
