"""Facts as one HTML page that needs no network: search, highlighted evidence and a graph."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from askrel.files import replacing
from askrel.records import Fact
from askrel.store.records import fact_to_dict

SHARED = Path(__file__).with_name("shared")
"""The scripts and styles that the workbench uses too."""


def write_html(facts: Iterable[Fact], path: Path | None) -> None:
    page, style = _joined("report.html"), _joined("shared/theme.css", "report.css")
    modules = _joined("shared/elements.js", "shared/graph.js", "report.js")
    script = '"use strict";\n' + re.sub(r"^(?:import .*\n|export )", "", modules, flags=re.M)
    # The page's policy lets this one script run, and nothing load.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    head, tail = page.replace("{digest}", digest).replace("{style}", style).split("{facts}")
    with replacing(path) as file:
        file.write(head)
        for number, fact in enumerate(facts):
            record = fact_to_dict(fact)
            record["evidence"] = [_shown(piece) for piece in record["evidence"]]
            text = json.dumps(record, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
            file.write(f",\n{text}" if number else text)
        file.write(tail.replace("{script}", script))


def _joined(*names: str) -> str:
    return "".join((SHARED.parent / name).read_text("utf-8") for name in names)


def _shown(evidence: dict[str, Any]) -> dict[str, Any]:
    """Evidence with its sentence cut into [text, role] parts, since JavaScript counts offsets differently."""
    sentence, origin = evidence["sentence"], evidence["sentence_start"]
    spans = {
        role: range(evidence[f"{role}_start"] - origin, evidence[f"{role}_end"] - origin)
        for role in ("object", "subject")
    }
    edges = {edge for span in spans.values() for edge in (span.start, span.stop) if 0 < edge < len(sentence)}
    parts = [
        [sentence[start:end], next((role for role, span in spans.items() if start in span), "")]
        for start, end in pairwise([0, *sorted(edges), len(sentence)])
    ]
    return {name: evidence[name] for name in ("document", "page", "question") if name in evidence} | {
        "parts": parts
    }
