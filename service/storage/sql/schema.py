"""Which archive a database is, and bringing its tables up to date."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from service.errors import ArchiveUnavailable, StartupError
from service.storage.sql import tables
from service.storage.sql.database import SqlDatabase

_NAME = text(f"SELECT name, version_num FROM identity, {tables.VERSION_TABLE}")
_FIRST_REVISION = "0001"
_FIRST_TABLES = {"identity", "logs", "replaced_logs", "games", "seats", "records"}


def name_of(connection: Connection) -> str:
    """Return the archive's name, once its tables are known to be those of this Roost."""
    row = connection.execute(_NAME).first()
    if row is None or row.version_num != tables.REVISION:
        raise ArchiveUnavailable("its tables are of another version of Roost; upgrade every node")
    return str(row.name)


def migrate(database: SqlDatabase, *, may_create: bool) -> None:
    """Apply the migrations that the database lacks. Several processes may do this at once."""
    if may_create:
        database.create()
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
        revision = _revision(connection)
        if revision is None:
            _require_free_names(connection)
        elif not inspect(connection).has_table(tables.VERSION_TABLE):
            command.stamp(settings, revision)
            _leave_alembics_table(connection)
        command.upgrade(settings, "head")


def _revision(connection: Connection) -> str | None:
    """Return the version of Roost's tables. Those of release 1.1 are known by their names.

    That release kept its version in Alembic's default table, where any program's may be.
    """
    names = set(inspect(connection).get_table_names())
    if tables.VERSION_TABLE not in names:
        return _FIRST_REVISION if names >= _FIRST_TABLES else None
    found: str | None = connection.scalar(text(f"SELECT version_num FROM {tables.VERSION_TABLE}"))
    return found


def _leave_alembics_table(connection: Connection) -> None:
    """Take release 1.1's version out of that table, and drop it unless another program uses it."""
    if inspect(connection).has_table("alembic_version"):
        connection.execute(
            text(f"DELETE FROM alembic_version WHERE version_num = '{_FIRST_REVISION}'")
        )
        if not connection.scalar(text("SELECT count(*) FROM alembic_version")):
            connection.execute(text("DROP TABLE alembic_version"))


def _require_free_names(connection: Connection) -> None:
    database = inspect(connection)
    names = set(database.get_table_names(database.default_schema_name))
    if taken := sorted(names & tables.metadata.tables.keys()):
        raise StartupError(
            f"another program has tables in the archive's database whose names Roost needs "
            f"({', '.join(taken)}); give Roost a database or a schema of its own"
        )
