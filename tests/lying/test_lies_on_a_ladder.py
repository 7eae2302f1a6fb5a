"""An operator picks a ladder's deals, or leaves out, replaces or alters a game."""

import json
import math
import shutil

import httpx
import pytest

from roost.client import Client, Mismatch
from service.announcements import GamesEnded
from tests.ladders.hosting import wait
from tests.lying.ladders import Contest
from tests.support.processes import eventually

CHECK_SECONDS = "roost.client._ladder_watch._CHECK_SECONDS"


@pytest.fixture(autouse=True)
def no_check_falls_due(monkeypatch):
    """So a lie is found by the call that a test expects, however slow the machine is."""
    monkeypatch.setattr(CHECK_SECONDS, math.inf)


@pytest.fixture
def contest(operator, ada, bob):
    return Contest(operator, ada, bob)


def without(records, game):
    return [record for record in records if record.get("game") != game]


def assert_names(verdict, game, words):
    assert verdict.status == 1, verdict.text
    assert f"game {game}: " in verdict.text
    assert words in verdict.text


def test_an_honest_ladder_raises_no_alarm(contest, ada, bob, caplog):
    contest.play(loser=bob)
    ada.check_ladder(contest.id)
    assert contest.verify_as_ada().status == 0
    contest.play(loser=ada)
    verdict = contest.verify_as_ada()
    for player in (ada, bob):
        player.check_ladder(contest.id)
    assert verdict.status == 0
    assert "has finished, with 2 rated games" in verdict.text
    assert "nobody could pick 2 of 2 deals" in verdict.text
    assert "Caution" not in verdict.text
    assert [each.message for each in caplog.records if each.name == "roost.client"] == []


def test_a_game_that_goes_by_without_the_entrant_is_spoken_of(contest, operator, ada, bob, caplog):
    game, ghost = contest.next_game(), operator.device_of(ada, "operator")
    ghost.game(game), bob.game(game)
    ghost.resign(game)
    contest.world.work()
    ada.check_ladder(contest.id)
    assert f"Game {game} was played in your name without this program" in caplog.text


@pytest.mark.parametrize("has_key", [False, True])
def test_a_change_of_device_is_at_most_a_calm_warning(contest, operator, ada, bob, has_key, caplog):
    game = contest.next_game()
    (operator.folder / "new").mkdir()
    ada.game(game), bob.game(game)
    if has_key:
        shutil.copy(operator.folder / "ada/player.key", operator.folder / "new")
    new = operator.device_of(ada, "new")
    new.enter_ladder(contest.id)
    new.game(game)
    new.resign(game)
    new.check_ladder(contest.id)
    assert "without your entropy" not in caplog.text
    assert ("as expected if you have changed device" in caplog.text) != has_key
    contest.play(loser=bob)
    assert contest.verify_as_ada().status == 0
    verdict = contest.verify("--receipt", ada.record_file(game), "--strict")
    assert verdict.status == (0 if has_key else 1), verdict.text


def test_an_entrant_who_can_join_is_seated_instead(contest, ada, bob):
    game = contest.deal_again(contest.next_game(), seated=["ada"])
    with pytest.raises(Mismatch, match="without your entropy") as caught:
        ada.me()
    assert json.loads(caught.value.path.read_text())["ladder"] == contest.id
    bob.game(game)
    bob.resign(game)
    assert_names(contest.verify(), game, "ada entered to join each game, but was seated")


def test_the_entry_is_logged_as_one_that_cannot_join(operator, ada):
    ladder = ada.create_ladder("Henhouse", "piou-piou", 2, bots=["random"], games=1)["id"]
    operator.lie_once("/entries", lambda body, serve: serve({}))
    with pytest.raises(Mismatch, match="no signed receipt for your entry"):
        ada.enter_ladder(ladder)


def test_the_operator_joins_for_an_entrant_with_entropy_of_its_own(contest, operator, ada):
    operator.append(contest.next_game(), lambda referee: referee.join("ada", None, "picked"))
    with pytest.raises(Mismatch, match="without your entropy"):
        ada.me()


def test_the_seed_is_changed_after_the_entropy_came(contest, operator, ada):
    game = contest.next_game()
    ada.me()
    contest.deal_again(game)
    with pytest.raises(Mismatch, match="commitment changed"):
        ada.me()


def test_a_seated_opponent_is_given_entropy_that_suits_the_operator(operator, ada, bob):
    contest = Contest(operator, ada, bob, bob_joins=False)
    game = contest.deal_again(contest.next_game())
    ada.me()
    operator.append(game, lambda referee: referee.join("bob", None, "picked"))
    ada.resign(game)
    assert_names(contest.verify(), game, "bob entered to be seated, but the seat has entropy")


def refuse_the_next_join(operator):
    problem = {"code": "not_running", "detail": "the game is over"}
    operator.lie_once("/join", lambda body, serve: httpx.Response(409, json=problem))


def test_a_deal_that_is_dropped_is_not_dealt_again_and_is_shown(
    contest, operator, ada, bob, caplog
):
    game = contest.next_game()
    bob.me()
    refuse_the_next_join(operator)
    ada.me()
    assert f"too late to join game {game}" in caplog.text
    wait(operator.world, 61)
    assert ada.ladder(contest.id)["games_played"] == 1
    ada.check_ladder(contest.id)
    assert f"you forfeited game {game} by not joining" in caplog.text
    assert f"game {game}: it was never played: the server says that ada" in contest.verify().text


def test_a_deal_is_tried_out_on_a_game_that_is_never_logged(contest, operator, ada):
    trial = contest.deal_again(contest.next_game(), new_id=operator.world.clock.new_id())
    refuse_the_next_join(operator)
    ada.game(trial)
    with pytest.raises(Mismatch, match=f"leaves out your game {trial}"):
        ada.check_ladder(contest.id)
    ada.stop_ladder(contest.id)
    assert_names(contest.verify_as_ada(), trial, "the server signed that it made this game")


def test_a_join_that_was_answered_is_taken_back(contest, operator, ada):
    game = contest.next_game()
    go_back = operator.bookmark(game)
    ada.me()
    go_back()
    wait(operator.world, 61)
    with pytest.raises(Mismatch, match=f"is not how your game {game} ended"):
        ada.check_ladder(contest.id)
    assert_names(contest.verify_as_ada(), game, "receipt")


@pytest.mark.parametrize("had_checked", [False, True])
def test_a_lost_game_is_left_out(contest, ada, bob, had_checked):
    game = contest.play(loser=bob)
    contest.world.work()
    if had_checked:
        ada.check_ladder(contest.id)
    contest.rewrite(without(contest.records(), game))
    with pytest.raises(Mismatch, match="does not extend" if had_checked else "leaves out"):
        ada.check_ladder(contest.id)
    ada.stop_ladder(contest.id)
    assert_names(contest.verify_as_ada(), game, "the log leaves it out")


def test_a_client_that_only_plays_checks_the_log_unasked(contest, ada, bob, monkeypatch):
    game = contest.play(loser=bob)
    contest.rewrite(without(contest.records(), game))
    contest.world.service.ladder_scheduler.start_games(contest.id)
    monkeypatch.setattr(CHECK_SECONDS, 0)
    bob.game(contest.next_game())
    ada.me()
    with pytest.raises(Mismatch, match=f"leaves out your game {game}"):
        eventually(lambda: not ada.me())  # a thread checks, and the next call raises


def test_the_log_is_rewritten_between_two_runs_of_a_bot(contest, operator, ada, bob):
    game = contest.play(loser=bob)
    contest.world.work()
    ada.check_ladder(contest.id)
    contest.rewrite(without(contest.records(), game))
    contest.play(loser=ada)
    contest.world.work()
    again = Client(ada.url, ada.token, transport=operator, home=operator.folder / "ada")
    with pytest.raises(Mismatch, match="does not extend") as caught:
        again.enter_ladder(contest.id)
    assert "it was rewritten" in contest.verify("--checkpoint", caught.value.path).text
    again.enter_ladder(contest.id)  # as after a restore: it is told once, and can go on


@pytest.mark.parametrize("field", ["ranks", "type"])
def test_a_lost_game_is_recorded_as_won_or_abandoned(contest, ada, bob, field):
    game = contest.play(loser=bob)
    contest.world.work()
    records = contest.records()
    rated = next(record for record in records if record["type"] == "rated")
    if field == "ranks":
        rated["ranks"].reverse()
    else:
        del rated["ranks"]
        rated.update(type="voided", reason="abandoned")
    contest.rewrite(records)
    with pytest.raises(Mismatch, match=f"is not how your game {game} ended"):
        ada.check_ladder(contest.id)
    assert_names(contest.verify(), game, f"expected its record's {field} to be")


def test_a_lost_game_is_replaced_by_another_under_its_id(operator, ada, bob):
    contest = Contest(operator, ada, bob, bob_joins=False)
    game = contest.play(loser=bob)
    contest.deal_again(game, seated=["bob"])
    operator.append(game, lambda referee: referee.join("ada", None, "made up"))
    operator.append(game, lambda referee: referee.resign(referee.table.seat_of("ada")))
    operator.service.ladder_scheduler.record_games(GamesEnded([operator.log(game)]))
    with pytest.raises(Mismatch, match=f"is not how your game {game} ended"):
        ada.check_ladder(contest.id)
    assert_names(contest.verify_as_ada(), game, "receipt")


def test_a_game_is_played_with_other_options(contest, bob):
    game = contest.play(loser=bob, game=contest.deal_again(contest.next_game(), max_turns=2))
    assert_names(contest.verify(), game, "expected its option max_turns")


def test_the_checkpoint_is_withheld_as_if_the_server_were_old(contest, operator, ada):
    again = Client(ada.url, ada.token, transport=operator, home=operator.folder / "ada")
    problem = {"code": "not_found", "detail": "no such route"}
    operator.lie_once("/checkpoint", lambda body, serve: httpx.Response(404, json=problem))
    with pytest.raises(Mismatch, match="gives no checkpoint"):
        again.enter_ladder(contest.id)
