"""A compact BiDAF (Seo et al. 2017) with the null token of Levy et al."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

PAD, NULL = 0, 1
"""Word ids. Every text ends with the null word."""
ALPHABET = 256
NEVER = -1e4

_WIDTH = 100


class BiLSTM(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.lstm = nn.LSTM(inputs, _WIDTH, batch_first=True, bidirectional=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        packed = pack_padded_sequence(self.dropout(states), lengths, batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]


class BiDAF(nn.Module):
    """Word ids of questions and texts to start and end logits over the text's words and the null word."""

    vectors: Tensor  # [vocabulary, size]: pre-trained, and never changed
    spellings: Tensor  # [vocabulary, characters]

    def __init__(self, vectors: Tensor, spellings: Tensor) -> None:
        super().__init__()
        self.register_buffer("vectors", nn.functional.layer_norm(vectors, vectors.shape[1:]))
        self.register_buffer("spellings", spellings)
        self.word = nn.Sequential(nn.Dropout(0.2), nn.Linear(vectors.shape[1], _WIDTH))
        self.character = nn.Embedding(ALPHABET, 16, padding_idx=PAD)
        self.filters = nn.Linear(5 * 16, _WIDTH)  # A convolution five characters wide.
        self.highways = nn.ModuleList(nn.Linear(2 * _WIDTH, 4 * _WIDTH) for _ in range(2))
        self.context = BiLSTM(2 * _WIDTH)
        self.similarity = nn.Parameter(torch.randn(3, 2 * _WIDTH) * 0.05)
        self.modelling = BiLSTM(8 * _WIDTH)
        self.ending = BiLSTM(2 * _WIDTH)
        self.start = nn.Linear(10 * _WIDTH, 1)
        self.end = nn.Linear(10 * _WIDTH, 1)

    def embed(self, ids: Tensor) -> Tensor:
        grams = self.character(self.spellings[ids]).unfold(2, 5, 1).flatten(3)  # [batch, words, grams, 80]
        states = torch.cat([self.word(self.vectors[ids]), self.filters(grams).amax(2).relu()], -1)
        for highway in self.highways:
            gate, new = highway(states).chunk(2, -1)
            states = torch.lerp(states, new.relu(), gate.sigmoid())
        return states

    def forward(self, questions: Tensor, texts: Tensor) -> tuple[Tensor, Tensor]:
        """Padded ids on the CPU, `[batch, words]` each, to two tensors of the shape of `texts`."""
        question_lengths, lengths = (questions != PAD).sum(1), (texts != PAD).sum(1)
        questions, texts = questions.to(self.vectors.device), texts.to(self.vectors.device)
        question = self.context(self.embed(questions), question_lengths)  # [batch, j, 2w]
        text = self.context(self.embed(texts), lengths)  # [batch, t, 2w]

        of_text, of_question, of_both = self.similarity
        alike = (
            (text @ of_text)[:, :, None] + (question @ of_question)[:, None] + (text * of_both) @ question.mT
        )
        alike = alike.masked_fill((questions == PAD)[:, None], NEVER)  # [batch, t, j]
        asked = alike.softmax(2) @ question  # [batch, t, 2w]
        salient = alike.amax(2).masked_fill(texts == PAD, NEVER).softmax(1)[:, None] @ text  # [batch, 1, 2w]
        merged = torch.cat([text, asked, text * asked, text * salient], -1)

        modelled = self.modelling(merged, lengths)
        start = self.start(torch.cat([merged, modelled], -1))[..., 0]
        end = self.end(torch.cat([merged, self.ending(modelled, lengths)], -1))[..., 0]
        return start.masked_fill(texts == PAD, NEVER), end.masked_fill(texts == PAD, NEVER)
