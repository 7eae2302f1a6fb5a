"""Read a replay file, or say what kind of file it is instead."""

from typing import Any

from domain.errors import TooNew
from domain.log.schema import validation_error
from roost.evidence.verifier.game.document import FORMAT, VERSION
from roost.evidence.verifier.game.saved_json import NotAReplay, parsed, saved_text
from roost.evidence.verifier.log.structure import check_versions

EVIDENCE_FORMAT = "roost-evidence"
_EVIDENCE_VERSION = 1


class ReplayTooNew(NotAReplay, TooNew):
    """A replay that only a newer Roost can audit."""

    def __str__(self) -> str:
        return str(self.args[0])


def read_replay(raw: bytes, limit: int) -> dict[str, Any]:
    """Parse a replay, or raise `NotAReplay`. This does not check that it is sound: see `verify`."""
    document = parsed(saved_text(raw, limit))
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise NotAReplay(_describe_other_file(document))
    _check_version(document, VERSION)
    if not isinstance(document.get("events"), list):
        raise NotAReplay("the file has no list of events")
    try:
        check_versions(document["events"])
    except TooNew as error:
        raise ReplayTooNew(str(error)) from None
    return document


def read_evidence(raw: bytes, limit: int) -> dict[str, Any]:
    """Parse an evidence file, or raise `NotAReplay`. `verify` checks it."""
    document = parsed(saved_text(raw, limit))
    if not isinstance(document, dict) or document.get("format") != EVIDENCE_FORMAT:
        if isinstance(document, dict) and "code" in document:
            raise NotAReplay(_describe_other_file(document))
        raise NotAReplay(f'the file is JSON, but lacks "format": "{EVIDENCE_FORMAT}"')
    _check_version(document, _EVIDENCE_VERSION)
    return document


def _check_version(document: dict[str, Any], newest: int) -> None:
    version: Any = document.get("version")
    if validation_error(version, int, "version") or version < 1:
        raise NotAReplay("the file's version must be a whole number, from 1")
    if version > newest:
        raise ReplayTooNew(
            f"the file is in a newer format, version {version}, and this Roost reads version "
            f"{newest}; upgrade Roost"
        )


def _describe_other_file(document: object) -> str:
    hint = "a replay comes from GET /v1/games/{id}/replay"
    match document:
        case {"code": str(code), "detail": str(detail)}:
            return f"the file is an error from the server, {code[:40]!r}: {detail[:200]!r}"
        case {"commitment": _, "status": _}:
            return f"the file is a snapshot of a game; {hint}"
        case {"events": _, "next": _}:
            return f"the file is a page of events, with their secrets blanked; {hint}"
        case [{"format": _}, *_]:
            return "the file is a list; put one replay on each line, as `jq -c '.[]'` does"
        case {"statements": _}:
            return f"the file is the evidence that goes beside a replay; {hint}"
        case {"signature": _, "hash": _}:
            return f"the file is a receipt; {hint}"
        case {"keys": _}:
            return f"the file is a list of keys; {hint}"
    return f'the file is JSON, but lacks "format": "{FORMAT}"; {hint}'
