"""Whether a text is in a language that an English reader cannot read."""

import regex

from askrel.text import ENGLISH_WORD, sentences

_SAMPLE = 1000
"""Characters taken from each of a long text's start, middle and end."""
_UNREADABLE = regex.compile(r"[\p{Cc}\p{Cn}\p{Cs}]")
_NAME = regex.compile(
    r"(?<!\S)(?:\P{L}{0,2}(?:[dl]['’]|[ae]l-)?\p{Lu}\S*"
    r"|(?:d[aeiou]s?|de[lnr]|l[ae]s?|los|v[ao]n|y|e|et)(?= ))"
)
"""A capitalised word, or a particle that joins those of a name."""
_LATIN_WORD = regex.compile(r"\p{Latin}{2,}")
_OTHER_LETTER = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_ENGLISH = regex.compile(
    r"\b(?:the|and|with|from|that|which|who|were|his|she|this|(?:is|was) (?:an?|born))\b"
)
_GLOSS = r"(?<=\p{Latin} ?)\([^()]{1,300}\)"
_OTHER_SCRIPT = r"(?V1)[\p{L}--\p{Latin}]{2,}"
_SMALL_WORD = r"(?V1)(?<![\p{Latin}\p{M}])[\p{Ll}&&\p{Latin}]{2,}"
# Words of Portuguese and its neighbours that are neither English nor part of a name, and its verbs' shapes.
_FOREIGN_WORD = (
    r"(?<!\S)(?:em|nas?|nos|foi|é|e\u0301|são|está|uma?|com|para|pel[ao]s?|por|os?|aos?|à|que|não|seu|sua|tem"
    r"|en|es|fue|una|con|est|une?|dans|ist|und|wurde|eine?|è|nel|\p{Ll}{3,}(?:ou|eu|iu|ram|ó)|\p{Ll}+[ãõ]\p{Ll}+"
    r"|\p{Ll}{2,}[aemz] (?:as?|no|d[aeo]s?|el|la)|\p{Lu}\p{Ll}{2,}[oei]u (?:n?[ao]s?|d[ao]))(?=[ .,!?])"
)


def foreign_sentences(text: str) -> list[tuple[int, int]]:
    """The sentences that are not English. Where one gives no sign, its line or the whole text decides."""
    places = sentences(text)
    lines: list[list[tuple[int, int]]] = []
    for start, end in places:
        if not lines or "\n" in text[lines[-1][-1][1] : start]:
            lines.append([])
        lines[-1].append((start, end))
    found = []
    for line in lines:
        own = [(start, end) for start, end in line if is_foreign(text[start:end])]
        found += line if own and not ENGLISH_WORD.search(text, line[0][0], line[-1][1]) else own
    return places if 2 * len(found) > len(places) or foreign_language(text) else found


def is_foreign(sentence: str) -> bool:
    """Whether a sentence, however short, has another script or another language's words, names aside."""
    if not sentence.isascii():
        body = regex.sub(_GLOSS, " ", sentence)
        letters = sum(map(len, regex.findall(_OTHER_SCRIPT, body)))
        if letters > (0 if body.endswith(tuple("。！？؟")) else 10 * len(regex.findall(_SMALL_WORD, body))):
            return True
    if ENGLISH_WORD.search(sentence) or not regex.search(_FOREIGN_WORD, sentence):
        return False
    import pycld2

    return pycld2.detect(_UNREADABLE.sub(" ", sentence), isPlainText=True, bestEffort=True)[2][0][1] != "en"


def foreign_language(text: str) -> str | None:
    """The text's language if it is clearly not English; None if it is English, mixed or too short to tell."""
    import pycld2

    if len(text) > 3 * _SAMPLE:
        middle = len(text) // 2
        text = " ".join((text[:_SAMPLE], text[middle : middle + _SAMPLE], text[-_SAMPLE:]))
    text = _UNREADABLE.sub(" ", text)
    _, _, [(name, code, share, _), *_] = pycld2.detect(text, isPlainText=True, bestEffort=True)
    if code in ("en", "un") or share < 60:
        return None
    # Foreign names and titles do not make a sentence foreign: the words between them must be so too.
    rest = _NAME.sub(" ", text)
    words = len(_LATIN_WORD.findall(rest))
    if len(_OTHER_LETTER.findall(rest)) <= 10 * (words + 1):  # Mostly Latin letters.
        if words < 5 or len(_ENGLISH.findall(rest)) > words / 25:
            return None
        between = pycld2.detect(rest, isPlainText=True, bestEffort=True)[2][0][1]
        # A long text on which two guesses agree needs no more; a short one needs the library to be sure.
        if words < 25 or between != code:
            reliable, _, [(name, code, share, _), *_] = pycld2.detect(text, isPlainText=True)
            if not reliable or share < 80 or {code, between} & {"en", "un"}:
                return None
    return "Chinese" if code.startswith("zh") else name.replace("_", " ").title()
