import os
import sys
from pathlib import Path

import pytest

from askrel import KnowledgeBase

sys.path.insert(0, str(Path(__file__).parent))


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Tests run in their own folder, and the processes that they start can import `scripted`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)


@pytest.fixture
def base():
    return KnowledgeBase("kb.db")
