import os
import shutil
import threading
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from askrel import Document, Extractor, KnowledgeBase, Schema
from askrel.extract.scout import Scout
from askrel.web.app import create_app
from askrel.web.server import address, listen, make_server

LIVES = {
    "turing": "Alan Turing studied at Princeton University. Alan Turing was born in London.",
    "hopper": "Grace Hopper studied at Vassar College.",
    "curie": "Marie Curie studied at the University of Paris.",
    "bohr": "Niels Bohr studied at the University of Copenhagen.",
}


@pytest.fixture(scope="session")
def scout():
    return Scout.load()


@pytest.fixture(scope="session")
def lives():
    return LIVES


@pytest.fixture
def store(tmp_path, reader, scout):
    base = KnowledgeBase(tmp_path / "lives.db")
    extractor = Extractor(Schema.builtin("educated_at", "place_of_birth"), reader, scout=scout)
    base.add((Document(*each) for each in LIVES.items()), extractor)
    return base


@pytest.fixture
def connect(reader, scout):
    """A client that calls the application directly: no socket is opened, whatever `host` it is told."""

    def make(**options):
        return TestClient(create_app(reader, scout=scout, **options), base_url="http://localhost:8000")

    return make


@pytest.fixture
def serve(reader, scout):
    """Starts a real server on loopback, and gives its address."""
    with ExitStack() as stack:

        def start(**options):
            listener = stack.enter_context(listen("127.0.0.1", 0))
            server = make_server(create_app(reader, scout=scout, **options))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return address(listener)

        yield start


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, serve):
    """Opens a page of a new server. The test fails if a script does, or the page calls elsewhere."""
    context, faults = browser.new_context(viewport={"width": 1400, "height": 900}), []

    def open_page(path="/", **options):
        url, page = serve(**options), context.new_page()
        page.route(lambda wanted: not wanted.startswith(url), refuse)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url + path)
        return page

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    yield open_page
    context.close()
    assert not faults
