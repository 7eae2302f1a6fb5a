"""Writes what the code already knows: parts of the manual's reference, and the client's types."""

import re
from collections.abc import Iterator
from pathlib import Path

from generate import api, shapes

ROOT = Path(__file__).parents[1]

_PART = re.compile(r"(?<=<!-- Written by \./run generate\. -->\n).*(?=<!-- End\. -->)", re.DOTALL)


def files() -> Iterator[tuple[Path, str]]:
    """Yield each file with the text that it should have. Only a page's marked part is generated."""
    for name, text in shapes.modules().items():
        yield ROOT / "roost/client/shapes" / name, text

    from generate import commands  # not before: it imports those types, which may be broken

    for part in (commands.commands, commands.settings, commands.limits, api.routes, api.fields):
        path = ROOT / "docs/reference" / f"{part.__name__}.md"
        before, after = _PART.split(path.read_text(encoding="utf-8"))
        yield path, f"{before}\n{part()}\n\n{after}"
