"""`askrel reproduce xquad`"""

from askrel.commands import papers
from askrel.commands.console import progress


def reproduce(data: papers.Data, output: papers.Work) -> None:
    """Train a multilingual reader on English questions, and measure it in five languages."""
    from askrel.data_gen.course import course
    from askrel.eval import xquad

    examples, _ = course(data)
    with progress("Training") as on_progress:
        xquad.train_reader(examples, output, on_progress=on_progress)
