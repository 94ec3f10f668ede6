import csv
import json
import os
import shutil
import subprocess
from dataclasses import replace

import lxml.html
import networkx
import openpyxl
import pyarrow.parquet as pq
import pytest
import rdflib
from rdflib import RDF, RDFS, Literal, URIRef

from askrel.errors import AskrelError
from askrel.records import Evidence, Fact
from askrel.store.exports import FORMATS, export, format_for, workbook

ODD = '=Zoë "😀" <b>&\\ </script><!-- {script}'


def evidence(document, sentence, subject, target, score=0.9, page=None):
    places = [10 + sentence.index(name) + step for name in (subject, target) for step in (0, len(name))]
    return Evidence(document, sentence, 10, "Which?", *places, score, page)


FACTS = [
    Fact(
        "a.pdf",
        "Ada\nLovelace",
        "born_in",
        "London",
        0.987654,
        (
            evidence("a.pdf", "😀 Ada\nLovelace was born in London.", "Ada\nLovelace", "London", page=2),
            evidence("b.txt", "London saw Ada's\u2028birth.\x0c", "Ada", "London", 0.6),
        ),
        "person",
        "place",
        meta={"year": 1843},
    ),
    Fact("a.pdf", "Ada Lovelace", "born_in", "Paris", 0.5, (), "person", "place", conflict=True),
    Fact("a.pdf", "Ada Lovelace", "born on", "10 Dec 1815", 0.8, (), "person", "date", "1815-12-10"),
    Fact(
        "c", ODD, "owes", "-5", 0.7, (evidence("c", f"{ODD} owes -5\x01", ODD, "-5"),), None, "number", "-5"
    ),
    Fact(
        "a.pdf",
        "London",
        "home_of",
        "Ada Lovelace",
        0.6,
        (),
        rule="inverse",
        premises=(("Ada", "born_in", "London"),),
    ),
]


@pytest.fixture
def written(tmp_path):
    def write(format, facts=FACTS):
        path = tmp_path / f"facts.{format}"
        export(iter(facts), format, path)
        return path

    return write


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_jsonl_has_a_line_per_fact_and_document(written):
    first, second, *others = map(json.loads, written("jsonl").read_text("utf-8").splitlines())
    assert list(first.items())[:5] == [
        *(("document", "a.pdf"), ("subject", "Ada Lovelace"), ("relation", "born_in")),
        *(("object", "London"), ("score", 0.9877)),
    ]
    assert list(first)[5:] == ["evidence", "subject_type", "object_type", "meta"]
    assert [Evidence(**piece) for piece in first["evidence"] + second["evidence"]] == list(FACTS[0].evidence)
    assert (second["document"], "meta" in second) == ("b.txt", False)
    assert len(others) == 4
    assert (others[-1]["rule"], others[-1]["premises"]) == ("inverse", [["Ada", "born_in", "London"]])


def test_csv_has_a_row_per_fact_and_no_formula(written):
    first, conflict, _, odd, derived = rows(written("csv"))
    assert (first["sentence"], first["page"]) == ("😀 Ada Lovelace was born in London.", "2")
    assert (first["documents"], json.loads(first["meta"])) == ("a.pdf; b.txt", {"year": 1843})
    assert (first["conflict"], conflict["conflict"]) == ("false", "true")
    assert (odd["subject"], odd["object"]) == (f"'{ODD}", "-5")
    assert (derived["rule"], derived["premises"]) == ("inverse", "Ada | born_in | London")


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " \t=1"])
@pytest.mark.parametrize("format", ["csv", "wide"])
def test_formulas_stay_text(written, format, name):
    [row] = rows(written(format, [replace(FACTS[1], subject=name)]))
    assert row["subject"] == f"'{name.strip()}"


def test_wide(written):
    table = {row.pop("subject"): row for row in rows(written("wide", FACTS[::-1]))}
    assert len(table) == 3
    assert table["Ada Lovelace"] == {
        "born on": "10 Dec 1815",
        "born_in": "London; Paris",
        "home_of": "",
        "owes": "",
    }


def test_xlsx_keeps_text_as_text(written, monkeypatch):
    header, *found = openpyxl.load_workbook(written("xlsx")).active
    cells = [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in found]
    assert [cells[0][name].value for name in ("subject", "score", "verdict")] == [
        "Ada Lovelace",
        0.9877,
        None,
    ]
    assert [(cells[3][end].value, cells[3][end].data_type) for end in ("subject", "object")] == [
        (ODD, "s"),
        ("-5", "s"),
    ]
    monkeypatch.setattr(workbook, "MAX_FACTS", 4)
    with pytest.raises(AskrelError, match="A sheet holds 4 facts"):
        written("xlsx")


def test_parquet(written):
    table = pq.read_table(written("parquet")).to_pylist()
    assert [Evidence(**piece) for piece in table[0]["evidence"]] == list(FACTS[0].evidence)
    assert [row["conflict"] for row in table] == [False, True, False, False, False]
    assert (table[3]["subject"], table[4]["premises"]) == (ODD, [["Ada", "born_in", "London"]])


def test_turtle(written):
    graph = rdflib.Graph().parse(written("turtle"), format="turtle")
    terms = rdflib.Namespace("urn:askrel:v1:")
    ada, london, odd = (
        graph.value(None, RDFS.label, Literal(name)) for name in ("Ada Lovelace", "London", ODD)
    )
    assert (ada, URIRef("urn:askrel:relation:born_in"), london) in graph
    assert (ada, RDF.type, URIRef("urn:askrel:type:person")) in graph
    assert (ada, None, Literal("1815-12-10", datatype=rdflib.XSD.date)) in graph
    assert (odd, None, Literal(-5)) in graph
    stated, derived = graph.value(None, RDF.object, london), graph.value(None, RDF.subject, london)
    assert float(graph.value(stated, terms.score)) == 0.9877
    sentences = set(map(str, graph.objects(stated, terms.evidence / terms.sentence)))
    assert sentences == {piece.sentence for piece in FACTS[0].evidence}
    assert list(graph.objects(derived, terms.premise / terms.relation)) == [Literal("born_in")]


def test_graphml(written):
    graph = networkx.read_graphml(written("graphml"), force_multigraph=True)
    assert (len(graph), graph.size(), graph.is_directed()) == (6, 5, True)
    assert graph.nodes["London"] == {"label": "London", "type": "place"}
    [edge] = graph["Ada Lovelace"]["London"].values()
    assert (edge["relation"], edge["score"], edge["page"], edge["conflict"]) == ("born_in", 0.9877, 2, False)
    assert graph.has_edge(ODD, "-5")


def test_neo4j(written):
    folder = written("neo4j")
    nodes = {row["name:ID"]: row[":LABEL"] for row in rows(folder / "nodes.csv")}
    edges = rows(folder / "relationships.csv")
    assert (nodes["Ada Lovelace"], nodes[ODD]) == ("Entity;Person", "Entity")
    assert {edge[end] for edge in edges for end in (":START_ID", ":END_ID")} == set(nodes)
    assert [edge[":TYPE"] for edge in edges] == [fact.relation for fact in FACTS]
    with pytest.raises(AskrelError, match="folder"):
        export(FACTS, "neo4j", None)


def test_html_holds_text_as_data_and_loads_nothing(written):
    page = lxml.html.parse(written("html")).getroot()
    facts = json.loads(page.get_element_by_id("facts").text)
    assert facts[3]["subject"] == ODD
    assert facts[0]["evidence"][0]["parts"] == [
        *(["😀 ", ""], ["Ada\nLovelace", "subject"], [" was born in ", ""], ["London", "object"], [".", ""]),
    ]
    assert not page.xpath("//*[@src or @href]")


def browse(path):
    """The page after chromium has run its scripts."""
    if not shutil.which("chromium"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium")
    options = ["--headless", "--no-sandbox", "--disable-background-networking", "--virtual-time-budget=2000"]
    command = ["chromium", *options, f"--user-data-dir={path.parent}/profile", "--dump-dom", path.as_uri()]
    return lxml.html.fromstring(subprocess.run(command, capture_output=True, check=True, timeout=120).stdout)


@pytest.mark.parametrize(
    ("action", "subjects"),
    [
        (
            "$('search').value = 'ZOE owes'; $('search').dispatchEvent(new Event('input', {bubbles: true}))",
            [ODD],
        ),
        (
            "[...document.querySelectorAll('.name')].find(b => b.textContent == 'Paris').click()",
            ["Ada Lovelace"],
        ),
    ],
    ids=["search", "select"],
)
def test_html_filters(written, action, subjects):
    path = written("html")
    # The page's policy would refuse the script that plays the user.
    page = path.read_text("utf-8").replace("Content-Security-Policy", "")
    path.write_text(f"{page}<script>{action}</script>", "utf-8")
    assert [claim[0].text for claim in browse(path).find_class("claim")] == subjects


def test_html_in_a_browser(written):
    page = browse(written("html"))
    assert [mark.text for mark in page.xpath("//mark")] == ["Ada\nLovelace", "London", ODD, "-5"]
    assert len(page.find_class("node")) == 6
    assert "Rule: inverse. From: Ada → born in → London" in page.get_element_by_id("list").text_content()


@pytest.mark.parametrize("format", FORMATS)
def test_no_facts_is_a_file_and_a_failure_keeps_the_old_one(written, format):
    def failing():
        yield FACTS[0]
        raise AskrelError("stopped")

    def content(path):
        return {file.name: file.read_bytes() for file in path.parent.rglob("*") if file.is_file()}

    path = written(format, [])
    before = content(path)
    with pytest.raises(AskrelError, match="stopped"):
        written(format, failing())
    assert before
    assert content(path) == before


def test_stdout_and_format_names(capsys):
    export(FACTS[1:2], "jsonl", None)
    assert json.loads(capsys.readouterr().out)["object"] == "Paris"
    assert [format_for(name) for name in ("a.TTL", "a.xlsx", "a", "a.txt")] == [
        "turtle",
        "xlsx",
        "jsonl",
        "jsonl",
    ]
    with pytest.raises(AskrelError, match=r"does not export \.gexf"):
        format_for("a.gexf")
    with pytest.raises(AskrelError, match="Choose from jsonl, csv"):
        export([], "xml", None)
