"""The installation's key for sealing secrets."""

from dataclasses import dataclass

from shoplore_common.database import Connection


@dataclass(frozen=True)
class DataKey:
    key: str
    # Whether `key` is itself sealed. It is not, in a database that a release before 0.3.0 left behind.
    wrapped: bool


async def get_or_create(connection: Connection, new: DataKey) -> DataKey:
    """Returns the saved key, locked until the transaction ends. The first replica to ask saves `new`."""
    [row] = await connection.fetch(
        """
        INSERT INTO data_key (key, wrapped) VALUES ($1, $2)
        ON CONFLICT (only_row) DO UPDATE SET wrapped = data_key.wrapped RETURNING key, wrapped
        """,
        new.key,
        new.wrapped,
    )
    return DataKey(**row)


async def find(connection: Connection) -> DataKey | None:
    row = await connection.fetchrow("SELECT key, wrapped FROM data_key")
    return DataKey(**row) if row else None


async def delete_with_secrets(connection: Connection) -> None:
    await connection.execute(
        "DELETE FROM data_key; DELETE FROM second_factors; DELETE FROM second_factor_setups"
    )


async def replace(connection: Connection, new: DataKey) -> None:
    await connection.execute("UPDATE data_key SET key = $1, wrapped = $2", new.key, new.wrapped)
