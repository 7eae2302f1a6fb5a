import sys
from pathlib import Path

from roost.cli import main

# `python -m` puts the current folder first, where a bot's author may have a `domain` of their own.
if not sys.flags.safe_path and Path(sys.path[0]).resolve() != Path(__file__).resolve().parents[1]:
    del sys.path[0]

main()
