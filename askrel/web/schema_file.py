"""The one schema file that the workbench may write."""

import hashlib
from pathlib import Path
from threading import Lock

from askrel.authoring.add import load_if_written, write_schema
from askrel.errors import AskrelError
from askrel.querify.schema import Schema


class SchemaFile:
    """It need not exist yet."""

    def __init__(self, path: Path) -> None:
        if path.is_dir() or not path.parent.is_dir():
            cause = "this is a folder" if path.is_dir() else "no such folder"
            raise AskrelError(f"{path}: {cause}. Name a schema file, which need not exist yet.")
        self.path = path.absolute()
        self._lock = Lock()

    def load(self) -> tuple[Schema | None, str]:
        """The schema, and the revision that `save` asks for."""
        with self._lock:
            revision = self._revision()
            return load_if_written(self.path), revision

    def save(self, schema: Schema, revision: str) -> str:
        """Write over the revision that was loaded and no other. Gives the new one."""
        with self._lock:
            if revision != self._revision():
                raise AskrelError(
                    f"{self.path.name} has changed since this page loaded it, so it was not written."
                    " Download your version, then reload the page."
                )
            write_schema(self.path, schema)
            return self._revision()

    def _revision(self) -> str:
        return hashlib.sha256(self.path.read_bytes() if self.path.exists() else b"").hexdigest()
