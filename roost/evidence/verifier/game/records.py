"""Hold a sound log against what a client recorded as sent: rule 10 of docs/spec/evidence.md."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from domain.games.interface import Game
from domain.text import count_of
from roost.evidence.protocol.seat_keys import bound_key
from roost.evidence.verifier.game.acts import Act
from roost.evidence.verifier.game.saved import Sent
from roost.evidence.verifier.game.seats import list_seqs
from roost.evidence.verifier.log import Problem

ONLY_ITS_HOLDER = "A record is not signed, so this convinces only its holder"


class RecordFindings(NamedTuple):
    problems: list[Problem]
    cautions: list[str]


def recorded_names(sent: Sequence[Sent]) -> set[str]:
    """Return the players whose record is whole: it begins with their join."""
    return {item["name"] for item in sent if item["command"].get("type") == "join"}


def unsent_acts(
    sent: Sequence[Sent], acts: Sequence[Act], game: Game[Any], signed: Collection[int]
) -> Iterator[Act]:
    """Yield each act that a recorded player neither signed nor sent.

    `signed` has the seqs that a bound key signed.
    """
    names = recorded_names(sent)
    last_joins = {act.name: act for act in acts if act.kind == "join"}
    commands: dict[tuple[str, int | None], list[dict[str, Any]]] = {}
    for item in sent:
        commands.setdefault((item["name"], item["step"]), []).append(item["command"])
    own_keys = {bound_key(str(item["command"].get("entropy"))) for item in sent}
    for act in acts:
        is_exempt = act.seq in signed
        if act.kind == "join":  # only the last one counts, and its key may be a stranger's
            is_exempt = act != last_joins[act.name] or (is_exempt and act.key in own_keys)
        if act.name not in names or is_exempt:
            continue
        candidates = commands.get((act.name, act.step), []) + commands.get((act.name, None), [])
        if not any(act.is_command(game, command) for command in candidates):
            yield act


def judge_unsent(unsent: Sequence[Act], requests: Sequence[Sent]) -> RecordFindings:
    """Judge the acts that a record lacks.

    Another device may have sent them, so they are cautions. One is a fault if the server gave a
    false answer to this device's own request in that step.
    """
    found = RecordFindings([], [])
    mismatches = {(it["name"], it["step"]) for it in requests if it.get("code") == "mismatch"}
    groups: dict[tuple[str, str], list[int]] = {}
    for act in unsent:
        what = "entropy" if act.kind == "join" else act.kind
        groups.setdefault((act.name, what), []).append(act.seq)
        if (act.name, act.step) in mismatches:
            detail = f"the record shows that {act.name} did not send this {what}, but another"
            found.problems.append({"seq": act.seq, "detail": f"{detail}. {ONLY_ITS_HOLDER}"})
    for (name, noun), seqs in sorted(groups.items(), key=lambda group: group[0][1] == "move"):
        these = f"this {noun}" if len(seqs) == 1 else count_of(len(seqs), noun)
        found.cautions.append(
            f"the record shows that {name} did not send {these} ({list_seqs(seqs)}) with this "
            "client. Unless they used another device or program, the server made that up"
        )
    return found
