from itertools import count, islice
from pathlib import Path

import pytest
from scripted import Scripted

from askrel import AskrelError, Document
from askrel.extract.workers import read_in_processes


def job(number, extra=""):
    text = f"Ann Lee | works_at | Firm {number}\nAnn Lee | born | 1950\n{extra}\n{'.' * 3000}"
    return Document(f"d{number}", text), ["works_at", "born"][: 1 + number % 2]


def test_a_killed_worker_costs_nothing():
    jobs = [job(number, "die mark" * (number == 30)) for number in range(60)]
    found = list(read_in_processes(Scripted, jobs, workers=2))
    assert Path("mark").exists()
    assert found == list(Scripted().read(jobs))


def test_an_endless_input_is_read_lazily():
    numbers = count()
    assert len(list(islice(read_in_processes(Scripted, map(job, numbers), workers=2), 10))) == 10
    assert next(numbers) < 60


@pytest.mark.parametrize(
    ("extra", "message"), [("die no/mark", "died 3 times at or after d0"), ("fail", "Told")]
)
def test_failures_end_in_one_line(extra, message):
    with pytest.raises(AskrelError, match=message):
        list(read_in_processes(Scripted, [job(0, extra)], workers=2))
