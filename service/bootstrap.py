"""The one place where the service is put together. Only entry points import this."""

from pathlib import Path

from service.disputes.commands import Disputes
from service.disputes.own import OwnDisputes
from service.games.commands import GameCommands
from service.games.endings import GameEndings
from service.games.evidence import GameEvidence
from service.games.game_stream import GameStreams
from service.games.history import History
from service.games.lobby import Lobby
from service.games.open_tables import OpenTables
from service.games.planner import TaskPlanner
from service.games.queries import GameQueries
from service.games.quick_match import QuickMatch
from service.games.turn_poll import TurnPolls
from service.games.turn_stream import TurnStreams
from service.games.writer import GameWriter
from service.ladders.commands import LadderCommands
from service.ladders.faults import FaultReports
from service.ladders.queries import LadderQueries
from service.ladders.rulings import LadderRulings
from service.ladders.scheduler import LadderScheduler
from service.ladders.writer import LadderWriter
from service.moderation.admin import Admin
from service.moderation.visibility import Visibility
from service.operations.discard import Discard
from service.operations.heartbeat import Heartbeat
from service.operations.monitoring import Monitoring
from service.operations.rebuild import Rebuild
from service.players.accounts import Accounts
from service.players.quotas import Quotas
from service.players.sign_up import SignUps
from service.players.stored_bytes import StoredBytes
from service.players.time_shares import TimeShares
from service.settings import Settings
from service.signing.keyfile import load_signer
from service.signing.keyring import Keyring
from service.storage.store import Store


class Service:
    """All the use cases, each given the parts that it uses. A restart loses only their caches."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        clock = store.clock

        signer = load_signer(Path(settings.key_file)) if settings.key_file else None
        self.keyring = Keyring(signer, store.public_keys, clock)
        self.quotas = Quotas(store.counters, store.capacity, clock, settings.limits)
        limits = settings.limits
        self.time_shares = TimeShares(limits.costly_percent if limits else None)
        self.stored_bytes = StoredBytes(
            store.counters, clock, limits.address_megabytes if limits else None
        )
        self.accounts = Accounts(store.players, store.admin_log)
        self.sign_ups = SignUps(
            store.players, store.lookalikes, self.quotas, settings.registration_code
        )
        self.visibility = Visibility(store.admin_log, store.games, store.ladders)

        self.endings = GameEndings()
        self.planner = TaskPlanner(self.endings)
        self.game_writer = GameWriter(store.games, self.planner, clock)
        self.game_queries = GameQueries(
            store.games, store.game_index, store.audits, self.keyring, clock
        )
        self.game_evidence = GameEvidence(store.disputes, self.keyring)
        self.game_commands = GameCommands(
            self.game_writer, self.game_queries, self.game_evidence, clock
        )
        self.lobby = Lobby(
            self.game_writer,
            self.game_queries,
            self.accounts,
            self.quotas,
            store.games,
            store.game_index,
            store.idempotency,
            clock,
        )
        self.open_tables = OpenTables(store.attendance, store.game_index, clock)
        self.quick_match = QuickMatch(
            store.matches,
            self.game_writer,
            self.game_queries,
            self.quotas,
            store.games,
            store.game_index,
            store.idempotency,
            clock,
        )
        self.game_streams = GameStreams(
            store.games,
            store.notifications,
            self.game_queries,
            self.accounts,
            self.open_tables,
            self.visibility.check_game,
        )
        self.turn_streams = TurnStreams(
            store.notifications,
            self.game_queries,
            self.accounts,
            self.visibility.mask,
            self.open_tables,
        )
        self.turn_polls = TurnPolls(
            store.notifications, self.game_queries, self.accounts, self.quotas
        )

        self.ladder_writer = LadderWriter(store.ladders, clock)
        self.ladder_queries = LadderQueries(store.ladders)
        self.ladder_commands = LadderCommands(
            self.ladder_writer, self.accounts, self.quotas, store.ladders, store.idempotency, clock
        )
        self.ladder_scheduler = LadderScheduler(
            self.ladder_writer,
            store.ladders,
            self.game_writer,
            store.games,
            store.faults,
            self.quotas,
            clock,
        )
        self.fault_reports = FaultReports(store.faults, store.games)
        self.endings.subscribe("ladder", "ladders", self.ladder_scheduler.record_games)

        self.disputes = Disputes(store.disputes, store.games, self.quotas, clock)
        self.ladder_rulings = LadderRulings(
            self.ladder_writer,
            store.ladders,
            store.games,
            self.disputes,
            store.disputes,
            self.quotas,
        )
        self.own_disputes = OwnDisputes(store.disputes)
        self.history = History(
            self.game_queries,
            self.game_evidence,
            self.quotas,
            store.games,
            store.game_index,
            store.players,
            store.ladders,
        )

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
            store.admin_log,
            self.accounts,
            self.ladder_commands,
            store.players,
            store.games,
            store.ladders,
            store.rebuilder,
        )
        self.discard = Discard(
            store.rebuilder, store.games, store.ladders, self.ladder_writer, store.heartbeats
        )
        self.rebuild = Rebuild(
            store.rebuilder,
            store.games,
            self.planner,
            store.ladders,
            self.ladder_writer,
            self.disputes,
        )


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
