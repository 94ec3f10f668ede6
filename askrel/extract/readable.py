"""A document as the models read it best. Every character keeps its place, so offsets hold for both."""

from collections.abc import Callable

import regex

_LONE_CR = regex.compile(r"\r(?!\n)")
_EMPHASIS = regex.compile(r"(?<![\w*`])(\*{1,3}|_{1,3}|`)(?=[^\s*_`])([^*_`]{1,200})(?<=\S)\1(?![\w*`])")
_LINK = regex.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,2000}\)")
# Four words in capitals, unless they are a list. A shorter run is most often an acronym or a name.
_SHOUTED = regex.compile(r"\b\p{Lu}{2,}\b(?:[ ,'’-]{1,3}\p{Lu}+\b){3,}")
_DATELINE = regex.compile(r"\b(?:\p{Lu}{2,} )?\p{Lu}{5,}(?=, \p{Lu}\p{Ll})")


def readable(text: str) -> str:
    """Without Markdown's emphasis and link targets, whole phrases in capitals, and CR as a line end."""
    text = _LONE_CR.sub("\n", text)
    text = _EMPHASIS.sub(lambda match: match[2].center(len(match[0])), text)
    text = _LINK.sub(lambda match: f" {match[1]}".ljust(len(match[0])), text)
    text = _SHOUTED.sub(
        lambda m: _recased(m[0], str.lower) if m[0].count(" ") > m[0].count(",") else m[0], text
    )
    return _DATELINE.sub(lambda match: _recased(match[0], str.title), text)


def _recased(words: str, change: Callable[[str], str]) -> str:
    return changed if len(changed := change(words)) == len(words) else words
