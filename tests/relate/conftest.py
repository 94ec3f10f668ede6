import itertools
import re

import pytest

from askrel.data_gen.corpora.harem import Collection


def entity(match):
    id, categories, name, links = match.groups()
    pairs = [link.split() for link in links.split(",")] if links else []
    attributes = f' CATEG="{categories}"' if categories != "-" else ""
    if pairs:
        attributes += f' COREL="{" ".join(p[1] for p in pairs)}" TIPOREL="{" ".join(p[0] for p in pairs)}"'
    return f'<EM ID="{id}"{attributes}>{name}</EM>'


@pytest.fixture
def harem(tmp_path):
    """Writes documents, in which `[a LOCAL Faro: incluido b]` is an entity with its links."""
    numbers = itertools.count()

    def write(*texts):
        bodies = (re.sub(r"\[(\S+) (\S+) ([^]:]+)(?:: ([^]]+))?]", entity, text) for text in texts)
        documents = "\n".join(f'<DOC DOCID="d{n}"><P>{body}</P></DOC>' for n, body in enumerate(bodies))
        path = tmp_path / f"{next(numbers)}.xml"
        path.write_text(f"<colHAREM>{documents}</colHAREM>", "utf-8")
        return path

    return write


@pytest.fixture
def documents(harem):
    return lambda *texts: Collection(harem(*texts)).documents
