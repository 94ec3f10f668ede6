"""An extractor for lines of `subject | relation | object | score`, so that tests choose the scores.

It is a module of its own because worker processes import it.
"""

import os
import signal
from pathlib import Path
from types import SimpleNamespace

from askrel import AskrelError, Evidence, Fact, Schema

SCHEMA = """
[relations.works_at]
questions = ["Where does {x} work?"]
subject = "person"
object = "organization"

[relations.born]
questions = ["When was {x} born?"]
subject = "person"
object = "date"
many = false

[relations.within]
questions = ["Where is {x}?"]
subject = "place"
object = "place"
transitive = true
"""


class Scripted:
    """A line `die FILE` kills the process unless FILE exists, which it then makes.

    A line `hang` never ends, and `fail` raises an error.
    """

    reader = SimpleNamespace(english_only=True)

    names = None

    def __init__(self, threads=None, *, schema=SCHEMA, only=None, threshold=0.5):
        self.schema = Schema.loads(schema).only(only) if only else Schema.loads(schema)
        self.threshold = threshold
        self.jobs = []

    def fingerprint(self, relation):
        return repr(self.schema.relations[relation].questions)

    def read(self, jobs):
        for document, relations in jobs:
            self.jobs.append((document.id, list(relations)))
            yield document, [fact for fact in self._facts(document) if fact.relation in relations]

    def _facts(self, document):
        start = 0
        for line in document.text.split("\n"):
            if line.startswith("die ") and not (mark := Path(line[4:])).exists():
                if mark.parent.exists():
                    mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            if line == "hang":
                signal.pause()
            if line == "fail":
                raise AskrelError("Told to fail.")
            subject, name, object, score = [*line.split(" | "), "0.9", "", ""][:4]
            if relation := self.schema.relations.get(name):
                at = start + line.index(object, len(subject) + len(name))
                offsets = (start, start + len(subject), at, at + len(object))
                evidence = Evidence(document.id, line, start, relation.questions[0], *offsets, float(score))
                types = {"subject_type": relation.subject[0], "object_type": relation.object[0]}
                yield Fact(
                    document.id, subject, name, object, float(score), (evidence,), meta=document.meta, **types
                )
            start += len(line) + 1
