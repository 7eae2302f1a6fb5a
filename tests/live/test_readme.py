import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import click

from roost.cli import main
from tests.support.processes import ROOST

ROOT = Path(__file__).parents[2]


def test_the_curl_walk_through_plays_both_games_and_verifies_a_replay(serve, tmp_path, shell_tools):
    script = "".join(re.findall(r"```bash\n(.*?)```", (ROOT / "README.md").read_text(), re.S))
    (run := tmp_path / "run").write_text(f'#!/bin/sh\nexec {shlex.join(ROOST)} "$@"\n')
    run.chmod(0o755)
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env={**os.environ, "ROOST_URL": serve.url, "no_proxy": "127.0.0.1"},
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    results = [
        json.loads(line) for line in done.stdout.splitlines() if line.startswith('{"winners')
    ]
    assert [result["reason"] for result in results] == ["three_chicks", "feed_gone"]
    assert "wins with three chicks" in done.stdout


def test_every_link_in_the_docs_leads_to_a_file_and_a_heading():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"(?s)```.*?```", "", page.read_text())
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            assert not anchor or anchor in anchors(target), (page, path, anchor)


def test_the_readme_lists_every_page():
    table = (ROOT / "README.md").read_text().partition("## Manual")[2]
    listed = set(re.findall(r"\(docs/(.*?)\)", table))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


def test_every_command_in_the_docs_exists_with_its_flags():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    text = "\n".join(page.read_text() for page in pages).replace("\\\n", "")
    lines = re.findall(
        r"(?:^ *|\$ |`)(?:roost|\./run) ((?!test|lint|bench)[a-z][^`#'\n]*)", text, re.M
    )
    assert len(lines) > 100
    for line in lines:
        command, words = main, line.split()
        while isinstance(command, click.Group) and words and words[0] != "…":
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        flags = {flag for param in command.params for flag in param.opts}
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", line)) <= flags, line
