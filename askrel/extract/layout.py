"""A document as extraction sees it: sentences, entities, and the passages about each subject."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from askrel.extract.antecedents import with_antecedents
from askrel.extract.entities import Entity, MentionIndex, gather
from askrel.extract.fields import with_fields
from askrel.extract.language import foreign_sentences
from askrel.extract.mentions import VALUES, Mention, tagged
from askrel.extract.passages import Passage, Place, passages
from askrel.extract.readable import readable
from askrel.extract.scout import Scout, Survey
from askrel.extract.subjects import NameList
from askrel.records import Document
from askrel.text import sentences


@dataclass(frozen=True, slots=True)
class Layout:
    document: Document
    text: str
    """The document's text, made `readable`."""
    survey: Survey
    sentences: list[Place]
    found: list[Entity]
    """Everything that the scout found, dates and numbers included."""
    index: MentionIndex
    given: list[Entity] | None
    """The user's subjects that the document mentions; None if the user named none."""
    foreign: frozenset[Place]
    """The sentences that the scout did not see, since it reads only English."""

    @classmethod
    def of(
        cls, documents: Sequence[Document], scout: Scout, names: NameList | None, *, english: bool = True
    ) -> Iterator["Layout"]:
        """The scout starts on all the documents at once. With `english`, all are taken to be English."""
        texts = [readable(document.text) for document in documents]
        foreign = [[] if english else foreign_sentences(each.text) for each in documents]
        surveys = scout.survey(list(map(_without, texts, foreign)))
        return (cls._one(*each, names) for each in zip(documents, texts, surveys, foreign, strict=True))

    @classmethod
    def _one(
        cls, document: Document, plain: str, survey: Survey, foreign: list[Place], names: NameList | None
    ) -> "Layout":
        text = document.text
        places = sentences(text)
        found = gather(text, tagged(text, survey, places))
        index = MentionIndex(found)
        if document.subjects is not None:
            known = names.spellings if names else {}
            names = NameList({name: known.get(name, ()) for name in document.subjects})
        given = names.locate(text, survey, index) if names else None
        return cls(document, plain, survey, places, found, index, given, frozenset(foreign))

    def is_foreign(self, passage: Passage) -> bool:
        """Whether the scout missed some of the passage, and so cannot judge it."""
        around = (bisect_right(self.sentences, (end, 0)) - 1 for _, end in passage.parts)
        return bool(self.foreign) and any(self.sentences[index] in self.foreign for index in around)

    def passages(self, members: Mapping[str, Sequence[Mention]]) -> Iterator[Passage]:
        """About the given subjects; or else about every name, and the `members` of the schema's own types."""
        subjects = self.given
        if subjects is None:
            subjects = [entity for entity in self.found if entity.type not in VALUES or entity.types - VALUES]
            for name, mentions in members.items():
                own = gather(self.document.text, (replace(m, types=("other",)) for m in mentions))
                subjects += [replace(entity, own_types=frozenset([name])) for entity in own]
        about = passages(self.text, self.sentences, subjects, self.index, self.foreign)
        about = with_fields(about, self.text, subjects, self.index)
        return with_antecedents(about, self.text, self.sentences, self.index)


def _without(text: str, places: Sequence[Place]) -> str:
    """The text with spaces in these places."""
    pieces, done = [], 0
    for start, end in places:
        pieces += [text[done:start], " " * (end - start)]
        done = end
    return "".join(pieces) + text[done:]
