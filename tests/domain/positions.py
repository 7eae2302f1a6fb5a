"""Positions written as text, one line a seat. Seat 0 is the first to move."""

from tests.domain.driver import GameDriver, Stacked


def piou(*seats, pile=None, discards="", **options):
    """Each seat is `hand | eggs | chicks`, oldest card first. `pile` is top first."""
    driver = GameDriver("piou-piou", len(seats), randomness=Stacked(), first_seat=0, **options)
    hands, eggs, chicks = _columns(seats, 3)
    driver.arrange(
        hands=_cards(hands),
        eggs=_numbers(eggs),
        chicks=_numbers(chicks),
        draw_pile=tuple(("nest " * 20 if pile is None else pile).split()),
        discard_pile=tuple(discards.split()),
    )
    return driver


def cluk(*seats, days="ordinary_day ordinary_day", next_feed="", **options):
    """Round 1. Each seat is `plate | hand | stash | eggs`; `days` tops the event deck."""
    feed = ["regular"] * len(seats) + next_feed.split()
    randomness = Stacked({"event": days.split(), "feed": feed})
    driver = GameDriver("cluk-cluk", len(seats), randomness=randomness, **options)
    plates, hands, stashes, eggs = _columns(seats, 4)
    driver.arrange(
        plates=_cards(plates),
        hands=_cards(hand if hand.strip() else "hide" for hand in hands),
        stashes=_cards(stashes),
        yard=driver.table.state.yard._replace(eggs=_numbers(eggs)),
    )
    return driver


def pass_round(driver):
    """The events of everyone passing until the scramble is over."""
    start, turn = len(driver.events), driver.snapshot()["turn"]
    while not driver.result and driver.snapshot()["turn"] == turn:
        driver.play(driver.awaiting[0], "pass")
    return driver.events[start:]


def _columns(seats, width):
    return zip(*[(seat.split("|") + [""] * width)[:width] for seat in seats], strict=True)


def _cards(column):
    return tuple(tuple(text.split()) for text in column)


def _numbers(column):
    return tuple(int(text.strip() or 0) for text in column)
