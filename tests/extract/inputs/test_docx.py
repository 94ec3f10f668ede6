import io

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from askrel.errors import AskrelError
from askrel.extract.inputs.docx import read_docx


def test_paragraphs_tables_changes_boxes_and_notes(tmp_path):
    word = docx.Document()
    word.add_heading("Ada Lovelace", 0)
    paragraph = word.add_paragraph("She was born in ")
    for markup in (
        "<w:del {}><w:r><w:delText>Paris</w:delText></w:r></w:del>",
        "<w:r {}><w:pict><w:txbxContent><w:p><w:r><w:t>Box</w:t></w:r></w:p></w:txbxContent></w:pict></w:r>",
        "<w:ins {}><w:hyperlink><w:r><w:t>London.</w:t></w:r></w:hyperlink></w:ins>",
    ):
        paragraph._p.append(parse_xml(markup.format(nsdecls("w"))))
    left, right = word.add_table(1, 2).rows[0].cells
    left.text, right.text = "Born", "1815"
    word.add_paragraph("")
    word.add_paragraph("The end.")
    note = "<w:footnote><w:p><w:r><w:t>A note.</w:t></w:r></w:p></w:footnote>"
    note = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", note.encode(), word.part.package)
    word.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    word.save(tmp_path / "a.docx")
    document = read_docx(tmp_path / "a.docx")
    assert document.title == "Ada Lovelace"
    assert document.text.split("\n\n") == [
        *("Ada Lovelace", "She was born in London.", "Box", "Born | 1815", "The end.", "A note."),
    ]


def test_a_file_of_pictures_is_reported(tmp_path):
    word, picture = docx.Document(), io.BytesIO()
    Image.new("L", (9, 9)).save(picture, "PNG")
    word.add_picture(picture)
    word.save(tmp_path / "a.docx")
    with pytest.raises(AskrelError, match="only pictures"):
        read_docx(tmp_path / "a.docx")
