"""The baseline: `deepset/tinyroberta-squad2` in plain transformers, fp32, in sorted batches of 32.

As a script, it loads the model and answers one question: `python benchmarks/stock.py QUESTION TEXT`.
"""

import sys
from collections.abc import Sequence

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

MODEL = "deepset/tinyroberta-squad2"


class Stock:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL, local_files_only=True)
        self.model = AutoModelForQuestionAnswering.from_pretrained(MODEL, local_files_only=True).eval()

    @torch.inference_mode()
    def answer(self, pairs: Sequence[tuple[str, str]]) -> list[list[str]]:
        """For each (question, text), the best span if it beats null."""
        answers: list[list[str]] = [[] for _ in pairs]
        lengths = [len(ids) for ids in self.tokenizer(*map(list, zip(*pairs, strict=True)))["input_ids"]]
        order = sorted(range(len(pairs)), key=lengths.__getitem__)
        for batch in (order[start : start + 32] for start in range(0, len(order), 32)):
            questions, texts = map(list, zip(*(pairs[index] for index in batch), strict=True))
            inputs = self.tokenizer(
                questions, texts, padding=True, truncation="only_second", return_tensors="pt"
            )
            output = self.model(**inputs)
            for row, index in enumerate(batch):
                inside = torch.tensor([part == 1 for part in inputs.sequence_ids(row)])
                start, end = output.start_logits[row], output.end_logits[row]
                allowed = (inside[:, None] & inside).triu().tril(30)
                scores = (start[:, None] + end).masked_fill(~allowed, -torch.inf)
                if scores.max() > start[0] + end[0]:
                    first, last = divmod(int(scores.argmax()), len(start))
                    offsets = inputs.encodings[row].offsets
                    answers[index] = [texts[row][offsets[first][0] : offsets[last][1]]]
        return answers


if __name__ == "__main__":
    print(Stock().answer([(sys.argv[1], sys.argv[2])]))
