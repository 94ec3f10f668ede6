import urllib.error
import urllib.request

import pytest

from askrel import AskrelError
from askrel.web.guard import MAX_BODY

ASK = {"question": "Who?", "text": "Ann."}
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        *(({"Host": host}, 200) for host in ("LOCALHOST", "127.0.0.1:9", "[::1]:8000")),
        *(
            ({"Host": host}, 403)
            for host in ("other.test", "localhost.other.test", "127.0.0.1.test", "a@localhost", "[::1", "")
        ),
        ({"Origin": "http://localhost:8000"}, 200),
        *(({"Origin": origin}, 403) for origin in ("http://other.test", "http://localhost:3000", "null")),
    ],
)
def test_host_and_origin(connect, headers, status):
    client = connect()
    assert client.post("/api/ask", json=ASK, headers=headers).status_code == status
    assert client.get("/", headers=headers).status_code == status


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "server.test"])
def test_any_other_address_needs_a_token(connect, host):
    with pytest.raises(AskrelError, match="needs a token"):
        connect(host=host)


@pytest.mark.parametrize("token", ["", "two words", "clé"])
def test_a_token_must_fit_a_header(connect, token):
    with pytest.raises(AskrelError, match="cannot be sent"):
        connect(token=token)


@pytest.mark.parametrize("host", ["0.0.0.0", "127.0.0.1"])
def test_the_token_guards_every_call(connect, host, store):
    client, right = (
        connect(host=host, token="sesame", store_path=store.path),
        {"Authorization": "Bearer sesame"},
    )
    for path in ("ask", "extract", "workbench/start", "workbench/save", "workbench/store/facts"):
        for wrong in ("", "Bearer", "Bearer sesam", "Basic sesame", "Bearer é".encode()):
            assert client.post(f"/api/{path}", json={}, headers={"Authorization": wrong}).status_code == 401
    assert client.post("/api/ask", json=ASK, headers=right).status_code == 200
    assert (
        client.post("/api/ask", json=ASK, headers=right | {"Origin": "http://other.test"}).status_code == 403
    )
    named = client.post("/api/ask", json=ASK, headers=right | {"Host": "server.test"})
    assert named.status_code == (200 if host == "0.0.0.0" else 403)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_413_and_the_sender_hears_it(serve, chunked):
    body = b" " * (3 * MAX_BODY)
    request = urllib.request.Request(f"{serve()}/api/ask", iter([body]) if chunked else body, JSON)
    with pytest.raises(urllib.error.HTTPError) as refusal:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    assert refusal.value.code == 413
    assert b"several requests" in refusal.value.read()


def test_only_the_pages_files_are_served(connect):
    client = connect()
    assert "default-src 'self';" in client.get("/").headers["content-security-policy"]
    assert client.get("/page/main.js").headers["content-type"].startswith("text/javascript")
    assert {client.get(path).status_code for path in ("/page/%2e%2e/app.py", "/shared/..%2freport.py")} == {
        404
    }
