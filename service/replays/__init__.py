"""Replay files: making, reading and verifying them, with no store and no network."""

from service.replays.document import Replay, as_text, replay_of
from service.replays.reading import read_evidence, read_replay
from service.replays.saved import Saved, read_keys, read_saved
from service.replays.saved_json import NotAReplay
from service.replays.verifying import Report, verify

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
