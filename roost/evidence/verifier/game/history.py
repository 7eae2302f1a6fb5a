"""Look up, in a sound log, the events and the tables that a player's files speak of."""

from collections.abc import Collection, Sequence

from domain.log.chain import Event
from domain.table.state import Table, begin, evolve
from roost.evidence.protocol.statements import Seen


def has_event(events: Sequence[Event], seen: Seen) -> bool:
    """Say whether the log has this event. If not, it is from another history."""
    return 0 < seen["seq"] <= len(events) and events[seen["seq"] - 1]["hash"] == seen["hash"]


def tables_at(seqs: Collection[int], events: Sequence[Event]) -> dict[int, Table]:
    """Return the table after the first event, and after each of `seqs` that the log has."""
    table = begin(events[0])
    tables = {1: table}
    for event in events[1 : max([1, *seqs])]:
        table = evolve(table, event)
        if table.seq in seqs:
            tables[table.seq] = table
    return tables
