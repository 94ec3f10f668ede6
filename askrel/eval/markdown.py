"""Tables of results, in Markdown."""

from collections.abc import Iterable, Sequence


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    if not (body := list(rows)):
        return ""
    lines = (f"| {' | '.join(map(cell, row))} |" for row in [header, ["---"] * len(header), *body])
    return f"### {title}\n\n" + "\n".join(lines)


def cell(text: str) -> str:
    """The text as Markdown and terminals show it literally."""
    return "".join(f"\\{char}" if char in "\\|<[*`" else char for char in text if char.isprintable())
