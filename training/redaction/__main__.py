"""Rebuilds the redaction model from public data and the corpus: python -m training.redaction WORK_FOLDER"""

import argparse
import random
import shutil
import time
from itertools import islice
from pathlib import Path
from statistics import fmean

import torch

from shoplore_fact_memory.text.redaction.lexicon import Lexicon
from shoplore_fact_memory.text.redaction.model_input import LEXICON_FILE, TOKENIZER_FILE, WordEncoder
from shoplore_fact_memory.text.redaction.tagger import MODEL_FOLDER

from .dictionaries import Dictionaries
from .export import GRAPH_FILE, WEIGHTS_FILE, export_onnx
from .foreign import NAME_LOCALES
from .mix import CORPUS_SHARES, Mixer
from .network import Network
from .rows import CORPUS, WORD_LISTS
from .trainer import Trainer, encode
from .vocabulary import cut_tokenizer

STEPS = 3_600
STEPS_PER_CHECKPOINT = 100


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="holds downloads and the checkpoint; a second run resumes")
    parser.add_argument("--out", type=Path, default=MODEL_FOLDER, help="written only at the very end")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--bfloat16", action="store_true", help="three times as fast on a CPU that has it")
    return parser.parse_args()


def corpus_changed_at() -> float:
    """A run takes up what is added to the corpus meanwhile, at its next checkpoint."""
    return max(path.stat().st_mtime for folder in (CORPUS, WORD_LISTS) for path in folder.rglob("*.txt"))


def main() -> None:
    arguments = parse_arguments()
    work: Path = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)

    known = Dictionaries.load(work, arguments.wordnet)
    if not (work / TOKENIZER_FILE).exists():
        (work / TOKENIZER_FILE).write_bytes(cut_tokenizer(CORPUS_SHARES, NAME_LOCALES, known.common_names))
    Lexicon.write(work / LEXICON_FILE, known.flags())
    encoder = WordEncoder(work)
    trainer = Trainer(Network(encoder.tokenizer), work / "checkpoint.pt", bfloat16=arguments.bfloat16)
    rng = random.Random(f"{arguments.seed} {trainer.step}")  # A resumed run must not see the same rows again.

    read_at = None
    while (steps_left := arguments.steps - trainer.step) > 0:
        if read_at != (changed_at := corpus_changed_at()):
            read_at, samples = changed_at, Mixer(work, rng, known).samples()
            batches = trainer.batches((encode(sample, encoder, rng) for sample in samples), rng)
        loss = fmean(
            trainer.learn(batch, arguments.steps)
            for batch in islice(batches, min(steps_left, STEPS_PER_CHECKPOINT))
        )
        trainer.save()
        print(f"{time.strftime('%X')} step {trainer.step} of {arguments.steps}: loss {loss:.4f}", flush=True)

    export_onnx(trainer.network, work)
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in (GRAPH_FILE, WEIGHTS_FILE, TOKENIZER_FILE, LEXICON_FILE):
        shutil.copyfile(work / name, arguments.out / name)


if __name__ == "__main__":
    main()
