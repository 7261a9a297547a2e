"""Add ticket versions."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("tickets", sa.Column("version", sa.Integer(), server_default="0", nullable=False))
