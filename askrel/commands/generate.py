"""`askrel generate`"""

import sys
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from askrel.commands.console import progress, skipping
from askrel.errors import AskrelError
from askrel.records import Example


def generate(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            help="Rows of entity, property, answers and document; UW, FewRel, Wiki80, DocRED, TekGen or SQuAD"
            " files; or, with --triples, documents."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    triples: Annotated[Path | None, typer.Option(help="A table of subject, relation and object.")] = None,
    schema: Annotated[Path | None, typer.Option(help="Templates to use before the built-in ones.")] = None,
    templates: Annotated[Path | None, typer.Option(help="A UW templates file, for other relations.")] = None,
    negatives: Annotated[
        str | None,
        typer.Option(
            help="Kinds, with commas: paper, other_subject, reversed, neighbour, cooccurrence, negated,"
            " planned.",
            show_default="all",
        ),
    ] = None,
    made: Annotated[int, typer.Option(min=0, help="The most made negatives for each positive.")] = 2,
    phrasings: Annotated[
        int, typer.Option(min=1, help="How many templates each question is asked with.")
    ] = 1,
    seed: int = 0,
) -> None:
    """Turn triples and text into training examples."""
    from askrel.data_gen import generate as generation
    from askrel.data_gen import sources, storage
    from askrel.data_gen.questions import Questions
    from askrel.extract.inputs import read_documents

    questions, report = Questions.load(schema=schema, templates=templates), generation.Report()
    kinds = generation.KINDS if negatives is None else negatives.replace(",", " ").split()
    with skipping() as on_error:
        with storage.replacing_folder(output) as folder, progress("Examples") as on_progress:
            if triples:
                claims = sources.read_triples(triples, questions, on_error=on_error)
                texts = sources.label_documents(
                    read_documents(inputs, on_error=on_error), claims, report=report
                )
            opened = (sources.read_source(path, questions, on_error=on_error) for path in inputs)
            examples = generation.generate(
                texts if triples else chain.from_iterable(opened),
                questions,
                seed=seed,
                kinds=kinds,
                made=made,
                phrasings=phrasings,
                report=report,
            )

            def counted() -> Iterator[Example]:
                for count, example in enumerate(examples):
                    if count % 1000 == 0:
                        on_progress(count, None)
                    yield example

            written = storage.write_examples(counted(), folder)
            facts = {"examples": written, "seed": seed, "inverses": questions.inverses()}
            storage.write_manifest(folder, facts | vars(report))
            _show("Dropped triples", report.dropped)
            _show("Relations without templates (give them in --schema)", report.without_templates)
            if not written["positive"]:
                raise AskrelError(
                    "no positives: no sentence holds both ends of a triple that has templates."
                    " Check the names in the triples, and the schema."
                )
        _show("Negatives not made, for want of material or because they could be true", report.not_made)
        _show(f"Wrote {written.total():,} examples to {output}", written)


def _show(title: str, counts: Mapping[str, int], *, limit: int = 10) -> None:
    ranked = sorted(counts.items(), key=lambda item: -item[1])
    if ranked:
        lines = [f"{count:>10,}  {repr(name)[1:-1]}" for name, count in ranked[:limit]]
        more = [f"{'':>10}  and {len(ranked) - limit} more"] * (len(ranked) > limit)
        print(f"{title}:", *lines, *more, sep="\n", file=sys.stderr)
