"""Zero-shot relation extraction by reading comprehension."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from askrel.errors import AskrelError
from askrel.records import Bag, Document, Evidence, Example, Fact, Frame, Span

if TYPE_CHECKING:
    from askrel.extract.bags.scorer import BagScorer
    from askrel.extract.classifier import Classifier, TrainedClassifier
    from askrel.extract.extractor import Extractor
    from askrel.extract.inputs import read_documents
    from askrel.extract.knowledge import KnowledgeBase
    from askrel.querify.schema import FrameType, Relation, Schema
    from askrel.rcmodel.reader import Reader
    from askrel.rcmodel.tagger import Tagger
    from askrel.relate.relater import Relater
    from askrel.store.frames import frames_of

# Imported on first use, so that `import askrel` and `askrel --help` load no model library.
_HOMES = {
    "BagScorer": "askrel.extract.bags.scorer",
    "Classifier": "askrel.extract.classifier",
    "TrainedClassifier": "askrel.extract.classifier",
    "Extractor": "askrel.extract.extractor",
    "FrameType": "askrel.querify.schema",
    "KnowledgeBase": "askrel.extract.knowledge",
    "Reader": "askrel.rcmodel.reader",
    "Relater": "askrel.relate.relater",
    "Relation": "askrel.querify.schema",
    "Schema": "askrel.querify.schema",
    "Tagger": "askrel.rcmodel.tagger",
    "frames_of": "askrel.store.frames",
    "read_documents": "askrel.extract.inputs",
}

__all__ = [
    "AskrelError",
    "Bag",
    "BagScorer",
    "Classifier",
    "Document",
    "Evidence",
    "Example",
    "Extractor",
    "Fact",
    "Frame",
    "FrameType",
    "KnowledgeBase",
    "Reader",
    "Relater",
    "Relation",
    "Schema",
    "Span",
    "Tagger",
    "TrainedClassifier",
    "frames_of",
    "read_documents",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'askrel' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
