"""The tables as they are now. A change here needs a file in migrations/versions."""

from datetime import UTC, datetime

from sqlalchemy import BigInteger, Column, Float, ForeignKey, Integer, MetaData, String, Table, Text

metadata = MetaData()

agencies = Table(
    "agencies",
    metadata,
    Column("name", String(100), primary_key=True),
    # Null means the server's setting.
    Column("calls_per_second", Float),
    Column("interactive_faces", Integer),
    Column("backlog_faces", Integer),
    Column("population", Text),
    # The end of the agency's audit trail.
    Column("audit_length", BigInteger, nullable=False),
    Column("audit_head", String(64), nullable=False),
)

keys = Table(
    "keys",
    metadata,
    Column("id", String(12), primary_key=True),
    Column("sha256", String(64), nullable=False, unique=True),
    Column("agency", ForeignKey("agencies.name"), nullable=False),
    Column("holder", String(100), nullable=False),
    Column("role", String(10), nullable=False),
    Column("created", String(32), nullable=False),
    Column("revoked", String(32)),
)

audit = Table(
    "audit",
    metadata,
    Column("agency", ForeignKey("agencies.name"), primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    # JSON, exactly as it is exported.
    Column("entry", Text, nullable=False),
)


def timestamp() -> str:
    """Times are text, so that every database gives back exactly what was hashed."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")
