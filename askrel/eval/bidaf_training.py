"""Training BiDAF and answering with it. An encoder's embedding table stands in for GloVe."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
import transformers
from torch import Tensor
from torch.nn.functional import cross_entropy, embedding_bag
from torch.nn.utils.rnn import pad_sequence

from askrel.data_gen.split import Split
from askrel.eval.bidaf import ALPHABET, NEVER, NULL, BiDAF
from askrel.eval.outcomes import judge, total
from askrel.rcmodel.checkpoint import Checkpoint
from askrel.rcmodel.decode import MAX_WORDS
from askrel.rcmodel.fitting import fit
from askrel.rcmodel.loss import answer_spans
from askrel.rcmodel.network import load_network
from askrel.rcmodel.torch_runtime import usable
from askrel.rcmodel.training import Settings, plan_batches
from askrel.rcmodel.windows import batches
from askrel.records import Example, Span
from askrel.text import words

_CHARACTERS = 16
_BATCH_WORDS = 2048


class _Row(NamedTuple):
    question: Tensor
    text: Tensor
    places: list[tuple[int, int]]


def train_bidaf(
    split: Split, base: str, folder: Path, *, epochs: float, seed: int, device: str
) -> Callable[[Sequence[Example]], list[list[Span]]]:
    """Train on the split, keeping the best weights on dev; the function answers rows of that split."""
    vocabulary = {"": 0, "<null>": NULL}

    def ids(text: str, places: list[tuple[int, int]]) -> list[int]:
        return [vocabulary.setdefault(text[start:end], len(vocabulary)) for start, end in places]

    rows = {}
    for example in (example for part in split for example in part):
        places = words(example.text)
        question, text = ids(example.question, words(example.question)), [*ids(example.text, places), NULL]
        rows[example] = _Row(torch.tensor(question), torch.tensor(text), places)
    vectors = word_vectors(list(vocabulary), Checkpoint.find(base))
    torch.manual_seed(seed)
    model = BiDAF(vectors, torch.tensor(list(map(_spelling, vocabulary)))).to(usable(device))
    lessons = [
        (rows[example], target) for example in split.train if (target := _target(example, rows[example]))
    ]

    def loss(batch: list[int]) -> Tensor:
        start, end = _logits(model, [lessons[index][0] for index in batch])
        first, last = torch.tensor([lessons[index][1] for index in batch], device=start.device).T
        return cross_entropy(start, first) + cross_entropy(end, last)

    def answer(examples: Sequence[Example]) -> list[list[Span]]:
        found: list[list[Span]] = [[] for _ in examples]
        for batch in batches([len(rows[example].text) for example in examples], 4 * _BATCH_WORDS):
            chosen = [rows[examples[index]] for index in batch]
            for index, row, (first, last, score) in zip(
                batch, chosen, _best_spans(model, chosen), strict=True
            ):
                if row.places:
                    start, end = row.places[first][0], row.places[last][1]
                    found[index] = [Span(examples[index].text[start:end], start, end, score)]
        return found

    folder.mkdir(parents=True, exist_ok=True)
    settings = Settings(epochs=epochs, seed=seed, batch_tokens=_BATCH_WORDS)
    fit(
        model,
        plan_batches([len(row.text) for row, _ in lessons], settings),
        loss,
        learning_rate=2e-3,
        state_file=folder / "resume.pt",
        seed=seed,
        score=lambda: total(judge(split.dev, answer(split.dev)), 0.5).f1,
    )
    (folder / "resume.pt").unlink(missing_ok=True)
    return answer


def word_vectors(vocabulary: Sequence[str], checkpoint: Checkpoint) -> Tensor:
    """Each word as the mean of its tokens' embeddings."""
    table = load_network(checkpoint, untrained=True).encoder.get_input_embeddings().weight.detach()
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.base, trust_remote_code=False)
    tokens = tokenizer([f" {word}" for word in vocabulary], add_special_tokens=False)["input_ids"]
    offsets = torch.tensor([0, *map(len, tokens[:-1])]).cumsum(0)
    return embedding_bag(torch.tensor([token for word in tokens for token in word]), table, offsets)


def _spelling(word: str) -> list[int]:
    codes = [ord(char) % (ALPHABET - 1) + 1 for char in word[:_CHARACTERS]]
    return codes + [0] * (_CHARACTERS - len(codes))


def _target(example: Example, row: _Row) -> tuple[int, int] | None:
    """The first and last word of the one span that covers the answers, or the null word twice."""
    if not example.answers:
        return len(row.places), len(row.places)
    spans = answer_spans(example) or []
    inside = [
        n for n, (start, end) in enumerate(row.places) if any(start < b and a < end for a, b, _ in spans)
    ]
    return (inside[0], inside[-1]) if inside else None


def _logits(model: BiDAF, rows: Sequence[_Row]) -> tuple[Tensor, Tensor]:
    questions = pad_sequence([row.question for row in rows], batch_first=True)
    return model(questions, pad_sequence([row.text for row in rows], batch_first=True))


def _best_spans(model: BiDAF, rows: Sequence[_Row]) -> Iterator[tuple[int, int, float]]:
    """Each row's best span, and its probability against the null answer."""
    with torch.no_grad():
        start, end = (logits.cpu() for logits in _logits(model, rows))
    null = torch.tensor([len(row.places) for row in rows])[:, None]
    against = start.gather(1, null) + end.gather(1, null)
    start, end = start.scatter(1, null, NEVER), end.scatter(1, null, NEVER)
    ends = torch.nn.functional.pad(end, (0, MAX_WORDS - 1), value=NEVER).unfold(1, MAX_WORDS, 1)
    odds, best = (start[:, :, None] + ends).flatten(1).max(1)  # over [first word, width]
    first = best // MAX_WORDS
    scores = (odds - against[:, 0]).sigmoid()
    return zip(first.tolist(), (first + best % MAX_WORDS).tolist(), scores.tolist(), strict=True)
