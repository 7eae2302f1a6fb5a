"""Read a replay file, or say what kind of file it is instead."""

from typing import Any

from domain.audit.structure import check_versions
from domain.errors import TooNew
from domain.log.schema import validation_error
from service.replays.document import FORMAT, VERSION
from service.replays.saved_json import NotAReplay, parsed, saved_text


class ReplayTooNew(NotAReplay, TooNew):
    """A replay that only a newer Roost can audit."""

    def __str__(self) -> str:
        return str(self.args[0])


def read_replay(raw: bytes, limit: int) -> dict[str, Any]:
    """Parse a replay, or raise `NotAReplay`. This does not check that it is sound: see `verify`."""
    document = parsed(saved_text(raw, limit))
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise NotAReplay(_describe_other_file(document))
    version: Any = document.get("version")
    if validation_error(version, int, "version") or version < 1:
        raise NotAReplay("the file's version must be a whole number, from 1")
    if version > VERSION:
        raise ReplayTooNew(
            f"the file is in a newer format, version {version}, and this Roost reads version "
            f"{VERSION}; upgrade Roost"
        )
    if not isinstance(document.get("events"), list):
        raise NotAReplay("the file has no list of events")
    try:
        check_versions(document["events"])
    except TooNew as error:
        raise ReplayTooNew(str(error)) from None
    return document


def _describe_other_file(document: object) -> str:
    hint = "a replay comes from GET /v1/games/{id}/replay"
    match document:
        case {"code": str(code), "detail": str(detail)}:
            return f"the file is an error from the server, {code[:40]!r}: {detail[:200]!r}"
        case {"commitment": _, "status": _}:
            return f"the file is a snapshot of a game; {hint}"
        case {"events": _, "next": _}:
            return f"the file is a page of events, with their secrets blanked; {hint}"
        case {"signature": _, "hash": _}:
            return f"the file is a receipt; {hint}"
        case {"keys": _}:
            return f"the file is a list of keys; {hint}"
    return f'the file is JSON, but lacks "format": "{FORMAT}"; {hint}'
