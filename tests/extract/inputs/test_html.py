import pytest

from askrel.errors import AskrelError
from askrel.extract.inputs.html import read_html


def read(tmp_path, markup):
    (tmp_path / "a.html").write_bytes(markup if isinstance(markup, bytes) else markup.encode())
    return read_html(tmp_path / "a.html")


def test_blocks_and_only_visible_text(tmp_path):
    document = read(
        tmp_path,
        """<html><head><title>Ada &amp; Co</title><style>p {}</style></head><body><nav>Home</nav>
        <h1>Life</h1><p>Zoë <b>Love</b>lace was\r\n   born<!-- no --> in&nbsp;<a href=x>London</a>.
        <p hidden>No.</p><script>var no</script><div style="display: none"><p>No.</p></div>
        <ul><li>One<li>Two<br>lines</ul>
        <table><tr><th>Born<td>1815<tr><td>Died</td><td></td><td>1852</td></table><pre>a\n\nb</pre>End""",
    )
    assert document.title == "Ada & Co"
    assert document.text.split("\n\n") == [
        *("Life", "Zoë Lovelace was born in London.", "One", "Two\nlines", "Born | 1815", "Died |  | 1852"),
        *("a", "b", "End"),
    ]


@pytest.mark.parametrize(
    ("head", "encoding"), [('<meta charset="windows-1252">', "cp1252"), ("", "utf-8"), ("", "utf-16")]
)
def test_encodings_are_found_as_a_browser_finds_them(tmp_path, head, encoding):
    assert read(tmp_path, f"{head}<p>Zoë’s".encode(encoding)).text == "Zoë’s"


def test_a_page_of_scripts_is_reported(tmp_path):
    with pytest.raises(AskrelError, match="no text"):
        read(tmp_path, "<div id=app></div><script src=app.js></script>")


def test_deep_pages_are_read_whole_or_refused(tmp_path):
    assert read(tmp_path, "<div>a" * 3000 + "</div>" * 3000 + "</body></html>z").text == "a\n\n" * 3000 + "z"
    with pytest.raises(AskrelError, match="nested more than"):
        read(tmp_path, "<div>" * 20_000)


@pytest.mark.parametrize("markup", [" \n", "<!-- a -->", "\ufeff"])
def test_a_blank_page(tmp_path, markup):
    assert read(tmp_path, markup).text == ""
