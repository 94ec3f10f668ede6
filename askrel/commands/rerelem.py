"""`askrel relate`, `askrel score rerelem` and `askrel reproduce rerelem`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from askrel.commands import papers
from askrel.commands.console import progress
from askrel.commands.output import Output, OutputOption


def relate(
    input: Annotated[Path, typer.Argument(help="HAREM XML with its entities marked.")],
    train: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Learn from this file's relations.", show_default="built-in rules"),
    ] = None,
    output: OutputOption = None,
) -> None:
    """Predict identity, inclusion and placement between the entities of a HAREM file."""
    from askrel.data_gen.corpora.harem import Collection
    from askrel.relate.relater import Relater

    target = Output("xml", output)
    target.spare(input, "the input")
    target.spare(train, "the training file")
    collection, relater = Collection(input), Relater()
    if train:
        from askrel.relate.learning import learn

        with progress("Learning") as on_progress:
            relater = learn(Collection(train).documents, on_progress=on_progress)
    related = []
    with progress("Relating") as on_progress:
        for document in collection.documents:
            related.append(relater.relate(document))
            on_progress(len(related), len(collection.documents))
    collection.write(output, related)


def score(
    gold: Annotated[Path, typer.Argument(help="HAREM XML with the right relations.")],
    predicted: Annotated[Path, typer.Argument(help="The same texts from a system, such as `askrel relate`.")],
    as_json: papers.Json = False,
) -> None:
    """ReRelEM: precision, recall and F1 for each type of relation, after expansion."""
    from askrel.data_gen.corpora.harem import Collection
    from askrel.eval import rerelem

    scores = rerelem.score(Collection(gold).documents, Collection(predicted).documents)
    print(json.dumps(scores.to_dict()) if as_json else scores.markdown())


def reproduce(data: papers.Data, output: papers.Work) -> None:
    """Relate the entities of held-out HAREM documents, beside string matching."""
    from askrel.eval import rerelem_reproduction

    with progress("Learning") as on_progress:
        results = rerelem_reproduction.reproduce(data, output, on_progress=on_progress)
    print(results)
