"""Exact match and F1 of one answer, as MLQA and XQuAD score it (Lewis et al., 2020)."""

import re
import string
import unicodedata
from collections import Counter

from askrel.eval.metrics import Tally

_ARTICLES = {
    "en": r"\b(?:an?|the)\b",
    "es": r"\b(?:un|una|unos|unas|el|la|los|las)\b",
    "de": r"\b(?:ein|eine[nmsr]?|d(?:e[rnms]|ie|as))\b",
    "ar": "ال",  # Within a word too, as the official scorer does.
}


def tokens(answer: str, language: str) -> list[str]:
    """The words in lower case, without punctuation and articles. Each Chinese character is a word."""
    kept = (c for c in answer.lower() if c not in string.punctuation and unicodedata.category(c)[0] != "P")
    text = "".join(kept)
    if language == "zh":
        return re.sub("([\u4e00-\u9fa5])", r" \1 ", text).split()
    return re.sub(_ARTICLES[language], " ", text).split()


def exact_and_f1(predicted: str, gold: str, language: str) -> tuple[bool, float]:
    ours, theirs = tokens(predicted, language), tokens(gold, language)
    shared = (Counter(ours) & Counter(theirs)).total()
    return ours == theirs, Tally(shared, len(ours), len(theirs)).f1
