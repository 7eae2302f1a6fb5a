"""Ladders as they are shown. All who look at one ladder share the work on its standings."""

import threading
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from domain.ladders.spreadsheets import games_csv
from domain.ladders.state import Ladder
from roost.evidence.protocol.signatures import Signer
from roost.evidence.standings.aliases import Aliases
from roost.evidence.standings.detail import LadderDetail, detail
from roost.evidence.standings.scores import Scores, game_results
from service.common.offload import in_background
from service.ladders.commands import Entry, EntryIn
from service.ladders.rulings import Ruling, RulingAt


@dataclass
class _Known:
    scores: Scores = field(default_factory=Scores)
    lock: threading.Lock = field(default_factory=threading.Lock)
    shown: tuple[Aliases, LadderDetail] | None = None


class LadderDetails:
    """Each ladder's newest detail, for as long as the process has that ladder in its cache."""

    def __init__(self) -> None:
        self._known = WeakKeyDictionary[Ladder, _Known]()

    def of(self, ladder: Ladder, aliases: Aliases) -> LadderDetail:
        """Return a detail that is at least as new as the ladder is now. Do not change it."""
        known, seq = self._known.setdefault(ladder, _Known()), ladder.seq
        with known.lock:
            if not (known.shown and known.shown[0] is aliases and known.shown[1]["seq"] >= seq):
                known.shown = aliases, detail(ladder, aliases, known.scores, in_background)
            return known.shown[1]


def entry_of(entry: EntryIn, aliases: Aliases, signer: Signer) -> Entry:
    row = aliases.rows(list(entry.ladder.rows.values())).get(entry.row)
    shown: Entry = {
        "ladder": entry.ladder.id,
        "name": aliases.name(entry.name),
        "status": entry.status,
        "row": row.name if row else entry.row,  # the caller's own, in a repeated request
    }
    if entry.signed:
        seq, key = entry.signed
        facts = {"ladder": entry.ladder.id, "seq": seq, "name": entry.name, "entry_key": key}
        shown["receipt"] = signer.sign("entered", facts)
    return shown


def ruling_of(ruling: RulingAt, aliases: Aliases) -> Ruling:
    record = ruling.record
    return {
        "type": "ruled",
        "dispute": record["dispute"],
        "game": record["game"],
        "name": aliases.name(record["name"]),
        "status": record["status"],
        "ruling": aliases.text(record["ruling"]),
        "by": record["by"],
        "at": ruling.at,
    }


def ended_games_csv(ladder: Ladder, aliases: Aliases, hidden: frozenset[str]) -> str:
    ended = [result for result in game_results(ladder) if result.game not in hidden]
    rows, key = aliases.rows(list(ladder.rows.values())), (ladder, ladder.seq, aliases, hidden)
    return in_background(len(ended), lambda: games_csv(ended, lambda row: rows[row].name), key)
