import random

import pytest
from fpdf import FPDF
from PIL import Image

from askrel.errors import AskrelError, raise_error
from askrel.extract.inputs.pdf import read_pdf
from askrel.text import collapse


class Report(FPDF):
    def header(self):
        self.set_font("Times", size=11)
        self.text(10, 8, "Annual review")

    def footer(self):
        self.text(90, self.h - 6, f"Acme, sheet {self.page_no() + 4}")


def read(pdf, tmp_path, on_error=raise_error):
    pdf.output(tmp_path / "a.pdf")
    return read_pdf(tmp_path / "a.pdf", on_error)


def typed(*pages):
    pdf = FPDF()
    pdf.set_font("Helvetica", size=12)
    for lines in pages:
        pdf.add_page()
        for number, line in enumerate(lines):
            pdf.text(20, 40 + 5 * number, line)
    return pdf


@pytest.mark.parametrize(("seed", "columns", "spacing"), [(0, 1, 1.2), (1, 2, 1.2), (2, 1, 2), (3, 2, 1.4)])
def test_paragraphs_survive_wrapping_columns_pages_and_running_heads(tmp_path, seed, columns, spacing):
    choose = random.Random(seed)
    words = ["Ada", "founded", "the", "Northern", "Engine", "Company", "in", "1843", "and", "moved", "Leeds"]
    paragraphs = [f"Then {' '.join(choose.choices(words, k=choose.randint(20, 120)))}." for _ in range(30)]
    pdf = Report()
    pdf.set_margins(10, 25)
    pdf.add_page()
    with pdf.text_columns(ncols=columns, line_height=spacing) as flow:
        for paragraph in paragraphs:
            with flow.paragraph(bottom_margin=4 * spacing) as block:
                block.write(paragraph)
    document = read(pdf, tmp_path)
    assert len(document.page_starts) == pdf.pages_count > 1
    blocks = [collapse(block) for block in document.text.split("\n\n")]
    assert collapse(document.text) == " ".join(["Annual review", "Acme, sheet 5", *paragraphs])
    assert all(block.endswith(".") for block in blocks[2:])
    assert len(blocks) >= len(paragraphs) + 1


def test_a_sentence_crosses_a_page(tmp_path):
    pdf = typed(["Early life", "Ada Lovelace, who wrote programs, was born in"], ["London in 1815."], [])
    pdf.set_title("Ada")
    pdf.page = 1
    pdf.text(100, 285, "- 1 -")
    document = read(pdf, tmp_path)
    assert document.text == "Early life\n\nAda Lovelace, who wrote programs, was born in\nLondon in 1815."
    assert document.page_starts == (0, document.text.index("London"), len(document.text))
    assert document.title == "Ada"


def test_words_broken_at_a_line_end(tmp_path):
    lines = [
        "A well-known firm, the inter-",
        "national arm of old Rolls-",
        "Royce, is just as well-",
        "known here.",
    ]
    expected = "A well-known firm, the international arm of old Rolls-Royce, is just as well-known here."
    assert read(typed(lines), tmp_path).text == expected


def test_pages_that_are_alike_lose_nothing(tmp_path):
    pages = [
        [f"Ann Lee was born in {year}.", "", "She lives in Leeds.", "", "She sings."] for year in (1990, 1991)
    ]
    assert read(typed(*pages), tmp_path).text.split() == " ".join(pages[0] + pages[1]).split()


def test_scanned_pages_are_reported(tmp_path):
    pdf = typed(["Ada was born in London."], ["Scanned by a copier"])
    pdf.image(Image.new("L", (20, 28)), 0, 0, 210, 297)
    errors = []
    assert read(pdf, tmp_path, errors.append).text.startswith("Ada was born in London.")
    assert "a.pdf, page 2: scanned" in str(*errors)
    pdf = typed([])
    pdf.image(Image.new("L", (20, 28)), 0, 0, 210, 297)
    with pytest.raises(AskrelError, match="looks scanned"):
        read(pdf, tmp_path)


def test_an_encrypted_file_is_reported(tmp_path):
    pdf = typed(["Secret."])
    pdf.set_encryption(owner_password="a", user_password="b")
    with pytest.raises(AskrelError, match="without a password"):
        read(pdf, tmp_path)
