"""Create the archive, and give it a random name by which a store knows it."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_ID = sa.String(24).with_variant(sa.String(24, collation="C"), "postgresql")
_COUNTS = "played", "won", "shared", "lost"


def upgrade() -> None:
    identity = op.create_table("identity", sa.Column("name", sa.Text, primary_key=True))
    op.bulk_insert(identity, [{"name": secrets.token_hex(16)}])
    op.create_table(
        "logs",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("head", sa.LargeBinary, nullable=False),
        sa.Column("audited", sa.LargeBinary),
        sa.Column("entries", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "replaced_logs",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", _ID, nullable=False),
        sa.Column("entries", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "games",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("ladder", _ID, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("rematch_of", _ID),
        sa.Column("summary", sa.LargeBinary, nullable=False),
    )
    op.create_index("games_by_kind", "games", ["game", "id"])
    op.create_index("games_by_ladder", "games", ["ladder", "id"])
    op.create_index("games_by_rematch", "games", ["rematch_of"])
    op.create_table(
        "seats",
        sa.Column("player", _ID, primary_key=True),
        sa.Column("id", _ID, primary_key=True),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("ladder", _ID, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("seats", *_COUNTS)),
    )
    op.create_index("seats_by_kind", "seats", ["player", "game", "id"])
    op.create_index("seats_by_ladder", "seats", ["player", "ladder", "id"])
    op.create_table(
        "records",
        sa.Column("player", _ID, primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("ladder", _ID, primary_key=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in _COUNTS),
        sqlite_with_rowid=False,
    )
