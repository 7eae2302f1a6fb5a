"""A bot's token, kept from run to run in a file that only its owner can read."""

import hashlib
import os
import re
import unicodedata
from pathlib import Path

import click

from roost.client import Client, Refused


def token_file(url: str, name: str) -> Path:
    """The token file of a server and name. One server is never sent another's token."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    digest = hashlib.sha256(f"{url} {folded}".encode(errors="replace")).hexdigest()[:12]
    readable = re.sub(r"[^a-z0-9_]+", "-", folded)[:32]
    return Path(click.get_app_dir("roost")) / "tokens" / f"{readable}.{digest}"


def sign_in(client: Client, name: str) -> bool:
    """Give the client a token for `name`. True if the name had to be registered.

    A refused token stays in the file: the server that issued it may return to this address.
    """
    path = token_file(client.url, name)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Opened first: a name whose token cannot be saved would be lost for good.
    with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.seek(0)
        saved = file.read()
        for token in reversed(re.findall(rb"[!-~]+", saved)):
            client.token = token.decode()
            try:
                client.me()
            except Refused as error:
                if error.code != "unauthorized":
                    raise
            else:
                return False
        line_break = "\n" if saved and not saved.endswith(b"\n") else ""
        file.write(f"{line_break}{client.register(name, bot=True)}\n".encode())
        file.flush()
        os.fsync(file.fileno())
    return True
