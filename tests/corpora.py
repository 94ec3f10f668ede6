"""A few invented rows in the files of each public corpus that `askrel reproduce` reads."""

import gzip
import json
from pathlib import Path
from random import Random

from askrel import Schema
from askrel.data_gen.corpora.gids import RELATIONS
from askrel.eval import fewrel
from askrel.eval.rerelem_reproduction import COLLECTION
from askrel.eval.tagprime.runs import LANGUAGES as MTOP_LANGUAGES
from askrel.eval.xquad import LANGUAGES as XQUAD_LANGUAGES

EXAMPLES = Path(__file__).parents[1] / "examples"
PARAGRAPH = "It rained all day. Ida Moss founded Acme in Leeds. Nobody founded anything else. Lev slept."


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())


def write_all(data):
    write_gids(data / "gids")
    for write_some in (write_xquad, _write_nsurl, _write_tagprime, _write_harem):
        write_some(data)


def write_gids(folder):
    """Of the published models, EA knows the truth, and the other two guess."""
    verbs = ["visited", "died in", "studied at", "was born in", "earned a"]
    for part, count in (("dev", 30), ("test", 10)):
        rng, rows = Random(count), []
        for n in range(count):
            name, kind = rng.choice(["Ada_Ray", "Bo_Li", "Cy_Fox"]), n % 5
            label, object = ["NA", *RELATIONS][kind], "BSc" if kind == 4 else rng.choice(["Yale", "Oxford"])
            text = f"{name} {verbs[kind]} {object} . ###END###"
            rows.append([f"/m/{n}", "/m/x", name, object, label, text])
        write(folder / f"{part}.tsv", _tabbed(rows))
        rng = Random(0)
        rows = [["bag", "gold", *(f"{model}_{n}" for model in ("BGWA", "EA", "PCNN") for n in range(5))]]
        for bag in range(60):
            known = [float(n == bag % 5) for n in range(5)]
            rows.append(
                [bag, bag % 5, *(rng.random() for _ in known), *known, *(rng.random() for _ in known)]
            )
        write(folder / f"published/{part}_bag_probs.tsv", _tabbed(rows))


def write_xquad(data):
    """With what its reader is trained on. Elm Hall's sentence is one of a closed relation."""

    def squad(count):
        answer = {"text": "Ida Moss", "answer_start": PARAGRAPH.index("Ida")}
        questions = [{"question": "Who founded Acme?", "answers": [answer]}]
        paragraphs = [{"context": f"{PARAGRAPH} Day {n} ended.", "qas": questions} for n in range(count)]
        return json.dumps({"data": [{"paragraphs": paragraphs}]})

    write(data / "squad/v1_train_sample.json.gz", squad(8))
    for language in XQUAD_LANGUAGES:
        write(data / f"xquad/xquad.{language}.json.gz", squad(2))
    write(data / "never-train.tsv", "P84\tarchitect\n")
    write(data / "uw/templates.tsv", "P112\tfounder\tWho founded XXX?\n")
    write(
        data / "uw/rows.tsv",
        "architect\tWho drew XXX?\tElm Hall\tIda drew and founded Elm Hall.\tIda\n"
        "founder\tWho founded XXX?\tElm Hall\tIda drew and founded Elm Hall.\tIda\n"
        "founder\tWho founded XXX?\tAcme\tLev founded Acme.\tLev\n",
    )


def _write_nsurl(data):
    """Ids that divide by 20 are dev's."""
    kinds = [("caused", "Cause-Effect(e1,e2)"), ("came from", "Cause-Effect(e2,e1)"), ("met", "Other")]
    rows = [
        (10 * n, f'"<e1>Fire {n}</e1> {kinds[n % 3][0]} <e2>smoke</e2>."', kinds[n % 3][1]) for n in range(6)
    ]
    for name in ("perlex/train.txt", "perlex/test.txt", "semeval2010/TRAIN_FILE.TXT"):
        write(data / name, _tabbed(rows))
    write(data / "semeval2010/TEST_FILE_FULL.TXT", _tabbed(rows[:3]))
    write(data / "nsurl2021/test.txt", _tabbed(row[:2] for row in rows))
    write(data / "nsurl2021/key.txt", _tabbed(row[::2] for row in rows))
    row = {"tokens": ["Ada", "likes", "Leeds"], "h": ["ada", "Q1", [[0]]], "t": ["leeds", "Q2", [[2]]]}
    ids = filter(None, (each.wikidata for each in Schema.load(fewrel.SCHEMA).relations.values()))
    write(data / "fewrel/val.json.gz", json.dumps({id: [row] for id in ids}))


def _write_tagprime(data):
    mtop = ["Will it rain in Leeds", "", 0, "O O O O B-LOCATION"]
    phee = {
        "sentence": ["Aspirin", "caused", "a", "rash", "."],
        "event": [[[1, 1, "Adverse_event"], [0, 0, "Treatment"], [2, 3, "Effect"]]],
    }
    conll04 = {
        "tokens": ["Ida", "Moss", "works", "for", "Acme", "."],
        "entities": [{"type": "Peop", "start": 0, "end": 2}, {"type": "Org", "start": 4, "end": 5}],
        "relations": [{"type": "Work_For", "head": 0, "tail": 1}],
    }
    write(data / "mtop/intent_names.json", json.dumps({0: "GET_WEATHER"}))
    for part in ("train", "dev", "test"):
        for language in MTOP_LANGUAGES:
            write(data / f"mtop/{part}_{language}.txt.gz", _tabbed([mtop]))
        write(data / f"phee/{part}.jsonl", json.dumps(phee))
        write(data / f"conll04/{part}.json", json.dumps([conll04]))


def _write_harem(data):
    document = (EXAMPLES / "harem.xml").read_text("utf-8").partition("<P>")[2].rpartition("</DOC>")[0]
    copies = "".join(f'<DOC DOCID="d{n}"><P>{document}</DOC>' for n in range(12))
    write(data / COLLECTION, f"<colHAREM>{copies}</colHAREM>")


def _tabbed(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)
