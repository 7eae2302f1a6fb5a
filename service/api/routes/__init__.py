"""Every route of the API, in one blueprint for each subject."""

from service.api.routes import (
    checkpoints,
    contests,
    disputes,
    evidence,
    games,
    history,
    ladders,
    lobby,
    moderation,
    operations,
    play,
    players,
    replays,
    rules,
)

BLUEPRINTS = [
    module.blueprint
    for module in (
        players,
        moderation,
        rules,
        games,
        lobby,
        play,
        replays,
        evidence,
        disputes,
        history,
        ladders,
        contests,
        checkpoints,
        operations,
    )
]
