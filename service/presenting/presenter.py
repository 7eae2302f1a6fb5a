"""Turning what a use case returns into what its caller may see.

A route returns results, alone or in dicts and lists. A result cannot be encoded as it is, so it
reaches a caller only through here, where secrets, aliases, hiding and `voided` are seen to.
"""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

from domain.ladders.state import Ladder
from domain.ladders.views import LadderSummary
from domain.log.timestamps import Timestamp
from domain.table.policies import policy_of
from domain.table.views import Summary
from roost.evidence.standings.aliases import Aliases
from roost.evidence.standings.detail import shown_summary
from service.disputes.report import DisputedGames, Filing, NewlyFiled, reports
from service.disputes.report import summary_of as dispute_summary_of
from service.errors import StoreUnavailable
from service.feed.reading import FeedRange
from service.games.history import Career, Replays
from service.games.results import Commitment, EventRange, Found, GameAt
from service.games.writer import Outcome
from service.ladders.commands import EntryIn
from service.ladders.queries import EndedGames, FoundLadders
from service.ladders.rosters import Invitations
from service.ladders.rulings import RulingAt, Rulings
from service.ladders.submissions import Submitted
from service.moderation.visibility import Visibility
from service.players.caller import Caller
from service.presenting import aliases, feed, games, ladders, profiles
from service.signing.keyring import Keyring
from service.storage.clock import Clock
from service.storage.disputes import DisputeRepository
from service.storage.ladder_log import LadderLog
from service.storage.paging import first_page


class Signed(NamedTuple):
    """A part of a signed log. It must stay as it is, so it keeps the real names."""

    content: Any


class AllAliases:
    """Each banned player's alias. It is shown as `ListedAliases`."""


class OwnName:
    """The caller's name, as others are shown it."""


@dataclass(frozen=True)
class Presenter:
    visibility: Visibility
    disputes: DisputeRepository
    keyring: Keyring
    clock: Clock
    details: ladders.LadderDetails = field(default_factory=ladders.LadderDetails)

    def present(self, caller: Caller, value: object) -> Any:
        """Return a value as the caller may see it."""
        answer = _Answer(self, caller)
        shown = answer.build(value)
        ended = [game for game in answer.games if game["result"] and policy_of(game).is_rated]
        # What has been stored is acknowledged, even if the store has failed since.
        with suppress(StoreUnavailable) if answer.has_receipt else nullcontext():
            voided = self.disputes.upheld([game["id"] for game in ended])
            for game in ended:
                if game["id"] in voided:
                    game["voided"] = True
        return shown


class _Answer:
    """One answer as it is built. `games` has each summary and snapshot in it."""

    def __init__(self, presenter: Presenter, caller: Caller) -> None:
        self.games: list[Any] = []
        self.has_receipt = False
        self._presenter, self._visibility, self._caller = presenter, presenter.visibility, caller

    @cached_property
    def _aliases(self) -> Aliases:
        try:
            return self._visibility.aliases()
        except StoreUnavailable:
            return self._visibility.last_aliases  # no older than the request

    @cached_property
    def _now(self) -> Timestamp:
        return self._presenter.clock.now()

    def _aliases_on(self, ladder_id: str | None, names: Iterable[str | None]) -> Aliases:
        """Return the aliases for names on a ladder, where a closed one may be someone else's."""
        if ladder_id and (closed := [it for it in names if it and self._aliases.is_closed(it)]):
            with suppress(StoreUnavailable):
                return self._aliases.keeping(self._visibility.namesakes(ladder_id, closed))
        return self._aliases

    def _aliases_in(self, ladder: Ladder) -> Aliases:
        return self._aliases_on(ladder.id, [*(ladder.terms["allowed"] or ()), *ladder.entrants])

    def _summary(self, game: Summary) -> Summary:
        names = (seat["name"] for seat in game["seats"])
        return games.summary_of(game, self._aliases_on(game["ladder"], names))

    def _ladder_summary(self, ladder: LadderSummary) -> LadderSummary:
        return shown_summary(ladder, self._aliases_on(ladder["id"], ladder["allowed"] or ()))

    def build(self, value: object) -> Any:
        caller, visibility = self._caller, self._visibility
        match value:
            case GameAt(table=table):
                own = self._aliases_on(table.created["ladder"], (it.name for it in table.seats))
                self.games.append(games.snapshot_of(value, caller, own, self._now))
                return self.games[-1]
            case Outcome(log, table, events):
                shown, signer = self.build(GameAt(log, table)), self._presenter.keyring.signer
                shown |= games.receipt_for(log, table, events, shown["you"], signer)
                self.has_receipt = True
                return shown
            case dict():
                return {name: self.build(item) for name, item in value.items()}
            case list():
                return list(map(self.build, value))
            case int() | str() | None | float():
                return value
            case Signed(content):
                return content
            case AllAliases():
                return aliases.list_of(self._aliases)
            case OwnName():
                return self._aliases.name(caller.require_player().name)

            case Commitment(log):
                return games.commitment_of(log, caller, self._presenter.keyring.signer)
            case EventRange():
                return games.events_of(value, caller)
            case Found(limit=limit, is_paged=is_paged):
                found, following = first_page(self._visible(value), limit)
                self.games += found
                return {"games": found, "next": following} if is_paged else found
            case Replays(lines_of=lines_of):
                return (lines_of(game["id"]) for game in self._visible(value))
            case FeedRange(is_public=is_for_all):
                is_shown = partial(visibility.may_see_game, None if is_for_all else caller.player)
                shown = feed.page_of(value, self._aliases, is_shown, self._summary)
                self.games += [entry["game"] for entry in shown["entries"]]
                return shown
            case Career():
                public = (it for it in value.ladders if visibility.may_see_ladder(None, it["id"]))
                return profiles.profile_of(value, self._aliases, map(self._ladder_summary, public))

            case LadderLog():
                return self._presenter.details.of(value, self._aliases_in(value.ladder))
            case FoundLadders(listed, is_for_all, limit):
                viewer = None if is_for_all else caller.player
                visible = (it for it in listed if visibility.may_see_ladder(viewer, it["id"]))
                page, following = first_page(visible, limit)
                return {"ladders": list(map(self._ladder_summary, page)), "next": following}
            case EntryIn():
                return ladders.entry_of(
                    value, self._aliases_in(value.ladder), self._presenter.keyring.signer
                )
            case EndedGames(log=history):
                hidden = visibility.hidden_games(caller.player, history.ladder.id)
                return ladders.ended_games_csv(value, self._aliases_in(history.ladder), hidden)
            case Invitations():
                return ladders.invitations_csv(value, self._aliases)
            case Submitted(submission, errors):
                shown = {**submission, "name": ladders.as_listed(submission["name"], self._aliases)}
                return shown if errors is None else {**shown, "errors": errors}
            case Rulings(ladder):
                hidden = visibility.hidden_games(caller.player, ladder.id)
                rulings = (RulingAt(*each) for each in list(ladder.rulings.values()))
                return [self.build(it) for it in rulings if it.record["game"] not in hidden]
            case RulingAt():
                return ladders.ruling_of(value, self._aliases)

            case Filing():
                return dispute_summary_of(value, self._aliases)
            case NewlyFiled(disputed):
                return reports(disputed, self._aliases)[0]
            case DisputedGames(all_disputed):
                return [it for each in all_disputed for it in reports(each, self._aliases)]
        raise TypeError(f"nothing says how a {type(value).__name__} is shown")

    def _visible(self, found: Found | Replays) -> Iterator[Summary]:
        viewer = None if found.is_public else self._caller.player
        for game in found.games:
            if self._visibility.may_see_game(viewer, game):
                yield self._summary(game)
