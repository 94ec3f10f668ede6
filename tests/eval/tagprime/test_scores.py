import pytest

from askrel import Frame, Span
from askrel.eval.tagprime.scores import tallies
from askrel.eval.tagprime.zero_shot import schema_of
from askrel.records import Framed

JO, AL, ED = (Span(name, 3 * n, 3 * n + 2, 1.0) for n, name in enumerate(["Jo", "Al", "Ed"]))
GOLD = Framed("Jo Al Ed", (Frame("Peop", JO, {"Kill": (AL,)}), Frame("Peop", AL)))


@pytest.mark.parametrize(
    ("frames", "right"),
    [
        (GOLD.frames, "Slot-I Slot-C Arg-I Arg-C Rel Rel+"),
        ((GOLD.frames[0], Frame("Org", AL)), "Slot-I Slot-C Arg-I Arg-C Rel"),
        ((Frame("Peop", ED, {"Kill": (AL,)}),), "Slot-I Slot-C Arg-I Arg-C"),
        ((Frame("Peop", JO, {"Know": (AL,)}),), "Slot-I Arg-I"),
        ((Frame("Org", JO, {"Kill": (AL,)}),), "Slot-I Slot-C Rel"),
        ((Frame("Peop", JO, {"Kill": (Span("Al Ed", 3, 8, 1.0),)}),), ""),
    ],
)
def test_what_each_measure_requires(frames, right):
    found = tallies([GOLD], [Framed(GOLD.text, frames)])
    assert [name for name, tally in found.items() if tally.right and "Tri" not in name] == right.split()


def test_the_zero_shot_schemas_load():
    assert [len(schema_of(corpus).frames) for corpus in ("mtop", "phee", "conll04")] == [16, 2, 0]
