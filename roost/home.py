"""Where Roost keeps a user's files."""

import os
from pathlib import Path

import click


def home_folder() -> Path:
    """Return `$ROOST_HOME`, or else the user's configuration folder for Roost."""
    return Path(os.environ.get("ROOST_HOME") or click.get_app_dir("roost")).expanduser().absolute()
