"""The use cases, each given the parts that it needs. Routes have these, and not the store."""

from pathlib import Path

from service.disputes.commands import Disputes
from service.disputes.own import OwnDisputes
from service.feed.reading import ServerFeed
from service.games.analyses import GameAnalyses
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
from service.ladders.commands import LadderCommands
from service.ladders.faults import FaultReports
from service.ladders.queries import LadderQueries
from service.ladders.rosters import Rosters
from service.ladders.rulings import LadderRulings
from service.ladders.runners import Runners
from service.ladders.submissions import Submissions
from service.ladders.writer import LadderWriter
from service.moderation.closing import AccountClosing
from service.operations.heartbeat import Heartbeat
from service.operations.monitoring import Monitoring
from service.players.accounts import Accounts
from service.players.own_tokens import OwnTokens
from service.players.sign_up import SignUps
from service.settings import Settings
from service.signing.keyfile import load_signer
from service.signing.keyring import Keyring
from service.storage.store import Store


class UseCases:
    """A restart loses only their caches."""

    def __init__(self, settings: Settings, store: Store) -> None:
        clock, games, ladders, claims = store.clock, store.games, store.ladders, store.idempotency
        signer = load_signer(Path(settings.key_file)) if settings.key_file else None
        self.keyring = Keyring(signer, store.public_keys, clock)
        self.accounts = accounts = Accounts(store.players, store.admin_log)
        self.own_tokens = OwnTokens(store.players, clock)
        self.account_closing = AccountClosing(store.admin_log, store.schedule, ladders, clock)
        self.sign_ups = SignUps(store.players, store.lookalikes, settings.registration_code)

        self.game_writer = writer = GameWriter(games, clock)
        self.open_tables = OpenTables(store.attendance, store.game_index, clock)
        self.game_queries = queries = GameQueries(games, store.game_index, self.open_tables, clock)
        self.game_evidence = GameEvidence(store.disputes, store.audits, self.keyring)
        self.game_analyses = GameAnalyses(
            store.analyses, store.notifications, store.capacity, clock
        )
        self.game_commands = GameCommands(writer, queries, self.game_evidence, clock)
        self.lobby = Lobby(writer, queries, accounts, games, store.game_index, claims, clock)
        self.rematches = Rematches(writer, queries, accounts, games, claims, clock)
        self.quick_match = QuickMatch(
            store.matches, writer, queries, accounts, games, claims, clock
        )
        self.game_feeds = GameFeeds(games, store.notifications, queries)
        self.turn_feeds = TurnFeeds(queries, store.notifications)
        self.history = History(
            self.game_evidence, accounts, games, store.game_index, store.players, ladders
        )
        self.disputes = Disputes(store.disputes, games, clock)
        self.own_disputes = OwnDisputes(store.disputes)

        self.ladder_writer = LadderWriter(ladders, clock)
        self.ladder_queries = LadderQueries(ladders)
        self.rosters = Rosters(ladders, store.submissions)
        self.submissions = Submissions(ladders, store.submissions, accounts, clock)
        self.runners = Runners(ladders, store.submissions, self.ladder_writer, accounts, clock)
        self.ladder_commands = LadderCommands(
            self.ladder_writer, accounts, ladders, self.submissions, claims, clock
        )
        self.ladder_rulings = LadderRulings(
            self.ladder_writer, ladders, games, self.disputes, store.disputes
        )
        self.fault_reports = FaultReports(store.faults, games)

        self.feed = ServerFeed(
            store.feed,
            store.disputes,
            self.runners,
            store.notifications,
            clock,
            settings.feed_seconds,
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
