"""Hold a sound log against what a player's client recorded as sent: rule 10 of docs/evidence.md."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from domain.games.interface import Game
from roost.evidence.verifier.game.acts import Act
from roost.evidence.verifier.game.saved import Sent
from roost.evidence.verifier.log import Problem

_ONLY_ITS_HOLDER = (
    "This convinces only the record's holder, and only if they used no other device or program"
)


def recorded_names(sent: Sequence[Sent]) -> set[str]:
    """Return the players whose record is whole: it begins with their join."""
    return {item["name"] for item in sent if item["command"].get("type") == "join"}


def record_problems(
    sent: Sequence[Sent], acts: Sequence[Act], game: Game[Any], signed: Collection[int]
) -> Iterator[Problem]:
    """Yield a problem for each act that a recorded player neither signed nor sent.

    `signed` has the seqs that a bound key signed.
    """
    names = recorded_names(sent)
    last_joins = {act.name: act for act in acts if act.kind == "join"}
    commands: dict[tuple[str, int | None], list[dict[str, Any]]] = {}
    for item in sent:
        commands.setdefault((item["name"], item["step"]), []).append(item["command"])
    for act in acts:
        # An earlier join may have been made elsewhere; only the last one's entropy counts.
        is_exempt = act != last_joins[act.name] if act.kind == "join" else act.seq in signed
        if act.name not in names or is_exempt:
            continue
        candidates = commands.get((act.name, act.step), []) + commands.get((act.name, None), [])
        if not any(act.is_command(game, command) for command in candidates):
            what = "entropy" if act.kind == "join" else act.kind
            detail = f"the record shows that {act.name} did not send this {what}"
            yield {"seq": act.seq, "detail": f"{detail}. {_ONLY_ITS_HOLDER}"}
