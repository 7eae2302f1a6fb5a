"""The document's example requests work, and its example errors are those that routes give."""

import json

from service.api.openapi import document
from service.api.problems import STATUSES
from tests.ladders.hosting import edit, hand_in, host
from tests.support.api import Caller, ok, play_on
from tests.support.openapi import answer_content, component_validator, operations, validator

ROUTES = {operation["operationId"]: (method, path) for method, path, operation in operations()}
BODIES = {
    operation["operationId"]: operation["requestBody"]["content"]["application/json"]
    for *_, operation in operations()
    if "application/json" in operation.get("requestBody", {}).get("content", {})
}


def examples_of(operation_id):
    return [example["value"] for example in BODIES[operation_id]["examples"].values()]


def send(caller, operation_id, id="", body=None, **query):
    method, path = ROUTES[operation_id]
    url = path.format(id=id.rpartition("/")[2], submission="none")
    return caller.http.request(method, url, json=body, params=query, headers=caller.headers())


def test_every_example_request_fits_its_schema():
    for operation_id, body in BODIES.items():
        assert examples_of(operation_id), operation_id
        for example in examples_of(operation_id):
            validator(body["schema"]).validate(example)


def test_every_example_request_works_however_slowly_one_reads(real_world):
    tried = set()

    def run(caller, operation_id, id="", **placeholders):
        """Send each example of an operation, and return the answer to the first."""
        tried.add(operation_id)
        answers = []
        for example in map(json.dumps, examples_of(operation_id)):
            for placeholder, value in placeholders.items():
                example = example.replace(placeholder, value)
            response = send(caller, operation_id, id, json.loads(example))
            assert response.is_success, response.text
            answers.append(response.json())
        return answers[0]

    ada = Caller(real_world.http, run(real_world.spectator, "register")["token"], "ada")
    game = run(ada, "create_game")["id"]
    run(ada, "join", game)
    real_world.pass_time(3600)
    real_world.work()
    assert [turn["id"] for turn in run(ada, "commands")["turns"]] == [game]
    assert run(ada, "command", game)["events"][0]["data"]["by"] == "player"
    assert run(ada, "verify_replay")["signer"] == "unsigned"
    run(ada, "file_dispute", game), run(ada, "quick_match"), run(ada, "create_token")

    waiting = ada.create()
    ada.join(waiting), run(ada, "leave_with_receipt", waiting)

    bo, ladder = real_world.player(), run(ada, "create_ladder")["id"]
    run(bo, "enter", ladder)
    real_world.work(rounds=3)
    paired = bo.see("/v1/me")["games"][0]["id"]
    run(bo, "report_fault", paired), run(ada, "edit_ladder", ladder)
    run(ada, "rule_on_dispute", ladder, DISPUTE_ID=run(bo, "file_dispute", paired)["id"])
    run(bo, "withdraw_with_signature", ladder)

    assert run(ada, "read_a_class_list")["student_ids"] == {"Ada": "1001", "Grace": "1002"}
    hosted = host(real_world, by=ada, hosted=True)
    submission = f"{hosted}/submissions/{ok(hand_in(bo, hosted), 201)['id']}"
    run(ada, "call_in_as_runner", hosted), tried.add("report_on_submission")
    for example in examples_of("report_on_submission"):
        assert ok(edit(ada, submission, **example))["status"] == "passed"
    assert tried == BODIES.keys()


def test_each_error_status_has_examples_of_its_own_codes():
    known = document()["components"]["examples"]
    for example in known.values():
        component_validator("ErrorReport").validate(example["value"])
    for method, path, operation in operations():
        for status in filter((400).__le__, map(int, operation["responses"])):
            shown = answer_content(method, path, status)["examples"]
            assert shown, f"name the {status} of {path} in service/api/openapi/errors.py"
            for code, reference in shown.items():
                problem = known[reference["$ref"].rpartition("/")[2]]["value"]
                assert (problem["code"], problem["status"], STATUSES[code]) == (
                    code,
                    status,
                    status,
                )


def test_each_refusal_over_a_game_or_a_ladder_is_among_its_routes_examples(real_world, monkeypatch):
    monkeypatch.setattr("service.games.analyses._WAIT_SECONDS", 0)
    running, (ada, bo) = real_world.seated(max_turns=2)
    finished, waiting = ada.create(max_turns=2), ada.create()
    ada.join(finished), bo.join(finished), play_on(finished, [ada, bo])
    ladder = ok(send(ada, "create_ladder", body=examples_of("create_ladder")[0]), 201)["id"]
    stranger, met = real_world.player(), set()
    for operation_id, (method, path) in ROUTES.items():
        if "{id}" not in path or operation_id == "stream":
            continue
        body = examples_of(operation_id)[-1] if operation_id in BODIES else None
        if operation_id == "command":
            body = {"type": "defend"}
        for id in (ladder, "none") if "ladders" in path else (running, finished, waiting, "none"):
            for caller in (stranger, bo, ada, real_world.spectator):
                answer = send(caller, operation_id, id, body)
                if answer.is_error:
                    met.add(code := answer.json()["code"])
                    assert code in answer_content(method, path, answer.status_code)["examples"], (
                        path
                    )
    assert met >= {code for code, status in STATUSES.items() if status in (403, 409)} - {
        "stale",
        "name_taken",
    }
