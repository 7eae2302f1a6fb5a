"""The one place where the service is put together. Only entry points and the edge import it."""

from collections.abc import Callable

from service.announcements import (
    AccessChanged,
    Announcements,
    GameDiscarded,
    GamesEnded,
    PlayersBanned,
)
from service.feed.trimming import FeedTrimmer
from service.ladders.budgets import BotBudgets
from service.ladders.scheduler import LadderScheduler
from service.ladders.subscribers import LadderSubscribers
from service.limits.meter import Limiters
from service.limits.quotas import Quotas
from service.limits.stored_bytes import StoredBytes
from service.limits.time_shares import TimeShares
from service.moderation.admin import Admin
from service.moderation.visibility import Visibility
from service.operations.discard import Discard
from service.operations.rebuild import Rebuild
from service.presenting.presenter import Presenter
from service.settings import Settings
from service.storage.store import Store
from service.use_cases import UseCases


class Service(UseCases):
    """The use cases, with the parts that only the edge, the workers and the operator have."""

    def __init__(self, settings: Settings, store: Store) -> None:
        super().__init__(settings, store)
        self.settings, self.store = settings, store
        clock, games, ladders, limits = store.clock, store.games, store.ladders, settings.limits
        self.limiters = Limiters(
            Quotas(store.counters, store.capacity, store.game_index, ladders, clock, limits),
            StoredBytes(store.counters, clock, limits.address_megabytes if limits else None),
            TimeShares(limits.costly_percent if limits else None),
        )
        self.visibility = Visibility(store.admin_log, ladders, store.submissions)
        self.presenter = Presenter(self.visibility, store.disputes, self.keyring, clock)

        self.announcements = news = Announcements()
        writer, budgets = self.ladder_writer, BotBudgets(store.counters, clock)
        self.ladder_scheduler = LadderScheduler(
            writer,
            ladders,
            self.game_writer,
            games,
            store.faults,
            store.submissions,
            budgets,
            store.capacity,
            clock,
        )
        self.admin = Admin(
            store.admin_log,
            self.accounts,
            self.ladder_commands,
            store.players,
            games,
            ladders,
            news,
        )
        self.discard = Discard(store.rebuilder, games, news, store.heartbeats, store.feed)
        self.feed_trimmer = FeedTrimmer(store.feed, clock, settings.feed_seconds)
        self.rebuild = Rebuild(
            store.rebuilder, games, ladders, writer, self.disputes, store.admin_log, news
        )

        for_ladders = LadderSubscribers(writer, ladders, store.submissions, store.rebuilder)
        news.subscribe(GamesEnded, self.ladder_scheduler.record_games)
        news.subscribe(GameDiscarded, for_ladders.replace_game)
        news.subscribe(PlayersBanned, self.quick_match.withdraw_everywhere)
        news.subscribe(PlayersBanned, self.lobby.cancel_tables_of)
        news.subscribe(PlayersBanned, for_ladders.withdraw_everywhere)
        news.subscribe(AccessChanged, lambda _: store.notifications.wake_everyone())


def connect(settings: Settings, ensure_running: Callable[[], None] | None = None) -> Service:
    """Check the store, publish this node's public key, and return the service."""
    service = Service(settings, Store.open(settings, ensure_running))
    service.keyring.publish()
    return service


def connect_child(settings: Settings) -> Service:
    """Return the service for a child process, whose parent has called `connect`.

    It does not touch the store, so a child can start during an outage.
    """
    return Service(settings, Store.reopen(settings))
