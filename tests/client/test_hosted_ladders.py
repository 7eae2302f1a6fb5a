"""The client's methods for hosted ladders."""

from hashlib import sha256

import pytest

from roost.client import shapes
from roost.hosting.runner import Runner
from roost.hosting.workshop import Workshop
from tests.client.in_process import has_shape, player


def test_every_route_has_a_method_and_every_answer_its_type(transport, tmp_path):
    host, ada = player(transport, "host"), player(transport, "ada")
    ladder = host.create_ladder("Term", "piou-piou", 2, hosted=True)["id"]
    (tmp_path / "bot.py").write_text("play = None")

    handed_in = ada.submit(ladder, tmp_path / "bot.py")
    assert has_shape(handed_in, shapes.Submission)
    assert has_shape(host.call_in_as_runner(ladder, "lab"), shapes.RunnerNews)
    assert sha256(host.submission_zip(ladder, handed_in["id"])).hexdigest() == handed_in["digest"]
    host.report_on_submission(ladder, handed_in["id"], errors="It is no function.")
    assert "It is no function." in ada.submission(ladder, handed_in["id"])["errors"]
    assert has_shape(ada.submissions(ladder), shapes.Submissions)
    assert transport.routes_not_called("hosted_ladders") == set()


def test_a_runner_stops_when_the_server_has_lost_a_hand_in(transport, tmp_path, monkeypatch):
    host = player(transport, "host")
    ladder = host.create_ladder("Term", "piou-piou", 2, hosted=True)
    revisions = iter([1, 0])
    monkeypatch.setattr(
        "service.storage.submissions.SubmissionRepository.revision", lambda *_: next(revisions)
    )
    monkeypatch.setattr("roost.hosting.runner._CALL_SECONDS", 0)

    with pytest.raises(ValueError, match="has lost submissions"):
        Runner(Workshop(host, ladder["id"], tmp_path, ()), ladder, "lab").run()
