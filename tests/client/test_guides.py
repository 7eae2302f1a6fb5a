"""The code in the guides is code that works."""

import re
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

ROOT = Path(__file__).parents[2]


def first_example(page):
    return re.search(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def test_the_guides_bot_is_the_starter():
    assert first_example("bots.md") in (ROOT / "examples" / "starter.py").read_text()


def test_the_clients_example_plays_a_game_to_its_end(serve, tmp_path):
    script = first_example("client.md").replace("http://127.0.0.1:8000", serve.url)
    words = [sys.executable, "-c", script.replace("grace", uuid4().hex)]
    printed = subprocess.check_output(words, cwd=tmp_path, text=True, timeout=120)
    assert "'reason': 'three_chicks'" in printed
