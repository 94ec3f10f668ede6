"""Facts as a property graph, with a node per name and an edge per fact: GraphML, and Neo4j's import files."""

import csv
import re
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from askrel.files import replacing
from askrel.records import Fact
from askrel.store.exports.rows import flatten, xml_text
from askrel.text import collapse

_EDGE_TYPES = {
    "relation": "string",
    "score": "double",
    "document": "string",
    "page": "int",
    "sentence": "string",
    "question": "string",
    "value": "string",
    "conflict": "boolean",
    "rule": "string",
    "premises": "string",
    "evidence_count": "int",
    "documents": "string",
    "meta": "string",
}

_Nodes = dict[str, str | None]
"""Each name's type."""


def _edges(facts: Iterable[Fact], nodes: _Nodes) -> Iterator[dict[str, Any]]:
    """Each fact's cells; its two ends are noted in `nodes` on the way."""
    for cells in map(flatten, facts):
        for role in ("subject", "object"):
            nodes[cells[role]] = nodes.get(cells[role]) or cells.get(f"{role}_type")
        yield cells


def write_graphml(facts: Iterable[Fact], path: Path | None) -> None:
    nodes: _Nodes = {}
    keys = [("node", "label", "string"), ("node", "type", "string")]
    keys += [("edge", name, kind) for name, kind in _EDGE_TYPES.items()]
    with replacing(path) as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, name, kind in keys:
            file.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
        # Some readers want every node before the first edge, so the edges wait on disk.
        with TemporaryFile("w+", encoding="utf-8") as edges:
            for number, cells in enumerate(_edges(facts, nodes)):
                ends = f'source="{_xml(cells["subject"])}" target="{_xml(cells["object"])}"'
                data = _data({name: cells.get(name) for name in _EDGE_TYPES})
                edges.write(f'<edge id="e{number}" {ends}>{data}</edge>\n')
            file.write('<graph edgedefault="directed">\n')
            for name, node_type in nodes.items():
                file.write(f'<node id="{_xml(name)}">{_data({"label": name, "type": node_type})}</node>\n')
            edges.seek(0)
            file.writelines(edges)
        file.write("</graph>\n</graphml>\n")


def _data(values: dict[str, Any]) -> str:
    return "".join(
        f'<data key="{key}">{_xml(value)}</data>' for key, value in values.items() if value is not None
    )


def _xml(value: object) -> str:
    return escape(xml_text(str(value)))


def write_neo4j(facts: Iterable[Fact], path: Path | None) -> None:
    """`nodes.csv` and `relationships.csv` in the folder `path`, for `neo4j-admin database import`."""
    assert path is not None
    path.mkdir(parents=True, exist_ok=True)
    nodes: _Nodes = {}
    properties = {name: kind for name, kind in _EDGE_TYPES.items() if name != "relation"}
    with replacing(path / "nodes.csv") as node_file, replacing(path / "relationships.csv") as edge_file:
        edges = csv.writer(edge_file, lineterminator="\n")
        edges.writerow(
            [":START_ID", ":END_ID", ":TYPE", *(f"{name}:{kind}" for name, kind in properties.items())]
        )
        for cells in _edges(facts, nodes):
            # The importer refuses a cell of several lines by default.
            edges.writerow(
                collapse(str(cells.get(name, ""))) for name in ("subject", "object", "relation", *properties)
            )
        writer = csv.writer(node_file, lineterminator="\n")
        writer.writerow(["name:ID", "type", ":LABEL"])
        for name, kind in nodes.items():
            label = re.sub(r"[\W_]+", "", (kind or "").title())
            writer.writerow([name, kind, f"Entity;{label}" if label else "Entity"])
