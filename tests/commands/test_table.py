import io
import sys

from askrel import Evidence, Fact
from askrel.commands.table import write_table


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(monkeypatch, sentence, subject, object, **more):
    start, at = 100 + sentence.index(subject), 100 + sentence.index(object)
    evidence = Evidence("d", sentence, 100, "?", start, start + len(subject), at, at + len(object), 0.9)
    monkeypatch.setattr(sys, "stdout", terminal := Terminal())
    for name, value in {"COLUMNS": "400", "TERM": "xterm", "NO_COLOR": ""}.items():
        monkeypatch.setenv(name, value)
    write_table([Fact("d", subject, "met", object, 0.9, (evidence,), **more)], None, by_document=True)
    return terminal.getvalue()


def test_subject_and_object_are_highlighted_in_the_evidence(monkeypatch):
    text = shown(monkeypatch, "🙂 Then Ann\r\n met Bo.", "Ann", "Bo", conflict=True)
    assert "🙂 Then \x1b[1;36mAnn\x1b[0m met \x1b[1;32mBo\x1b[0m." in text
    assert "conflict" in text


def test_a_documents_text_is_never_markup_or_an_escape_code(monkeypatch):
    text = shown(monkeypatch, "[red]Ann[/] \x1b]0;title\x07 :smile: Bo\x9b2J", "[red]Ann[/]", "Bo\x9b2J")
    assert text.count("[red]Ann[/]") == 2
    assert ":smile:" in text
    assert not {"\x1b]", "\x07", "\x9b"} & {text[n : n + size] for n in range(len(text)) for size in (1, 2)}


def test_a_long_sentence_is_cut_around_the_names(monkeypatch):
    text = shown(monkeypatch, "Ann " + "and so on " * 5000 + "met Bo.", "Ann", "Bo")
    assert " … " in text
    assert len(text) < 2000
