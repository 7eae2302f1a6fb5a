"""The analysis of a finished game: how much was luck, and how much was skill."""

from flask import Response

from domain.analysis.shapes import AnalysedDecision, Analysis
from service.api.calls import Call
from service.api.routing import ApiBlueprint
from service.api.shapes import AnyMove, compose, list_of
from service.use_cases import UseCases

blueprint = ApiBlueprint("Analysis", __name__)

_Decision = compose("AnalysedDecision", AnalysedDecision, move=AnyMove, best=AnyMove)
AnalysisAnswer = compose("Analysis", Analysis, decisions=list_of(_Decision))


@blueprint.add("GET /v1/games/{id}/analysis", AnalysisAnswer, errors=("not_finished",), cost=5)
def analysis(call: Call, uses: UseCases, id: str) -> Response:
    """An estimate of each seat's chances, luck and mistakes in a finished game.

    The first request waits up to 3 seconds for a worker. After a 503, ask again as `Retry-After`
    says. A game that has no evaluator, or over 5,000 events, is refused as `invalid`.
    """
    table = uses.game_queries.open(id, call.caller).table
    if not (content := uses.game_analyses.find(table)):
        with call.long_poll():
            content = uses.game_analyses.request_and_wait(table, call.meter.who)
        # The caller may have been banned meanwhile, or the game hidden.
        call.check_token()
        uses.game_queries.open(id, call.caller)
    return Response(content, headers={"Cache-Control": "no-store"}, content_type="application/json")
