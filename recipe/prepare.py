"""Step one: everything that needs no model."""

import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from askrel import Schema
from askrel.data_gen.policy import Policy
from askrel.records import Example
from recipe import gold, replay
from recipe.records import Name, Probe
from recipe.sources import Sources
from recipe.templates import Bank, template_bank
from recipe.written import Written

_FILLS = 12
"""How many times each line of our own text is filled."""


@dataclass(frozen=True)
class Prepared:
    examples: list[Example]
    """Gold questions that have no subject mention."""
    probes: list[Probe]
    dev: list[Example]
    """UW rows of the dev relations."""
    written_dev: list[Probe]
    """Every 25th line of our own text."""
    spoiled: list[Example]
    names: dict[str, list[Name]]
    """Texts whose names are known."""
    unlabelled: dict[str, str]
    """Texts for the teachers to label, with their sources."""
    bank: Bank
    stating: dict[str, list[str]]
    """Sentences that state each relation."""
    library: set[str]
    """The relations of the built-in library, as the bank calls them."""


def prepare(data: Path, seed: int) -> Prepared:
    rng = random.Random(seed)
    policy = Policy.load(data)
    sources, written = Sources.load(data, policy), Written.load()
    labelled = {t.wikidata for text in [*sources.sentences, *sources.documents] for t in text.triples}
    bank = template_bank(data, policy, labelled | {row.wikidata for row in sources.uw})
    squad = replay.usable(sources.squad)

    examples = [*gold.from_uw(sources.uw, bank, rng), *squad, *replay.one_sentence(squad, rng)]
    probes = [
        *gold.from_sentences(sources.sentences, bank, rng),
        *gold.from_documents(sources.documents, bank, rng),
    ]
    names: dict[str, list[Name]] = {
        document.text: [(*place, entity.type) for entity in document.entities for place in entity.mentions]
        for document in sources.documents
    }
    unlabelled = {text.text: text.source for text in [*sources.sentences, *sources.documents]}
    unlabelled |= {example.text: example.source for example in [*sources.uw, *sources.squad]}

    written_dev: list[Probe] = []
    for number, line in enumerate(written.lines):
        for fill in range(_FILLS):
            text, slots = written.fill(line, rng)
            if number % 25 == 0:
                written_dev += gold.from_written(written, line, text, slots, rng) if fill < 2 else ()
                continue
            probes += gold.from_written(written, line, text, slots, rng)
            if fill < 4:
                examples += gold.type_question(text, slots, rng)
                names[text] = gold.names_in_written(text, slots)
                unlabelled[text] = "written"
    for name, relation in written.relations.items():
        if templates := [template for template in relation.templates if policy.allows_wording(template)]:
            bank[name] = [templates]

    stating = defaultdict(list)
    for probe in probes:
        if probe.answers:
            stating[probe.relation].append(probe.text[slice(*probe.parts[-1])])
    for row in sources.uw:
        if row.answers:
            stating[row.wikidata].append(row.text)
    probes += replay.as_probes(squad)

    asked = {probe.relation for probe in probes} | {example.wikidata for example in examples} | bank.keys()
    assert all(policy.allows(relation) for relation in asked if relation), "A closed relation got through."
    spoiled = list(replay.spoiled(squad, rng))
    library = {relation.wikidata or name for name, relation in Schema.builtin().relations.items()}
    return Prepared(
        examples, probes, sources.dev, written_dev, spoiled, names, unlabelled, bank, dict(stating), library
    )
