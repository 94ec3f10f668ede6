import pytest

from askrel import AskrelError, Example, Span
from askrel.authoring.check import check
from askrel.authoring.examples import load_examples

OWNERS = [
    Example("owner", "", ship, f"The {ship} is owned by {owner} and was built by {builder}.", (owner,))
    for ship, owner, builder in [
        ("Petrel", "Dunmore Shipping", "Alder Yards"),
        ("Skua", "Wexford Freight", "Tarn Works"),
        ("Gannet", "Orrin Lines", "Vigo Marine"),
    ]
] + [Example("owner", "", "Tern", "The Tern sailed at dawn.")]


class Timid:
    """Right, but never sure."""

    threshold = 0.5

    def read(self, pairs, floor):
        for _, text in pairs:
            owner = text.partition("owned by ")[2].partition(" and")[0]
            yield [Span(owner, text.index(owner), text.index(owner) + len(owner), 0.32)] if owner else []


def test_wrong_and_repeated_templates_are_dropped(reader):
    report = check(
        reader, ["Who owns {x}?", "Who built {x}?", "Who owned {x}?", "Who is {x} owned by?"], OWNERS
    )
    owns, built, owned, _ = report.templates
    assert owns.outcomes == ["hit", "hit", "hit", "silent"] and owns.f1 == 1
    assert (built.hits, built.false_answers, built.agreement) == (0, 3, 0)
    assert [span.text for span in built.answers[0]] == ["Alder Yards"]
    assert owns.agreement == pytest.approx(2 / 3)
    assert "repeats" in owned.reason
    assert report.kept == ["Who owns {x}?", "Who is {x} owned by?"]
    assert (report.advised.hits, report.threshold) == (3, reader.threshold)


def test_a_timid_template_is_kept_with_a_lower_threshold():
    report = check(Timid(), ["Who owns {x}?"], OWNERS)
    assert report.kept == ["Who owns {x}?"] and report.templates[0].agreement is None
    assert (report.together.misses, report.threshold, report.advised.hits) == (3, 0.3, 3)


def test_bad_templates_and_examples_are_refused():
    with pytest.raises(AskrelError, match=r"has no \{x\}"):
        check(Timid(), ["Who owns it?"], OWNERS)
    with pytest.raises(AskrelError, match="No example has an answer"):
        check(Timid(), ["Who owns {x}?"], OWNERS[-1:])


def test_examples_pool_their_answers_and_leave_other_relations_out(tmp_path):
    (path := tmp_path / "examples.csv").write_text(
        "Relation;Subject;Text;Answer\n"
        "Owned By;Skua;Ann and Bo own the Skua.;Ann\n"
        ";Skua;Ann and Bo own the Skua.;Bo\n"
        "owned_by;Tern;The Tern sank.;\n"
        "builder;Tern;Cy built the Tern.;Cy\n"
    )
    found = load_examples(path, "owned_by")
    assert [(each.subject, each.answers) for each in found] == [("Skua", ("Ann", "Bo")), ("Tern", ())]


def test_an_answer_that_is_not_in_its_sentence_is_named(tmp_path):
    (path := tmp_path / "examples.csv").write_text("subject,sentence,answer\nTern,The Tern sank.,none\n")
    with pytest.raises(AskrelError, match=r"examples\.csv.* 2: the answer 'none' is not in"):
        load_examples(path, "owner")
