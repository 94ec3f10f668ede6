"""Many ways to ask about each Wikidata property, and questions made from a sentence's own words."""

import gzip
import json
import random
import re
from collections import defaultdict
from pathlib import Path

from askrel import Schema
from askrel.data_gen.corpora.uw import read_templates
from askrel.data_gen.policy import Policy
from askrel.data_gen.twins import property_id
from askrel.records import SUBJECT

Bank = dict[str, list[list[str]]]
"""For each property id (with a minus for its inverse), its templates in groups that are equally likely."""

_VERB = re.compile(
    r"\b([a-z]{3,}ed|built|written|sold|held|made|led|won|run|known|shot|taken|given|sung|drawn|set|sent|born)"
    r"(?: (by|in|at|to|for|with|on|from|as|into|under|against|near))?\b"
)
_NOUN = re.compile(
    r"(?:\b(?:[Tt]he|[Ii]ts|[Hh]is|[Hh]er|[Tt]heir|an?)|'s) (?:[a-z]+ )??([a-z]{4,})(?:,? [A-Z]| of| is| was)"
)
_NOUN_AFTER_NAME = re.compile(r"\b(?:the|an?) (?:[A-Z][\w-]+ )+([a-z]{4,})\b")
_PRESENT = re.compile(r"\b(?:[A-Z]\w+|[Ii]t|which|that|also|and) ([a-z]{3,}[^sui\W])s (?:the|an?|[A-Z])")
_TOO_SPECIFIC = re.compile(r"\b(?:an?|one|some|name of an?) |^name\b", re.IGNORECASE)


def template_bank(data: Path, policy: Policy, labelled: set[str]) -> Bank:
    """`labelled` properties have gold answers, so their templates must mean exactly the property."""
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for (_, code), templates in read_templates(data / "uw/templates.tsv").items():
        groups[code]["uw"] += templates
    for name, relation in Schema.builtin().relations.items():
        groups[relation.wikidata or property_id(name) or name]["library"] += relation.questions
    for entry in json.loads(gzip.decompress((data / "wikidata/kgconv_templates.json.gz").read_bytes())):
        for each in entry["templates"]:
            template = (
                f"{each['left']}{SUBJECT}{each['right']}".strip().replace(" 's", "'s").replace(" ?", "?")
            )
            loose = each["source"] == "simple-questions" and entry["template_key"]["p"] in labelled
            if "automatic" not in each["source"] and not loose and not _TOO_SPECIFIC.search(template):
                groups[entry["template_key"]["p"]]["kgconv"].append(template[0].upper() + template[1:])
    for entry in json.loads(gzip.decompress((data / "wikidata/properties.json.gz").read_bytes())):
        common = int(entry["id"][1:]) < 2700 or entry["id"] in groups
        if entry["id"] not in labelled and not policy.allows_wording(entry["label"]):
            groups.pop(entry["id"], None)
            groups.pop(f"-{entry['id']}", None)
        elif common and entry["datatype"] in ("wikibase-item", "time", "quantity"):
            names = [entry["label"], *([] if entry["id"] in labelled else entry["aliases"][:4])]
            for name in names:
                if re.fullmatch(r"[a-z]+(?: [a-z]+){0,3}", name) and not re.search(
                    "categor|wiki|templ", name
                ):
                    groups[entry["id"]]["label"] += _from_label(name, entry["datatype"])

    bank = {}
    for code, sources in sorted(groups.items()):
        vouched = code.lstrip("-") in labelled  # Such as "position held", which is not a playing position.
        kept = [
            sorted({t for t in group if vouched or policy.allows_wording(t)}) for group in sources.values()
        ]
        if code and policy.allows(code) and any(kept):
            bank[code] = [group for group in kept if group]
    return bank


def _from_label(name: str, datatype: str) -> list[str]:
    if re.search(r" (?:by|in|at|to|for|with|on|from|of|as)$", name):
        return [f"What is {{x}} {name}?", f"{{x}} is {name} what?"]
    if re.match(r"(?:has|is|uses|follows|replaces|contains|depicts|shares)\b", name):
        return [f"{{x}} {name} what?"]
    who = "Who" if datatype == "wikibase-item" and re.search(r"(?:er|or|ist)$", name) else "What"
    return [f"{who} is the {name} of {{x}}?", f"{who} is {{x}}'s {name}?", f"{name.capitalize()} of {{x}}?"]


def pick(groups: list[list[str]], rng: random.Random) -> str:
    """One template, now and then as carelessly as people type."""
    template = rng.choice(rng.choice(groups))
    return template.lower().rstrip("?") if rng.random() < 0.04 else template


def improvised(sentence: str, rng: random.Random) -> list[str]:
    """Templates on the sentence's own verbs and nouns: thousands of relations that no list has."""
    found = []
    for verb, preposition in _VERB.findall(sentence):
        forms = [
            f"When was {{x}} {verb}?",
            f"Where was {{x}} {verb}?",
            f"Who {verb} {{x}}?",
            f"{{x}} {verb} what?",
        ]
        if preposition == "by":
            forms = [f"Who {verb} {{x}}?", f"What was {verb} by {{x}}?", f"By whom was {{x}} {verb}?"]
        elif preposition:
            forms += [
                f"What was {{x}} {verb} {preposition}?",
                f"{preposition.title()} what is {{x}} {verb}?",
            ] * 2
            forms.append(f"What was {verb} {preposition} {{x}}?")
        found.append(rng.choice(forms))
    for verb in _PRESENT.findall(sentence):
        found.append(rng.choice([f"What does {{x}} {verb}?", f"What {verb}s {{x}}?"]))
    for noun in _NOUN.findall(sentence) + _NOUN_AFTER_NAME.findall(sentence):
        forms = [
            f"{rng.choice(['What', 'Who'])} is the {noun} of {{x}}?",
            f"{rng.choice(['What', 'Who'])} was {{x}}'s {noun}?",
            f"Which {noun} is {{x}} {rng.choice(['in', 'part of', 'from', 'associated with'])}?",
            f"What {noun} does {{x}} {rng.choice(['belong to', 'have'])}?",
            f"What is {{x}} the {noun} of?",
            f"What kind of {noun} is {{x}}?",
            f"{{x}} is {rng.choice(['in', 'on', 'from', 'known for', 'linked to'])} which {noun}?",
            f"{rng.choice(['In', 'To', 'On', 'For'])} what {noun} "
            + rng.choice(["is {x}?", "was {x} assigned?", "can {x} be found?"]),
        ]
        found.append(rng.choice(forms))
    return [template for template in found if Policy.allows_wording(template)]
