import random
from dataclasses import replace

import pytest

from askrel import AskrelError
from askrel.data_gen.corpora.harem import Collection, Link

FILE = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE colHAREM>
<colHAREM versao="1">
<DOC DOCID="a"><!-- nota -->
  <P>Pão &amp; vinho a 5 &#8364; na
    <ALT><EM ID="1" CATEG="LOCAL|ORGANIZACAO" TIPO="HUMANO|EMPRESA" SUBTIPO="CONSTRUCAO|">Adega de Évora</EM>|
    Adega de <EM ID="2" CATEG="LOCAL" COMENT="2/3" COREL="1 9" TIPOREL="sede_de ident">Évora</EM></ALT>.</P>
  <OMITIDO><P><EM ID="3">Sé</EM></P></OMITIDO>
</DOC>
<DOC DOCID="b"><P>Nada.</P></DOC>
</colHAREM>
"""


def read(tmp_path, data):
    (tmp_path / "in.xml").write_bytes(data)
    return Collection(tmp_path / "in.xml")


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-8", "UTF-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_file_is_read_and_written_back_as_it_was(tmp_path, encoding, end):
    text = FILE.replace("ISO-8859-1", encoding).replace("&#8364;", "€").replace("\n", end)
    collection = read(tmp_path, data := text.encode(encoding, "xmlcharrefreplace"))
    document = collection.documents[0]
    assert document.text == "Pão & vinho a 5 € na Adega de Évora.\n\nSé"
    assert [(document.text[m.start : m.end], m.categories, m.alt, m.omitted) for m in document.mentions] == [
        ("Adega de Évora", {"LOCAL": "HUMANO CONSTRUCAO", "ORGANIZACAO": "EMPRESA"}, 1, False),
        ("Évora", {"LOCAL": ""}, 1, False),
        ("Sé", {}, None, True),
    ]
    collection.write(tmp_path / "out.xml", collection.documents)
    assert (tmp_path / "out.xml").read_bytes() == data


def test_a_byte_order_mark_overrides_the_old_declaration(tmp_path):
    collection = read(tmp_path, FILE.encode("utf-8-sig"))
    collection.write(tmp_path / "out.xml", collection.documents)
    assert collection.documents[0].text.startswith("Pão")
    assert Collection(tmp_path / "out.xml").documents == collection.documents


def test_chosen_documents_are_written_with_their_new_links(tmp_path):
    collection = read(tmp_path, FILE.encode("latin-1"))
    changed = replace(collection.documents[0], links=(Link("1", "incluido", "2", "LOCAL", "LOCAL"),))
    collection.write(tmp_path / "out.xml", [changed])
    assert Collection(tmp_path / "out.xml").documents == [changed]
    assert b'COMENT="2/3">' in (tmp_path / "out.xml").read_bytes()


@pytest.mark.parametrize(
    ("attributes", "links", "skipped"),
    [
        ('COREL="b"', [("ident", "b")], 0),
        ('COREL="b c" TIPOREL="Ocorre-em incluído"', [("ocorre_em", "b"), ("incluido", "c")], 0),
        ('COREL="b c" TIPOREL="inclui"', [("inclui", "b")], 1),
        ('COREL="b" TIPOREL="inclui ident"', [("inclui", "b")], 1),
        ('COREL="b" TIPOREL="inclui X**ident**c**Y"', [("inclui", "b"), ("ident", "c", "X", "Y")], 0),
        ('COREL="ident" TIPOREL="X**ident**c**Y"', [("ident", "c", "X", "Y")], 0),
        ('COREL="b" TIPOREL="X**ident**typo**Y"', [("ident", "b", "X", "Y")], 0),
        ('COREL="gone c" TIPOREL="ident inclui"', [("inclui", "c")], 1),
        ('COREL="b" TIPOREL="X**ident"', [], 1),
    ],
)
def test_uneven_lists_and_dangling_targets(harem, caplog, attributes, links, skipped):
    collection = Collection(harem(f'<EM ID="a" {attributes}>A</EM> [b - B] [c - C]'))
    assert collection.documents[0].links == tuple(Link("a", *link) for link in links)
    assert len(collection.skipped) == skipped


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not well-formed"),
        (b"<c><DOC DOCID='a'>\n<P></DOC></c>", "line 2"),
        ("<c><DOC DOCID='a'>Évora</DOC></c>".encode("latin-1"), "encoding"),
        (b"<html/>", "no <DOC"),
        (b"<c><DOC DOCID='a'/><DOC DOCID='a'/></c>", "repeated"),
        (b"<c><DOC DOCID='a'><EM>A</EM></DOC></c>", "missing"),
        (b"<c><DOC DOCID='a'><EM ID='1'> </EM></DOC></c>", "no text"),
        (b"<c><DOC DOCID='a'><ALT>A B|A</ALT></DOC></c>", "differ"),
        (b"<!DOCTYPE c [<!ENTITY x 'text'>]><c><DOC DOCID='&x;'/></c>", "never expanded"),
        (b"<c><DOC DOCID='a'>" + b"<P>" * 5000 + b"</P>" * 5000 + b"</DOC></c>", "depth"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_name(tmp_path, data, cause):
    with pytest.raises(AskrelError, match=rf"in\.xml.*{cause}"):
        read(tmp_path, data)


def test_no_other_file_is_read(tmp_path):
    (other := tmp_path / "other.dtd").write_text("<!ENTITY x 'secret'>")
    for doctype in (f"SYSTEM '{other.as_uri()}'", f"[<!ENTITY x SYSTEM '{other.as_uri()}'>]"):
        with pytest.raises(AskrelError, match="never expanded"):
            read(tmp_path, f"<!DOCTYPE c {doctype}><c><DOC DOCID='a'>&x;</DOC></c>".encode())


def test_offsets_hold_under_any_spacing_and_segmentation(documents):
    draws, names = random.Random(0), {}

    def marked(words):
        parts = []
        for word in words:
            names[id := f"e{len(names)}"] = word
            parts += [draws.choice([word, f"[{id} LOCAL {word}]"]), draws.choice([" ", "\n   ", "\u00a0"])]
        return "".join(parts)

    def passage():
        words = draws.choices(["Sé", "São Brás", "𝔸", "x"], k=3)
        return draws.choice([marked(words), f"<ALT>{marked(words)}|{marked(words)}</ALT>", "</P><P>"])

    for document in documents(*("".join(passage() for _ in range(8)) for _ in range(30))):
        assert all(document.text[each.start : each.end] == names[each.id] for each in document.mentions)
