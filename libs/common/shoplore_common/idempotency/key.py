"""A request's key, and the outcome that is saved with it."""

import hmac
import json
from datetime import timedelta
from typing import Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict

from shoplore_common.contracts.base import Reply

HEADER = "Idempotency-Key"
REPLAYED_HEADER = "Idempotent-Replayed"


def digest(token: str, *parts: object) -> bytes:
    """Hashes `parts` under a token that is not stored, so that guesses cannot be checked against the hash."""
    return hmac.digest(token.encode(errors="replace"), json.dumps(parts, default=str).encode(), "sha256")


class Key(BaseModel):
    """What the gateway makes of a caller's key, and passes on to a back end."""

    model_config = ConfigDict(frozen=True, ser_json_bytes="hex", val_json_bytes="hex")

    digest: bytes
    # Of the request. The same key with another request is refused.
    fingerprint: bytes = b""
    # Of what the caller may see. The reply is not given again once that has changed.
    audience: bytes = b""
    keeps_reply: bool = True
    workspace: UUID | None = None
    lifetime: timedelta = timedelta(hours=24)

    def for_step(self, *step: object) -> Self:
        return self.model_copy(update={"digest": digest(self.digest.hex(), *step)})


class Outcome(BaseModel, frozen=True):
    # As JSON. None if it was never kept, or has been forgotten.
    reply: str | None = None
    # The id of what the request made or changed, to name when there is no reply.
    subject: UUID | None = None

    @classmethod
    def of(cls, reply: Reply, key: Key) -> Self:
        subject = getattr(reply, "id", None) or getattr(getattr(reply, "fact", None), "id", None)
        return cls(reply=reply.to_json(with_templates=True) if key.keeps_reply else None, subject=subject)


class AlreadyDone(Exception):
    """An earlier request with this key made the write. It is no `Refusal`, so that no action rewords it."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__()
        self.outcome = outcome
