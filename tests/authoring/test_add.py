import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrel import AskrelError, Schema
from askrel.authoring.add import make_template, near_duplicates, with_keys, with_templates, write_schema

FILE = """\
# Our fleet's relations.

[relations.owner]  # From the register.
questions = [
    "Who owns {x}?",  # The best one.
    # Added in May:
    'Whose ship is {x}?',
]
object = "Organisation"

# Only for new ships.
[relations.builder]
questions = "Who built {x}?"
threshold = 0.7  # Tuned.
"""

LAYOUTS = [
    FILE,
    FILE.rstrip(),
    FILE.replace("[relations", "[Relations").replace("questions", "Questions").replace("thresh", "THRESH"),
    '[relations]\nowner = { questions = ["Who owns {x}?"] } # A.\nbuilder.questions = "Who built {x}?"\n',
    'relations.owner.questions = ["Who owns {x}?"]\nrelations.builder.questions = ["Who built {x}?"]\n',
    FILE.replace("# Only", '[types.ship]\nquestions = ["Which ship is mentioned?"]\n\n# Only'),
]


@pytest.mark.parametrize(
    ("question", "subject", "template"),
    [
        ("Where did Turing study?", "Turing", "Where did {x} study?"),
        ("Who is  alan turing’s father?", "Alan Turing", "Who is {x}’s father?"),
        ("Which art did Art teach at Dartmouth?", "Art", "Which art did {x} teach at Dartmouth?"),
        ("Who designed C++?", "C++", "Who designed {x}?"),
        ("Who owns {x}?", None, "Who owns {x}?"),
    ],
)
def test_the_subject_becomes_x(question, subject, template):
    assert make_template(question, subject) == template


@pytest.mark.parametrize("subject", [None, " ", "Tur", "Hopper"])
def test_a_question_must_hold_its_subject(subject):
    with pytest.raises(AskrelError, match="subject"):
        make_template("Where did Turing study?", subject)


def test_near_duplicates_differ_in_form_and_not_in_meaning():
    schema = Schema.builtin("place_of_birth", "date_of_birth", "acquired", "acquired_by")
    assert near_duplicates("where is {x} born", schema) == [("place_of_birth", "Where was {x} born?")]
    assert {name for name, _ in near_duplicates("Who acquires {x}?", schema)} == {"acquired_by"}
    assert not near_duplicates("Why was {x} born?", schema)


def test_adding_changes_only_the_new_lines(tmp_path):
    (path := tmp_path / "schema.toml").write_bytes(FILE.replace("\n", "\r\n").encode())
    schema = with_templates(Schema.load(path), "owner", ["To whom does {x} belong?"])
    write_schema(path, with_templates(schema, "insurer", ["Who insures {x}?"]))
    expected = FILE.replace("}?',\n", '}?\',\n    "To whom does {x} belong?",\n')
    expected += '\n[relations.insurer]\nquestions = ["Who insures {x}?"]\n'
    assert path.read_bytes().decode() == expected.replace("\n", "\r\n")


def test_dropping_a_question_keeps_the_comments_of_the_others(tmp_path):
    (path := tmp_path / "schema.toml").write_text(FILE)
    schema = with_keys(Schema.load(path), "owner", questions=["Who owns {x}?"])
    write_schema(path, with_keys(schema, "builder", threshold=0.4))
    assert Schema.load(path).relations["owner"].questions == ("Who owns {x}?",)
    assert '"Who owns {x}?",  # The best one.' in path.read_text()
    assert "threshold = 0.4  # Tuned." in path.read_text()


def test_a_file_of_comments_is_started_and_a_broken_one_is_left(tmp_path):
    schema = with_templates(None, "owner", ["Who owns {x}?"])
    (path := tmp_path / "schema.toml").write_text("# Mine.")
    write_schema(path, schema)
    assert path.read_text().startswith("# Mine.\n") and Schema.load(path) == schema
    path.write_text("[relations.owner\n")
    with pytest.raises(AskrelError, match="not valid TOML"):
        write_schema(path, schema)
    assert path.read_text() == "[relations.owner\n"


QUESTIONS = [
    "Who owns {x}?",
    "Whose ship is {x}?",
    "Who built {x}?",
    'Who calls {x} "home"?',
    "Qui a {x} \\ é?",
]
TABLES = st.fixed_dictionaries(
    {"questions": st.lists(st.sampled_from(QUESTIONS), min_size=1, unique=True)},
    optional={
        "threshold": st.sampled_from([0.2, 0.7]),
        "object": st.sampled_from(["person", "organization"]),
    },
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(LAYOUTS),
    st.dictionaries(st.sampled_from(["owner", "builder", "flag state", "a.b"]), TABLES, min_size=1),
)
def test_any_layout_can_be_made_to_equal_any_schema(tmp_path_factory, text, relations):
    (path := tmp_path_factory.mktemp("schema") / "schema.toml").write_text(text)
    write_schema(path, schema := Schema.from_dict({"relations": relations}))
    assert Schema.load(path) == schema
