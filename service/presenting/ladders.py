"""Ladders as they are shown. All who look at one ladder share the work on its standings."""

import threading
from collections.abc import Set
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from domain.ladders.spreadsheets import as_csv, games_csv
from roost.evidence.protocol.signatures import Signer
from roost.evidence.standings.aliases import Aliases
from roost.evidence.standings.detail import LadderDetail, prepare_detail
from service.common.offload import in_background
from service.ladders.commands import Entry, EntryIn
from service.ladders.queries import EndedGames
from service.ladders.rosters import Invitation, Invitations
from service.ladders.rulings import Ruling, RulingAt
from service.storage.ladder_log import LadderLog

_RESULTS_AS_AN_EVENT = 40


@dataclass
class _Known:
    lock: threading.Lock = field(default_factory=threading.Lock)
    shown: tuple[Aliases, LadderDetail] | None = None


class LadderDetails:
    """Each ladder's newest detail, for as long as the process has that ladder in its cache."""

    def __init__(self) -> None:
        self._known = WeakKeyDictionary[LadderLog, _Known]()

    def of(self, log: LadderLog, aliases: Aliases) -> LadderDetail:
        """Return a detail that is at least as new as the ladder is now. Do not change it."""
        known, seq = self._known.setdefault(log, _Known()), log.ladder.seq
        with known.lock:
            if not (known.shown and known.shown[0] is aliases and known.shown[1]["seq"] >= seq):
                with log.lock:
                    log.update_scores()
                    work_out = prepare_detail(log.ladder, log.scores, aliases)
                results = log.scores.tally.count_results()
                work = len(log.ladder.rows) ** 2 + results // _RESULTS_AS_AN_EVENT
                known.shown = aliases, in_background(work, work_out)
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
        "ruling": aliases.text(record["ruling"], record["name"]),
        "by": record["by"],
        "at": ruling.at,
    }


def as_listed(name: str, aliases: Aliases) -> str:
    """Return an entrant's name for the host's own lists, which a closed account does not change."""
    return name if aliases.is_closed(name) else aliases.name(name)


def invitations_csv(found: Invitations, aliases: Aliases) -> str:
    rows = (
        it._replace(name=as_listed(it.name, aliases), player=it.player and aliases.name(it.player))
        for it in found.invitations
    )
    return as_csv(Invitation._fields, rows)


def ended_games_csv(games: EndedGames, aliases: Aliases, hidden: Set[str]) -> str:
    ended, rows = [it for it in games.results if it.game not in hidden], aliases.rows(games.rows)
    return in_background(
        len(ended), lambda: games_csv(ended, lambda row: rows[row].name, ladder=True)
    )
