"""A ladder's roster: reading a class list, and the personal invitations."""

from typing import Annotated, NotRequired, TypedDict

from flask import Response

from domain.ladders.class_lists import ClassList, read_class_list
from domain.log.schema import Between
from service.api.calls import Call
from service.api.routes.downloads import download
from service.api.routing import ApiBlueprint
from service.use_cases import UseCases

blueprint = ApiBlueprint("Ladders", __name__)


class ClassListText(TypedDict):
    """Names, one on a line or with commas between them, or a spreadsheet's CSV.

    A column is given by its heading, or by its number from 1.
    """

    text: Annotated[str, Between(1, 60_000)]
    name_column: NotRequired[Annotated[str, Between(1, 200)]]
    id_column: NotRequired[Annotated[str, Between(1, 200)]]


@blueprint.add(
    "POST /v1/class-lists",
    ClassList,
    body=ClassListText,
    scope="read",
    cost=5,
    examples={"with ids": {"text": "Student ID;Name\n1001;Ada\n1002;Grace"}},
)
def read_a_class_list(call: Call, uses: UseCases) -> ClassList:
    """Read a class list, for a ladder's `allowed` and `student_ids`. Nothing is stored."""
    return read_class_list(**call.body)


@blueprint.add(
    "GET /v1/ladders/{id}/invitations.csv", "text/csv", player=True, scope="full", cost=5
)
def invitations_csv(call: Call, uses: UseCases, id: str) -> Response:
    """The personal invitation of each name on the roster of a ladder that you created."""
    content = call.present(uses.rosters.invitations(id, call.caller))
    return download(f"ladder-{id}-invitations.csv", content)
