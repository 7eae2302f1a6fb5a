"""Every route of the API, in one blueprint for each subject."""

from service.api.routes import (
    analysis,
    batches,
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
    rosters,
    rules,
    submissions,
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
        batches,
        replays,
        evidence,
        disputes,
        analysis,
        history,
        ladders,
        contests,
        rosters,
        checkpoints,
        submissions,
        operations,
    )
]
