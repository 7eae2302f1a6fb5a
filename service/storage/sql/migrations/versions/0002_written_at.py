"""Keep the time at which each log was written, so that Redis can keep its copy for a while."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "logs", sa.Column("written_at", sa.BigInteger, nullable=False, server_default="0")
    )
