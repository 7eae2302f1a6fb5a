"""The archive's tables, as the newest migration leaves them.

`logs` is the truth, and `replaced_logs` keeps any that a restore made obsolete.
`games`, `seats` and `records` derive from it.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

REVISION = "0002"
VERSION_TABLE = "roost_version"

ID = String(24).with_variant(String(24, collation="C"), "postgresql")
"""Ids must sort as they do in Redis, whatever the database's language."""

metadata = MetaData()

identity = Table("identity", metadata, Column("name", Text, primary_key=True))

logs = Table(
    "logs",
    metadata,
    Column("id", ID, primary_key=True),
    Column("head", LargeBinary, nullable=False),
    Column("audited", LargeBinary),
    Column("entries", LargeBinary, nullable=False),
    Column("written_at", BigInteger, nullable=False, server_default="0"),  # by the store's clock
)

replaced_logs = Table(
    "replaced_logs",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", ID, nullable=False),
    Column("entries", LargeBinary, nullable=False),
)

games = Table(
    "games",
    metadata,
    Column("id", ID, primary_key=True),
    Column("game", Text, nullable=False),
    Column("ladder", ID, nullable=False),  # here and below, it is empty outside ladders
    Column("private", Boolean, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("rematch_of", ID),
    Column("summary", LargeBinary, nullable=False),
    Index("games_by_kind", "game", "id"),
    Index("games_by_ladder", "ladder", "id"),
    Index("games_by_rematch", "rematch_of"),
)

# One row for each name in a game. It repeats the game's columns, so a search needs no join.
# It keeps SQLite's rowid: without one, SQLite prefers the primary key to the better indexes.
seats = Table(
    "seats",
    metadata,
    Column("player", ID, primary_key=True),
    Column("id", ID, primary_key=True),
    Column("game", Text, nullable=False),
    Column("ladder", ID, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("seats", Integer, nullable=False),
    Column("won", Integer, nullable=False),
    Column("shared", Integer, nullable=False),
    Column("lost", Integer, nullable=False),
    Column("played", Integer, nullable=False),
    Index("seats_by_kind", "player", "game", "id"),
    Index("seats_by_ladder", "player", "ladder", "id"),
)

# The sums of `seats` over public games.
records = Table(
    "records",
    metadata,
    Column("player", ID, primary_key=True),
    Column("game", Text, primary_key=True),
    Column("ladder", ID, primary_key=True),
    Column("played", Integer, nullable=False),
    Column("won", Integer, nullable=False),
    Column("shared", Integer, nullable=False),
    Column("lost", Integer, nullable=False),
    sqlite_with_rowid=False,
)
