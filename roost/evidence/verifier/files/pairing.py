"""Gives each replay its evidence file. They are matched by what they hold, not by their names."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from roost.evidence.verifier.files.sources import MAX_BYTES, STANDARD_INPUT, Source, sources_in
from roost.evidence.verifier.game import NotAReplay
from roost.evidence.verifier.game.reading import EVIDENCE_FORMAT
from roost.evidence.verifier.game.saved_json import saved_text

_FORMAT = re.compile(r'"format"\s*:\s*"(roost-[a-z]+)"')
_ID = re.compile(r'"id"\s*:\s*"([^"]*)"')


class Pair(NamedTuple):
    replay: Source
    evidence: Source | None


class Pairing:
    """Pairs the sources in some files. Afterwards `unpaired` has the other evidence, by game id."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)
        self.unpaired: dict[str, Source] = {}

    def pairs(self) -> Iterator[Pair]:
        """Yield each replay with the evidence saved beside it, before it or straight after it."""
        besides = {name: beside for name in self._names if (beside := _evidence_beside(name))}
        taken = set(besides.values())
        held, held_id = None, ""
        for name in self._names:
            for source in () if name in taken else sources_in(name):
                is_evidence, game_id = _identify(source)
                if not is_evidence:
                    if held:
                        yield held
                    evidence = self.unpaired.pop(game_id, None)
                    if name in besides and source.line is None:
                        evidence = evidence or next(sources_in(besides[name]))
                    held, held_id = Pair(source, evidence), game_id
                elif held and held_id == game_id:
                    held = held._replace(evidence=source)
                else:
                    self.unpaired[game_id] = source
        if held:
            yield held


def _evidence_beside(name: str) -> str | None:
    stem = re.sub(r"(\.json)?(\.gz)?$", "", name, count=1, flags=re.IGNORECASE)
    candidates = () if name == STANDARD_INPUT else (".evidence.json", ".evidence.json.gz")
    return next((stem + end for end in candidates if os.path.isfile(stem + end)), None)  # noqa: PTH113


def _identify(source: Source) -> tuple[bool, str]:
    """Return whether a source is an evidence file, and its game's id, without parsing it all."""
    try:
        text = saved_text(source.read(), MAX_BYTES)
    except NotAReplay:
        return False, ""
    file_format, game_id = _FORMAT.search(text), _ID.search(text)
    return bool(file_format and file_format[1] == EVIDENCE_FORMAT), game_id[1] if game_id else ""
