"""Replay files: making, reading and verifying them, with no store and no network."""

from roost.evidence.verifier.game.document import Replay, as_text, replay_of
from roost.evidence.verifier.game.reading import read_evidence, read_replay
from roost.evidence.verifier.game.saved import Saved, read_keys, read_saved
from roost.evidence.verifier.game.saved_json import NotAReplay
from roost.evidence.verifier.game.verifying import Report, verify

__all__ = [
    "NotAReplay",
    "Replay",
    "Report",
    "Saved",
    "as_text",
    "read_evidence",
    "read_keys",
    "read_replay",
    "read_saved",
    "replay_of",
    "verify",
]
