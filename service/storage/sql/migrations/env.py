"""Alembic runs this file to apply the migrations, on the connection that `schema.py` gives it."""

from alembic import context

from service.storage.sql.tables import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
