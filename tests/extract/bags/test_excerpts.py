import random

from askrel import Bag
from askrel.extract.bags.excerpts import excerpts, labelled_pairs


def read(subject, object, *texts):
    return [each.pair.text for each in excerpts(Bag(subject, object, texts))]


def test_only_the_two_names_sentences_are_read():
    text = "It rained. Ada Byron wrote. The war went on. She died in London. Years passed."
    assert read("Ada Byron", "London", text) == ["Ada Byron wrote. She died in London."]


def test_a_mention_in_the_objects_own_sentence_comes_first():
    text = "Ada wrote. Born in London, Ada travelled."
    assert read("Ada", "London", text) == ["Born in London, Ada travelled."]


def test_a_surname_or_another_case_will_do_but_a_missing_name_will_not():
    texts = "Byron left LONDON.", "Somebody left London.", "Ada Byron left Londonderry."
    assert read("Ada Byron", "London", *texts) == ["Byron left LONDON."]


def test_names_pages_apart_are_no_pair():
    assert read("Ada", "London", "Ada wrote. " + "It rained. " * 500 + "London grew.") == []


def test_a_name_inside_the_other_is_no_mention():
    assert read("Andrew of Perugia", "Perugia", "Andrew of Perugia sailed.") == []
    assert read("Henry Ford", "Ford Motor Company", "Ford Motor Company grew.") == []
    [found] = excerpts(Bag("Henry Ford", "Ford", ("Henry Ford founded Ford.",)))
    assert (found.subject, found.object) == ((0, 10), (19, 23))


def test_offsets_hold_in_any_text():
    rng = random.Random(0)
    pieces = ["Zoë Ray", "St. Ives", "went.", "The", "😀", "far" * 90, "\n\n", "and", "home. ", "(so)"]
    count = 0
    for _ in range(200):
        texts = tuple(" ".join(rng.choices(pieces, k=rng.randrange(30))) for _ in range(2))
        for each in excerpts(Bag("Zoë Ray", "St. Ives", texts)):
            pair, piece, text = each.pair, each.evidence("", "", 0), texts[each.number - 1]
            assert pair.text[slice(*pair.e1)] == text[piece.subject_start : piece.subject_end] == "Zoë Ray"
            assert pair.text[slice(*pair.e2)] == text[piece.object_start : piece.object_end] == "St. Ives"
            assert text[piece.sentence_start :].startswith(piece.sentence)
            assert len(pair.text) < 820
            count += 1
    assert count > 300


def test_training_pairs_take_their_bags_label():
    labels = frozenset(["born_in"]), frozenset(), None
    bags = [Bag("Ada", "London", ("Ada left London.",), each) for each in labels]
    assert [pair.label for pair in labelled_pairs(bags)] == ["born_in", "Other"]
