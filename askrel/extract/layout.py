"""A document as extraction sees it: sentences, entities, and the passages about each subject."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from askrel.extract.entities import Entity, MentionIndex, gather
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

    @classmethod
    def of(cls, documents: Sequence[Document], scout: Scout, names: NameList | None) -> Iterator["Layout"]:
        """The scout starts on all the documents at once."""
        texts = [readable(document.text) for document in documents]
        surveys = scout.survey(texts)
        return (cls._one(*each, names) for each in zip(documents, texts, surveys, strict=True))

    @classmethod
    def _one(cls, document: Document, plain: str, survey: Survey, names: NameList | None) -> "Layout":
        text = document.text
        places = sentences(text)
        found = gather(text, tagged(text, survey, places))
        index = MentionIndex(found)
        if document.subjects is not None:
            known = names.spellings if names else {}
            names = NameList({name: known.get(name, ()) for name in document.subjects})
        given = names.locate(text, survey, index) if names else None
        return cls(document, plain, survey, places, found, index, given)

    def passages(self, members: Mapping[str, Sequence[Mention]]) -> Iterator[Passage]:
        """About the given subjects; or else about every name, and the `members` of the schema's own types."""
        subjects = self.given
        if subjects is None:
            subjects = [entity for entity in self.found if entity.type not in VALUES or entity.types - VALUES]
            for name, mentions in members.items():
                own = gather(self.document.text, (replace(m, types=("other",)) for m in mentions))
                subjects += [replace(entity, own_types=frozenset([name])) for entity in own]
        return passages(self.text, self.sentences, subjects, self.index)
