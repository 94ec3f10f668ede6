from askrel import Document, Extractor, Schema, frames_of
from askrel.extract.parallel import ParallelExtractor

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


def test_frames_come_through_workers_and_a_store_and_can_be_rejected(base, reader):
    schema = Schema.loads('[frames.sale]\ntriggers = ["sold"]\nroles = {seller = "Who {x} something?"}')
    documents = [Document(name, f"{name} sold a car.") for name in ("Ann Lee", "Bo Chan")]
    update = base.add(documents, ParallelExtractor(schema, workers=2))
    frames = list(frames_of(base.facts_of(update)))
    assert [frame.roles["seller"][0].text for frame in frames] == ["Ann Lee", "Bo Chan"]
    assert base.add(documents, Extractor(schema, reader)).read == 0
    (event,) = base.facts(object="Ann Lee")
    base.reject(event.subject, "sale", "sold")
    assert list(frames_of(base.facts())) == list(frames_of(base.facts_of(update))) == frames[1:]
