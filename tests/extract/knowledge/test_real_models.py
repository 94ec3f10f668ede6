from askrel import Document, Extractor, Schema

TEXTS = [
    "Cold Harbour is a 1999 film directed by Oona Pratt. It stars Jon Moss.",
    "Ida Lund wrote the novel Paper Boats, which was filmed by Lev Orlov.",
]
RELATIONS = ["director", "author", "cast_member", "creator"]


def scored(facts):
    return {(fact.subject, fact.relation, fact.object): fact.score for fact in facts}


def test_relations_added_one_by_one_compete_as_they_do_in_one_run(base, reader):
    documents = [Document(str(number), text) for number, text in enumerate(TEXTS)]
    whole = Extractor(Schema.builtin(*RELATIONS), reader, threshold=0.05)
    apart = {}
    for name in RELATIONS:
        one = Extractor(Schema.builtin(name), reader, threshold=0.05, scout=whole.scout)
        base.add(documents, one)
        apart |= scored(one.stream(documents))
    together = scored(whole.stream(documents))
    assert together != apart
    assert scored(base.facts()) == together == scored(base.facts_of(base.add(documents, whole)))
