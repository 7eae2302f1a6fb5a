"""A player's token, kept from run to run in a file that only its owner can read."""

import hashlib
import os
import re
import secrets
import unicodedata
from pathlib import Path

import click

from roost.client import Client, Refused
from roost.home import home_folder


def token_file(url: str, name: str) -> Path:
    """The token file of a server and name. One server is never sent another's token.

    It is in `$ROOST_HOME`, unless it was saved in the usual folder before that was set.
    """
    folded = unicodedata.normalize("NFKC", name).casefold()
    digest = hashlib.sha256(f"{url} {folded}".encode(errors="replace")).hexdigest()[:12]
    readable = re.sub(r"[^a-z0-9_]+", "-", folded)[:32]
    file = Path("tokens", f"{readable}.{digest}")
    chosen, usual = home_folder() / file, click.get_app_dir("roost") / file
    return usual if usual.exists() and not chosen.exists() else chosen


def sign_in(client: Client, name: str, *, bot: bool = True, code: str | None = None) -> bool:
    """Give the client a token for `name`. True if the name had to be registered.

    A refused token stays in the file: the server that issued it may return to this address.
    """
    path = token_file(client.url, name)
    key_file = path.with_name(f"{path.name}.sign-up")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Opened first: a name whose token cannot be saved would be lost for good.
    with open(path, "a+b", opener=_private) as file:
        file.seek(0)
        saved = file.read()
        if _use_valid_token(client, saved):
            return False
        line_break = "\n" if saved and not saved.endswith(b"\n") else ""
        token = client.register(name, bot=bot, code=code, key=_sign_up_key(key_file))
        file.write(f"{line_break}{token}\n".encode())
        file.flush()
        os.fsync(file.fileno())
    key_file.unlink(missing_ok=True)
    return True


def _sign_up_key(path: Path) -> str:
    """Return the key of a sign-up. It is saved first, so that a later run can repeat it."""
    with open(path, "a+", encoding="ascii", errors="ignore", opener=_private) as file:
        file.seek(0)
        if not (key := file.read().strip()):
            file.write(key := secrets.token_urlsafe(32))
            file.flush()
            os.fsync(file.fileno())
    return key


def _private(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)


def use_saved(client: Client, name: str) -> bool:
    """Give the client the saved token of `name`. False if there is none that the server accepts."""
    path = token_file(client.url, name)
    return path.is_file() and _use_valid_token(client, path.read_bytes())


def set_usual_name(url: str, name: str) -> None:
    _usual_name_file(url).write_text(name, encoding="utf-8")


def usual_name(url: str) -> str | None:
    """Return the name to act as on a server: the one that was set, or the only one saved."""
    path = _usual_name_file(url)
    if path.is_file():
        return path.read_text(encoding="utf-8")
    saved = [each.stem for each in path.parent.glob("*") if token_file(url, each.stem) == each]
    return saved[0] if len(saved) == 1 else None


def _usual_name_file(url: str) -> Path:
    return token_file(url, "").with_suffix(".name")


def _use_valid_token(client: Client, saved: bytes) -> bool:
    for token in reversed(re.findall(rb"[!-~]+", saved)):
        client.token = token.decode()
        try:
            client.me()
        except Refused as error:
            if error.code != "unauthorized" or error.field == "player":  # banned
                raise
        else:
            return True
    client.token = None
    return False
