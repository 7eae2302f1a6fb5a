"""Hold a log's timeouts against a client's measured times: rule 14 of docs/spec/evidence.md."""

from collections.abc import Iterator, Sequence

from domain.log.chain import Event
from domain.text import count_of
from roost.evidence.protocol.record_lines import Timed, early_timeouts
from roost.evidence.verifier.game.history import has_event
from roost.evidence.verifier.game.seats import list_seqs


def timing_cautions(spans: Sequence[Timed], events: Sequence[Event]) -> Iterator[str]:
    """Yield a caution for each seat whose timeouts need more time than its client measured."""
    seconds = events[0]["data"]["options"]["move_seconds"] or 0
    longest: dict[int, dict[int, tuple[int, list[int]]]] = {}  # by seat, and by where spans begin
    for span in spans:
        is_in_log = has_event(events, span["since"]) and has_event(events, span["until"])
        if is_in_log and (seqs := early_timeouts(span, events, seconds)):
            longest.setdefault(span["seat"], {})[span["since"]["seq"]] = span["ms"], seqs
    for seat, early in longest.items():
        seqs = sorted({seq for _, seqs in early.values() for seq in seqs})
        measured = sum(ms for ms, _ in early.values()) / 1000
        yield (
            f"the record shows that the clock moved for seat {seat} too soon: "
            f"{count_of(len(seqs), 'timeout')} of {seconds} s ({list_seqs(seqs)}) came within "
            f"{measured:.1f} s by the client's own clock"
        )
