"""Users' files and folders as documents. A format's library is imported when that format is met."""

from askrel.extract.inputs.documents import read_documents
from askrel.extract.inputs.names import read_names

__all__ = ["read_documents", "read_names"]
