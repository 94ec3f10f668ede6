"""Choose questions for a teacher to answer: about every name, mostly ones that the sentence invites."""

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from askrel.extract.entities import MentionIndex, gather
from askrel.extract.mentions import VALUES, Mention
from askrel.extract.passages import Passage, passages
from askrel.extract.scout import Scout
from askrel.rcmodel.decode import Floats
from askrel.text import sentences
from recipe.records import Name, Probe
from recipe.templates import Bank, improvised, pick

Ranker = Callable[[Sequence[tuple[str, Sequence[Passage]]]], Iterator[Floats]]
"""Given texts with their passages, how inviting each passage is to each of the bank's relations, in order."""

_PASSAGES = {"docred": 100, "squad": 12, "written": 2, "uw": 2}
"""How many passages of a text to ask about, by source; otherwise one or two."""


def by_words(bank: Bank, stating: Mapping[str, Sequence[str]]) -> Ranker:
    """Likeness to the words of a relation's templates, and of the sentences that state it."""
    asked = [" ".join(template for group in groups for template in group) for groups in bank.values()]
    told = [" ".join(stating.get(relation, ())[:300]) for relation in bank]
    vectorizer = TfidfVectorizer(
        analyzer=lambda text: [word[:5] for word in re.findall(r"\b[a-z]{3,}", text)], sublinear_tf=True
    ).fit(asked + told)
    profiles = (vectorizer.transform(asked) + 2 * vectorizer.transform(told)).T.tocsr()

    def rank(texts: Sequence[tuple[str, Sequence[Passage]]]) -> Iterator[Floats]:
        focuses = [text[slice(*passage.focus)] for text, found in texts for passage in found]
        return iter(30 * (vectorizer.transform(focuses) @ profiles).toarray())

    return rank


def by_scout(bank: Bank, scout: Scout) -> Ranker:
    """The screen's own log-odds: these are the questions that the reader will really meet."""
    rng = random.Random(0)
    vectors = scout.vectors([pick(groups, rng) for groups in bank.values()])

    def rank(texts: Sequence[tuple[str, Sequence[Passage]]]) -> Iterator[Floats]:
        for (_, found), survey in zip(texts, scout.survey([text for text, _ in texts]), strict=True):
            for passage in found:
                yield survey.promise((passage.mention.start, passage.mention.end), passage.focus, vectors)

    return rank


def choose(
    texts: Sequence[tuple[str, str, Sequence[Name]]], bank: Bank, rank: Ranker, common: set[str], seed: int
) -> Iterator[Probe]:
    """Questions about each (text, source, names). `common` relations are the ones that users ask most."""
    rng, noise = random.Random(seed), np.random.default_rng(seed)
    relations, times = list(bank), np.zeros(len(bank))
    is_common = np.isin(relations, list(common))
    for start in range(0, len(texts), 500):
        chunk = [
            (text, source, _sample(text, source, names, rng))
            for text, source, names in texts[start : start + 500]
        ]
        ranks = rank([(text, found) for text, _, found in chunk])
        for text, source, found in chunk:
            for passage in found:
                # A relation is less likely each time it is chosen, so that a few broad ones do not take over.
                weights = next(ranks) - np.log1p(times / 10) + noise.gumbel(size=len(bank))
                order = np.argsort(-weights)
                chosen = {
                    *order[:3],
                    *order[is_common[order]][:3],
                    order[rng.randrange(60)],
                    rng.choice(order),
                }
                times[list(chosen)] += 1
                asked = [(relations[index], pick(bank[relations[index]], rng)) for index in sorted(chosen)]
                own = improvised(text[slice(*passage.focus)], rng)
                asked += [("", template) for template in rng.sample(own, min(3, len(own)))]
                mention = (passage.mention.start, passage.mention.end)
                for relation, template in asked:
                    yield Probe(text, mention, passage.parts, relation, template, (), source)


def _sample(text: str, source: str, names: Sequence[Name], rng: random.Random) -> list[Passage]:
    known = (Mention(a, b, (kind or "other",)) for a, b, kind in names if kind or text[a].isalpha())
    entities = gather(text, sorted(known))
    subjects = [entity for entity in entities if entity.type not in VALUES]
    found = list(passages(text, sentences(text), subjects, MentionIndex(entities)))
    count = min(len(found), _PASSAGES.get(source, rng.choice([1, 1, 2])))
    # In Wikipedia's opening sentences, the first name is the one that the facts are about.
    first = found[:1] if source in ("uw", "tekgen") else []
    return first + rng.sample(found[len(first) :], count - len(first))
