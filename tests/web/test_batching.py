import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy

import pytest
from fastapi.testclient import TestClient

from askrel.web.app import create_app
from askrel.web.batching import Batcher, QueueFull
from askrel.web.memory import RememberingRuntime, remembering


@contextmanager
def busy(batcher):
    """The worker is held up until the block ends."""
    started, release = threading.Event(), threading.Event()
    batcher.submit(lambda items: [started.set() or release.wait(60)], None)
    started.wait(60)
    try:
        yield
    finally:
        release.set()


class Counting:
    """A real runtime that notes how many windows each call brings."""

    def __init__(self, runtime):
        self.runtime, self.cutter, self.precision, self.calls = runtime, runtime.cutter, runtime.precision, []

    def run(self, windows):
        if windows := list(windows):
            self.calls.append(len(windows))
        return self.runtime.run(windows)


def counting(model):
    twin = copy(model)
    twin.runtime = Counting(model.runtime)
    return twin


def test_waiting_items_share_a_call_and_keep_their_own_faults():
    batcher, calls = Batcher(), []

    def halves(items):
        calls.append(list(items))
        return (1 / item for item in items)

    with busy(batcher):
        futures = [batcher.submit(halves, item) for item in (1, 0, 8, 2)]
        other = batcher.submit(lambda items: map(str, items), 5)
        futures.append(batcher.submit(halves, 4))
        futures.pop(2).cancel()
    assert other.result(60) == "5"
    assert isinstance(futures.pop(1).exception(60), ZeroDivisionError)
    assert [future.result(60) for future in futures] == [1, 0.5, 0.25]
    assert calls[0] == [1, 0, 2, 4]


def test_a_full_queue_is_429_until_it_empties(connect):
    batcher, body = Batcher(max_waiting=1), {"question": "Who?", "text": "Ann."}
    client = connect(batcher=batcher)
    with busy(batcher):
        waiting = batcher.submit(list, None)
        with pytest.raises(QueueFull):
            batcher.submit(list, None)
        refused = client.post("/api/ask", json=body)
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    waiting.result(60)
    assert client.post("/api/ask", json=body).status_code == 200


@pytest.mark.parametrize(
    ("path", "body"), [("ask", {"question": "Who studied?"}), ("extract", {"relations": ["educated_at"]})]
)
def test_requests_that_wait_together_are_read_together(reader, scout, lives, path, body):
    batcher, reader = Batcher(), counting(reader)
    client = TestClient(create_app(reader, scout=scout, batcher=batcher), base_url="http://localhost")
    with client, ThreadPoolExecutor(4) as pool, busy(batcher):
        sent = [
            pool.submit(client.post, f"/api/{path}", json=body | {"text": text}) for text in lives.values()
        ]
        while len(batcher._waiting) < len(sent) and not any(each.done() for each in sent):
            time.sleep(0.01)
    assert [each.result().status_code for each in sent] == [200] * len(sent)
    assert reader.runtime.calls[0] >= len(sent)


def test_a_remembering_reader_reads_only_what_is_new(reader, lives):
    counted = counting(reader)
    pairs = [("Who studied?", text) for text in lives.values()]
    twin = remembering(counted)
    for some in (pairs[:3], pairs + pairs[-1:], pairs):
        assert list(twin.read(some)) == list(reader.read(some))
    assert counted.runtime.calls == [3, 1]
    twin.runtime = RememberingRuntime(counted.runtime, max_bytes=1)
    assert list(twin.read(pairs)) == list(twin.read(pairs)) == list(reader.read(pairs))
    assert counted.runtime.calls == [3, 1, 4, 4]
