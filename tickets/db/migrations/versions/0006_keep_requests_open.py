"""Keep requests open."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for name in ("set_aside", "untold"):
        op.add_column(
            "approvals", sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False)
        )
