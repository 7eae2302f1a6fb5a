"""Plays and verifies both games with the client that openapi-python-client generates."""

import json
import sys
from random import Random
from typing import TypeVar

from roost_api import AuthenticatedClient, Client, models
from roost_api.api.audits import replay, verify_replay
from roost_api.api.games import create_game, join
from roost_api.api.play import command, commands, snapshot, stream
from roost_api.api.players import register

Answer = TypeVar("Answer")
Snapshot = (
    models.PiouPiouSnapshot
    | models.PiouPiouJoinAnswer
    | models.PiouPiouCommandAnswer
    | models.ClukClukSnapshot
    | models.ClukClukJoinAnswer
    | models.ClukClukCommandAnswer
)


def ok(answer: Answer | models.ErrorReport | None) -> Answer:
    if answer is None or isinstance(answer, models.ErrorReport):
        sys.exit(f"the request failed: {answer}")
    return answer


def play(client: AuthenticatedClient, new_game: models.NewGame) -> str:
    """Play random moves against the house to the end, alone or in batches. Return the game's id."""
    random = Random(1)
    game_id = ok(create_game.sync(client=client, body=new_game)).id
    game: Snapshot = ok(join.sync(game_id, client=client, body=models.Joining(entropy="hens")))
    while game.result is None:
        if game.legal:
            move = game.legal[random.randrange(len(game.legal))]
            move.step = game.step
            if game.step % 2:
                game = ok(command.sync(game_id, client=client, body=move))
            else:
                batch = models.Batch(commands=[models.BatchCommand(game_id, move)])
                result = ok(commands.sync(client=client, body=batch)).results[0]
                assert result.answer, result.problem
                game = result.answer
        else:
            game = ok(snapshot.sync(game_id, client=client, after=game.seq, wait=30))
    return game_id


def verify(client: AuthenticatedClient, game_id: str, shuffled: type) -> None:
    """Check that the replay and the stream are read without loss, and send the replay back."""
    download = replay.sync_detailed(game_id, client=client)
    parsed: models.ReplayFile = ok(download.parsed)
    assert parsed.to_dict() == json.loads(download.content)

    lines = ok(stream.sync(game_id, client=client)).splitlines()
    sent = [json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:")]
    streamed = [models.GameMessage.from_dict({"id": "", "data": event}).data for event in sent]
    assert [event.to_dict() for event in streamed] == sent
    assert [type(event) for event in streamed] == [type(event) for event in parsed.events]
    assert {type(event) for event in streamed if event.type_ == "shuffled"} == {shuffled}

    report: models.Report = ok(verify_replay.sync(client=client, body=parsed))
    assert (report.valid, report.signer) == (True, "trusted"), report
    print(f"Python played and verified {report.game}: {report.events} events")


def main(url: str) -> None:
    player = ok(register.sync(client=Client(url), body=models.NewPlayer(name="python")))
    client = AuthenticatedClient(url, token=player.token)
    seats = [models.SeatWanted(), models.SeatWanted(bot=models.SeatWantedBot.HEURISTIC)]

    piou = models.PiouPiouTableOptions(bot_delay_ms=0, max_turns=60)
    game_id = play(client, models.NewGame(models.NewGameGame.PIOU_PIOU, seats, piou))
    verify(client, game_id, models.PiouPiouShuffledEvent)

    ordered = models.ClukClukTableOptionsScramble.ORDERED
    cluk = models.ClukClukTableOptions(bot_delay_ms=0, scramble=ordered)
    game_id = play(client, models.NewGame(models.NewGameGame.CLUK_CLUK, seats, cluk))
    verify(client, game_id, models.ClukClukShuffledEvent)


if __name__ == "__main__":
    main(sys.argv[1])
