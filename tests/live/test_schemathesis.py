import json
import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.api import ok, play_on, seated
from tests.support.nodes import Worker
from tests.support.openapi import answer_validator, closed_document
from tests.support.processes import Serve

CHECKS = (
    "not_a_server_error,status_code_conformance,"
    "content_type_conformance,response_schema_conformance"
)


@pytest.mark.slow
def test_generated_requests_get_no_500_and_every_reply_fits_its_schema(tmp_path):
    """Streams are left out, as they do not end. Closing the account would end the token."""
    flags = "--no-rate-limit", "--web-processes", 1, "--workers", 0
    analysing = "--data-dir", tmp_path / "data", "--queue", "analysis"
    with Serve(tmp_path / "data", *flags) as serve, Worker(tmp_path / "worker.log", *analysing):
        with httpx.Client(base_url=serve.url, trust_env=False, verify=False) as http:
            running, (ada, bo) = seated(http, "cluk-cluk", move_seconds=None)
            finished = ada.create(max_turns=2)
            ada.join(finished), bo.join(finished)
            play_on(finished, [ada, bo])
            games = [path.rpartition("/")[2] for path in (running, finished, ada.create())]
            terms = {"name": "L", "game": "piou-piou", "players": 2}
            ladder = ok(ada.post("/v1/ladders", terms), 201)["id"]
        (tmp_path / "schemathesis.toml").write_text(f"""
            [dictionaries.games]
            values = {games}

            [[operations]]
            include-path-regex = "^/v1/games/"
            parameters = {{ "path.id" = {{ dictionary = "games", probability = 0.9 }}, wait = 0 }}

            [[operations]]
            include-path = "/v1/commands"
            parameters = {{ "body.wait" = 0 }}

            [[operations]]
            include-path-regex = "^/v1/ladders/"
            parameters = {{ "path.id" = "{ladder}" }}
        """)
        (tmp_path / "openapi.json").write_text(json.dumps(closed_document()))
        done = subprocess.run(
            [
                *(Path(sys.executable).parent / "schemathesis", "run", "openapi.json"),
                *("--url", serve.url),
                *("--seed", "1", "--max-examples", "25", "--checks", CHECKS, "--no-color"),
                *("--phases", "examples,coverage,fuzzing", "--exclude-path-regex", "/stream$"),
                *("--exclude-operation-id", "close_account"),
                *("--suppress-health-check", "all", "--generation-database", "none"),
                *("--header", f"Authorization: Bearer {ada.token}"),
            ],
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env={**os.environ, "NO_PROXY": "127.0.0.1"},
            timeout=400,
        )
        with httpx.Client(base_url=serve.url, trust_env=False, verify=False) as http:
            for status in (200, 401):
                closed = ok(ada.through(http).delete("/v1/me"), status)
                answer_validator("delete", "/v1/me", status).validate(closed)
    assert done.returncode == 0, done.stdout + done.stderr
    answered = serve.log.read_text()
    assert answered.count('"route": "POST /v1/games/{id}/commands"') > 50
    assert '"status": 500' not in answered
