"""Programs that use only what release 1.0's client had. Run one as `old_programs.py NAME URL ...`.

Each gets the server's address and a token. Those for a ladder also get its id.
"""

import json
import multiprocessing
import sys
import time

import httpx

from roost.client import Client


def plain_http(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=url, headers=headers, timeout=30, trust_env=False)


def post_move(http, snapshot):
    move = {**snapshot["legal"][0], "step": snapshot["step"]}
    http.post(f"/v1/games/{snapshot['id']}/commands", json=move).raise_for_status()


def join_a_house_bot(client, **options):
    seats = [{}, {"bot": "random"}]
    game = client.create_game("piou-piou", seats, bot_delay_ms=0, max_turns=6)["id"]
    client.join(game, **options)
    return game


def join_and_post_moves(url, token, **options):
    client, http = Client(url, token), plain_http(url, token)
    snapshot = client.game(join_a_house_bot(client, **options))
    while not snapshot["result"]:
        if snapshot["legal"]:
            post_move(http, snapshot)
        snapshot = client.wait(snapshot["id"], snapshot["seq"])


def join_with_entropy_and_post_moves(url, token):
    join_and_post_moves(url, token, entropy="hens")


def join_and_post_a_resignation(url, token):
    game = join_a_house_bot(Client(url, token))
    resignation = {"type": "resign"}
    plain_http(url, token).post(f"/v1/games/{game}/commands", json=resignation).raise_for_status()


def join_and_delete_the_join(url, token):
    client = Client(url, token)
    game = client.create_game("piou-piou", [{}, {}])["id"]
    for _ in range(2):
        client.join(game)
        plain_http(url, token).delete(f"/v1/games/{game}/join").raise_for_status()
    client.cancel(game)


def poll(url, token, ladder, move=None):
    http = plain_http(url, token)
    while http.get(f"/v1/ladders/{ladder}").json()["status"] == "running":
        for snapshot in http.get("/v1/me").json()["games"]:
            if snapshot["legal"] and move:
                move(snapshot, snapshot["legal"][0])
            elif snapshot["legal"]:
                post_move(http, snapshot)
        time.sleep(0.01)


def enter_and_poll(url, token, ladder):
    Client(url, token).enter_ladder(ladder)
    poll(url, token, ladder)


def enter_and_poll_but_move_with_the_client(url, token, ladder):
    client = Client(url, token)
    client.enter_ladder(ladder)
    poll(url, token, ladder, client.move)


def enter_and_stream(url, token, ladder):
    Client(url, token).enter_ladder(ladder)
    http = plain_http(url, token)
    games_left = http.get(f"/v1/ladders/{ladder}").json()["games"]
    with http.stream("GET", "/v1/me/stream") as stream:
        for line in stream.iter_lines():
            if not line.startswith("data:"):
                continue
            if not (snapshot := json.loads(line[5:]))["result"]:
                post_move(http, snapshot)
            elif not (games_left := games_left - 1):
                return


def enter_and_exit(url, token, ladder):
    Client(url, token).enter_ladder(ladder)


def enter_and_close(url, token, ladder):
    with Client(url, token) as client:
        client.enter_ladder(ladder)
        time.sleep(0.3)  # games are paired meanwhile


def enter_in_a_child(url, token, ladder):
    child = multiprocessing.Process(target=enter_and_exit, args=(url, token, ladder))
    child.start()
    child.join()


def enter_and_go_on_as_another_player(url, token, ladder):
    client = Client(url, token)
    client.enter_ladder(ladder)
    client.register(f"after {ladder}")


def enter_and_leave(url, token, ladder):
    client = Client(url, token)
    client.enter_ladder(ladder)
    client.leave_ladder(ladder)


def enter_and_take_turns_late(url, token, ladder):
    with Client(url, token) as client:
        client.enter_ladder(ladder)
        time.sleep(2)
        games_left = client.ladder(ladder)["games"]
        for snapshot in client.turns():
            if not snapshot["result"]:
                client.move(snapshot, snapshot["legal"][0])
            elif not (games_left := games_left - 1):
                return


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
