"""mem0's CPU per add and per search, in process, with a local embedder, no LLM and no telemetry.

It runs in an environment of its own, so it imports nothing of Shoplore's. It reads `{"facts", "added",
"questions"}` from standard input and prints seconds.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def cpu_each(work: Callable[[str], object], texts: list[str]) -> float:
    started = time.process_time()
    for text in texts:
        work(text)
    return (time.process_time() - started) / len(texts)


def main(folder: str) -> None:
    # One thread is its cheapest setting in CPU. The LLM's client wants a key even though it is never called.
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder, OMP_NUM_THREADS="1", OPENAI_API_KEY="unused")
    from mem0 import Memory

    memory = Memory.from_config(
        {
            "embedder": {"provider": "huggingface", "config": {"model": MODEL}},
            "vector_store": {
                "provider": "qdrant",
                "config": {"path": folder + "/vectors", "embedding_model_dims": 384},
            },
            "history_db_path": folder + "/history.db",
        }
    )

    def add(text: str) -> object:
        return memory.add(text, user_id="shop", infer=False)

    def search(text: str) -> object:
        return memory.search(text, filters={"user_id": "shop"}, top_k=10)

    given = json.load(sys.stdin)
    cpu_each(add, given["facts"])
    cpu_each(search, given["questions"][:10])
    print(json.dumps({"search": cpu_each(search, given["questions"]), "add": cpu_each(add, given["added"])}))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
