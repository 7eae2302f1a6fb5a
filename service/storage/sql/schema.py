"""Which archive a database is, and bringing its tables up to date."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from service.errors import ArchiveUnavailable, StartupError
from service.storage.sql import tables
from service.storage.sql.database import SqlDatabase

_NAME = text("SELECT name, version_num FROM identity, alembic_version")


def name_of(connection: Connection) -> str:
    """Return the archive's name, once its tables are known to be those of this Roost."""
    row = connection.execute(_NAME).first()
    if row is None or row.version_num != tables.REVISION:
        raise ArchiveUnavailable("its tables are of another version of Roost; upgrade every node")
    return str(row.name)


def migrate(database: SqlDatabase, *, may_create: bool) -> None:
    """Apply the migrations that the database lacks. Several processes may do this at once."""
    if may_create:
        database.create_file()
    with database.reading() as connection:
        revision = _revision(connection)
    if revision == tables.REVISION or not (revision or may_create):
        return
    if revision and revision > tables.REVISION:
        raise StartupError(
            f"the archive has version {revision}, from a newer Roost; "
            f"this one reads version {tables.REVISION}, so upgrade it"
        )
    from alembic import command, config  # it is slow to import, and seldom needed

    settings = config.Config()
    folder = str(Path(__file__).with_name("migrations"))
    settings.set_main_option("script_location", folder.replace("%", "%%"))
    with database.writing() as connection:
        settings.attributes["connection"] = connection
        command.upgrade(settings, "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision
