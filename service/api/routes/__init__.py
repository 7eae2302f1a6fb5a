"""Every route of the API, in one blueprint for each subject."""

from service.api.routes import (
    analysis,
    batches,
    checkpoints,
    contests,
    disputes,
    evidence,
    feed,
    games,
    history,
    ladders,
    lobby,
    moderation,
    operations,
    play,
    players,
    replays,
    rosters,
    rules,
    submissions,
    tokens,
)

BLUEPRINTS = [
    module.blueprint
    for module in (
        players,
        tokens,
        moderation,
        rules,
        games,
        lobby,
        play,
        batches,
        replays,
        evidence,
        disputes,
        analysis,
        history,
        feed,
        ladders,
        contests,
        rosters,
        checkpoints,
        submissions,
        operations,
    )
]
