"""Puts a release's folder back into a store, an archive and a client's home, as it left them."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from alembic import command, config
from sqlalchemy import MetaData, inspect, text

from service.storage import sql
from service.storage.archive_address import sqlite_url
from service.storage.redis.backfill import backfill_once
from service.storage.redis.store_format import check_format
from service.storage.sql.database import SqlDatabase
from service.storage.sql.tables import VERSION_TABLE
from tests.support.world import ManualClock, World


def expected_of(release):
    return json.loads((release / "expected.json").read_text())


def stored_commands(release):
    lines = (release / "store.jsonl").read_text().splitlines()
    return [tuple(word.encode("latin-1") for word in json.loads(line)) for line in lines]


def open_release(release, db, folder, postgres=None):
    """Start this checkout on a release's store, with the checks of a real start."""
    db.batch(stored_commands(release))
    expected, url = expected_of(release), None
    (key_file := folder / "signing.key").write_text(expected["signing_key"])
    key_file.chmod(0o600)
    if (release / "archive.sql").exists():
        url = sqlite_url(load_archive(release, folder))
        url = _copy_archive(url, postgres.new_archive()) if postgres else url
    check_format(db)
    backfill_once(db)
    world = World(db, key_file, ManualClock(expected["now"]), archive_url=url)
    assert not url or world.service.store.archive_check.at_start() == []
    return world


def load_archive(release, folder):
    with closing(sqlite3.connect(file := folder / "archive.db")) as connection:
        connection.executescript((release / "archive.sql").read_text(encoding="utf-8"))
    return file


def load_home(release, home):
    for name, content in json.loads((release / "home.json").read_text()).items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(content, encoding="utf-8")
    return home


def _copy_archive(source_url, url):
    """Give another database the tables of the release's migration, and then its rows."""
    with (
        closing(SqlDatabase(source_url)) as source_db,
        closing(SqlDatabase(url)) as target_db,
        source_db.reading() as source,
        target_db.writing() as target,
    ):
        versions = source.scalars(text(f"SELECT version_num FROM {_version_table(source)}")).all()
        settings = config.Config(attributes={"connection": target})
        migrations = Path(sql.__file__).with_name("migrations")
        settings.set_main_option("script_location", str(migrations).replace("%", "%%"))
        command.upgrade(settings, *versions)
        if _version_table(source) != VERSION_TABLE:
            target.execute(text(f"CREATE TABLE alembic_version (LIKE {VERSION_TABLE})"))
            target.execute(text(f"DROP TABLE {VERSION_TABLE}"))
        (tables := MetaData()).reflect(source)
        for table in tables.sorted_tables:
            target.execute(table.delete())
            target.execute(table.insert(), source.execute(table.select()).mappings().all())
    return url


def _version_table(connection):
    return VERSION_TABLE if inspect(connection).has_table(VERSION_TABLE) else "alembic_version"
