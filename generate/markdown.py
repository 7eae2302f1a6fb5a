"""The few forms of Markdown that the generated pages use."""

import re
from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |" for line in lines)


def paragraphs(text: str) -> list[str]:
    """Split a docstring into paragraphs of one line each. Click's mark for raw text is dropped."""
    parts = re.split(r"\n\s*\n", text.replace("\b", ""))
    return [" ".join(part.split()) for part in parts if part.strip()]


def page(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))
