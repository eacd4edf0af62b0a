"""Makes a request take effect once, however often it is sent and whatever dies meanwhile.

The key is saved in the write's own transaction, by whichever service makes the write. An action needs no code
for this: it only has to write inside `Database.transaction`. `attempt.py` says how.
"""

from shoplore_common.idempotency.attempt import Attempt, HashedFile
from shoplore_common.idempotency.key import HEADER, REPLAYED_HEADER, AlreadyDone, Key, Outcome, digest
from shoplore_common.idempotency.store import delete_expired, delete_workspace, forget_replies

__all__ = [
    "HEADER",
    "REPLAYED_HEADER",
    "AlreadyDone",
    "Attempt",
    "HashedFile",
    "Key",
    "Outcome",
    "delete_expired",
    "delete_workspace",
    "digest",
    "forget_replies",
]
