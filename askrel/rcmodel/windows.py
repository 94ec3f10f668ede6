"""Cut a question and a text of any length into the overlapping windows that the network reads."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, normalizers

from askrel.errors import AskrelError
from askrel.text import encodable, words

Ints = NDArray[np.int64]

_PIECE = 100_000  # Characters tokenized at a time: the tokenizer needs about 200 bytes for each.


@dataclass(frozen=True, slots=True)
class Window:
    """The network's input, and the whole words in it. Words that share a token count as one."""

    ids: Ints  # [tokens]
    segments: Ints  # [tokens]
    null: int
    """The position of the token that stands for no answer."""
    tokens: Ints  # [words, 2]: each word's first and last position in `ids`
    offsets: Ints  # [words, 2]: each word's start and end in the text
    cut_before: bool = False
    cut_after: bool = False


class Cutter:
    """Makes windows of at most `size` tokens."""

    def __init__(self, tokenizer: Tokenizer, size: int) -> None:
        self.size = size
        self._source = tokenizer.to_str()
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # A literal "</s>" in the text is text.
        own = [tokenizer.normalizer] if tokenizer.normalizer else []
        tidy = [normalizers.NFC(), normalizers.Replace(Regex(r"\s+"), " "), normalizers.Strip()]
        tokenizer.normalizer = normalizers.Sequence([*tidy, *own])
        self._tokenizer = tokenizer
        # One probe shows where this family of models puts its special tokens.
        probe = tokenizer.encode("a", "a")
        question, text = ([i for i, part in enumerate(probe.sequence_ids) if part == n] for n in (0, 1))
        self._opening = probe.ids[: question[0]]
        self._middle = probe.ids[question[-1] + 1 : text[0]]
        self._closing = probe.ids[text[-1] + 1 :]
        self._text_segment = probe.type_ids[text[0]]
        # A SentencePiece vocabulary has the special tokens as pieces too, so they are read as unknown.
        special = {t.content: id for id, t in tokenizer.get_added_tokens_decoder().items() if t.special}
        self._unknown = dict.fromkeys(special.values(), special["<unk>"]) if "<unk>" in special else {}
        self._split = lru_cache(maxsize=16)(self._split_text)

    def save(self, folder: Path) -> None:
        (folder / "tokenizer.json").write_text(self._source, "utf-8")
        (folder / "window.json").write_text(json.dumps(self.size))

    @classmethod
    def load(cls, folder: Path) -> "Cutter":
        size = json.loads((folder / "window.json").read_bytes())
        return cls(Tokenizer.from_file(str(folder / "tokenizer.json")), size)

    def windows(self, question: str, text: str, *, overlap: int | None = None) -> Iterator[Window]:
        """Every word of the text is in some window. By default a third of each is read again in the next."""
        asked = self._encode(encodable(question))[0]
        if len(asked) > (limit := self.size // 3):
            raise AskrelError(
                f"The question {question[:40]!r}… is {len(asked)} tokens long and the limit is {limit}. "
                "Shorten it."
            )
        ids, tokens, offsets = self._split(text)
        head = [*self._opening, *asked, *self._middle]
        room = self.size - len(head) - len(self._closing)
        overlap = overlap or self.size // 3
        for start in range(0, max(len(ids) - overlap, 1), room - overlap):
            stop = min(start + room, len(ids))
            inside = slice(tokens[:, 0].searchsorted(start), tokens[:, 1].searchsorted(stop))
            if inside.start < inside.stop:
                joined = np.concatenate([head, ids[start:stop], self._closing]).astype(np.int64)
                yield Window(
                    ids=joined,
                    segments=(np.arange(len(joined)) >= len(head)) * np.int64(self._text_segment),
                    null=0 if self._opening else len(joined) - 1,
                    tokens=tokens[inside] - start + len(head),
                    offsets=offsets[inside],
                    cut_before=start > 0,
                    cut_after=stop < len(ids),
                )

    def _split_text(self, text: str) -> tuple[Ints, Ints, Ints]:
        """Token ids `[tokens]`, and each word's tokens and offsets `[words, 2]`."""
        pieces = list(self._tokenize(encodable(text)))
        ids, spans = (np.concatenate(arrays) for arrays in zip(*pieces, strict=True))
        offsets = _pairs(words(text))
        first = spans[:, 1].searchsorted(offsets[:, 0], side="right")
        last = spans[:, 0].searchsorted(offsets[:, 1]) - 1
        read = first <= last  # A tokenizer may drop a word, such as a control character.
        first, last, offsets = first[read], last[read], offsets[read]
        opens, closes = np.ones((2, len(first)), dtype=bool)
        opens[1:] = closes[:-1] = first[1:] > last[:-1]
        tokens = np.stack([first[opens], last[closes]]).T
        return ids, tokens, np.stack([offsets[opens, 0], offsets[closes, 1]]).T

    def _tokenize(self, text: str) -> Iterator[tuple[Ints, Ints]]:
        start = 0
        while True:
            stop = start + _PIECE
            if stop < len(text):
                stop = max(text.rfind(" ", start, stop), text.rfind("\n", start, stop), start + _PIECE // 2)
            ids, offsets = self._encode(text[start:stop])
            yield np.array(ids, dtype=np.int64), _pairs(offsets) + start
            if (start := stop) >= len(text):
                return

    def _encode(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        return [self._unknown.get(id, id) for id in encoding.ids], encoding.offsets


def _pairs(pairs: Sequence[tuple[int, int]]) -> Ints:
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


def pad(rows: Sequence[NDArray[np.generic]]) -> NDArray[np.generic]:
    """Stack arrays of different lengths, filling with zeros."""
    padded = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), dtype=rows[0].dtype)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return padded


def batches(lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """Group indexes by length, so that each padded batch holds about `tokens` tokens."""
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not groups or (len(groups[-1]) + 1) * lengths[index] > tokens:
            groups.append([])
        groups[-1].append(index)
    return groups
