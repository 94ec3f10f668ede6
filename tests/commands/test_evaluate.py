import json

ROWS = [
    "educated at\tWhere did XXX study?\tHana Sato\tHana Sato studied at Kyoto University.\tKyoto University",
    "educated at\tWhere did XXX study?\tHana Sato\tHana Sato is a painter.",
    "colour\tWhat colour is XXX?\tthe gate\tThe gate is green.\tred",
]


def test_figures_and_predictions(run_cli, reader, tmp_path):
    (tmp_path / "rows.tsv").write_text("\r\n".join(ROWS))
    done = run_cli("evaluate", tmp_path / "rows.tsv", "--json", "--predictions", tmp_path / "out.jsonl")
    figures = json.loads(done.stdout)
    assert (figures["precision"], figures["recall"], figures["f1"]) == (50, 50, 50)
    assert {name: each["seen"] for name, each in figures["relations"].items()} == {
        "colour": False,
        "educated at": True,
    }
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["answers"] for line in lines] == [["Kyoto University"], [], ["green"]]


def test_rows_without_gold_still_get_predictions(run_cli, reader, tmp_path):
    (tmp_path / "rows.tsv").write_text(ROWS[0].rsplit("\t", 1)[0])
    assert run_cli("evaluate", tmp_path / "rows.tsv", "--predictions", tmp_path / "out.jsonl").returncode == 0
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {"answers": ["Kyoto University"]}


def test_a_malformed_row_is_named_and_old_predictions_are_kept(run_cli, tmp_path):
    (tmp_path / "rows.tsv").write_text(f"{ROWS[0]}\nbroken\trow\n")
    (tmp_path / "out.jsonl").write_text("old")
    done = run_cli("evaluate", tmp_path / "rows.tsv", "--predictions", tmp_path / "out.jsonl")
    assert done.returncode == 1 and "rows.tsv, line 2" in done.stderr
    assert (tmp_path / "out.jsonl").read_text() == "old"
