"""Programs that enter a ladder with one client or process, and play it with another.

Run one as `entering_programs.py NAME URL TOKEN LADDER`.
"""

import multiprocessing
import os
import sys
import time

import httpx

from roost.client import Client


def play(client, ladder, after_first_turn=lambda: None):
    games_left = client.ladder(ladder)["games"]
    for snapshot in client.turns():
        after_first_turn()
        if not snapshot["result"]:
            client.move(snapshot, snapshot["legal"][0])
        elif not (games_left := games_left - 1):
            break
    client.check_ladder(ladder)


def enter_with_a_home(url, token, ladder):
    Client(url, token, home=os.environ["ROOST_HOME"]).enter_ladder(ladder)


def enter_with_a_version(url, token, ladder):
    Client(url, token).enter_ladder(ladder, version="v2")


def enter_with_joins(url, token, ladder):
    Client(url, token).enter_ladder(ladder, joins=True)


def enter_and_leave_the_play_to_a_child(url, token, ladder):
    client = Client(url, token)
    client.enter_ladder(ladder)

    def play_soon():
        time.sleep(0.5)
        play(client, ladder)

    multiprocessing.get_context("fork").Process(target=play_soon).start()


def close_while_another_client_plays(url, token, ladder):
    first, second = Client(url, token), Client(url, token)
    first.enter_ladder(ladder)
    second.enter_ladder(ladder)
    play(second, ladder, first.close)


class SlowLog(httpx.BaseTransport):
    """After the entry, the parent's reads of the log hang."""

    def __init__(self):
        self.parent, self.has_entered = os.getpid(), False

    def handle_request(self, request):
        if self.has_entered and os.getpid() == self.parent and "checkpoint" in request.url.path:
            time.sleep(60)
        self.has_entered |= request.url.path.endswith("/entries")
        return httpx.HTTPTransport().handle_request(request)


def fork_during_a_check(url, token, ladder):
    client = Client(url, token, transport=SlowLog())
    client.enter_ladder(ladder, joins=False)
    fork = multiprocessing.get_context("fork")
    child = fork.Process(target=client.check_ladder, args=[ladder], daemon=True)
    child.start()
    child.join(5)
    assert child.exitcode == 0


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
