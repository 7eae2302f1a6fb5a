"""The manual's pages, and the code in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*/*.md"))]}


def page(name):
    return PAGES[name].read_text(encoding="utf-8")


def blocks(name):
    """Return the language and the code of each fenced block."""
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page(name))


def examples(name, language="python"):
    return [code for kind, code in blocks(name) if kind == language]
