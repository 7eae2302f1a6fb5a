"""Text about a bot that is safe and useful to print."""

import importlib
import os
import traceback
from pathlib import Path

_NOT_THE_AUTHORS = (f"{Path(__file__).parent}{os.sep}", importlib.__file__, "<frozen importlib")


def escape_controls(text: str) -> str:
    """Spell out control characters, so that other people's text cannot control the terminal."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)


def author_traceback(error: BaseException) -> str:
    """Format a traceback without the frames that loaded or called the author's code."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [f for f in report.stack if not f.filename.startswith(_NOT_THE_AUTHORS)]
    return "".join(report.format()).rstrip()
