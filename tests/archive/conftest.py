from contextlib import ExitStack, closing

import pytest

from service.storage.archive_address import sqlite_url
from service.storage.redis.store_format import check_format
from tests.support.world import World


@pytest.fixture(params=["sqlite", "postgresql"])
def new_archive(request, tmp_path_factory):
    """A function that gives the URL of an empty archive: once for each kind of database."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_archive
    return lambda: sqlite_url(tmp_path_factory.mktemp("archive") / "50% ?#é.db")


@pytest.fixture
def world_on(real_db, tmp_path, monkeypatch):
    """A function that starts the service in this process, on a real Redis and an archive's URL."""
    monkeypatch.setattr("workers.archiving._PAUSE_SECONDS", 0)
    check_format(real_db)
    with ExitStack() as stack:

        def start(url, archive_overlap=0):
            settings = {"archive_url": url, "archive_overlap": archive_overlap}
            return stack.enter_context(
                closing(World(real_db, tmp_path / "signing.key", **settings))
            )

        yield start


@pytest.fixture
def world(new_archive, world_on):
    return world_on(new_archive())
