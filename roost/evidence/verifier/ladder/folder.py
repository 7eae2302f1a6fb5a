"""Reads the files of a downloaded ladder, and those that a player kept of it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from roost.evidence.protocol.checkpoints import Checkpoint
from roost.evidence.verifier.files.sources import (
    MAX_BYTES,
    Unreadable,
    display_name,
    opened,
    read_bytes,
)
from roost.evidence.verifier.game import NotAReplay, read_keys
from roost.evidence.verifier.game.saved_json import (
    parsed,
    parsed_series,
    saved_text,
    streamed_series,
)

_MOST_LOG_CHARACTERS = 4 << 30
_MOST_RECORD_CHARACTERS = 1 << 20
_RECORD_FIELDS = {"seq": int, "type": str, "at": str}


@dataclass
class Kept:
    """Checkpoints, games' opened commitments and entries' receipts that were saved on the way."""

    checkpoints: list[Checkpoint] = field(default_factory=list)
    games: list[Any] = field(default_factory=list)
    entries: list[Any] = field(default_factory=list)
    evidence_size: int | None = None  # the number of records when evidence was last downloaded


@dataclass
class Download:
    """A ladder's folder. `history` has the checkpoints of every download into it.

    `records` end with the first object that is not the next record, if there is one: the verifier
    must report it. `evidence` has objects in ascending order of `seq`, or is None if
    it was not downloaded.
    """

    records: list[Any]
    shown: Any
    keys: list[str]
    checkpoint: Checkpoint | None
    history: Kept
    games_folder: Path
    evidence: list[Any] | None


def read_download(name: str) -> Download:
    folder = Path(name)
    if not os.path.isfile(folder / "events.jsonl"):  # noqa: PTH113 (Path's can raise)
        fix = "`roost ladder download` makes such a folder"
        raise Unreadable(f"{display_name(name)}: it is no folder with an events.jsonl; {fix}")
    records = _read_series(folder / "events.jsonl", _records)
    evidence = None
    if (folder / "evidence.jsonl").exists():
        evidence = _read_series(folder / "evidence.jsonl", _evidence)
    with _reading(folder / "ladder.json") as path:
        shown = parsed(_text(path))
        if not isinstance(shown, dict) or "standings" not in shown:
            raise NotAReplay("it has no standings; save the answer to GET /v1/ladders/{id}")
    with _reading(folder / "keys.json") as path:
        keys = read_keys(read_bytes(path), MAX_BYTES)
    checkpoint = None
    if (folder / "checkpoint.txt").exists():
        with _reading(folder / "checkpoint.txt") as path:
            checkpoint = _checkpoint(_text(path))
    history = read_kept([str(path) for path in folder.glob("history.jsonl")])
    if checkpoint and (history.evidence_size or checkpoint.size) < checkpoint.size:
        raise lacks_evidence(name)
    return Download(records, shown, keys, checkpoint, history, folder / "games", evidence)


def lacks_evidence(name: str) -> Unreadable:
    why = "its evidence.jsonl is missing or older than its log, as after a download by release 1.1"
    return Unreadable(f"{display_name(name)}: {why}; download it again with this release")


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
                        if line.get("evidence"):
                            kept.evidence_size = kept.checkpoints[-1].size
                    case {"checkpoints": list(notes)}:
                        kept.checkpoints += (_checkpoint(str(note)) for note in notes)
                    case {"game": dict(receipt_proof)}:
                        kept.games.append(receipt_proof)
                    case _:
                        raise NotAReplay("it is neither a checkpoint nor a client's ladder file")
    return kept


def _read_series(path: Path, take: Callable[[Iterator[Any]], list[Any]]) -> list[Any]:
    with _reading(path) as name, opened(name) as file:
        return take(streamed_series(file, _MOST_RECORD_CHARACTERS, _MOST_LOG_CHARACTERS))


def _records(values: Iterator[Any]) -> list[Any]:
    """Take values up to the first that is not the next record. Refuse what is no log at all."""
    records = []
    for seq, value in enumerate(values, 1):
        if not isinstance(value, dict) or (seq == 1 and len(_RECORD_FIELDS.keys() & value) < 2):
            raise NotAReplay(f"value {seq} of the file is not a ladder's record")
        records.append(value)
        is_record = all(type(value.get(name)) is kind for name, kind in _RECORD_FIELDS.items())
        if not is_record or value["seq"] != seq:
            break
    if not records:
        raise NotAReplay("the file is empty")
    return records


def _evidence(values: Iterator[Any]) -> list[Any]:
    evidence, last = [], 0
    for number, value in enumerate(values, 1):
        if not isinstance(value, dict) or type(value.get("seq")) is not int or value["seq"] <= last:
            raise NotAReplay(f"value {number} of the file is not an object with a seq above {last}")
        evidence.append(value)
        last = value["seq"]
    return evidence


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
