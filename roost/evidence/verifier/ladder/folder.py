"""Reads the files of a downloaded ladder, and those that a player kept of it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from roost.evidence.protocol.checkpoints import Checkpoint
from roost.evidence.verifier.files.sources import MAX_BYTES, Unreadable, display_name, read_bytes
from roost.evidence.verifier.game import NotAReplay, read_keys
from roost.evidence.verifier.game.saved_json import parsed, parsed_series, saved_text

_MOST_LOG_BYTES = 4 << 30


@dataclass
class Kept:
    """Checkpoints, games' opened commitments and entries' receipts that were saved on the way."""

    checkpoints: list[Checkpoint] = field(default_factory=list)
    games: list[Any] = field(default_factory=list)
    entries: list[Any] = field(default_factory=list)


@dataclass
class Download:
    """`history` has the checkpoints of every download into this folder."""

    records: list[Any]
    shown: Any
    keys: list[str]
    checkpoint: Checkpoint | None
    history: Kept
    games_folder: Path
    evidence: list[Any] = field(default_factory=list)


def read_download(name: str) -> Download:
    folder = Path(name)
    if not os.path.isfile(folder / "events.jsonl"):  # noqa: PTH113 (Path's can raise)
        fix = "`roost ladder download` makes such a folder"
        raise Unreadable(f"{display_name(name)}: it is no folder with an events.jsonl; {fix}")
    with _reading(folder / "events.jsonl") as path:
        try:
            raw = Path(path).read_bytes()
        except OSError as error:
            raise NotAReplay(f"it cannot be read: {error.strerror}") from None
        records = list(parsed_series(saved_text(raw, _MOST_LOG_BYTES)))
    with _reading(folder / "ladder.json") as path:
        shown = parsed(_text(path))
    with _reading(folder / "keys.json") as path:
        keys = read_keys(read_bytes(path), MAX_BYTES)
    checkpoint = None
    if (folder / "checkpoint.txt").exists():
        with _reading(folder / "checkpoint.txt") as path:
            checkpoint = _checkpoint(_text(path))
    evidence = [
        each for path in folder.glob("evidence.jsonl") for each in parsed_series(_text(str(path)))
    ]
    history = read_kept([str(path) for path in folder.glob("history.jsonl")])
    return Download(records, shown, keys, checkpoint, history, folder / "games", evidence)


def read_kept(names: Sequence[str]) -> Kept:
    """Read saved checkpoints, clients' files for a ladder, and saved mismatches."""
    kept = Kept()
    for name in names:
        with _reading(name):
            text = _text(name)
            is_json = text.lstrip().startswith("{")
            for line in parsed_series(text) if is_json else [{"checkpoint": text}]:
                match line:
                    case {"entry": receipt}:
                        kept.entries.append(receipt)
                    case {"checkpoint": str(note)}:
                        kept.checkpoints.append(_checkpoint(note))
                    case {"checkpoints": list(notes)}:
                        kept.checkpoints += (_checkpoint(str(note)) for note in notes)
                    case {"game": dict(receipt_proof)}:
                        kept.games.append(receipt_proof)
                    case _:
                        raise NotAReplay("it is neither a checkpoint nor a client's ladder file")
    return kept


def _text(name: str) -> str:
    return saved_text(read_bytes(name), MAX_BYTES)


def _checkpoint(text: str) -> Checkpoint:
    """Read a checkpoint, whose line ends an editor or a shell may have changed."""
    try:
        return Checkpoint.parse(text.replace("\r\n", "\n").strip() + "\n")
    except ValueError as error:
        raise NotAReplay(str(error)) from None


@contextmanager
def _reading(path: str | Path) -> Iterator[str]:
    try:
        yield str(path)
    except NotAReplay as error:
        raise Unreadable(f"{display_name(str(path))}: {error}") from None
