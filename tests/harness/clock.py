from datetime import UTC, datetime, timedelta


def from_now(**span):
    """A time as the API writes it: `from_now(days=30)`."""
    return (datetime.now(UTC) + timedelta(**span)).strftime("%Y-%m-%dT%H:%M:%SZ")
