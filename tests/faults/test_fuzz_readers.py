"""However a file is damaged, its reader gives a result or an AskrelError."""

import json
from contextlib import suppress
from functools import cache
from random import Random

import pytest

from askrel import AskrelError, Schema
from askrel.data_gen.bags import read_bags, read_scores
from askrel.data_gen.corpora.frames import read_conll04, read_phee
from askrel.data_gen.corpora.harem import Collection
from askrel.data_gen.corpora.semeval import read_labels, read_pairs
from askrel.data_gen.corpora.uw import read_templates
from askrel.data_gen.framed import read_framed
from askrel.data_gen.generate import generate
from askrel.data_gen.questions import Questions
from askrel.data_gen.sources import read_source
from askrel.extract.inputs import read_documents, read_names
from askrel.values import parse

ROUNDS = 150
PIECES = [
    *"\t\n\r ,;|\"'{}[]<>/\\.:=#&(-0é\0\ufeff\u2028²٣",
    *("XXX", "{x}", "<e1>", "</e2>", "```", "\\ud800", "null", "NaN", "9" * 30, "<ALT>", "</P>", "**"),
]
VALUES = [None, True, -1, 0, 99, 1.5, 10**30, "", " ", "a", "\0", [], [[]], [None], ["a", 1], {}, {"a": 1}]
TOKENS, TEXT = ["Ada", "studied", "at", "Yale", "."], "Ada studied at Yale."
questions = cache(Questions.load)


def ignore(error):
    assert "\n" not in str(error)


def examples(path):
    for each in generate(read_source(path, questions(), on_error=ignore), questions()):
        yield "".join([each.relation, each.question, each.text, each.wikidata, *each.answers]).encode()
        assert all(type(start) is not float and start >= 0 for start in each.starts)


def documents(path):
    return (each.text.encode() for each in read_documents([path], on_error=ignore))


def frames(read):
    return lambda path: (
        "".join([frame.name, *frame.roles]) for each in read(path, on_error=ignore) for frame in each.frames
    )


SAMPLES = {
    "documents.csv": (documents, 'Title\nid,text,subjects\n1,"A, ""b""\nc",[\'A\']\n2,D.,D; E\n'),
    "documents.tsv": (documents, 'id\ttext\n1\t"A\n2\tb."\n'),
    "documents.jsonl": (documents, {"id": 1, "text": TEXT, "subjects": ["Ada"], "year": 1}),
    "documents.json": (documents, [{"id": 1, "text": TEXT}, {"text": "B."}]),
    "documents.md": (documents, "---\ntitle: A\n---\n# B\n"),
    "documents.html": (documents, "<title>A</title><pre>B</pre><table><tr><td hidden>C<td>D<br></table>"),
    "documents.eml": (
        documents,
        "Subject: =?utf-8?q?A?=\nTo: a@b\nContent-Type: text/html; charset=l1\n\n<p>B",
    ),
    "names.csv": (read_names, 'name,aliases,alias 2\nAda,"[""A""]",B\n'),
    "rows.tsv": (examples, f"P69\tWhere did XXX study?\tAda\t{TEXT}\tYale\nP26\tXXX wed?\tAda\tAda.\n"),
    "rows.csv": (examples, f'Rows\nP69,Where did XXX study?,Ada,"{TEXT}",Yale\n'),
    "rows.jsonl": (
        examples,
        {"relation": "r", "template": "XXX?", "subject": "A", "text": "A", "answers": ["A"]},
    ),
    "templates.tsv": (
        read_templates,
        "P1\tr\tXXX is?\n",
    ),
    "claims.jsonl": (examples, {"entity": "Ada", "property": "P69", "answers": ["Yale", 1], "text": TEXT}),
    "fewrel.json": (
        examples,
        {"P69": [{"tokens": TOKENS, "h": ["a", "Q1", [[0]]], "t": ["y", "Q2", [[3]]]}]},
    ),
    "wiki80.jsonl": (
        examples,
        {"token": TOKENS, "h": {"pos": [0, 1], "id": "Q1"}, "t": {"pos": [3, 4]}, "relation": "P69"},
    ),
    "docred.json": (
        examples,
        [
            {
                "title": "Ada",
                "sents": [TOKENS],
                "vertexSet": [[{"pos": [n, n + 1], "sent_id": 0, "type": "PER"}] for n in (0, 3)],
                "labels": [{"h": 0, "t": 1, "r": "P69", "evidence": [0]}],
            }
        ],
    ),
    "tekgen.jsonl": (examples, {"sent": TEXT, "triples": [{"sub": "Ada", "rel": "P69", "obj": "Yale"}]}),
    "squad.json": (
        examples,
        {
            "data": [
                {
                    "paragraphs": [
                        {
                            "context": TEXT,
                            "qas": [
                                {"question": "Who?", "answers": [{"text": "Ada", "answer_start": 0}]},
                                {"question": "When?", "answers": []},
                            ],
                        }
                    ]
                }
            ]
        },
    ),
    "pairs.txt": (read_pairs, '1\t"<e1>A</e1> and <e2>B</e2>"\nr(e1,e2)\nComment:\n\n'),
    "pairs.csv": (read_pairs, '1,<e1>A</e1> and <e2>B</e2>,"r(e1,e2)"\n'),
    "key.txt": (read_labels, "1\tr(e1,e2)\n2\tOther\n"),
    "gids.tsv": (read_bags, "/m/1\t/m/2\tA_B\tC\tNA\tA_B saw C . ###END###\n"),
    "bags.jsonl": (read_bags, {"subject": "A", "object": "B", "texts": ["A B"], "labels": ["r"]}),
    "scores.jsonl": (read_scores, {"subject": "A", "relation": "r", "object": "B", "score": 0.5}),
    "framed.jsonl": (
        frames(read_framed),
        {"text": TEXT, "frames": [{"frame": "f", "trigger": "at", "roles": {"r": [{"start": 0, "end": 3}]}}]},
    ),
    "phee.jsonl": (frames(read_phee), {"sentence": TOKENS, "event": [[[1, 1, "f"], [0, 0, "r"]]]}),
    "conll04.json": (
        frames(read_conll04),
        [
            {
                "tokens": TOKENS,
                "entities": [{"type": "Peop", "start": 0, "end": 1}],
                "relations": [{"type": "r", "head": 0, "tail": 0}],
            }
        ],
    ),
    "harem.xml": (
        lambda path: Collection(path).documents,
        '<?xml version="1.0" encoding="UTF-8"?><DOC DOCID="d"><P><EM ID="a" CATEG="A|B">A</EM>'
        '<ALT><EM ID="b" COREL="a" TIPOREL="A**r**a**B">B C</EM> | B <EM ID="c">C</EM></ALT></P></DOC>',
    ),
    "schema.toml": (
        lambda path: [Schema.loads(Schema.load(path).dumps())],
        '[types.t]\nquestions = "Which?"\n[relations.r]\nquestions = ["Who is {x}?"]\nsubject = "t"\n'
        'chains = [["r"]]\n[frames.f]\ntriggers = ["a"]\nroles = {a = "Who {x}?", b = "What {a}?"}\n',
    ),
    "values.txt": (
        lambda path: map(parse, path.read_text("utf-8").split("|")),
        "3 May 1950|1950-05-03|3/5/1950|$1,200.5 million|twenty five|1950年5月|۱۲٫۵ هزار",
    ),
}


def damaged(sample, random):
    """The sample's text, with some of it cut, repeated or replaced, or with another JSON value in it."""
    if not isinstance(sample, str) and random.random() < 0.7:
        return json.dumps(with_another_value(sample, random))
    text = sample if isinstance(sample, str) else json.dumps(sample, indent=random.choice([None, 1]))
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(text))
        end = start + random.choice([0, 0, 1, 2, 9])
        text = text[:start] + random.choice(["", text[start:end] * 2, *random.sample(PIECES, 4)]) + text[end:]
    return text


def with_another_value(value, random):
    if not isinstance(value, dict | list) or random.random() < 0.15:
        return random.choice(VALUES)
    copy, key = value.copy(), random.choice([*value] if isinstance(value, dict) else range(len(value)))
    copy[key] = with_another_value(value[key], random) if value[key] != [] else random.choice(VALUES)
    return copy


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused(name, tmp_path):
    (read, sample), path, random = SAMPLES[name], tmp_path / name, Random(name)
    path.write_text(sample if isinstance(sample, str) else json.dumps(sample), "utf-8")
    assert list(read(path))
    for _ in range(ROUNDS):
        path.write_text(damaged(sample, random), "utf-8", newline="")
        with suppress(AskrelError):
            list(read(path))
