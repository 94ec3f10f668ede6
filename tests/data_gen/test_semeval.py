import json

import pytest

from askrel import AskrelError
from askrel.data_gen.corpora.semeval import read_labelled, read_labels, read_pairs

ROWS = [
    ("11", "The <e1>smoke</e1>, they say, came from a <e2>fire</e2>.", "Cause-Effect(e2,e1)"),
    ("12", "<e1>گربه </e1>کنار <e2>در </e2>خوابید .", "Other"),
]
OFFICIAL = "".join(f'{id}\t"{text}"\n{label}\nComment: see <e1>.\n\n' for id, text, label in ROWS)
KEY = "".join(f"{id}\t{label}\n" for id, _, label in ROWS)


def written(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.TXT", "\ufeff" + OFFICIAL.replace("\n", "\r\n")),
        ("a.txt", "Pairs for review\n\n" + OFFICIAL.replace("\n", "\r")),
        ("a.txt", OFFICIAL.replace("\t", ";").replace("Comment", "COMMENT")),
        ("a.tsv", OFFICIAL.replace("\n", "\t\t\n")),
        ("a.tsv", "".join("\t".join(row) + "\n" for row in ROWS)),
        ("a.txt", "id\ttext\tlabel\n" + "".join("\t".join(row) + "\n" for row in ROWS)),
        ("a.csv", "Pairs\nLabel;ID;Sentence\n" + "".join(f'{c};{a};"{b}"\n' for a, b, c in ROWS)),
        ("a.tsv", "Pairs\n" + "".join("\t".join(row) + "\n" for row in ROWS)),
        ("a.txt", "".join('"' + '","'.join(row) + '"\n' for row in ROWS)),
        ("a.txt", json.dumps([{"id": a, "text": b, "label": c} for a, b, c in ROWS])),
        ("a.jsonl", "".join(json.dumps({"id": int(a), "text": b, "label": c}) + "\n" for a, b, c in ROWS)),
    ],
)
def test_every_layout_gives_the_same_pairs(tmp_path, name, content):
    clean = list(read_pairs(written(tmp_path, "clean.txt", OFFICIAL)))
    assert [(pair.id, pair.label, pair.text[slice(*pair.e2)]) for pair in clean] == [
        ("11", "Cause-Effect(e2,e1)", "fire"),
        ("12", "Other", "در"),
    ]
    assert list(read_pairs(written(tmp_path, name, content))) == clean


def test_an_unmarked_sentence_is_reported_and_the_rest_is_read(tmp_path):
    errors = []
    path = written(tmp_path, "a.txt", f"{ROWS[0][1]}\nNothing is marked here.\n{ROWS[1][1]}\n")
    assert [(p.id, p.label) for p in read_pairs(path, on_error=errors.append)] == [("1", None), ("3", None)]
    assert len(errors) == 1
    assert "line 2" in str(errors[0])


def test_a_file_without_pairs_or_labels_says_so(tmp_path):
    with pytest.raises(AskrelError, match="no line has a marked pair"):
        list(read_pairs(written(tmp_path, "a.txt", "Only prose.\n")))
    with pytest.raises(AskrelError, match="pair 1 has no label"):
        list(read_labelled([written(tmp_path, "a.txt", ROWS[0][1])]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("k.txt", KEY),
        ("k.txt", "\ufeffAnswer key\r\nid\tlabel\r\n\r\n" + KEY.replace("\n", "\r\n")),
        ("k.txt", KEY.replace("\t", "  ")),
        ("k.csv", "ID,Label\n" + "".join(f'{id},"{label}"\n,\n' for id, _, label in ROWS)),
        ("k.txt", OFFICIAL),
        ("k.csv", "label;score;id\n" + "".join(f"{label};1;{id}\n" for id, _, label in ROWS)),
        ("k.jsonl", "".join(json.dumps({"id": id, "label": label}) + "\n" for id, _, label in ROWS)),
    ],
)
def test_every_layout_gives_the_same_labels(tmp_path, name, content):
    assert read_labels(written(tmp_path, name, content)) == {"11": "Cause-Effect(e2,e1)", "12": "Other"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(KEY + "11\tOther\n", "line 3: id 11 has a second"), (KEY + "13\n", "line 3: not an id")],
)
def test_a_bad_key_names_its_line(tmp_path, content, cause):
    with pytest.raises(AskrelError, match=cause):
        read_labels(written(tmp_path, "k.txt", content))
