"""Whether a text is in a language that an English reader cannot read."""

import regex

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
