"""Fine-tunes the network as a token classifier."""

import random
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from shoplore_fact_memory.text.redaction.folding import fold
from shoplore_fact_memory.text.redaction.model_input import END_ID, PADDING_ID, START_ID, WordEncoder
from shoplore_fact_memory.text.redaction.spans import KINDS

from .mix import Sample
from .network import Network

LEARNING_RATE = 2.4e-4
LAYER_DECAY = 0.92  # Lower layers learn more slowly, which keeps what the base model knows of each language.
NEW_WEIGHTS_LEARNING_RATE = 6e-4
WARMUP_STEPS = 120
DECAY_SHARE = 0.8  # The learning rate falls to zero over this last part of the steps.
BATCH_TOKENS = 768
MAX_ROW_TOKENS = 96
# Trying a row costs a quarter of learning from it, and after the first steps most rows teach nothing. So rows
# are tried first, and learnt from with a chance that grows with their loss.
STEPS_ON_EVERY_ROW = 900
SURELY_LEARNT_LOSS = 0.5
MIN_LEARNT_SHARE = 0.06
# How often a word is read as if no list held it, since real text has names and dishes that none does.
UNLISTED_SHARE = 0.2

_ROWS_SORTED_TOGETHER = 2_000
_CLASSES = {kind: index for index, kind in enumerate(KINDS, 1)}  # Class 0 is "not personal data".


class Tokens(NamedTuple):
    """One encoded row, or a padded batch of them."""

    ids: torch.Tensor
    types: torch.Tensor
    listed: torch.Tensor
    classes: torch.Tensor
    weights: torch.Tensor


def encode(sample: Sample, encoder: WordEncoder, rng: random.Random) -> Tokens:
    text = fold("".join(part.text for part in sample.row))
    labels = [part.label for part in sample.row for _ in part.text]
    tokens = [(START_ID, 0, 0, 0, 0.0)]
    for word in encoder.words(text):
        # Arabic joins "and" or "to" to the name, and a Chinese token may hold a name and its title.
        label = "person" if "person" in labels[word.start : word.end] else labels[word.start]
        weight = 0.0 if label == "ignore" else sample.name_weight if label == "person" else 1.0
        listed = word.listed
        if listed and len(word.token_ids) > 1 and rng.random() < UNLISTED_SHARE:
            listed = encoder.lexicon.flags_of_part(text[word.start : word.end])
        tokens += [(id_, word.token_type, listed, _CLASSES.get(label, 0), weight) for id_ in word.token_ids]
    tokens[MAX_ROW_TOKENS - 1 :] = [(END_ID, 0, 0, 0, 0.0)]
    return Tokens(*map(torch.tensor, zip(*tokens, strict=True)))


def _grouped(rows: Iterable[Tokens]) -> list[list[Tokens]]:
    """Groups rows of like length, so that little time goes on padding."""
    groups: list[list[Tokens]] = [[]]
    for row in sorted(rows, key=lambda row: len(row.ids)):
        if (len(groups[-1]) + 1) * len(row.ids) > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(row)
    return groups


def _padded(group: list[Tokens]) -> Tokens:
    ids, *rest = map(list, zip(*group, strict=True))
    return Tokens(pad_sequence(ids, True, PADDING_ID), *(pad_sequence(each, True) for each in rest))


class Trainer:
    def __init__(self, network: Network, checkpoint: Path, *, bfloat16: bool) -> None:
        """Carries on from the checkpoint, if there is one."""
        self.network, self.step, self._checkpoint, self._bfloat16 = network, 0, checkpoint, bfloat16
        layers = [list(layer.parameters()) for layer in reversed(network.bert.encoder.layer)]
        groups = [{"params": weights} for weights in (network.new_weights, *layers)]
        self._peak_rates = [
            NEW_WEIGHTS_LEARNING_RATE,
            *(LEARNING_RATE * LAYER_DECAY**depth for depth in range(len(layers))),
        ]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
        if checkpoint.exists():
            saved = torch.load(checkpoint)
            network.load_state_dict(saved["model"], strict=False)
            self._optimizer.load_state_dict(saved["optimizer"])
            self.step = saved["step"]

    def batches(self, rows: Iterator[Tokens], rng: random.Random) -> Iterator[Tokens]:
        while True:
            drawn = islice(rows, _ROWS_SORTED_TOGETHER)
            groups = _grouped(drawn if self.step < STEPS_ON_EVERY_ROW else self._worth_learning(drawn, rng))
            rng.shuffle(groups)
            yield from map(_padded, groups)

    def _worth_learning(self, rows: Iterable[Tokens], rng: random.Random) -> list[Tokens]:
        groups = _grouped(rows)
        with torch.no_grad(), self._precision():  # One block, so that the weights are converted once.
            losses = [loss for group in groups for loss in self._row_losses(_padded(group)).tolist()]
        return [
            row
            for row, loss in zip((row for group in groups for row in group), losses, strict=True)
            if rng.random() < max(MIN_LEARNT_SHARE, loss / SURELY_LEARNT_LOSS)
        ]

    def _precision(self) -> torch.autocast:
        return torch.autocast("cpu", torch.bfloat16, enabled=self._bfloat16)

    def _row_losses(self, batch: Tokens) -> torch.Tensor:
        logits = self.network(batch.ids, batch.types, batch.listed).float()
        losses = cross_entropy(logits.transpose(1, 2), batch.classes, reduction="none")
        return (losses * batch.weights).sum(1)

    def learn(self, batch: Tokens, total_steps: int) -> float:
        """Takes one step, and returns its loss."""
        self.step += 1
        rate = min(self.step / WARMUP_STEPS, 1, (total_steps - self.step + 1) / (DECAY_SHARE * total_steps))
        for group, peak in zip(self._optimizer.param_groups, self._peak_rates, strict=True):
            group["lr"] = rate * peak
        with self._precision():
            loss = self._row_losses(batch).sum() / BATCH_TOKENS
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
        self._optimizer.step()
        self.network.zero_grad()
        return loss.item()

    def save(self) -> None:
        learnt = {name: each for name, each in self.network.named_parameters() if each.requires_grad}
        partial = self._checkpoint.with_suffix(".partial")
        torch.save({"model": learnt, "optimizer": self._optimizer.state_dict(), "step": self.step}, partial)
        partial.replace(self._checkpoint)
