import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from fastapi import FastAPI

from askrel import Document, Extractor, Schema
from askrel.store.records import fact_to_dict
from askrel.web.server import address, listen, make_server
from askrel.web.shapes import FactRecord

TEXT = "😀 Alan Turing studied at Princeton University. Grace Hopper studied at Vassar College."
TOML = '[relations.school]\nquestions = ["Where did {x} study?"]\nsubject = "person"\n'


def triples(response):
    assert response.status_code == 200, response.text
    return [(fact["subject"], fact["relation"], fact["object"]) for fact in response.json()["facts"]]


def test_ask_gives_the_readers_answers_with_offsets_in_code_points(connect, reader):
    question = "Where did Alan Turing study?"
    answers = connect().post("/api/ask", json={"question": question, "text": TEXT}).json()["answers"]
    assert answers == [
        {"text": span.text, "start": span.start, "end": span.end, "score": round(span.score, 4)}
        for span in reader.ask(question, TEXT)
    ]
    assert TEXT[answers[0]["start"] : answers[0]["end"]] == "Princeton University"


@pytest.mark.parametrize("text", ["", "The kettle is on."])
def test_no_answer_is_an_empty_list(connect, text):
    assert connect().post("/api/ask", json={"question": "Where did Turing study?", "text": text}).json() == {
        "answers": []
    }


def test_extract_gives_the_librarys_facts(connect, reader, scout):
    facts = connect().post("/api/extract", json={"text": TEXT, "relations": ["educated_at"]}).json()["facts"]
    expected = Extractor(Schema.builtin("educated_at"), reader, scout=scout).extract(TEXT)
    assert facts == [fact_to_dict(fact) for fact in expected]
    assert len(facts) == 2
    assert all(fact.keys() <= FactRecord.model_fields.keys() for fact in facts)


@pytest.mark.parametrize("schema", [TOML, Schema.loads(TOML).to_dict()], ids=["text", "object"])
def test_schema_and_subjects(connect, schema):
    body = {"text": TEXT, "schema": schema, "subjects": ["Grace Hopper"]}
    assert triples(connect().post("/api/extract", json=body)) == [
        ("Grace Hopper", "school", "Vassar College")
    ]


def test_documents_have_ids_subjects_and_other_columns(connect):
    documents = [TEXT, {"id": 7, "text": TEXT, "subjects": ["Grace Hopper"], "year": 1950}]
    body = {"documents": documents, "schema": TOML, "subjects": ["Alan Turing"]}
    facts = connect().post("/api/extract", json=body).json()["facts"]
    assert [(fact["document"], fact["subject"], fact.get("meta")) for fact in facts] == [
        ("0", "Alan Turing", None),
        ("7", "Grace Hopper", {"year": 1950}),
    ]


def test_threshold_comes_before_the_schemas(connect):
    client, body = connect(), {"text": TEXT, "schema": TOML + "threshold = 1.0"}
    assert not triples(client.post("/api/extract", json=body))
    assert len(triples(client.post("/api/extract", json=body | {"threshold": 0.5}))) == 2


def test_the_served_schema_is_the_default_and_no_other_path_is_read(connect, tmp_path):
    (path := tmp_path / "schema.toml").write_text(TOML)
    client = connect(schema_path=path)
    assert {relation for _, relation, _ in triples(client.post("/api/extract", json={"text": TEXT}))} == {
        "school"
    }
    (story := tmp_path / "story.txt").write_text(TEXT)
    assert not triples(client.post("/api/extract", json={"documents": [str(story)]}))
    assert "not valid TOML" in client.post("/api/extract", json={"text": TEXT, "schema": str(path)}).text


def test_a_lone_surrogate_goes_back_as_it_came(connect):
    body = json.dumps({"text": "Alan Turing \ud800 studied at Princeton University.", "schema": TOML})
    response = connect().post("/api/extract", content=body, headers={"content-type": "application/json"})
    assert "\ud800" in response.json()["facts"][0]["evidence"][0]["sentence"]


FRENCH = (
    "Marie Curie est née à Varsovie et elle a étudié la physique dans une grande université de la capitale."
)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("ask", {"question": " ", "text": TEXT}, "question is empty"),
        ("ask", {"question": "why " * 900, "text": TEXT}, "Shorten it"),
        ("ask", {"text": TEXT}, "question: Field required"),
        ("ask", {"question": "Who?", "text": TEXT, "model": "x"}, "model: Extra inputs"),
        ("ask", [], "body: "),
        ("extract", {"text": TEXT}, "Say what to look for"),
        ("extract", {"relations": ["spouse"]}, 'either "text" or "documents"'),
        ("extract", {"text": "", "documents": [], "relations": ["spouse"]}, 'either "text" or "documents"'),
        ("extract", {"text": TEXT, "relations": ["spuose"]}, "Did you mean 'spouse'"),
        ("extract", {"text": TEXT, "schema": {"relations": {"a": {"questions": ["Who?"]}}}}, "has no {x}"),
        ("extract", {"text": TEXT, "schema": TOML, "subjects": [" "]}, "subject is empty"),
        ("extract", {"text": TEXT, "schema": TOML, "threshold": 2}, "threshold: "),
        ("extract", {"documents": ["a", {"id": "0", "text": "b"}], "schema": TOML}, "have the id '0'"),
        ("extract", {"documents": [FRENCH], "schema": TOML}, "is in French"),
        ("workbench/candidates", {"text": "a " * 30_000, "schema": {}}, "over 50,000 characters"),
    ],
)
def test_a_bad_request_gets_one_line(connect, path, body, cause):
    response = connect().post(f"/api/{path}", json=body)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert len(response.text) < 400


def test_a_body_that_is_not_json(connect):
    client, headers = connect(), {"content-type": "application/json"}
    assert "Content-Type: application/json" in client.post("/api/ask", data={"question": "Who?"}).text
    assert "JSON decode error" in client.post("/api/ask", content="{", headers=headers).text
    assert client.post("/api/ask", content="[" * 100_000, headers=headers).status_code in (400, 422)


def test_openapi_describes_the_public_calls(connect):
    assert list(connect().get("/openapi.json").json()["paths"]) == ["/api/ask", "/api/extract"]


def test_sixteen_clients_get_the_answers_of_one(serve, reader, scout, lives):
    url, texts = serve(), list(lives.values()) * 4
    extractor = Extractor(Schema.builtin("educated_at"), reader, scout=scout)

    def client(text):
        with httpx2.Client(base_url=url, timeout=120, trust_env=False) as http:
            asked = http.post("/api/ask", json={"question": f"Where did {text[:10]} study?", "text": text})
            refused = http.post("/api/ask", json={"question": "", "text": text})
            found = http.post("/api/extract", json={"text": text, "relations": ["educated_at"]})
        return (
            [answer["text"] for answer in asked.json()["answers"]],
            refused.status_code,
            found.json()["facts"],
        )

    with ThreadPoolExecutor(16) as pool:
        results = list(pool.map(client, texts))
    for text, result in zip(texts, results, strict=True):
        answers = [span.text for span in reader.ask(f"Where did {text[:10]} study?", text)]
        assert result == (
            answers,
            422,
            [fact_to_dict(fact) for fact in extractor.stream([Document("text", text)])],
        )
        assert result[2]


def test_nan_comes_back_as_null_and_what_is_not_utf8_is_refused(connect):
    client, headers = connect(), {"Content-Type": "application/json"}
    body = json.dumps({"documents": [{"text": TEXT, "year": float("nan")}], "schema": TOML})
    assert client.post("/api/extract", content=body, headers=headers).json()["facts"][0]["meta"] == {
        "year": None
    }
    assert client.post("/api/ask", content=b'{"text": "\xff"}', headers=headers).status_code == 422


def test_a_request_that_outlasts_the_server_is_told_so():
    app, begun = FastAPI(), threading.Event()

    @app.get("/")
    async def endless():
        begun.set()
        await asyncio.Event().wait()

    with listen("127.0.0.1", 0) as listener, ThreadPoolExecutor() as pool:
        pool.submit((server := make_server(app)).run, [listener])
        reply = pool.submit(httpx2.get, address(listener), timeout=60, trust_env=False)
        begun.wait(60)
        server.should_exit = True
        assert (reply.result().status_code, list(reply.result().json())) == (503, ["detail"])
