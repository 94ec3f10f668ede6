import re

import pytest

from askrel.extract.entities import MentionIndex, gather
from askrel.extract.mentions import Mention
from askrel.extract.passages import passages
from askrel.text import sentences

TYPES = {"p": "person", "o": "organization", "l": "place"}


def marked(markup):
    """The text and entities of "[p Ann Lee] met [o Acme]"."""
    text, mentions = "", []
    for before, kind, name in re.findall(r"(.*?)(?:\[(\w) (.*?)\]|$)", markup, re.S):
        text += before
        if kind:
            mentions.append(Mention(len(text), len(text + name), (TYPES[kind],)))
            text += name
    return text, gather(text, mentions)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[p Ann B. Lee] won. [p Lee] and [p Ann Lee] and [p Ann]", {"Ann B. Lee": 4}),
        ("[p Jo Smith] and [p Al Smith]. [p Smith] left", {"Jo Smith": 1, "Al Smith": 1, "Smith": 1}),
        ("[p Al Smith] and Mrs. [p Smith]", {"Al Smith": 1, "Smith": 1}),
        ("[p Al Smith Jr.] and [p Al Smith]", {"Al Smith Jr.": 1, "Al Smith": 1}),
        ("[o Ford] was founded by [p Henry Ford]", {"Ford": 1, "Henry Ford": 1}),
        ("[o Oxford University] is in [l Oxford]", {"Oxford University": 1, "Oxford": 1}),
        ("[o Norr Steel Ltd.] fell. [o Norr] and [o NORR STEEL LTD]", {"Norr Steel Ltd.": 3}),
        ("[o Norr Corp.] owns [o Norr Labs]. [o Norr] grew", {"Norr Corp.": 2, "Norr Labs": 1}),
        ("[o Bank of Iowa] and the [o Bank]", {"Bank of Iowa": 1, "Bank": 1}),
        ("[o Bureau of Land Survey] or [o BLS]", {"Bureau of Land Survey": 2}),
        ("[o Deutsche Bahn AG] ([o DB])", {"Deutsche Bahn AG": 2}),
    ],
)
def test_mentions_join_only_where_it_is_safe(markup, expected):
    assert {entity.name: len(entity.mentions) for entity in marked(markup)[1]} == expected


def read_for(name, markup):
    text, entities = marked(markup)
    subjects = [entity for entity in entities if entity.name == name]
    return text, list(passages(text, sentences(text), subjects, MentionIndex(entities)))


def test_a_pronouns_sentence_is_read_with_the_name_and_its_rivals():
    text, found = read_for("Ida", "[p Ida] sings. Rain fell. [p Eva] came. She left. Snow fell.")
    assert [passage.text(text) for passage in found] == ["Ida sings.", "Ida sings. Eva came. She left."]
    assert text[found[1].offset(found[1].text(text).index("left")) :].startswith("left")


def test_an_endless_sentence_is_read_around_each_mention():
    text, found = read_for("Ida", ("word " * 2000 + "[p Ida] sings here ") * 3)
    assert len(found) == 3
    assert all("Ida sings here" in passage.text(text) and len(passage.text(text)) < 1100 for passage in found)
