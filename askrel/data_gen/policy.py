"""What askrel's own recipes may not learn from. Every example and template passes through here."""

import re
from dataclasses import dataclass
from pathlib import Path

from askrel.data_gen.twins import family

DEV = ("P674", "P870", "P676", "P403", "P619", "P1411", "P171", "P30")
"""Relations kept out of training so that thresholds and calibration are chosen on unseen ones."""

# Asked in the same words as a never-trained relation: designer, editor, operating system, site of discovery.
_NEAR_TWINS = ("P287", "P98", "P306", "P65")

# A question with no Wikidata id is judged by its wording.
_WORDING = re.compile(
    r"\b(?:after a work|adapt|hubs?\b|architect|design|style|canoni|saint|chromosom|weight class"
    r"|competition class|confer|awarded by|lines?\b|constellation|cross|span|discover|invent|fields?\b"
    r"|speciali|edit|taxon|species|organism|universe|heritage|illustrat|league|licen[cs]|broadcast"
    r"|astronom|planet|moon|crater|rank|movement|named|namesake|eponym|noble|dynast|title|network|channel"
    r"|aired|buri|bury|interred|grave|cemeter|platform|console|operating system|position|programm|order\b"
    r"|exchange|listed|traded|class\b|voice|vocal|copy of|inspir|bestow|granted by|presented by|given by"
    r"|bridge|tunnel|coined|described|house\b|disciplin|domain|academic|research|expertise|subject area"
    r"|mytholog|continuity|listing|protect|division|etymolog|peerage|station|resting|tomb|interment"
    r"|runtime|released (?:for|on)|tessitura|built\b.*\bby|who built|sub-?genre)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Policy:
    never: frozenset[str]
    """The Wikidata ids in `never-train.tsv`."""
    closed: frozenset[str]
    """The families that training may not see."""

    @classmethod
    def load(cls, data: Path) -> "Policy":
        lines = (data / "never-train.tsv").read_text("utf-8").splitlines()
        never = frozenset(line.split("\t")[0] for line in lines if line.strip())
        return cls(never, frozenset(map(family, [*never, *_NEAR_TWINS, *DEV])))

    def allows(self, relation: str) -> bool:
        """For a name or id; a leading minus marks an inverse."""
        return family(relation.lstrip("-")) not in self.closed

    @staticmethod
    def allows_wording(question: str) -> bool:
        return not _WORDING.search(question)
