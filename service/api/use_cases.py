"""The use cases that routes may call. Routes can reach neither the store nor a limit."""

from typing import Protocol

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
from service.ladders.commands import LadderCommands
from service.ladders.faults import FaultReports
from service.ladders.queries import LadderQueries
from service.ladders.rulings import LadderRulings
from service.moderation.visibility import Visibility
from service.operations.heartbeat import Heartbeat
from service.operations.monitoring import Monitoring
from service.players.accounts import Accounts
from service.players.sign_up import SignUps
from service.signing.keyring import Keyring


class UseCases(Protocol):
    accounts: Accounts
    disputes: Disputes
    fault_reports: FaultReports
    game_commands: GameCommands
    game_evidence: GameEvidence
    game_feeds: GameFeeds
    game_queries: GameQueries
    heartbeat: Heartbeat
    history: History
    keyring: Keyring
    ladder_commands: LadderCommands
    ladder_queries: LadderQueries
    ladder_rulings: LadderRulings
    lobby: Lobby
    monitoring: Monitoring
    open_tables: OpenTables
    own_disputes: OwnDisputes
    quick_match: QuickMatch
    rematches: Rematches
    sign_ups: SignUps
    turn_feeds: TurnFeeds
    visibility: Visibility
