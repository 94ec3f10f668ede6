"""Zero-shot relation extraction by reading comprehension."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from askrel.errors import AskrelError
from askrel.records import Document, Evidence, Example, Fact, Span

if TYPE_CHECKING:
    from askrel.extract.classifier import Classifier, TrainedClassifier
    from askrel.extract.extractor import Extractor
    from askrel.extract.knowledge import KnowledgeBase
    from askrel.querify.schema import Relation, Schema
    from askrel.rcmodel.reader import Reader

# Imported on first use, so that `import askrel` and `askrel --help` load no model library.
_HOMES = {
    "Classifier": "askrel.extract.classifier",
    "TrainedClassifier": "askrel.extract.classifier",
    "Extractor": "askrel.extract.extractor",
    "KnowledgeBase": "askrel.extract.knowledge",
    "Reader": "askrel.rcmodel.reader",
    "Relation": "askrel.querify.schema",
    "Schema": "askrel.querify.schema",
}

__all__ = [
    "AskrelError",
    "Classifier",
    "Document",
    "Evidence",
    "Example",
    "Extractor",
    "Fact",
    "KnowledgeBase",
    "Reader",
    "Relation",
    "Schema",
    "Span",
    "TrainedClassifier",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'askrel' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
