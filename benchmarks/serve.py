"""A real `askrel serve`, as a browser and as 16 clients meet it.

python -m benchmarks.serve edit clients    the time from an edit to its highlights; throughput under load
python -m benchmarks.serve screenshot      docs/workbench.png
"""

import argparse
import io
import json
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import chain, cycle, islice, product
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from askrel import Document, Extractor, Reader, Schema
from askrel.store.records import fact_to_dict
from askrel.web.app import PAGE
from askrel.web.workbench import STARTER

CLIENTS = 16
ROUNDS = 3
TEXT = (PAGE / "sample.js").read_text("utf-8").split("`")[1]
STUDIED = {
    "Charles Babbage": ["Cambridge"],
    "Grace Hopper": ["Vassar", "Yale"],
    "Alan Turing": ["King's", "Princeton"],
    "Joan Clarke": ["Newnham"],
    "Katherine Johnson": ["West Virginia"],
    "Dorothy Vaughan": ["Wilberforce"],
    "Frances Allen": ["Michigan"],
}
"""What the page's sample text says, for the screenshot's decisions."""

EDIT = """(question) => new Promise((resolve) => {
    const input = document.querySelector("#questions input"), review = document.getElementById("review");
    const began = performance.now(), painted = () => setTimeout(() => resolve(performance.now() - began));
    input.value = question;
    input.dispatchEvent(new Event("input"));
    new MutationObserver((_, observer) => {
        if (review.ariaBusy === "true") return;
        observer.disconnect();
        requestAnimationFrame(painted);
    }).observe(review, { attributes: true });
})"""


@contextmanager
def served():
    command = [sys.executable, "-m", "askrel", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(line for line in process.stderr if line.startswith("Workbench:")).split("/")[2]
        finally:
            process.terminate()


@contextmanager
def workbench(server, **options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1360, "height": 930}, **options)
        page.goto(f"http://{server}/")
        page.wait_for_selector(".candidate")
        yield page


def edit(server):
    """Every question is new to the server, so none is answered from its memory."""
    openings = ("Which university", "Which college", "What school", "Which institution", "What college")
    endings = ("attend", "go to", "graduate from", "study at", "get a degree from")
    with workbench(server) as page:
        times = [page.evaluate(EDIT, f"{a} did {{x}} {b}?") for a, b in product(openings, endings)]
    print(
        f"{len(times)} edits of one question over {len(TEXT.split())} words, from input to paint:"
        f" median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
    )


def clients(server):
    """The library gets the whole job in one call; each client sends one text at a time."""
    reader, paragraphs = Reader(), TEXT.split("\n\n")
    extractor = Extractor(Schema.builtin(*STARTER), reader)

    def answers(bodies):
        found = reader.read((body["question"], body["text"]) for body in bodies)
        return [
            {
                "answers": [
                    {"text": s.text, "start": s.start, "end": s.end, "score": round(s.score, 4)}
                    for s in spans
                ]
            }
            for spans in found
        ]

    def facts(bodies):
        found = {str(n): [] for n in range(len(bodies))}
        for fact in extractor.stream(Document(**body["documents"][0]) for body in bodies):
            found[fact.document].append(fact_to_dict(fact))
        return [{"facts": each} for each in found.values()]

    asks = [
        {"question": f"Where did {' '.join(text.split()[:2]).rstrip(',')} study?", "text": text}
        for text in islice(cycle(paragraphs), 24 * CLIENTS)
    ]
    extracts = [
        {"documents": [{"id": str(n), "text": text}], "relations": STARTER}
        for n, text in enumerate(islice(cycle(paragraphs), 2 * CLIENTS))
    ]
    print("| Call | Library | 16 clients | Share | Same replies |\n|---|---|---|---|---|")
    for path, bodies, library in (("/api/ask", asks, answers), ("/api/extract", extracts, facts)):
        library(bodies[:CLIENTS]), concurrently(server, path, bodies[:CLIENTS])  # Warm both.
        alone, together, same = [], [], 0
        for _ in range(ROUNDS):
            expected = timed(alone, library, bodies)
            replies = timed(together, concurrently, server, path, bodies)
            same += sum(a == b for a, b in zip(expected, replies, strict=True))
        best, got = (len(bodies) / statistics.median(times) for times in (alone, together))
        print(
            f"| `{path}` | {best:.1f}/s | {got:.1f}/s | {got / best:.0%} | {same} of {ROUNDS * len(bodies)} |"
        )


def timed(times, work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    times.append(time.perf_counter() - start)
    return result


def concurrently(server, path, bodies):
    def client(share):
        with closing(HTTPConnection(server)) as connection:
            for body in share:
                connection.request(
                    "POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"}
                )
                yield json.load(connection.getresponse())

    size = len(bodies) // CLIENTS
    with ThreadPoolExecutor(CLIENTS) as pool:
        shares = (client(bodies[start : start + size]) for start in range(0, len(bodies), size))
        return list(chain.from_iterable(pool.map(list, shares)))


def screenshot(server):
    path = Path(__file__).parent.parent / "docs" / "workbench.png"
    with workbench(server, device_scale_factor=1.5) as page:
        for claim in page.locator(".claim").all_inner_texts():
            subject, answer = claim.split(" → ")
            page.keyboard.press("a" if any(name in answer for name in STUDIED.get(subject, ())) else "r")
        page.locator(".claim", has_text="Grace Hopper").first.click()
        page.mouse.move(0, 0)
        page.wait_for_timeout(500)
        image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE).save(
        path, optimize=True
    )
    print(f"{path.name}: {path.stat().st_size // 1000} KB")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (edit, clients, screenshot)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="+", choices=jobs)
    for name in parser.parse_args().jobs:
        with served() as address:
            jobs[name](address)
