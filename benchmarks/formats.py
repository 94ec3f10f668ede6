"""Time each input format and each export at two sizes, ten times apart: python -m benchmarks.formats"""

import csv
import json
import tempfile
import time
from pathlib import Path

import docx
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
from fpdf import FPDF

from askrel.extract.inputs import read_documents
from askrel.extract.language import foreign_language
from askrel.records import Evidence, Fact
from askrel.store.exports import FORMATS, export

SENTENCE = "Person {} founded Firm {} in Leeds, and she ran it until the spring of 1985."
TIMES = (1, 10)


def write_inputs(folder, count):
    """The same sentences as a paragraph or a row each, in every format."""
    texts = [SENTENCE.format(number, number % 997) for number in range(count)]
    table = [("id", "text"), *enumerate(texts)]
    (folder / "a.txt").write_text("\n\n".join(texts))
    (folder / "a.html").write_text("".join(f"<p>{text}</p>" for text in texts))
    (folder / "a.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    with (folder / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows(table)
    pq.write_table(pa.table({"text": texts}), folder / "a.parquet")
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    book.save(folder / "a.xlsx")
    word = docx.Document()
    last = word.add_paragraph()
    pdf = FPDF()
    pdf.set_font("Times")
    for number, text in enumerate(texts):
        last.insert_paragraph_before(text)
        if number % 50 == 0:
            pdf.add_page()
        pdf.text(20, 20 + 5 * (number % 50), text)
    word.save(folder / "a.docx")
    pdf.output(folder / "a.pdf")


def facts(count):
    for number in range(count):
        subject, firm = f"Person {number // 3}", f"Firm {number % 997}"
        sentence, document = SENTENCE.format(number // 3, number % 997), f"report-{number // 10}.pdf"
        start = sentence.index(firm)
        evidence = Evidence(document, sentence, 0, "Which?", 0, len(subject), start, start + len(firm), 0.9)
        yield Fact(
            document, subject, f"relation_{number % 12}", firm, 0.9, (evidence,), "person", "organization"
        )


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def read(path):
    return sum(len(document.text) for document in read_documents([path]))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(times)) for times in TIMES]
        for times, folder in zip(TIMES, folders, strict=True):
            folder.mkdir()
            write_inputs(folder, 2000 * times)
        print("Seconds to read 2,000 and 20,000 sentences (a PDF has 50 on a page)")
        for path in sorted(folders[0].iterdir()):
            read(path)  # Imports the format's library.
            print(f"{path.suffix:10}", *(f"{seconds(read, folder / path.name):7.3f}" for folder in folders))
        page = SENTENCE * 40
        foreign_language(page)
        print(f"Language of a page: {seconds(lambda: [foreign_language(page) for _ in range(1000)]):.2f} ms")
        print("Seconds to export 5,000 and 50,000 facts")
        for name in FORMATS:
            taken = (seconds(export, facts(5000 * times), name, Path(scratch, name)) for times in TIMES)
            print(f"{name:10}", *(f"{time:7.3f}" for time in taken))


if __name__ == "__main__":
    main()
