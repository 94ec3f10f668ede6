"""The verification step of Levy et al. (2017), with the reader in place of the crowd."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice

from askrel.authoring.add import alike
from askrel.errors import AskrelError, OnProgress
from askrel.eval.metrics import Tally, answer_words, is_right, tally
from askrel.querify.schema import Relation
from askrel.rcmodel.decode import vote
from askrel.rcmodel.reader import FLOOR, Reader
from askrel.records import SUBJECT, Example, Span

BEHIND = 0.15
"""A template whose merit is this far below the best one's is dropped."""

_GRID = [step / 20 for step in range(2, 19)]
_MERIT_AT = (0.15, 0.3, 0.5, 0.7)
_EVIDENCE = 1.0  # How many more hits a threshold must bring for each 0.2 that it lies from the present one.

Ballots = list[list[Span]]
"""The answers about each example, down to the reader's floor."""


class Outcome(StrEnum):
    HIT = "hit"
    PARTIAL = "partial"
    """It shares words with the right answer."""
    FALSE = "false"
    MISS = "miss"
    SILENT = "silent"
    """No answer, where there is none."""


@dataclass(frozen=True)
class Result:
    """What one template, or several voting, made of the examples."""

    answers: list[list[Span]]
    """For each example."""
    outcomes: list[Outcome]
    hits: int
    partial: int
    false_answers: int
    misses: int
    f1: float


@dataclass(frozen=True)
class TemplateCheck(Result):
    template: str
    merit: float
    """F1 over several thresholds, with half a hit for a partial one. Steadier than plain F1."""
    agreement: float | None
    """How often another template gives the same answer, where either gives one; None if that never arises."""
    keep: bool = True
    reason: str = ""
    """Why to drop it."""


@dataclass(frozen=True)
class Report:
    templates: list[TemplateCheck]
    """In the order given."""
    together: Result
    """The vote of all the templates, at the present threshold."""
    advised: Result
    """The vote of those to keep, at the advised threshold."""
    threshold: float
    """The advised threshold: the present one, unless the examples clearly favour another."""

    @property
    def kept(self) -> list[str]:
        return [each.template for each in self.templates if each.keep]


def check(
    reader: Reader,
    templates: Sequence[str],
    examples: Sequence[Example],
    *,
    threshold: float | None = None,
    on_progress: OnProgress | None = None,
) -> Report:
    """Read each example's `text` about its `subject` with each template, and compare with its `answers`."""
    templates = Relation("checked", tuple(templates)).questions
    if not any(example.answers for example in examples):
        raise AskrelError("No example has an answer. Add sentences that state the relation, with answers.")
    threshold = reader.threshold if threshold is None else threshold
    pairs = ((t.replace(SUBJECT, e.subject), e.text) for t in templates for e in examples)
    read = reader.read(pairs, floor=min(FLOOR, threshold))
    ballots: dict[str, Ballots] = {}
    for template in templates:
        ballots[template] = list(islice(read, len(examples)))
        if on_progress:
            on_progress(len(ballots), len(templates))

    results = {template: _result(examples, found, threshold) for template, found in ballots.items()}
    checks = _advise(
        [
            TemplateCheck(
                **vars(result),
                template=template,
                merit=_merit(examples, ballots[template]),
                agreement=_agreement(result, [other for other in results.values() if other is not result]),
            )
            for template, result in results.items()
        ],
        {t: _result(examples, b, _advised_threshold(examples, b, threshold)) for t, b in ballots.items()},
    )

    def voted(voters: Sequence[str]) -> Ballots:
        return [vote([ballots[voter][index] for voter in voters]) for index in range(len(examples))]

    kept = voted([each.template for each in checks if each.keep])
    advised = _advised_threshold(examples, kept, threshold)
    together = _result(examples, voted(templates), threshold)
    return Report(checks, together, _result(examples, kept, advised), advised)


def _texts(spans: Sequence[Span]) -> list[str]:
    return [span.text for span in spans]


def _outcome(example: Example, spans: Sequence[Span]) -> Outcome:
    if not spans:
        return Outcome.MISS if example.answers else Outcome.SILENT
    if is_right(_texts(spans), example.answers):
        return Outcome.HIT
    return Outcome.PARTIAL if answer_words(_texts(spans)) & answer_words(example.answers) else Outcome.FALSE


def _result(examples: Sequence[Example], ballots: Ballots, threshold: float) -> Result:
    answers = [[span for span in spans if span.score >= threshold] for spans in ballots]
    outcomes = list(map(_outcome, examples, answers))
    counts = Counter(outcomes)
    return Result(
        answers,
        outcomes,
        hits=counts[Outcome.HIT],
        partial=counts[Outcome.PARTIAL],
        false_answers=counts[Outcome.FALSE],
        misses=counts[Outcome.MISS],
        f1=tally(examples, map(_texts, answers)).f1,
    )


def _merit(examples: Sequence[Example], ballots: Ballots) -> float:
    gold, halves = sum(bool(example.answers) for example in examples), Tally()
    for threshold in _MERIT_AT:
        result = _result(examples, ballots, threshold)
        halves += Tally(2 * result.hits + result.partial, 2 * sum(map(bool, result.answers)), 2 * gold)
    return halves.f1


def _agreement(result: Result, others: Sequence[Result]) -> float | None:
    same = [
        answer_words(_texts(mine)) == answer_words(_texts(theirs))
        for other in others
        for mine, theirs in zip(result.answers, other.answers, strict=True)
        if mine or theirs
    ]
    return sum(same) / len(same) if same else None


def _advise(checks: Sequence[TemplateCheck], at_best: Mapping[str, Result]) -> list[TemplateCheck]:
    """Each is judged at the threshold that suits it, so that a right but timid template is kept."""
    ranked = sorted(checks, key=lambda each: -each.merit)
    reasons: dict[str, str] = {}
    kept: list[TemplateCheck] = []
    for each in ranked:
        own = at_best[each.template]
        found = own.hits + own.partial
        twin = next(
            (k for k in kept if k.outcomes == each.outcomes and alike(k.template, each.template)), None
        )
        if not found:
            reasons[each.template] = "finds none of the answers"
        elif own.false_answers > found:
            reasons[each.template] = "gives more false answers than right ones"
        elif kept and each.merit < kept[0].merit - BEHIND:
            reasons[each.template] = f"does clearly worse than {kept[0].template!r}"
        elif twin:
            reasons[each.template] = f"only repeats {twin.template!r}"
        else:
            kept.append(each)
    return [
        replace(c, keep=False, reason=reasons[c.template]) if c.template in reasons else c for c in checks
    ]


def _advised_threshold(examples: Sequence[Example], ballots: Ballots, present: float) -> float:
    """The best threshold for F1, held back towards the present one where the examples are few."""
    gold = sum(bool(example.answers) for example in examples)

    def worth(threshold: float) -> float:
        return _result(examples, ballots, threshold).f1 - _EVIDENCE * abs(threshold - present) / 0.2 / (
            2 * gold
        )

    return max([present, *_GRID], key=worth)
