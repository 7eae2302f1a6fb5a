"""Hosted ladders: handing in bots, and the host's runner."""

from typing import Any, TypedDict

from flask import Response, request

from domain.log.schema import Name
from service.api.calls import Call
from service.api.routes.downloads import BYTES, download
from service.api.routing import ApiBlueprint
from service.common.proposals import Proposal
from service.ladders.runners import RunnerCall, RunnerNews
from service.ladders.submissions import RunnerReport, Submitted
from service.storage.submissions import Submission
from service.use_cases import UseCases

blueprint = ApiBlueprint("Hosted ladders", __name__)


class WhoseBot(TypedDict, total=False):
    """With `name`, the ladder's creator hands in for that entrant."""

    name: Name


class SubmissionList(TypedDict):
    """Each entrant's are oldest first. Without a runner, no trial or game is played."""

    submissions: list[Submission]
    has_runner: bool


class SubmissionWithErrors(Submission):
    """`errors` is the end of what the bot wrote to standard error, with its faults."""

    errors: str


@blueprint.add(
    "POST /v1/ladders/{id}/submissions",
    Submission,
    status=201,
    player=True,
    query=WhoseBot,
    reads_body=True,
    takes_files=True,
    repeatable=False,
    errors=("forbidden", "not_running", "seat_taken"),
    cost=20,
)
def submit(call: Call, uses: UseCases, id: str) -> Proposal[Submitted]:
    """Hand in a bot: a file, a zip, or a folder's files with their paths as their names.

    The first time, send any entry code or invitation as Roost-Invite. Handing in your newest
    version again changes nothing, unless it failed its trial.
    """
    packed = call.uploads.submission(call.address, call.meter, request)
    return uses.submissions.hand_in(id, call.caller, packed, call.query.get("name"))


@blueprint.add(
    "GET /v1/ladders/{id}/submissions", SubmissionList, player=True, errors=("forbidden",), cost=5
)
def list_submissions(call: Call, uses: UseCases, id: str) -> Proposal[dict[str, Any]]:
    """Your submissions to a hosted ladder. Its creator gets everyone's."""
    return uses.submissions.listed(id, call.caller)


@blueprint.add(
    "GET /v1/ladders/{id}/submissions/{submission}",
    SubmissionWithErrors,
    player=True,
    errors=("forbidden",),
    cost=5,
)
def submission(call: Call, uses: UseCases, id: str, submission: str) -> Proposal[Submitted]:
    """A submission with its errors, for its author and the ladder's creator."""
    return uses.submissions.with_errors(id, call.caller, submission)


@blueprint.add(
    "GET /v1/ladders/{id}/submissions/{submission}/zip",
    BYTES,
    player=True,
    errors=("forbidden",),
    cost=5,
)
def submission_zip(call: Call, uses: UseCases, id: str, submission: str) -> Proposal[Response]:
    """A submission's files, for its author and the ladder's creator."""
    adds, read, _ = uses.submissions.zip_of(id, call.caller, submission)
    return Proposal(adds, lambda: download("submission.zip", read(), BYTES))


@blueprint.add(
    "PATCH /v1/ladders/{id}/submissions/{submission}",
    Submission,
    player=True,
    body=RunnerReport,
    errors=("forbidden",),
    cost=5,
    examples={"a trial": {"trial": {"status": "passed", "outcome": "It won."}, "errors": ""}},
)
def report_on_submission(call: Call, uses: UseCases, id: str, submission: str) -> Submitted:
    """As a hosted ladder's creator, record a submission's trial or its errors."""
    return uses.submissions.report(id, call.caller, submission, call.body)


@blueprint.add(
    "POST /v1/ladders/{id}/runner",
    RunnerNews,
    player=True,
    body=RunnerCall,
    priority="urgent",
    repeatable=False,
    errors=("forbidden", "seat_taken"),
    examples={"still here": {"runner": "lab-machine"}},
)
def call_in_as_runner(call: Call, uses: UseCases, id: str) -> RunnerNews:
    """Say that you are running your hosted ladder's bots. It starts games for the next 15 s."""
    return uses.runners.call_in(id, call.caller, call.body)
