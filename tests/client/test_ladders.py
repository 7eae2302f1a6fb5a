"""The client's methods for ladders."""

from roost.client import shapes
from tests.client.in_process import has_shape, player


def test_every_route_has_a_method_and_every_answer_its_type(real_world, transport):
    ada, bob = player(transport, "ada"), player(transport, "bob")
    ladder = ada.create_ladder("Henhouse", "piou-piou", 2, bots=["random", "heuristic"], games=1)
    bob.enter_ladder(ladder["id"])
    bob.leave_ladder(ladder["id"])
    ada.remove_entrant(ladder["id"], "bob")
    real_world.work()
    ladder = ada.ladder(ladder["id"])
    assert has_shape(ladder, shapes.Ladder)
    assert has_shape(ladder["standings"][0], shapes.Standing)
    assert has_shape(ladder["head_to_head"][0], shapes.HeadToHead)
    assert has_shape(next(ada.ladders()), shapes.LadderSummary)
    assert ada.ladder_events(ladder["id"], after=3)[0]["reason"] == "removed"
    assert [it["statement"]["key"] for it in ada.ladder_evidence(ladder["id"])] == [
        bob.player_key()
    ] * 2
    assert b",bob,player,removed," in ada.standings_csv(ladder["id"])
    assert has_shape(ladder["verdict"], shapes.Verdict)
    assert ada.games_csv(ladder["id"]).count(b",heuristic,") == 1
    assert ada.stop_ladder(ladder["id"])["status"] == "finished"

    final = ada.create_ladder("Final", "piou-piou", 2, bots=["random"], entry_code="hens")["id"]
    assert ada.edit_ladder(final, concurrency=1)["concurrency"] == 1
    assert [each["name"] for each in ada.my_ladders()] == ["Final", "Henhouse"]
    bob.enter_ladder(final, version="v2", code="hens")
    real_world.work()
    [snapshot] = bob.me()["games"]
    bob.report_fault(snapshot)
    filed = bob.dispute(snapshot["id"], "My bot was not ready.")
    assert [each["id"] for each in ada.ladder_disputes(final)] == [filed["id"]]
    ruling = ada.rule_on_dispute(final, filed["id"], "rejected", "It had a week.")
    assert has_shape(ruling, shapes.Ruling)
    assert bob.rulings(final) == [ruling]
    bob.check_ladder(final)
    ada.check_ladder(final)
    assert ada.checkpoint(final).startswith(ada.checkpoint_keys(final)[0].partition("+")[0])
    ada.stop_ladder(final)
    ada.check_ladder(final)

    listed = ada.read_class_list("Student ID;Name\n7;bob\n8;cy\n")
    assert has_shape(listed, shapes.ClassList)
    term = ada.create_ladder("Term", "piou-piou", 2, allowed=listed["names"], invitations=True)
    assert ada.invitations_csv(term["id"]).count(b"\n") == 3
    assert transport.routes_not_called("ladders") == set()
