import json
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from scripted import SCHEMA, Scripted

from askrel import AskrelError, Document, KnowledgeBase
from askrel.extract.conclusions import conclude
from askrel.extract.inputs import read_documents


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def jsonl(name, **texts):
    write(name, "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items()))


def objects(base):
    return sorted(fact.object for fact in base.facts())


def job(company):
    return f"Ann Lee | works_at | {company}"


def made_up(seed, count):
    rng = random.Random(seed)
    people = ["Ann Lee", "ANN LEE", "Smith", "Bo Chan", "Dr. Smith"]
    choices = [
        (people, "works_at", ["Acme", "Acme Inc.", "ACME, Inc", "Bolt Ltd", "Bolt Inc", "Bolt"]),
        (people, "born", ["1912", "23 June 1912", "June 23, 1912", "1950"]),
        (["Leeds", "York", "England"], "within", ["England", "Britain", "Europe"]),
    ]
    for number in range(count):
        lines = [
            f"{rng.choice(subjects)} | {relation} | {rng.choice(others)} | {rng.randint(5, 99) / 100}"
            for subjects, relation, others in rng.sample(choices, 2)
        ]
        yield Document(
            f"d{number}",
            "\n".join(lines).replace("England | within | England", "Hull | within | England"),
            meta={"n": number},
        )


@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_documents_and_relations_gives_the_graph_of_all_at_once(base, seed):
    documents = list(made_up(seed, 25))
    base.add(documents, Scripted())
    stepwise = KnowledgeBase("steps.db")
    stepwise.add(documents[:9:-1], Scripted(only=["born", "within"]))
    stepwise.add(documents[:10], Scripted())
    stepwise.add(documents[10:], Scripted(only=["works_at"]))
    assert list(stepwise.facts()) == list(base.facts()) != []


def test_an_update_gives_the_facts_of_a_run_without_a_store(base):
    extractor, documents = Scripted(), list(made_up(0, 20))
    plain = [
        fact
        for _, found in extractor.read((each, extractor.schema.relations) for each in documents)
        for fact in conclude(found, extractor.schema, threshold=0.5)
    ]
    for _ in ("first run", "second run"):
        assert list(base.facts_of(base.add(documents, extractor))) == plain


def test_only_what_is_new_or_changed_is_read(base):
    def jobs(schema=SCHEMA, **options):
        base.sync(["docs"], extractor := Scripted(schema=schema, **options))
        return extractor.jobs

    write("docs/a.txt", job("Acme"))
    assert jobs(only=["works_at", "born"]) == [("docs/a.txt", ["works_at", "born"])]
    assert jobs() == [("docs/a.txt", ["within"])]
    assert jobs() == jobs(threshold=0.1) == jobs(SCHEMA.replace("transitive", "symmetric")) == []
    assert jobs(SCHEMA.replace("When was", "In what year was")) == [("docs/a.txt", ["born"])]
    write("docs/copy.txt", job("Acme"))
    assert jobs() == []
    write("docs/a.txt", job("Bolt"))
    assert [id for id, _ in jobs()] == ["docs/a.txt"]


def test_given_subjects_are_part_of_a_read(base):
    base.add([Document("a", job("Acme"))], Scripted())
    assert base.add([Document("a", job("Acme"), ("Ann Lee",))], Scripted()).read == 1


def test_changed_and_removed_documents_lose_their_facts(base):
    write("docs/a.txt", job("Acme") + "\nAnn Lee | born | 1950")
    write("docs/deep/b.txt", job("Bolt"))
    jsonl("docs/c.jsonl", one=job("Cog"), two=job("Dyn"))
    base.sync(["docs"], Scripted())
    write("docs/a.txt", job("Apex"))
    Path("docs/deep/b.txt").unlink()
    jsonl("docs/c.jsonl", two=job("Dyn"))
    assert base.sync(["docs"], Scripted(only=["works_at"])).removed == 2
    assert objects(base) == ["Apex", "Dyn"]
    with closing(sqlite3.connect("kb.db")) as db:
        assert db.execute("SELECT count(*) FROM candidates").fetchone() == (2,)


def test_other_inputs_remove_nothing(base):
    write("docs/a.txt", job("Acme"))
    write("docs/.hidden.txt", job("Bolt"))
    jsonl("docs2/monday.jsonl", same=job("Cog"))
    jsonl("tuesday.jsonl", same=job("Dyn"))
    for path in ("docs/.hidden.txt", "docs2", "tuesday.jsonl", "docs"):
        assert base.sync([path], Scripted()).removed == 0
    for company in ("Elm", "Fir"):
        base.add([Document("stdin", job(company), source="stdin")], Scripted())
    assert objects(base) == ["Acme", "Bolt", "Cog", "Dyn", "Elm", "Fir"]


def test_a_file_or_line_that_fails_this_time_keeps_its_facts(base):
    write("docs/a.txt", job("Acme"))
    jsonl("docs/b.jsonl", one=job("Bolt"), two=job("Cog"))
    base.sync(["docs"], Scripted())
    Path("docs/a.txt").write_bytes(b"\xff\xfe\0")
    write("docs/b.jsonl", Path("docs/b.jsonl").read_text()[:-9])
    errors = []
    base.sync(["docs"], Scripted(), on_error=errors.append)
    assert (len(errors), objects(base)) == (2, ["Acme", "Bolt", "Cog"])


def test_the_working_directory_does_not_matter(base, monkeypatch, tmp_path):
    write("x/docs/a.txt", job("Acme"))
    write("x/docs/b.csv", f"text\n{job('Bolt')}\n")
    write("y/docs/a.txt", job("Cog"))
    Path("link").symlink_to("x/docs")
    base.sync(["x/docs"], Scripted())
    for folder, path, read in [("x", "docs", 0), ("y", "docs", 1), ("x/docs", ".", 0), (".", "link/", 0)]:
        monkeypatch.chdir(tmp_path / folder)
        update = base.sync([path], Scripted())
        assert (update.read, update.removed) == (read, 0)
    assert [len(fact.evidence) for fact in base.facts()] == [1, 1, 1]


def test_a_moved_folder_keeps_its_reads_and_decisions(base):
    write("old/a.txt", "Smith | works_at | Acme\nSmith | works_at | Bolt")
    base.sync(["old"], Scripted())
    base.reject("Smith", "works_at", "Bolt")
    Path("old").rename("new")
    assert base.sync(["new"], Scripted()).read == 0
    assert [(fact.document, fact.object) for fact in base.facts()] == [("new/a.txt", "Acme")]


def test_two_documents_with_one_id_are_refused(base):
    with pytest.raises(AskrelError, match="Two documents have the id 'a'"):
        base.add([Document("a", job("Acme")), Document("a", job("Bolt"))], Scripted())
    assert objects(base) == ["Acme"]


SYNC = """
import resource, sys
from scripted import Scripted
from askrel import AskrelError, KnowledgeBase
if len(sys.argv) > 2:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]), int(sys.argv[2])))
try:
    KnowledgeBase("broken.db").sync([sys.argv[1]], Scripted())
except AskrelError as error:
    sys.exit(str(error))
"""


def start(*arguments):
    return subprocess.Popen([sys.executable, "-c", SYNC, *arguments], stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("cause", ["kill -9", "no room"])
def test_a_broken_run_resumes_and_ends_as_an_unbroken_one(base, cause):
    texts = {each.id: f"{each.text}\n{each.id}" for each in made_up(1, 60)}
    if cause == "kill -9":
        texts["d30"] += "\ndie mark"
    jsonl("docs.jsonl", **texts)
    process = start("docs.jsonl", *["700000"] * (cause == "no room"))
    _, message = process.communicate()
    if cause == "kill -9":
        assert process.returncode == -signal.SIGKILL
    else:
        assert "run the same command again" in message
    broken = KnowledgeBase("broken.db")
    assert list(broken.facts())
    assert 0 < broken.sync(["docs.jsonl"], Scripted()).read < 60
    base.sync(["docs.jsonl"], Scripted())
    assert list(broken.facts()) == list(base.facts())


def test_processes_share_a_new_store(base):
    texts = [(each.id, each.text) for each in made_up(2, 300)]
    jsonl("a.jsonl", **dict(texts[:150]))
    jsonl("b.jsonl", **dict(texts[150:]))
    processes = [start(name) for name in ("a.jsonl", "b.jsonl", "a.jsonl")]
    assert [process.communicate()[1] for process in processes] == ["", "", ""]
    base.add(read_documents(["a.jsonl", "b.jsonl"]), Scripted())
    assert list(KnowledgeBase("broken.db").facts()) == list(base.facts())


def test_a_reader_keeps_its_view_while_the_store_changes(base):
    base.add([Document("a", job("Acme")), Document("b", job("Bolt"))], Scripted())
    facts = base.facts()
    next(facts)
    base.remove("a", "b")
    assert ([fact.object for fact in facts], objects(base)) == (["Bolt"], [])


def test_other_files_are_refused_and_left_alone(base):
    write("notes.txt", "Not a database. " * 50)
    with closing(sqlite3.connect("other.db")) as db:
        db.execute("CREATE TABLE mine (x)")
    with closing(sqlite3.connect("kb.db")) as db:
        db.execute("PRAGMA user_version = 2")
    for name, message in [
        ("notes.txt", "not an askrel"),
        ("other.db", "not an askrel"),
        ("kb.db", "version 2"),
    ]:
        before = Path(name).read_bytes()
        with pytest.raises(AskrelError, match=message):
            KnowledgeBase(name)
        assert Path(name).read_bytes() == before
    with pytest.raises(AskrelError, match="no such store"):
        KnowledgeBase("missing.db", create=False)
    assert not Path("missing.db").exists()
    write("empty.db", "")
    with pytest.raises(AskrelError, match="not an askrel"):
        KnowledgeBase("empty.db", create=False)
