"""Choose questions for the teacher to answer: about every name, mostly ones that the sentence seems to invite."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from askrel.extract.entities import MentionIndex, gather
from askrel.extract.mentions import VALUES, Mention
from askrel.extract.passages import passages
from askrel.text import sentences
from recipe.records import Name, Probe
from recipe.templates import Bank, improvised, pick

_NEAREST = 30
_PASSAGES = {"re-docred": 100, "squad": 12, "written": 3, "uw": 2}
"""How many passages of a text to ask about, by source; otherwise two, of half the texts."""


def _stems(text: str) -> list[str]:
    return [word[:5] for word in re.findall(r"\b[a-z]{3,}", text)]


class Prober:
    def __init__(self, bank: Bank, stating: Mapping[str, Sequence[str]]) -> None:
        self.bank = bank
        self.relations = sorted(bank)
        self.stated = [relation for relation in self.relations if len(stating.get(relation, ())) >= 100]
        asked = [" ".join(t for group in bank[r] for t in group) for r in self.relations]
        told = [" ".join(stating.get(r, ())[:300]) for r in self.relations]
        self.vectorizer = TfidfVectorizer(analyzer=_stems, sublinear_tf=True).fit(asked + told)
        self.profiles = (self.vectorizer.transform(asked) + 2 * self.vectorizer.transform(told)).T.tocsr()

    def probes(self, texts: Sequence[tuple[str, str, Sequence[Name]]], seed: int) -> Iterator[Probe]:
        """For each (text, source, names)."""
        rng = random.Random(seed)
        chosen = []
        for text, source, names in texts:
            entities = gather(
                text, sorted(Mention(start, end, (kind,)) for start, end, kind in names if kind)
            )
            subjects = [entity for entity in entities if entity.type not in VALUES]
            found = list(passages(text, sentences(text), subjects, MentionIndex(entities)))
            count = _PASSAGES.get(source, 2 if rng.random() < 0.6 else 0)
            # The first name is the one that most facts are about.
            for passage in found[:1][:count] + rng.sample(found[1:], max(0, min(count, len(found)) - 1)):
                chosen.append((text, source, passage))
        focuses = [text[slice(*passage.focus)] for text, _, passage in chosen]
        vectors = self.vectorizer.transform(focuses)
        for row, (text, source, passage) in enumerate(chosen):
            if row % 2000 == 0:
                likeness = (vectors[row : row + 2000] @ self.profiles).toarray()
                nearest = np.argsort(-likeness, axis=1)[:, :_NEAREST].tolist()
            near = [self.relations[index] for index in nearest[row % 2000]]
            relations = [*rng.sample(near[:5], 2), *rng.sample(near[5:], 2), rng.choice(self.stated)]
            relations.append(rng.choice(rng.choice([self.stated, self.relations])))
            own = improvised(focuses[row], rng)
            asked = [(relation, pick(self.bank[relation], rng)) for relation in relations]
            asked += [("", template) for template in rng.sample(own, min(2, len(own)))]
            mention = (passage.mention.start, passage.mention.end)
            for relation, template in asked:
                yield Probe(text, mention, passage.parts, relation, template, (), source)
