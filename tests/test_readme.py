import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def without_scores(text):
    return re.sub(r"\d\.\d\d\b", "", " ".join(text.split()))


@pytest.mark.parametrize("page", ["README.md", "docs/classify.md"])
def test_the_commands_print_what_the_page_shows(page, run_cli, reader):
    [block] = re.findall(r"```console\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    for command, _, shown in (example.partition("\n") for example in block.split("$ askrel ")[1:]):
        done = run_cli(*shlex.split(command), cwd=ROOT)
        assert without_scores(done.stdout) == without_scores(shown)


@pytest.mark.parametrize("page", ["README.md", "docs/reader.md", "docs/extraction.md", "docs/classify.md"])
def test_the_python_examples_run(page, reader):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    assert blocks
    for block in blocks:
        exec(block, {})


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", ROOT / "recipe/README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
