import re
import subprocess

import click
import pytest

import generate
from roost.cli import main
from tests.support.manual import PAGES, ROOT, page

each_page = pytest.mark.parametrize("name", PAGES)


def prose(name):
    return re.sub(r"(?s)```.*?```", "", page(name))


def anchors(name):
    headings = re.findall(r"^#+ (.*)", prose(name), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_generated_files_are_up_to_date():
    stale = [path for path, text in generate.files() if path.read_text("utf-8") != text]
    assert stale == [], "run ./run generate"


@each_page
def test_every_link_leads_to_a_file_and_a_heading(name):
    broken = []
    for path, anchor in set(re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(name))):
        target = PAGES[name].parent / path if path else PAGES[name]
        if not target.exists() or (anchor and anchor not in anchors(target.name)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    tables = "".join(re.findall(r"(?m)^\|.*", page("README.md")))
    listed = {ROOT / path for path in re.findall(r"\((docs/.*?)\)", tables)}
    assert listed == set(ROOT.glob("docs/**/*.md"))


def test_every_page_that_the_code_names_exists():
    search = "git", "grep", "-ohE", r"docs/[a-z/-]+\.md", "--", ".", ":!tests/upgrades/v*"
    named = set(subprocess.check_output(search, cwd=ROOT, text=True).split())
    assert [path for path in named if not (ROOT / path).exists()] == []


@each_page
def test_no_cell_of_a_table_holds_a_paragraph(name):
    plain = re.sub(r"`[^`\n]*`", "Code", re.sub(r"\]\([^)]*\)", "", prose(name)))
    cells = [cell for row in re.findall(r"(?m)^\|.*", plain) for cell in row.split("|")]
    is_long = re.compile(r"(\w\S* [^\w]*){31}|(\. [A-Z\[].*){2}").search  # 30 words, 2 sentences
    assert [cell for cell in cells if is_long(cell)] == []


def test_every_command_in_the_manual_exists_with_its_flags():
    text = "\n".join(map(page, PAGES)).replace("\\\n", "")
    lines = re.findall(
        r"(?:^ *|\$ |`)(?:roost|\./run) ((?!test|lint|bench|generate)[a-z][^`#'|\n]*)", text, re.M
    )
    assert len(lines) > 100
    for line in lines:
        command, words = main, line.split()
        while isinstance(command, click.Group) and words and words[0] != "…":
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        flags = {flag for param in command.params for flag in param.opts}
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", line)) <= flags, line
