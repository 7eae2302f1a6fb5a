"""No route of the API is left out of the client's tests."""

from tests.client.in_process import SUBJECTS


def test_every_route_belongs_to_a_tested_subject(transport):
    assert set().union(*transport.routes().values()) == set().union(*SUBJECTS.values())
