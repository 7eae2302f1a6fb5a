"""Piou Piou: lay eggs, hatch them, and keep the fox away. docs/piou-piou.md has the rules."""

from domain.games.interface import Game, Shapes
from domain.games.piou_piou import (
    arranging,
    dealer,
    evaluator,
    moves,
    narration,
    state,
    strategy,
    view,
)

PIOU_PIOU = Game[state.State](
    name="piou-piou",
    title="Piou Piou",
    summary="Lay eggs, hatch them and keep the fox away. The first with three chicks wins.",
    seats=range(2, 6),
    shapes=Shapes(options=state.Options, move=moves.Move, fact=dealer.Fact, view=view.View),
    resolve_options=state.resolve_options,
    fair_options={"first_seat": 0},
    setup=state.setup,
    awaited=moves.awaited,
    legal_moves=moves.legal_moves,
    default_move=moves.default_move,
    explain_illegal=moves.explain_illegal,
    move_defaults=moves.MOVE_DEFAULTS,
    play=moves.play,
    advance=dealer.advance,
    evolve=dealer.evolve,
    turn=lambda s: s.turn or 1,
    ending=lambda s: s.ending,
    scores=lambda s: list(zip(s.chicks, s.eggs, strict=True)),
    view=view.view,
    redact=view.redact,
    audit_messages=dealer.AUDIT_MESSAGES,
    narration=narration.NARRATION,
    heuristic=strategy.heuristic,
    search=strategy.SEARCH,
    evaluator=evaluator.EVALUATOR,
    arranger=arranging.ARRANGER,
)
