from dataclasses import replace

import pytest

from askrel import AskrelError, Relation
from askrel.data_gen.align import Claim, align
from askrel.data_gen.generate import KINDS, Report, generate
from askrel.data_gen.questions import Questions

PEOPLE = {"subject": "person", "object": "person"}
QUESTIONS = Questions(
    [
        Relation("born", "Where was {x} born?", subject="person", object="place", wikidata="P19"),
        Relation("died", "Where did {x} die?", subject="person", object="place", wikidata="P20"),
        Relation("spouse", "Who is {x} married to?", wikidata="P26", **PEOPLE),
        Relation("father", "Who is the father of {x}?", wikidata="P22", **PEOPLE),
        Relation("sibling", "Who is a sibling of {x}?", wikidata="P3373", **PEOPLE),
        Relation("citizen", "Which country is {x} from?", subject="person", object="place", wikidata="P27"),
        Relation("rival", "Who competes with {x}?", symmetric=True),
        Relation("supplies", "Who does {x} supply?", inverse="buys_from"),
        Relation("buys_from", "Who does {x} buy from?"),
        Relation("school", ["Where did {x} study?", "Which school did {x} attend?"], wikidata="P69"),
    ]
)
DEATH = ("Ivo Penn died in Bath.", "Ivo Penn/died/Bath")


def labelled(text, *triples):
    return align("d", text, [Claim(*triple.split("/")) for triple in triples])


def made(kind, *texts):
    """The last text's negatives of one kind, as (question, text)."""
    examples = list(generate([labelled(*text) for text in texts], QUESTIONS, kinds=[kind]))
    earlier = len(list(generate([labelled(*text) for text in texts[:-1]], QUESTIONS, kinds=[kind])))
    return {(example.question, example.text) for example in examples[earlier:] if example.kind == kind}


def test_a_positive_is_the_first_sentence_with_both_ends_and_has_all_its_answers():
    text = labelled(
        "Yale is old. Ada Roe studied at Yale and Oxford. Ada Roe missed Yale. Later Ada Roe attended Bonn.",
        *(f"Ada Roe/school/{school}" for school in ("Oxford", "Yale", "Bonn")),
    )
    examples = list(generate([text], QUESTIONS, kinds=[]))
    assert [(e.text, e.answers, e.starts) for e in examples] == [
        ("Ada Roe studied at Yale and Oxford.", ("Yale", "Oxford"), (19, 28)),
        ("Later Ada Roe attended Bonn.", ("Bonn",), (23,)),
    ]
    assert examples[0].wikidata == "P69"


def test_the_papers_negative_asks_another_of_the_subjects_relations():
    text = "Ada Roe was born in Leeds. Ada Roe studied at Yale."
    negatives = made("paper", (text, "Ada Roe/born/Leeds", "Ada Roe/school/Yale"))
    assert ("Where was Ada Roe born?", "Ada Roe studied at Yale.") in negatives
    assert len(negatives) == 2


@pytest.mark.parametrize(
    ("kind", "texts", "question"),
    [
        (
            "reversed",
            [("Ada Roe is the daughter of Tom Roe.", "Ada Roe/father/Tom Roe")],
            "Who is the father of Tom Roe?",
        ),
        (
            "neighbour",
            [DEATH, ("Ada Roe was born in Leeds.", "Ada Roe/born/Leeds")],
            "Where did Ada Roe die?",
        ),
        (
            "other_subject",
            [
                (
                    "Ada Roe, who married Sam Fox, was born in Leeds.",
                    "Ada Roe/born/Leeds",
                    "Ada Roe/spouse/Sam Fox",
                )
            ],
            "Where was Sam Fox born?",
        ),
    ],
)
def test_a_real_sentence_is_asked_a_question_that_it_does_not_answer(kind, texts, question):
    assert (question, texts[-1][0]) in made(kind, *texts)


@pytest.mark.parametrize(
    ("kind", "marks"),
    [
        ("negated", ["not", "n't", "never", "failed to"]),
        ("planned", ["plans", "hopes", "intends", "may", "would like"]),
        ("cooccurrence", ["Yale"]),
    ],
)
def test_a_written_sentence_keeps_both_names(kind, marks):
    [(_, text)] = made(kind, ("Ada Roe studied at Yale.", "Ada Roe/school/Yale"))
    assert "Ada Roe" in text and "Yale" in text and "Roe studied" not in text
    assert any(mark in text for mark in marks)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("reversed", [("Ada Roe married Sam Fox.", "Ada Roe/spouse/Sam Fox")]),
        ("reversed", [("Acme competes with Bolt.", "Acme/rival/Bolt")]),
        ("reversed", [("Acme and Bolt supply each other.", "Acme/supplies/Bolt", "Acme/buys_from/Bolt")]),
        ("reversed", [("Ada is the daughter of Tom, son of Ned.", "Ada/father/Tom")]),
        ("neighbour", [DEATH, ("Ada Roe was born in Leeds and passed away in York.", "Ada Roe/born/Leeds")]),
        (
            "neighbour",
            [DEATH, ("Ada Roe (Leeds, 1900 – York, 1950).", "Ada Roe/born/Leeds", "Ada Roe/died/York")],
        ),
        (
            "neighbour",
            [("Ivo is of Peru.", "Ivo/citizen/Peru"), ("Ada, a Dane, died in Bath.", "Ada/died/Bath")],
        ),
        ("other_subject", [("Ada and Sam were born in Leeds.", "Ada/born/Leeds", "Ada/x/Sam")]),
        ("other_subject", [("Ada was born in Leeds, where Sam was too.", "Ada/born/Leeds", "Ada/x/Sam")]),
        (
            "other_subject",
            [("Ada, elder to Ned, had Tom for a father.", "Ada/father/Tom", "Ada/brother/Ned")],
        ),
        (
            "paper",
            [
                (
                    "Ada, a Dane, died in Bath. Ada left Denmark.",
                    "Ada/died/Bath",
                    "Ada/citizen/Denmark",
                    "Ada/died/Denmark",
                )
            ],
        ),
        ("negated", [("Ada studied at Yale and loved Yale.", "Ada/school/Yale")]),
        ("negated", [("Ada studied at Yale and graduated there.", "Ada/school/Yale")]),
        ("planned", [("Ada was born in Leeds.", "Ada/born/Leeds")]),
    ],
)
def test_no_negative_is_made_that_could_be_true(kind, texts):
    assert made(kind, *texts) == set()


def test_complete_labels_allow_a_real_cooccurrence():
    text = labelled("Ada Roe married Sam Fox in Leeds.", "Ada Roe/spouse/Sam Fox", "Sam Fox/x/Leeds")
    entities = tuple(replace(e, type="place" if e.name == "Leeds" else "person") for e in text.entities)
    texts = [labelled(*DEATH), replace(text, entities=entities, complete=True)]
    last = list(generate(texts, QUESTIONS, kinds=["cooccurrence"]))[-1]
    assert (last.question, last.text, last.answers) == ("Where did Ada Roe die?", text.text, ())


def test_the_report_says_why_triples_were_dropped():
    triples = ["Ada/born/Leeds", "Ada/died/York", "Ivo/born/Leeds", "Ada/likes/Leeds"]
    report = Report()
    assert not list(generate([labelled("Ada is here. Leeds is there.", *triples)], QUESTIONS, report=report))
    assert report.without_templates == {"likes": 1}
    assert report.dropped == {
        "the relation has no templates": 1,
        "the text does not name the subject": 1,
        "the text does not name the object": 1,
        "no one sentence states it": 1,
    }


def test_the_seed_decides_and_the_stream_is_lazy():
    def endless():
        while True:
            yield labelled("Ada Roe studied at Yale.", "Ada Roe/school/Yale")

    def first(seed):
        return [
            example for _, example in zip(range(40), generate(endless(), QUESTIONS, seed=seed), strict=False)
        ]

    assert first(1) == first(1) != first(2)
    assert {example.kind for example in first(1)} <= {"positive", *KINDS}


def test_an_unknown_kind_is_refused():
    with pytest.raises(AskrelError, match="no negative is called 'odd'"):
        next(generate([], QUESTIONS, kinds=["odd"]))


def test_templates_come_from_the_schema_then_the_library_then_the_uw_file(tmp_path):
    (tmp_path / "s.toml").write_text(
        '[relations.school]\nquestions = ["Where did {x} learn?"]\nwikidata = "P69"'
    )
    (tmp_path / "t.tsv").write_text("P19\tplace of birth\tWhence XXX?\nP999999\tmoons\tWhat circles XXX?\n")
    questions = Questions.load(schema=tmp_path / "s.toml", templates=tmp_path / "t.tsv")
    assert questions.find("educated at").name == "school"
    assert "Whence {x}?" not in questions.find("P19").questions
    assert questions.find("Moons").questions == ("What circles {x}?",)
    assert questions.find("no such thing") is None
