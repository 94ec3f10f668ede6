"""The public data that the shipped weights may learn from, without anything that the policy closes."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from askrel.data_gen.corpora.docred import read_docred
from askrel.data_gen.corpora.fewrel import read_fewrel, read_wiki80
from askrel.data_gen.corpora.squad import read_squad
from askrel.data_gen.corpora.tekgen import read_tekgen
from askrel.data_gen.corpora.uw import read_uw
from askrel.data_gen.labelled import LabelledText
from askrel.data_gen.policy import DEV, Policy
from askrel.records import Example

FIRST_TRAINING_DOCUMENT = 150
"""Re-DocRED's earlier documents are the document benchmark and its dev set."""


@dataclass(frozen=True)
class Sources:
    uw: list[Example]
    dev: list[Example]
    sentences: list[LabelledText]
    """FewRel, Wiki80 and TekGen, which label only some of a sentence's facts."""
    documents: list[LabelledText]
    squad: list[Example]

    @classmethod
    def load(cls, data: Path, policy: Policy) -> "Sources":
        uw = list({(e.relation, e.subject, e.text): e for e in read_uw(data / "uw/rows.tsv")}.values())
        sentences = [
            *(text for path in sorted(data.glob("fewrel/*.gz")) for text in read_fewrel(path)),
            *(text for path in sorted(data.glob("wiki80/*.gz")) for text in read_wiki80(path)),
            *(
                text
                for path in sorted(data.glob("tekgen/*/*.jsonl"))
                for text in read_tekgen(path, on_error=print)
            ),
        ]
        documents = list(read_docred(data / "re-docred/dev_revised.json.gz", complete=True))

        # A sentence that is a row of a closed relation, or part of the benchmark, is in no other row.
        closed = {_key(e.text) for e in uw if not policy.allows(e.wikidata or e.relation)}
        closed |= {_key(t.text) for t in sentences if len(_allowed(t, policy).triples) < len(t.triples)}
        for document in documents[:FIRST_TRAINING_DOCUMENT]:
            closed |= {_key(document.text[start:end]) for start, end in document.sentences}
        distinct = {(_key(t.text), t.triples): t for t in sentences if _key(t.text) not in closed}
        return cls(
            uw=[e for e in uw if _key(e.text) not in closed],
            dev=[e for e in uw if e.wikidata in DEV],
            sentences=list(distinct.values()),
            documents=[_allowed(document, policy) for document in documents[FIRST_TRAINING_DOCUMENT:]],
            squad=list(read_squad(data / "squad/v1_train_sample.json.gz")),
        )


def _key(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def _allowed(text: LabelledText, policy: Policy) -> LabelledText:
    return replace(text, triples=tuple(t for t in text.triples if policy.allows(t.wikidata or t.relation)))
