"""Writes what the code already knows: parts of the manual's reference, and the client's types."""

import re
from collections.abc import Callable
from pathlib import Path

from generate import api, commands, shapes

ROOT = Path(__file__).parents[1]

_PARTS: dict[str, Callable[[], str]] = {
    "commands.md": commands.commands,
    "settings.md": commands.settings,
    "limits.md": commands.limits,
    "routes.md": api.routes,
    "fields.md": api.fields,
}
_PART = re.compile(r"(?<=<!-- Written by \./run generate\. -->\n).*(?=<!-- End\. -->)", re.DOTALL)


def files() -> dict[Path, str]:
    """Return the text that each file should have. In a page, only the marked part is generated."""
    texts = {ROOT / "roost/client/shapes" / name: text for name, text in shapes.modules().items()}
    for name, part in _PARTS.items():
        path = ROOT / "docs/reference" / name
        before, after = _PART.split(path.read_text(encoding="utf-8"))
        texts[path] = f"{before}\n{part()}\n\n{after}"
    return texts
