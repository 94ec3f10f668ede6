import pytest

from askrel import AskrelError, Bag
from askrel.data_gen.bags import read_bags, read_scores

GIDS = (
    '/m/1\t/m/2\tAda_Byron_\tLondon\t/people/person/place_of_birth\t"Ada_Byron_ left London . ###END### \n'
    "/m/3\t/m/2\tAda_Byron\tLondon\tNA\tAnother Ada_Byron saw London . ###END### \n"
    "/m/1\t/m/2\tAda_Byron_\tLondon\tNA\tLondon bore Ada_Byron_ . ###END### \n"
)


def write(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8", newline="")
    return tmp_path / name


@pytest.mark.parametrize(
    "content",
    [
        GIDS,
        "e1_id\te2_id\te1\te2\trel\tsentence\n" + GIDS,
        "\ufeffGIDS, dev\r\n\r\n" + GIDS.replace("\n", "\r\n"),
    ],
)
def test_gids_rows_are_grouped_by_their_ids(tmp_path, content):
    first, second = read_bags(write(tmp_path, "dev.tsv", content))
    texts = '"Ada Byron left London .', "London bore Ada Byron ."
    assert first == Bag("Ada Byron", "London", texts, frozenset(["place_of_birth"]), "/m/1 /m/2")
    assert second.labels == frozenset()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "My pairs\n\nHead;Tail;Sentence;Relation\nA_1;B;x;r\nC;D;z;n/a\na_1;b;y;s\nE;F;w;\n"),
        (
            "a.jsonl",
            '{"subject": "A_1", "object": "B", "texts": ["x", "y"], "labels": ["r", "s"]}\n'
            '{"subject": "C", "object": "D", "text": "z", "labels": []}\n'
            '{"subject": "E", "object": "F", "text": "w"}\n',
        ),
    ],
)
def test_a_tables_rows_are_grouped_by_their_names(tmp_path, name, content):
    assert read_bags(write(tmp_path, name, content)) == [
        Bag("A_1", "B", ("x", "y"), frozenset("rs"), "bag 1"),
        Bag("C", "D", ("z",), frozenset(), "bag 2"),
        Bag("E", "F", ("w",), None, "bag 3"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("subject\tobject\ttext\nA\tB\tx\n\tB\tx\n", "line 3: the subject is not a name"),
        ("subject\tobject\ttext\nA\tB\tx\nA\tB\t\n", "line 3: the text is empty"),
        (GIDS + "/m/1\t/m/2\tAda\n", "line 4: the text is empty"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_read(tmp_path, content, message):
    errors = []
    assert read_bags(write(tmp_path, "a.tsv", content), on_error=errors.append)
    [error] = errors
    assert message in str(error)


def test_a_score_must_be_a_number(tmp_path):
    scores = read_scores(write(tmp_path, "a.csv", "subject;relation;object;score\nA;r;B;0,5\nA;r;B;high\n"))
    assert next(scores).score == 0.5
    with pytest.raises(AskrelError, match="line 3: the score is not a number"):
        next(scores)
