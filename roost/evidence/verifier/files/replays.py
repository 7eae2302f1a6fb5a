"""Finds the replays among a user's files, and reads their logs, for those who study games."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from domain.log.chain import Event
from roost.evidence.verifier.files.pairing import Pairing
from roost.evidence.verifier.files.sources import MAX_BYTES, Source, Unreadable, expand_folders
from roost.evidence.verifier.game import NotAReplay, verify
from roost.evidence.verifier.game.document import FORMAT
from roost.evidence.verifier.game.saved_json import parsed_series, saved_text


class NotSound(ValueError):
    """A replay fails its audit. The message follows the words "the replay is"."""


def sound_log(replay: Mapping[str, Any]) -> list[Event]:
    """Return the events of a replay from `read_replay`, or raise `NotSound`."""
    if problems := verify(replay)["problems"]:
        seq, detail = problems[0]["seq"], problems[0]["detail"]
        raise NotSound(f"not sound{f' at event {seq}' if seq else ''}: {detail}")
    events: list[Event] = replay["events"]
    return events


def replays_in(
    path: str, on_other_file: Callable[[str], object] = lambda name: None
) -> Iterator[Source]:
    """Yield the replays in a file or under a folder, and what may be damaged ones.

    Evidence, and a downloaded ladder's own files, are left out. So are a folder's other JSON
    files, such as saved keys: `on_other_file` is given the name of each.
    """
    try:
        names = [n for n in expand_folders([path]) if n == path or not is_ladder(Path(n).parent)]
    except Unreadable:
        yield Source(path, None, b"", ("it is a folder with no .json or .gz files", "invalid"))
        return
    for source, _ in Pairing(names).pairs():
        if source.name != path and source.line is None and _is_other_json(source):
            on_other_file(source.name)
        else:
            yield source


def is_ladder(folder: Path) -> bool:
    """Say whether `roost ladder download` made a folder."""
    files = (folder / "ladder.json", folder / "events.jsonl")
    return all(map(os.path.isfile, files))


def _is_other_json(source: Source) -> bool:
    """Say whether a file is whole JSON, and neither a replay nor an error saved in place of one."""
    try:
        text = saved_text(source.read(), MAX_BYTES)
        return f'"{FORMAT}"' not in text and not any(
            isinstance(value, dict) and value.keys() >= {"code", "detail", "status"}
            for value in parsed_series(text)
        )
    except NotAReplay:
        return False
