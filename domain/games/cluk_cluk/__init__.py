"""Cluk Cluk: scramble for feed and lay the most eggs. docs/cluk-cluk.md has the rules."""

from domain.games.cluk_cluk import (
    arranging,
    dealer,
    evaluator,
    moves,
    narration,
    state,
    strategy,
    view,
)
from domain.games.interface import Game, Shapes

CLUK_CLUK = Game[state.State](
    name="cluk-cluk",
    title="Cluk Cluk",
    summary="Scramble for feed and dodge the farmer. The most eggs after twelve rounds wins.",
    seats=range(2, 7),
    shapes=Shapes(options=state.Options, move=moves.Move, fact=dealer.Fact, view=view.View),
    resolve_options=state.resolve_options,
    fair_options={"scramble": "ordered"},
    setup=state.setup,
    awaited=lambda s: s.awaited,
    legal_moves=moves.legal_moves,
    default_move=lambda s, seat: moves.PASS,
    explain_illegal=moves.explain_illegal,
    keeps_wait_open=frozenset({"pass"}),
    play=moves.play,
    advance=dealer.advance,
    evolve=dealer.evolve,
    turn=lambda s: s.yard.round or 1,
    ending=lambda s: "feed_gone" if s.phase == "over" else None,
    scores=lambda s: [(eggs,) for eggs in s.yard.eggs],
    view=view.view,
    redact=view.redact,
    audit_messages=dealer.AUDIT_MESSAGES,
    narration=narration.NARRATION,
    heuristic=strategy.heuristic,
    search=strategy.SEARCH,
    evaluator=evaluator.EVALUATOR,
    arranger=arranging.ARRANGER,
)
