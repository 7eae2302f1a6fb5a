"""The names under which house bots play.

`expert` and `gentle` came after release 1.1, so a stored player may have one of those names. The
player keeps it, and on that server the bot plays under a second name. Logs, lists, ratings and
bans then tell the two apart as they do any two names.
"""

SECOND_NAMES = {"expert": "expert (house)", "gentle": "gentle (house)"}
"""The house bots that release 1.1 lacked, each with its name where a player has the first."""

_BY_SECOND_NAME = {name: bot for bot, name in SECOND_NAMES.items()}


def bot_called(name: str) -> str:
    """Return the house bot whose second name this is. Any other name is returned as it is."""
    return _BY_SECOND_NAME.get(name, name)


def is_newer_bot(name: str) -> bool:
    """Say whether this is a name of a house bot that release 1.1 lacked."""
    return bot_called(name) in SECOND_NAMES
