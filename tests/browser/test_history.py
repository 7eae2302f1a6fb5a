"""The browser's fold of a log gives the same tables as the server's."""

from itertools import accumulate

import pytest

from domain.table.state import begin, evolve
from domain.table.views import redact_event, snapshot
from tests.audit.forging import GOLDEN, golden

FOLD = """({ GameHistory, snapshotFor }, { events, viewer }) => {
    const history = new GameHistory();
    events.forEach((event) => history.add(event));
    return history.tables.map((table) => snapshotFor(table, viewer));
}"""


@pytest.mark.parametrize("name", sorted(path.stem for path in GOLDEN.glob("*.json")))
def test_every_seat_sees_the_servers_snapshot_after_every_event(run_js, name):
    events = golden(name)["events"]
    tables = list(accumulate(events[1:], evolve, initial=begin(events[0])))

    for viewer in (None, *range(len(tables[0].seats))):
        redacted = [redact_event(tables[0].game, event, viewer) for event in events]
        for log in (events, redacted):
            folded = run_js("table/history table/snapshot", FOLD, {"events": log, "viewer": viewer})
            for ours, table in zip(folded, tables, strict=True):
                theirs = snapshot(table, viewer, table.at)
                # The browser learns a turn's number from its first wait, not from the draw before.
                if table.game.name == "piou-piou" and not theirs["awaiting"]:
                    assert 0 <= theirs["turn"] - ours.pop("turn") <= 1
                assert {"view", "seats", "awaiting", "deadline", "result"} <= ours.keys()
                assert ours == {field: theirs[field] for field in ours}
