"""A ladder of two real clients, and what its lying operator can do to it."""

from click.testing import CliRunner

from domain.games.registry import GAMES
from roost.cli.ladder.downloading import download_ladder
from roost.cli.verify import command as verify_command
from service.storage.redis import journal, keys
from service.storage.version import Version
from tests.lying.harness import Verdict


class Contest:
    """Ada and bob have entered. They play one game at a time, so a test knows which is next."""

    def __init__(self, operator, ada, bob, *, bob_joins=True, **terms):
        self.operator, self.world, self.ada, self.bob = operator, operator.world, ada, bob
        terms = {"games": 2, "concurrency": 1, **terms}
        self.id = ada.create_ladder("Henhouse", "piou-piou", 2, **terms)["id"]
        ada.enter_ladder(self.id)
        bob.enter_ladder(self.id, joins=bob_joins)

    def records(self):
        return self.world.spectator.events(f"/v1/ladders/{self.id}")

    def next_game(self):
        """Let the ladder count what has ended, and return the game that it then waits for."""
        self.world.work()
        [game] = self.world.spectator.see(f"/v1/ladders/{self.id}")["playing"]
        return game

    def play(self, loser, game=None):
        """Both join a game, the loser resigns, and both see the end. It is not counted yet."""
        game = game or self.next_game()
        for player in (self.ada, self.bob):
            player.game(game)
        loser.resign(game)
        for player in (self.ada, self.bob):
            player.game(game)
        return game

    def rewrite(self, records):
        """Replace the ladder's whole log. Each record keeps its time, and is numbered anew."""
        db, stream, version = self.world.db, keys.stream("ladder", self.id), Version()
        db.call("DEL", stream)
        for record in records:
            stored = {name: value for name, value in record.items() if name != "seq"}
            assert journal.append(db, stream, version, [stored], record["at"], [])
            version = journal.read(db, stream)[-1][0]

    def deal_again(self, game, *, new_id=None, seated=(), **options):
        """Make a game's table anew, with another seed. Return its id."""
        created, new_id = self.operator.log(game).table.created, new_id or game
        self.world.db.call("DEL", keys.stream("game", new_id))
        options = {**created["options"], **options}
        self.world.service.game_writer.create(
            new_id, GAMES["piou-piou"], created["seats"], options, seated=seated, ladder=self.id
        )
        return new_id

    def download(self, name="ladder"):
        self.world.work()
        download_ladder(self.bob, self.id, self.operator.folder / name)
        return self.operator.folder / name

    def verify(self, *arguments):
        return self.operator.verify("--ladder", self.download(), *arguments)

    def verify_as_ada(self):
        """Verify with all that ada's client has kept."""
        games = self.ada.record_file("any").parent
        return self.verify("--checkpoint", self.ada.ladder_file(self.id), "--receipt", games)


def verify(*arguments):
    done = CliRunner().invoke(verify_command, list(map(str, arguments)), catch_exceptions=False)
    return Verdict(done.exit_code, done.output)
