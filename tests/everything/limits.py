"""The settings of a run. The limits are low, so that a few hundred steps reach them."""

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
ARCHIVE_AFTER = 120
