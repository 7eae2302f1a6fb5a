"""Turning what a use case returns into what its caller may see.

A route returns results, alone or in dicts and lists. A result cannot be encoded as it is, so it
reaches a caller only through here, where secrets, aliases, hiding and `voided` are seen to.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from domain.ladders.state import Ladder
from domain.table.policies import policy_of
from domain.table.views import Summary
from service.disputes.report import DisputedGames, Filing, NewlyFiled, reports
from service.disputes.report import summary_of as dispute_summary_of
from service.games.history import Career, Replays
from service.games.results import Commitment, EventRange, Found, GameAt
from service.games.writer import Outcome
from service.ladders.commands import EntryIn
from service.ladders.detail import shown_summary
from service.ladders.queries import EndedGames, FoundLadders
from service.ladders.rulings import RulingAt, Rulings
from service.moderation.visibility import Visibility
from service.players.caller import Caller
from service.presenting import games, ladders, profiles
from service.signing.keyring import Keyring
from service.storage.clock import Clock
from service.storage.disputes import DisputeRepository
from service.storage.paging import first_page


class Signed(NamedTuple):
    """A part of a signed log. It must stay as it is, so it keeps the real names."""

    content: Any


class AllAliases:
    """Each banned player's alias, by the hex SHA-256 of their name."""


@dataclass(frozen=True)
class Presenter:
    visibility: Visibility
    disputes: DisputeRepository
    keyring: Keyring
    clock: Clock
    _details: ladders.LadderDetails = field(default_factory=ladders.LadderDetails)

    def present(self, caller: Caller, value: object) -> Any:
        """Return a value as the caller may see it."""
        shown_games: list[Any] = []
        shown = self._build(caller, shown_games, value)
        ended = [game for game in shown_games if game["result"] and policy_of(game).is_rated]
        voided = self.disputes.upheld([game["id"] for game in ended])
        for game in ended:
            if game["id"] in voided:
                game["voided"] = True
        return shown

    def _build(self, caller: Caller, shown_games: list[Any], value: object) -> Any:
        """Build the answer for a value. Each summary and snapshot is also put in `shown_games`."""
        build, visibility = partial(self._build, caller, shown_games), self.visibility
        match value:
            case None | str() | int() | float():
                return value
            case dict():
                return {name: build(item) for name, item in value.items()}
            case list():
                return list(map(build, value))
            case Signed(content):
                return content
            case AllAliases():
                by_name = visibility.aliases().by_name.items()
                return {hashlib.sha256(name.encode()).hexdigest(): it for name, it in by_name}

            case Outcome(log, table, events):
                shown = build(GameAt(log, table))
                shown |= games.receipt_for(log, table, events, shown["you"], self.keyring.signer)
                return shown
            case GameAt(log, table):
                aliases, now = visibility.aliases(), self.clock.now()
                shown_games.append(games.snapshot_of(log, table, caller, aliases, now))
                return shown_games[-1]
            case Commitment(log):
                return games.commitment_of(log, caller, self.keyring.signer)
            case EventRange():
                return games.events_of(value, caller)
            case Found(limit=limit, is_paged=is_paged):
                found, following = first_page(self._visible(caller, value), limit)
                shown_games += found
                return {"games": found, "next": following} if is_paged else found
            case Replays(lines_of=lines_of):
                return (lines_of(game["id"]) for game in self._visible(caller, value))
            case Career():
                is_public = partial(visibility.may_see_ladder, None)
                return profiles.profile_of(value, visibility.aliases(), is_public)

            case Ladder():
                return self._details.of(value, visibility.aliases())
            case FoundLadders(listed, is_for_all, limit):
                viewer = None if is_for_all else caller.player
                visible = (it for it in listed if visibility.may_see_ladder(viewer, it["id"]))
                page, following = first_page(visible, limit)
                aliases = visibility.aliases()
                return {"ladders": [shown_summary(it, aliases) for it in page], "next": following}
            case EntryIn():
                return ladders.entry_of(value, visibility.aliases())
            case EndedGames(ladder):
                hidden = visibility.hidden_games(caller.player, ladder.id)
                return ladders.ended_games_csv(ladder, visibility.aliases(), hidden)
            case Rulings(ladder):
                hidden = visibility.hidden_games(caller.player, ladder.id)
                rulings = (RulingAt(*each) for each in list(ladder.rulings.values()))
                return [build(it) for it in rulings if it.record["game"] not in hidden]
            case RulingAt():
                return ladders.ruling_of(value, visibility.aliases())

            case Filing():
                return dispute_summary_of(value, visibility.aliases())
            case NewlyFiled(disputed):
                return reports(disputed, visibility.aliases())[0]
            case DisputedGames(all_disputed):
                return [it for each in all_disputed for it in reports(each, visibility.aliases())]
        raise TypeError(f"nothing says how a {type(value).__name__} is shown")

    def _visible(self, caller: Caller, found: Found | Replays) -> Iterator[Summary]:
        viewer = None if found.is_public else caller.player
        for game in found.games:
            if self.visibility.may_see_game(viewer, game):
                yield games.summary_of(game, self.visibility.aliases())
