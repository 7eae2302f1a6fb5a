"""A ladder's terms, and what it is waiting for, in sentences."""

from datetime import datetime

from roost.client.shapes import Ladder
from roost.runner.output import count_of


def terms_lines(ladder: Ladder) -> list[str]:
    kind = "A round robin" if ladder["schedule"] == "round_robin" else "An open ladder"
    games = "no limit on games" if ladder["unlimited"] else count_of(ladder["games"], "game")
    if ladder["schedule"] == "round_robin" and not ladder["games_played"] and not ladder["playing"]:
        games = f"at least {games}"
    if ladder["games_per_hour"]:
        games += f", {ladder['games_per_hour']:,} an hour"
    code = "their personal invitations" if ladder.get("invitations") else "its entry code"
    lines = [
        f"{kind} of {ladder['game']} at {ladder['players']} seats, by {ladder['creator']}: "
        f"{games}, {ladder['move_seconds']:,} s a move.",
        ladder["private"] and "It is private: only those with its link can find it.",
        ladder.get("hosted") and "Its bots are handed in, and its host runs them.",
        ladder.get("hide_names") and "The bots are not told who their opponents are.",
        ladder["needs_code"] and f"Entrants need {code}.",
        ladder["allowed"] and f"Roster: {', '.join(ladder['allowed'])}.",
        ladder["bots"] and f"House bots: {', '.join(ladder['bots'])}.",
        ladder["ends_at"] and f"No game starts after {local_time(ladder['ends_at'])}.",
        why_waiting(ladder),
    ]
    return [line for line in lines if isinstance(line, str)]


def why_waiting(ladder: Ladder) -> str | None:
    """Say why a running ladder starts no games, or none with house bots. None if it does."""
    phase = ladder.get("phase")  # a server of release 1.0 does not give it
    if phase == "paused":
        return "The ladder is paused."
    if phase == "waiting":
        return f"Waiting for the start: {' or '.join(_start_conditions(ladder))}."
    if phase == "playing" and (until := ladder["bots_rest_until"]):
        more = f"more start at {local_time(until)}"
        return f"The creator's house-bot games for today are used up; {more}."
    return None


def _start_conditions(ladder: Ladder) -> list[str]:
    conditions = [f"at {local_time(ladder['starts_at'])}"] if ladder["starts_at"] else []
    if ladder["schedule"] == "round_robin" and (roster := ladder["allowed"]) is not None:
        here = {row["player"] for row in ladder["standings"] if row["status"] == "entered"}
        missing = [name for name in roster if name not in here]
        names = ", ".join(missing) if len(missing) <= 5 else f"{len(missing)} players"
        conditions.append(f"when all have entered{f' (still to come: {names})' if missing else ''}")
    return conditions


def local_time(at: str) -> str:
    return datetime.fromisoformat(at).astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")
