"""What this process keeps from one request to the next."""

from shoplore_common.fairness import FairLimiter
from shoplore_common.service import Service
from shoplore_fact_memory.runtime.directory_cache import DirectoryCache
from shoplore_fact_memory.runtime.file_readings import FileReadings
from shoplore_fact_memory.runtime.index_cache import IndexCache
from shoplore_fact_memory.runtime.redaction_queue import RedactionQueue
from shoplore_fact_memory.text.redaction import Redactor

# Under the gateway's shortest timeout for a write, so that the refusal names the true cause.
_TURN_TIMEOUT = 8


class AppState:
    def __init__(self, service: Service, redactor: Redactor, index_cache_bytes: int, secret: str) -> None:
        self.service = service
        # Known to this installation alone. It signs exports.
        self.secret = secret
        self.files = FileReadings()
        self.redaction = RedactionQueue(redactor)
        self.indexes = IndexCache(service, index_cache_bytes)
        self.directories = DirectoryCache(service.database)

        pool_size = service.settings.pool_size
        self.connections = FairLimiter(
            "the database",
            slots=pool_size,
            slots_per_key=max(pool_size // 3, 1),
            max_pending=200,
            timeout=_TURN_TIMEOUT,
        )
        # A business's writers queue here, with no connection, and not on its row's lock with one each.
        self.writers = FairLimiter(
            "its other changes to finish",
            slots=pool_size,
            slots_per_key=1,
            max_pending=200,
            timeout=_TURN_TIMEOUT,
        )
        # Comparing a Business page with the facts can take a second, and one comparison serves all who wait.
        self.page_comparisons = FairLimiter(
            "its Business page to be compared",
            slots=4,
            slots_per_key=1,
            max_pending=200,
            timeout=_TURN_TIMEOUT,
        )
        # A file is held in memory while it is read, and an export holds a connection. Neither has a queue.
        self.imports = FairLimiter("imports", slots=4, slots_per_key=2, max_pending=4, timeout=0)
        self.exports = FairLimiter("exports", slots=4, slots_per_key=2, max_pending=4, timeout=0)
