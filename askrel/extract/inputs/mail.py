"""The body of an email, with its subject as the title."""

import email.policy
import logging
from pathlib import Path
from typing import Any

from askrel import files
from askrel.errors import AskrelError
from askrel.extract.inputs.html import visible
from askrel.records import Document
from askrel.text import collapse, encodable

log = logging.getLogger(__name__)


def read_mail(path: str | Path) -> Document:
    name = files.label(path)
    with files.parsing(path, "email"):
        message: Any = email.message_from_bytes(
            files.read_bytes(path, files.MAX_TEXT), policy=email.policy.default
        )
        if (body := message.get_body(("plain", "html"))) is None:
            raise AskrelError(f"{name}: only attachments, and no text. Save them as files.")
        text = body.get_payload(decode=True).decode(body.get_content_charset("utf-8"), "surrogateescape")
        files.check_text(text, name)
        if body.get_content_subtype() == "html":
            text = visible(text, name).text
        meta = {
            key: encodable(collapse(message[key]))
            for key in ("subject", "from", "to", "date")
            if message[key]
        }
        if any(part.is_attachment() for part in message.walk()):
            log.warning(f"{name}: its attachments are not read. Save those with text as files.")
    return Document(name, text, title=meta.pop("subject", None), meta=meta, source=name)
