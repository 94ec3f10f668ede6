"""Text as tokenized corpora and some PDFs give it, with spaces around its punctuation."""

import re
from bisect import bisect_left, bisect_right

from askrel.data_gen.labelled import Place
from recipe.records import Probe

_GAP = re.compile(
    r"""(?<=\S)(?=[,;:](?!\d)|[)"]|'s\b|\.$)|(?<=[("])(?=\S)"""
    r"""|(?<=[a-z\d]{3})(?=\. [A-Z]|-)|(?<=[a-z\d]{3}-)(?=\S)"""
)


class Spaced:
    def __init__(self, text: str) -> None:
        self._gaps = [match.start() for match in _GAP.finditer(text)]
        self.text = _GAP.sub(" ", text)

    def place(self, start: int, end: int) -> Place:
        return start + bisect_right(self._gaps, start), end + bisect_left(self._gaps, end)

    def probe(self, probe: Probe) -> Probe:
        return probe._replace(
            text=self.text,
            mention=self.place(*probe.mention),
            parts=tuple(self.place(*part) for part in probe.parts),
            answers=tuple((*self.place(start, end), chance) for start, end, chance in probe.answers),
        )
