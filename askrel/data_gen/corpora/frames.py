"""The corpora of frames: MTOP's intents, PHEE's drug events, and CoNLL04's entities with their relations.

Their scores are over tokens, so by default the text is the tokens with a space between each two. With
`natural`, it is spaced as people write.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from askrel import files
from askrel.data_gen.corpora.parsing import read_json, record, typed
from askrel.data_gen.detokenise import detokenise, place_of
from askrel.errors import OnError, raise_error
from askrel.records import Frame, Framed, Span
from askrel.tables.objects import json_lines


class _Tokens:
    def __init__(self, tokens: Sequence[str], natural: bool) -> None:
        if natural:
            self.text, self.places = detokenise(tokens)
        else:
            self.text = " ".join(tokens)
            ends = accumulate(len(token) + 1 for token in tokens)
            self.places = [(end - 1 - len(token), end - 1) for token, end in zip(tokens, ends, strict=True)]

    def span(self, first: int, stop: int) -> Span:
        start, end = place_of(self.places, first, stop)
        return Span(self.text[start:end], start, end, 1.0)

    def roles(self, filled: Iterable[Sequence]) -> dict[str, tuple[Span, ...]]:
        """From each filler's role, first token and stop."""
        roles: dict[str, tuple[Span, ...]] = {}
        for role, first, stop in dict.fromkeys(map(tuple, filled)):
            roles[typed(role, str)] = (*roles.get(role, ()), self.span(first, stop))
        return roles


def read_mtop(
    path: str | Path, *, natural: bool = False, on_error: OnError = raise_error
) -> Iterator[Framed]:
    """Rows of words, word pieces, an intent's number and tags; `intent_names.json` lies beside the file."""
    intents = read_json(Path(path).with_name("intent_names.json"), "MTOP", dict)
    for number, line in files.lines(path, on_error=on_error):
        with record(f"{files.label(path)}, line {number}", "MTOP", on_error):
            words, _, intent, tagged, *_ = line.split("\t")
            tags = [tag for tag in tagged.split() if tag != "X"]
            if len(tags) != len(words.split()):
                raise ValueError(f"{len(words.split())} words and {len(tags)} tags")
            slots: list[list] = []
            for index, tag in enumerate(tags):
                if tag[0] == "I" and slots and slots[-1][::2] == [tag[2:], index]:
                    slots[-1][2] += 1
                elif tag != "O":
                    slots.append([tag[2:], index, index + 1])
            tokens = _Tokens(words.split(), natural)
            yield Framed(tokens.text, (Frame(typed(intents[intent], str), None, tokens.roles(slots)),))


def read_phee(
    path: str | Path, *, natural: bool = False, on_error: OnError = raise_error
) -> Iterator[Framed]:
    """JSON lines whose events are lists of first token, last token and label, the trigger first."""
    for place, row in json_lines(path, on_error=on_error):
        with record(place, "PHEE", on_error):
            tokens = _Tokens(row["sentence"], natural)
            frames = (
                Frame(
                    typed(name, str),
                    tokens.span(first, last + 1),
                    tokens.roles((r, a, b + 1) for a, b, r in arguments),
                )
                for (first, last, name), *arguments in row["event"]
            )
            yield Framed(tokens.text, tuple(frames))


def read_conll04(
    path: str | Path, *, natural: bool = False, on_error: OnError = raise_error
) -> Iterator[Framed]:
    """Each entity is a frame named by its type, whose roles are the relations that it heads."""
    for number, row in enumerate(read_json(path, "CoNLL04", list), 1):
        with record(f"{files.label(path)}, sentence {number}", "CoNLL04", on_error):
            tokens = _Tokens(row["tokens"], natural)
            places = [(entity["start"], entity["end"]) for entity in row["entities"]]
            tails: list[list[tuple]] = [[] for _ in places]
            for relation in row["relations"]:
                head, tail = typed(relation["head"], int), typed(relation["tail"], int)
                tails[head].append((relation["type"], *places[tail]))
            frames = (
                Frame(typed(entity["type"], str), tokens.span(*place), tokens.roles(filled))
                for entity, place, filled in zip(row["entities"], places, tails, strict=True)
            )
            yield Framed(tokens.text, tuple(frames))


READERS = {"mtop": read_mtop, "phee": read_phee, "conll04": read_conll04}
