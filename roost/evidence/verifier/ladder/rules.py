"""Checks each record of a ladder by asking the server's own rules what they would write there.

This works out which request or task a record answers. The server checks a ruling or a result
against a game's own log, so for those this checks what the ladder's log shows of that game.
"""

from collections.abc import Sequence
from copy import copy
from itertools import permutations, product
from typing import Any, cast

from domain.errors import RuleViolation, invalid
from domain.ladders import outcomes, progress
from domain.ladders.editing import BoundedTerms, check_terms, records_for_terms
from domain.ladders.entering import clean_version, entry_record, withdrawal_record
from domain.ladders.entries import Entrant, LadderGame
from domain.ladders.fixtures import grace_periods
from domain.ladders.records import Entered, Opened, Rated, Record, Ruled, Voided, Withdrew
from domain.ladders.state import Ladder
from domain.ladders.terms import UNLIMITED_GAMES, Terms, opening_record, terms_of
from domain.log.schema import fields_of, validation_error
from domain.log.timestamps import Timestamp, add_millis, is_timestamp
from roost.evidence.protocol.entries import EntryStatement
from roost.evidence.protocol.signatures import is_signed

_CLOCKS_DIFFER_MS = 1000


class BrokenRule(Exception):
    """No honest server would have written a record. The message says why."""


class Rerun:
    """A ladder that is folded one record at a time, each of them checked first."""

    def __init__(self, opened: Opened, at: Timestamp, *, has_evidence: bool) -> None:
        terms = terms_of(opened)
        try:
            _check_bounds(dict(opened))
            check_terms(terms)
        except RuleViolation as refusal:
            raise BrokenRule(f"the rules refuse it ({refusal.detail})") from None
        _require(opened, opening_record(terms))
        self.ladder = Ladder(opened, at)
        self._has_evidence = has_evidence
        self._following: list[Record] = []  # the rest of the append that is being checked
        self._to_void: str | None = None  # a game that a ruling has just upheld a dispute of
        self._quiet_since = at  # the last time before that of the newest record
        self._rest_until: Timestamp | None = None  # the ladder forgets it once it has passed

    def apply(self, record: Record, at: Timestamp) -> None:
        if at != self.ladder.changed_at:
            self._quiet_since = self.ladder.changed_at
        try:
            expected, *self._following = self._following or self._records_for(record, at)
        except RuleViolation as refusal:
            raise BrokenRule(f"the rules refuse it ({refusal.detail})") from None
        _require(record, expected)
        self.ladder.apply(record, at)
        if record["type"] == "rested":
            self._rest_until = record["until"]

    def finish(self) -> None:
        """Check that the log does not end within an append."""
        if self._following or self._to_void:
            missing = self._following[0]["type"] if self._following else "voided"
            raise BrokenRule(f"a {missing} record must follow it, but the log ends there")

    def _records_for(self, record: Record, at: Timestamp) -> list[Record]:
        """Return what the server appends for the request or the task that gave this record."""
        ladder = self.ladder
        if self._to_void and (record["type"], record.get("game")) not in (
            ("ruled", self._to_void),
            ("voided", self._to_void),
        ):
            raise BrokenRule(f"a dispute of game {self._to_void} is upheld, but it is not voided")
        found: Sequence[Record | None] = []
        match record["type"]:
            case "entered":
                found = [self._entry(record)]
            case "withdrew" if record["reason"] != "benched":
                found = [self._withdrawal(record)]
            case "changed":
                _check_bounds(dict(record["terms"]))
                terms = cast(Terms, {**ladder.terms, **record["terms"]})
                is_new_code = record["terms"].get("needs_code", False)
                found = records_for_terms(ladder, terms, is_new_code=is_new_code)
            case "rated" | "voided":
                found = self._ending(record)
            case "ruled":
                found = [self._ruling(record)]
            case "stopped" if ladder.status == "running":
                found = [record]
            case "started" | "paired" | "forfeited" | "rested" | "ended":
                found = [self._progress(record, at)]
        if not any(found):
            raise BrokenRule(
                f"the rules give no {record['type']} record here{_why_not(ladder, record)}"
            )
        return [each for each in found if each]

    def _entry(self, record: Entered) -> Record | None:
        name, joins = record["name"], record.get("joins", False)
        version = record.get("version")
        if statement := record.get("statement"):
            self._check_statement(statement, name, "enter", joins)
            version = statement["version"]
        given = {"invited_as": record.get("listed_as"), "digest": record.get("digest")}
        due = entry_record(self.ladder, name, clean_version(version), joins, statement, **given)
        if due is None and not self._has_evidence and "listed_as" not in record:
            return record  # it may be a change of key, in a download by release 1.1
        return due

    def _withdrawal(self, record: Withdrew) -> Record | None:
        name, reason = record["name"], record["reason"]
        entrant = self.ladder.entrants.get(name)
        if not entrant or (reason == "left" and entrant.kind == "bot"):
            raise BrokenRule(f"no player named {name!r} is on the ladder")
        if statement := record.get("statement"):
            self._check_statement(statement, name, "withdraw", joins=False)
        return withdrawal_record(self.ladder, name, reason, statement)

    def _check_statement(self, statement: EntryStatement, name: str, act: str, joins: bool) -> None:
        stated = statement["ladder"], statement["name"], statement["act"], statement["joins"]
        if stated != (self.ladder.id, name, act, joins) or not is_signed("entry", statement):
            raise BrokenRule(f"the statement beside it is not one that {name} signed for this")

    def _ending(self, record: Rated | Voided) -> list[Record]:
        """What a game's own log gives is taken as it is here. Its replay is compared later."""
        ladder, game_id = self.ladder, record["game"]
        if not (game := ladder.games.get(game_id)):
            raise BrokenRule("it has a result, but was never paired")
        if "hash" not in record and game.joining:
            raise BrokenRule("its record does not name its hash")
        if record.get("reason") in outcomes.VOIDED_BY_DECISION:
            return self._decision(record)
        if game_id not in ladder.playing or self._to_void:
            raise BrokenRule("it is accounted for twice")
        lists: list[Any] = [record.get(name) for name in ("ranks", "figures", "proofs")]
        if any(each is not None and len(each) != len(game.seated_rows) for each in lists):
            raise BrokenRule(f"its record is not for {len(game.seated_rows)} seats")
        if outcomes.needs_proofs(game, record) != ("proofs" in record):
            raise BrokenRule("the proofs of its seats' entropy are missing, or it can have none")
        return [record, *outcomes.benching_records(ladder, record)]

    def _decision(self, record: Rated | Voided) -> list[Record]:
        game_id, head = record["game"], record.get("hash", "")
        if record.get("reason") == "discarded" and not self._to_void:
            return outcomes.records_for_discard(self.ladder, game_id, head)
        was_ruled, self._to_void = self._to_void == game_id, None
        if head and not was_ruled:
            raise BrokenRule("it is voided for a dispute, but no ruling upholds one")
        due: list[Any] = outcomes.records_for_upheld_dispute(self.ladder, game_id, head)
        # Release 1.0 logged neither rulings nor hashes.
        for each in () if head else due:
            del each["hash"]
        return due

    def _ruling(self, record: Ruled) -> Record | None:
        """A restore can leave a game that its ladder lacks, and its disputes are still ruled on."""
        ladder, game_id = self.ladder, record["game"]
        game = ladder.games.get(game_id)
        seated = ladder.players_of(game) if game else [record["name"]]
        if record["dispute"] in ladder.rulings or not record["dispute"].startswith(f"{game_id}-"):
            raise BrokenRule("its dispute is of another game, or has been ruled on")
        if record["name"] not in seated:
            raise BrokenRule("its dispute was filed by someone who had no seat in the game")
        if game and record["by"] == "host" and _has_host_played(ladder, game):
            raise BrokenRule("the host rules on a game in which they played")
        if record["status"] == "upheld" and outcomes.records_for_upheld_dispute(
            ladder, game_id, ""
        ):
            self._to_void = game_id
        return record

    def _progress(self, record: Any, at: Timestamp) -> Record | None:
        """Look for a moment, and a way to break ties, at which the rules give this record.

        The server decides at some moment between the record before and this one.
        """
        ladder, first = self.ladder, None
        if record.get("game") in ladder.games or not is_timestamp(record.get("until", at)):
            return None
        earliest = add_millis(min(self._quiet_since, at), -_CLOCKS_DIFFER_MS)
        latest = add_millis(at, _CLOCKS_DIFFER_MS)
        turns = [it for it in progress.turning_times(ladder) if earliest < it <= latest]
        if "fixture" in record and not self._has_evidence:
            # An unsigned absence is the server's word, and so is its length. It is a caution.
            turns += grace_periods(ladder).values()
        may_hurry = latest >= add_millis(self._quiet_since, progress.PATIENCE_MS)
        allowance = progress.Allowance(0, record["until"]) if record["type"] == "rested" else None
        seats = record.get("seats", [])
        has_ties = not ladder.roster and len(seats) == ladder.terms["players"]
        states = [ladder]
        if earliest < (self._rest_until or ""):  # the server may have decided during the rest
            states.append(copy(ladder))
            states[-1].bots_rest_until = add_millis(latest, 1)
        orders = permutations(seats) if has_ties else [seats]
        for state, now, order, impatient, keeps_places in product(
            states, (at, earliest, *turns), orders, {False, may_hurry}, (True, False)
        ):
            ties, new_id = _Favouring(order, seats), lambda: record.get("game", "")
            due = progress.milestone(state, now) or progress.next_game(
                state, now, ties, impatient, new_id, allowance, keeps_places
            )
            if due == record or (allowance and _may_tie_with_a_bot(state, due, now)):
                return cast(Record, record)
            first = first or due
        return first


class _Favouring:
    """Breaks ties for the entrants in `order`, and seats them as in `seats`, if the rules allow."""

    def __init__(self, order: Sequence[str], seats: Sequence[str]) -> None:
        self._order, self._seats = order, seats

    def shuffle(self, entrants: list[Entrant], /) -> None:
        is_table = {entrant.name for entrant in entrants} == set(self._seats)
        places = {
            name: place for place, name in enumerate(self._seats if is_table else self._order)
        }
        entrants.sort(key=lambda entrant: places.get(entrant.name, len(places)))


def _may_tie_with_a_bot(ladder: Ladder, due: Record | None, now: Timestamp) -> bool:
    """A rest names no table, so on an open ladder any table with a free house bot may be due."""
    free = {it.name for it in ladder.entered() if it.kind == "bot"} - ladder.busy()
    is_pairing = due is not None and due["type"] == "paired" and not ladder.roster
    return is_pairing and bool(free) and now >= (ladder.bots_rest_until or "")


def _has_host_played(ladder: Ladder, game: LadderGame) -> bool:
    """Release 1.1 let a host rule on a game that they were paired in, but had not joined."""
    host, players = ladder.terms["creator"], ladder.players_of(game)
    if host not in players:
        return False
    may_have_missed_it = game.ranks is None or players.index(host) in game.left
    return not (ladder.log_version == 1 and host in game.joining and may_have_missed_it)


def _check_bounds(terms: dict[str, Any]) -> None:
    bounded = {name: terms[name] for name in fields_of(BoundedTerms) if name in terms}
    if bounded.get("games") == UNLIMITED_GAMES:
        del bounded["games"]
    if reason := validation_error(bounded, BoundedTerms, "terms"):
        raise RuleViolation("invalid", reason)
    for name in ("starts_at", "ends_at"):
        if terms.get(name) is not None and not is_timestamp(terms[name]):
            raise invalid(name, "it is not a time")


def _why_not(ladder: Ladder, record: Record) -> str:
    if record["type"] in ("paired", "forfeited") and record.get("game") in ladder.games:
        return ": it is paired twice"
    return f"; game {next(iter(ladder.playing))} is not rated yet" if ladder.playing else ""


def _require(found: Any, expected: Any) -> None:
    for name in (*expected, *found):
        if (name in found, found.get(name)) != (name in expected, expected.get(name)):
            if name == "statement" and name not in found:
                raise BrokenRule(f"{found['name']} had signed their entry, but did not sign this")
            ours, theirs = (repr(each.get(name, "missing"))[:200] for each in (expected, found))
            raise BrokenRule(f"by the rules its {name} is {ours}, and not {theirs}")
