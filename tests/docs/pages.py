"""The pages of the documentation, parsed."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [
    "README.md",
    "recipe/README.md",
    *sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/*.md")),
]


def tokens(page, *types):
    """A page's tokens of these types, in order, with those inside paragraphs and tables."""
    parsed = MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text("utf-8"))
    return [each for token in parsed for each in (token, *(token.children or ())) if each.type in types]
