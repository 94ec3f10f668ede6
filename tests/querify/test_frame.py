import pytest

from askrel import AskrelError, Schema
from askrel.authoring.add import with_templates, write_schema

HEAD = '[frames.purchase]\ntriggers = ["buy"]\n'
ROLES = f"{HEAD}[frames.purchase.roles]\n"
TOML = f'{ROLES}buyer = "Who {{x}} it?"  # Mine.\nitem = ["What did {{buyer}} buy?"]\n'


def test_a_schema_of_frames_alone_reads_back():
    schema = Schema.loads(TOML)
    assert list(schema.outputs) == ["purchase", "purchase.buyer", "purchase.item"]
    assert Schema.loads(schema.dumps()) == schema == schema.only("purchase")
    assert {each.threshold for each in schema.with_threshold(0.7).outputs.values()} == {0.7}


def test_adding_a_relation_keeps_the_frames(tmp_path):
    (path := tmp_path / "schema.toml").write_text(TOML)
    write_schema(path, with_templates(Schema.load(path), "ceo", ["Who runs {x}?"]))
    assert TOML in path.read_text()
    assert not Schema.load(path).only("ceo").frames


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[frames.purchase]", "nothing says how to find it"),
        ('[frames]\ntriggers = ["buy"]', r"Head each table \[frames.NAME\]"),
        ('[purchase]\ntriggers = ["buy"]', "outside the frames"),
        ('[frame.purchase]\ntriggers = ["buy"]', "Did you mean 'frames'"),
        ('[frames.purchase]\ntrigger = "buy"', "Did you mean 'triggers'"),
        ('[frames.purchase]\ntriggers = "buy, bought"', "key 'triggers'.*its own quotes"),
        ('[frames.purchase]\nquestions = "What did {x} do?"', "nothing is known before the trigger"),
        ('[frames."a.b"]\ntriggers = "buy"', "has '.' in it"),
        (f'{HEAD}buyer = "Who bought it?"', r"write \[frames.purchase.roles\]"),
        (f'{HEAD}roles = ["buyer"]', "key 'roles': is not a table"),
        (f'{HEAD}intent = "yes"', "key 'intent'.*true or false"),
        (f"{HEAD}{HEAD}", "frame 'purchase' is defined twice"),
        (f'{HEAD}[relations.purchase]\nquestions = "What did {{x}} buy?"', "named like the facts of frame"),
        (f"{ROLES}buyer = []", "role 'buyer': no questions"),
        (f"{ROLES}threshold = 0.5", "Move it above the roles"),
        (f'{ROLES}a = "Who bought {{b}}?"\nb = "What?"', "role 'a'.*not filled yet"),
        (f'{ROLES}buyer = "Who?"\nitem = "What did {{byer}} buy?"', "Did you mean 'buyer'"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(AskrelError, match=message):
        Schema.loads(text)
