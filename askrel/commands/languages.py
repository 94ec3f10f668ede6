"""`askrel reproduce xquad`"""

from typing import Annotated

import typer

from askrel.commands import papers
from askrel.commands.console import progress


def reproduce(
    data: papers.Data,
    output: papers.Work,
    languages: Annotated[
        str, typer.Option(metavar="A,B", help="XQuAD's languages to measure; with none, only train.")
    ] = "en,de,es,ar,zh",
    every: Annotated[int, typer.Option(min=1, metavar="N", help="Ask only every Nth question.")] = 1,
) -> None:
    """Train a multilingual reader on English questions, and measure it in five languages."""
    from askrel.eval import xquad

    with progress("Working") as on_progress:
        chosen = languages.replace(",", " ").split()
        results = xquad.reproduce(data, output, languages=chosen, every=every, on_progress=on_progress)
    print(results)
