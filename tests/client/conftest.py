import pytest

from tests.client.in_process import InProcessTransport


@pytest.fixture
def transport(real_world):
    return InProcessTransport(real_world)
