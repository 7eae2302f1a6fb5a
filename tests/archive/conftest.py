import pytest

from service.storage.archive_address import sqlite_url
from service.storage.redis.servers import check_format
from tests.support.world import World


@pytest.fixture(params=["sqlite", "postgresql"])
def new_archive(request, tmp_path_factory):
    """A function that gives the URL of an empty archive: once for each kind of database."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_archive
    return lambda: sqlite_url(tmp_path_factory.mktemp("archive") / "50% ?#é.db")


@pytest.fixture
def world(real_db, new_archive, tmp_path, monkeypatch):
    """The service in this process, on a real Redis, with an archive."""
    monkeypatch.setattr("workers.archiving._PAUSE_SECONDS", 0)
    check_format(real_db)
    world = World(real_db, tmp_path / "signing.key", archive_url=new_archive())
    yield world
    world.close()
