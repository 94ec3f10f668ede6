"""The commands, options and links in the pages' sentences and tables."""

import re
import shlex

import pytest

from tests.docs import syntax
from tests.docs.pages import PAGES, ROOT, tokens

OPTION = r"(?<!\S)--?[a-z][\w-]*"


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_and_options_exist(page):
    for code in (token.content for token in tokens(page, "code_inline")):
        words = code.split()
        if words[0] in ("make", "pip", "python"):
            syntax.check(shlex.split(code))
        elif words[0] == "askrel" or words[0] in syntax.ASKREL.commands or words[0].startswith("--"):
            named = words[1:] if words[0] == "askrel" else words
            command, _ = syntax.subcommand(named)  # With none named, any command's options will do.
            assert set(re.findall(OPTION, code)) <= syntax.options_of(command), code


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    for link in tokens(page, "link_open", "image"):
        address = link.attrGet("href") or link.attrGet("src")
        if "://" not in address:
            path, _, anchor = address.partition("#")
            target = (ROOT / page).parent / path if path else ROOT / page
            assert target.exists(), address
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {link.attrGet("href") for link in tokens("README.md", "link_open")}
