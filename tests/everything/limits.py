"""The limits of a run. They are low, so that a few hundred steps reach them."""

LIMITS = {
    "address_requests": 150,
    "token_requests": 1500,
    "address_megabytes": 0.03,
    "costly_percent": 100,
    "open_games": 3,
    "games": 12,
    "disputes": 4,
    "ladders": 2,
    "ladder_changes": 15,
    "bot_games": 6,
}
RATE_SECONDS = 10
ARCHIVE_AFTER = 600
FEED_SECONDS = 7 * 86_400


class StorageLimit:
    """Checks that an address whose move was refused for stored bytes stores no more that day."""

    def __init__(self, run):
        self._run, self._full = run, set()

    def check(self, address, node, request, answer):
        if request.route.endswith("/commands"):
            where = address, node, self._run.time.now() // 86_400
            kind = f"{request.route} stores a move past the limit on stored bytes"
            self._run.expect(not (answer.changed and where in self._full), kind)
            if "MB stored" in answer.text:
                self._full.add(where)
