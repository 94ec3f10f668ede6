import dataclasses
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askrel import AskrelError, Relation, Schema

FULL = """\
version = 1

[types.drug]
questions = ["Which drug is mentioned?"]

[relations.treats]
questions = ["What does {x} treat?"]
subject = "Drug"
object = "ANY"
threshold = 0.6

[relations.parent]
questions = ["Who is a parent of {x}?", "Whose child is {x}?"]
subject = "person"
object = ["Person", "organisation", "location"]
inverse = "child"
wikidata = "p22"

[relations.grandchild]
chains = [["child", "child"]]

[relations.guardian]
questions = "Who looks after {x}?"
chains = [["parent"]]
"""
BORN = '[relations.born_in]\nquestions = ["Where was {x} born?"]\n'


def test_reads_every_form_of_a_key():
    schema = Schema.loads(FULL)
    assert schema.types == {"drug": ("Which drug is mentioned?",)}
    assert list(schema.relations) == ["treats", "parent", "grandchild", "guardian"]
    treats, parent, grandchild, guardian = schema.relations.values()
    assert (treats.subject, treats.object, treats.threshold, treats.many) == (("drug",), (), 0.6, True)
    assert (parent.object, parent.wikidata) == (("person", "organization", "place"), "P22")
    assert (grandchild.questions, grandchild.chains) == ((), (("child", "child"),))
    assert guardian.questions == ("Who looks after {x}?",)


def test_python_and_toml_give_the_same_schema():
    relation = Relation("born_in", "Where was\n  {x} born?", subject="Person", object=["location"])
    assert Schema([relation]) == Schema.loads(BORN + 'subject = "person"\nobject = "place"')
    assert hash(relation) == hash(dataclasses.replace(relation))
    with pytest.raises(AskrelError, match="defined twice"):
        Schema([relation, relation])


def test_a_repeated_question_votes_once():
    assert Relation("a", ["Who is {x}?", "Who is  {x}? "]).questions == ("Who is {x}?",)


@pytest.mark.parametrize(("start", "end"), [("\ufeff", "\n"), ("", "\r\n"), ("", "\r"), ("\n", " \n\n")])
def test_a_file_as_editors_save_it(tmp_path, start, end):
    path = tmp_path / "schema.toml"
    path.write_bytes((start + FULL.replace("\n", end)).encode())
    assert Schema.load(path) == Schema.loads(FULL)


def test_keys_in_any_letter_case():
    assert Schema.loads(re.sub(r"(?m)^\[?\w+", lambda key: key[0].title(), FULL)) == Schema.loads(FULL)


def test_a_path_is_not_a_schema():
    with pytest.raises(AskrelError, match=r"Schema\.load\(path\)"):
        Schema("schema.toml")


def asking(question):
    return f'[relations.born_in]\nquestions = ["{question}"]'


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (BORN + "treshold = 0.5", ["relation 'born_in'", "'treshold'", "Did you mean 'threshold'?"]),
        (BORN.replace("questions", "question"), ["relation 'born_in'", "Did you mean 'questions'?"]),
        (BORN.replace("relations", "relation"), ["Did you mean 'relations'?"]),
        (BORN.replace("relations.", ""), ["'born_in'", "[relations.NAME]"]),
        (BORN.replace("relations.born_in", "[relations]"), ["'relations'", "[relations.NAME]"]),
        (BORN.replace(".born_in", ""), ["'relations'", "[relations.NAME]"]),
        ('questions = ["Who is {x}?"]', ["'questions'", "[relations.NAME]"]),
        ('[relations]\nborn_in = "Where was {x} born?"', ["[relations.born_in]"]),
        (asking("Where was she born?"), ["relation 'born_in', key 'questions'", "has no {x}"]),
        *[
            (asking(f"Where was {wrong} born?"), [f"Write {{x}} in place of {wrong}."])
            for wrong in ("{X}", "XXX", "X", "{subject}", "{ x }", "{}", "<subject>", "[X]")
        ],
        (asking("Was {x} born in {y}?"), ["has {y}", "the answer is the object"]),
        (asking("Where was {{x}} born?"), ["has {{x}}"]),
        (asking("{x}?"), ["asks nothing"]),
        (asking("Where {x} " * 100), ["over 500 characters"]),
        (asking("Where \\u001b[2J {x}?"), ["control character"]),
        ("[relations.born_in]\nquestions = []", ["relation 'born_in'", "no questions"]),
        ("[relations.born_in]", ["relation 'born_in'", "no questions"]),
        ("[relations.born_in]\nquestions = [3]", ["key 'questions'", "3 is not text"]),
        (BORN + 'subject = "persn"', ["relation 'born_in', key 'subject'", "Did you mean 'person'?"]),
        (BORN + 'object = ["place", "drug"]', ["key 'object'", "[types.drug]"]),
        *[
            (BORN + f"threshold = {wrong}", ["key 'threshold'", "from 0 to 1"])
            for wrong in ("60", "-0.1", "nan", "true", '"0.5"')
        ],
        (BORN + 'many = "no"', ["key 'many'", "true or false"]),
        (BORN + 'wikidata = "Q5"', ["key 'wikidata'", '"P69"']),
        (BORN + 'inverse = "born_in"', ["key 'inverse'", "symmetric = true"]),
        (BORN + 'chains = [["born_in", "bron_in"]]', ["key 'chains'", "'bron_in'", "mean 'born_in'?"]),
        (BORN + "chains = [[]]", ["key 'chains'", "list of chains"]),
        (BORN + "subject = person", ["line 3", "not valid TOML", "quotes"]),
        (BORN + "subject = “person”", ["line 3", "curly quotes"]),
        (BORN + 'subject = "person”\n', ["line 3", "curly quotes"]),
        (BORN + 'subject =\xa0"person"', ["line 3", "no-break space"]),
        (BORN + 'Questions = "Who is {x}?"', ["'Questions'", "Did you mean 'questions'?"]),
        (BORN + BORN, ["line 3", "relation 'born_in' is defined twice"]),
        (BORN + 'questions = ["Who is {x}?"]\n', ["line 3", "given twice"]),
        (BORN + "chains = " + "[" * 5000, ["nested too deeply"]),
        ("", ["no relations"]),
        ("version = 2\nnew_key = 1\n" + BORN, ["version 2", "Upgrade"]),
        ('version = "one"\n' + BORN, ["key 'version'", "version = 1"]),
        (BORN + "[types.drug]", ["type 'drug'", "no questions"]),
        (BORN + '[types.drug]\nquestion = "Which drug?"', ["type 'drug'", "mean 'questions'?"]),
        (BORN + '[types.drug]\nquestions = ["Which drug is {x}?"]', ["type 'drug'", "Leave {x} out"]),
        (BORN + '[types.Location]\nquestions = ["Where?"]', ["type 'Location'", "built-in type"]),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_a_mistake_is_one_line_with_place_and_remedy(tmp_path, text, parts):
    path = tmp_path / "schema.toml"
    path.write_text(text)
    with pytest.raises(AskrelError) as caught:
        Schema.load(path)
    message = str(caught.value)
    assert message.startswith(f"{path}: ")
    assert "\n" not in message
    assert [part for part in parts if part not in message] == []


def test_unreadable_files(tmp_path):
    path = tmp_path / "schema.toml"
    with pytest.raises(AskrelError, match=r"schema\.toml: No such file"):
        Schema.load(path)
    path.write_text(BORN, encoding="utf-16")
    with pytest.raises(AskrelError, match="Save it as UTF-8"):
        Schema.load(path)


def test_only_keeps_the_types_and_chains_that_it_can_use():
    schema = Schema.loads(FULL)
    assert schema.only(["treats"]).types == schema.types
    assert schema.only(["guardian"]) == Schema([Relation("guardian", "Who looks after {x}?")])
    assert schema.only(["guardian", "parent"]).relations["guardian"].chains == (("parent",),)
    assert list(schema.only(["grandchild"]).relations) == ["grandchild", "parent"]
    with pytest.raises(AskrelError, match="Did you mean 'treats'"):
        schema.only(["treat"])


def test_only_ends_on_relations_derived_from_each_other():
    schema = Schema([Relation("a", chains=["b"]), Relation("b", chains=["a"])])
    assert schema.only(["a"]) == schema


def test_loading_imports_no_slow_library():
    code = "import askrel, sys; askrel.Schema.builtin('spouse'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"tomlkit", "rapidfuzz", "pydantic", "numpy"} & set(modules.split())


WORDS = st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="{}"), max_size=12)
RELATIONS = st.builds(
    Relation,
    WORDS.map("r{}".format),
    st.lists(WORDS.map("Who {{x}} {}".format), min_size=1, max_size=3),
    description=st.none() | WORDS,
    subject=st.lists(st.sampled_from(["person", "place", "drug", "any"]), max_size=2),
    threshold=st.none() | st.floats(0, 1),
    many=st.booleans(),
    inverse=st.none() | WORDS.map("i{}".format),
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "a", "Who is {x}?"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("questions"), inner),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(RELATIONS, min_size=1, max_size=3, unique_by=lambda relation: relation.name))
def test_a_schema_survives_being_written(relations):
    schema = Schema(relations, {"drug": ["Which drug is mentioned?"]})
    assert Schema.loads(schema.dumps()) == Schema.from_dict(schema.to_dict()) == schema


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.sampled_from([field.name for field in dataclasses.fields(Relation)]), VALUES)
def test_any_value_is_accepted_or_refused_by_name(key, value):
    try:
        schema = Schema.from_dict({"relations": {"r": {"questions": ["Who is {x}?"], key: value}}})
    except AskrelError as error:
        assert str(error).startswith("relation 'r'")
    else:
        assert Schema.loads(schema.dumps()) == schema
