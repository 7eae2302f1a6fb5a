"""The one place where the service is put together. Only entry points import this."""

from pathlib import Path

from service.common.announcements import Announcements
from service.disputes.commands import Disputes
from service.disputes.own import OwnDisputes
from service.games.commands import GameCommands
from service.games.evidence import GameEvidence
from service.games.game_feed import GameFeeds
from service.games.history import History
from service.games.lobby import Lobby
from service.games.open_tables import OpenTables
from service.games.queries import GameQueries
from service.games.quick_match import QuickMatch
from service.games.rematches import Rematches
from service.games.turn_feed import TurnFeeds
from service.games.writer import GameWriter
from service.ladders.budgets import BotBudgets
from service.ladders.commands import LadderCommands
from service.ladders.faults import FaultReports
from service.ladders.queries import LadderQueries
from service.ladders.rulings import LadderRulings
from service.ladders.scheduler import LadderScheduler
from service.ladders.subscribers import LadderSubscribers
from service.ladders.writer import LadderWriter
from service.limits.meter import Limiters
from service.limits.quotas import Quotas
from service.limits.stored_bytes import StoredBytes
from service.limits.time_shares import TimeShares
from service.moderation.admin import Admin
from service.moderation.visibility import Visibility
from service.news import AccessChanged, GameDiscarded, GamesEnded, PlayerBanned
from service.operations.discard import Discard
from service.operations.heartbeat import Heartbeat
from service.operations.monitoring import Monitoring
from service.operations.rebuild import Rebuild
from service.players.accounts import Accounts
from service.players.sign_up import SignUps
from service.presenting.presenter import Presenter
from service.settings import Settings
from service.signing.keyfile import load_signer
from service.signing.keyring import Keyring
from service.storage.store import Store


class Service:
    """All the use cases, each given the parts that it uses. A restart loses only their caches."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        clock, games, ladders, limits = store.clock, store.games, store.ladders, settings.limits
        signer = load_signer(Path(settings.key_file)) if settings.key_file else None
        self.keyring = Keyring(signer, store.public_keys, clock)
        self.announcements = news = Announcements()

        self.limiters = Limiters(
            Quotas(store.counters, store.capacity, store.game_index, ladders, clock, limits),
            StoredBytes(store.counters, clock, limits.address_megabytes if limits else None),
            TimeShares(limits.costly_percent if limits else None),
        )
        self.visibility = Visibility(store.admin_log, ladders)
        self.presenter = Presenter(self.visibility, store.disputes, self.keyring, clock)
        self.accounts = accounts = Accounts(store.players, store.admin_log)
        self.sign_ups = SignUps(store.players, store.lookalikes, settings.registration_code)

        self.game_writer = writer = GameWriter(games, clock)
        self.open_tables = OpenTables(store.attendance, store.game_index, clock)
        self.game_queries = queries = GameQueries(games, store.game_index, self.open_tables, clock)
        self.game_evidence = GameEvidence(store.disputes, store.audits, self.keyring)
        self.game_commands = GameCommands(writer, queries, self.game_evidence, clock)
        self.lobby = Lobby(
            writer, queries, accounts, games, store.game_index, store.idempotency, clock
        )
        self.rematches = Rematches(writer, queries, accounts, games, store.idempotency, clock)
        self.quick_match = QuickMatch(
            store.matches, writer, queries, games, store.idempotency, clock
        )
        self.game_feeds = GameFeeds(games, store.notifications, queries)
        self.turn_feeds = TurnFeeds(queries, store.notifications)
        self.history = History(self.game_evidence, games, store.game_index, store.players, ladders)
        self.disputes = Disputes(store.disputes, games, clock)
        self.own_disputes = OwnDisputes(store.disputes)

        self.ladder_writer = LadderWriter(ladders, clock)
        self.ladder_queries = LadderQueries(ladders)
        self.ladder_commands = LadderCommands(
            self.ladder_writer, accounts, ladders, store.idempotency, clock
        )
        budgets = BotBudgets(store.counters, clock)
        self.ladder_scheduler = LadderScheduler(
            self.ladder_writer, ladders, writer, games, store.faults, budgets, store.capacity, clock
        )
        self.ladder_rulings = LadderRulings(
            self.ladder_writer, ladders, games, self.disputes, store.disputes
        )
        self.fault_reports = FaultReports(store.faults, games)

        self.heartbeat = Heartbeat(store.heartbeats, store.schedule, store.notifications, clock)
        self.monitoring = Monitoring(
            store.schedule,
            store.lateness,
            store.job_queues,
            store.heartbeats,
            store.capacity,
            clock,
        )
        self.admin = Admin(
            store.admin_log, accounts, self.ladder_commands, store.players, games, ladders, news
        )
        self.discard = Discard(store.rebuilder, games, news, store.heartbeats)
        self.rebuild = Rebuild(store.rebuilder, games, ladders, self.ladder_writer, self.disputes)

        for_ladders = LadderSubscribers(self.ladder_writer, ladders, store.rebuilder)
        news.subscribe(GamesEnded, self.ladder_scheduler.record_games)
        news.subscribe(GameDiscarded, for_ladders.replace_game)
        news.subscribe(PlayerBanned, self.quick_match.withdraw_everywhere)
        news.subscribe(PlayerBanned, self.lobby.cancel_tables_of)
        news.subscribe(PlayerBanned, for_ladders.withdraw_everywhere)
        news.subscribe(AccessChanged, lambda _: store.notifications.wake_everyone())


def connect(settings: Settings) -> Service:
    """Check the store, publish this node's public key, and return the service."""
    service = Service(settings, Store.open(settings))
    service.keyring.publish()
    return service


def connect_child(settings: Settings) -> Service:
    """Return the service for a child process, whose parent has called `connect`.

    It does not touch the store, so a child can start during an outage.
    """
    return Service(settings, Store.reopen(settings))
