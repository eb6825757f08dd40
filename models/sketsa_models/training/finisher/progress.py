"""Takes optimizer steps, and keeps a run's checkpoint and loss curve so that a stopped run goes on."""

import json
import logging
import time
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from torch import Tensor

from sketsa_models.errors import TrainingFailed

log = logging.getLogger(__name__)

CHECKPOINT, CURVE = "checkpoint.pt", "losses.jsonl"


class Progress:
    """`parts` are the networks and optimizers, which it restores if the folder has a checkpoint."""

    def __init__(self, folder: Path, parts: Mapping[str, Any], checkpoint_every: int) -> None:
        self._folder, self._parts, self._every = folder, parts, checkpoint_every
        self._terms: dict[str, list[float]] = defaultdict(list)
        self.step, self.seconds = 0, 0.0
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / CHECKPOINT).exists():
            saved = torch.load(folder / CHECKPOINT, weights_only=True)
            self.step, self.seconds = saved["step"], saved["seconds"]
            for name, part in parts.items():
                part.load_state_dict(saved[name])
        self._clock = time.process_time()

    def descend(self, terms: Mapping[str, Tensor], *optimizers: torch.optim.Optimizer) -> None:
        loss = torch.stack(list(terms.values())).sum()
        if not loss.isfinite():
            raise TrainingFailed(f"The loss stopped being finite at step {self.step}. Lower the learning rate.")
        loss.backward(inputs=[p for each in optimizers for group in each.param_groups for p in group["params"]])
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        for name, term in terms.items():
            self._terms[name].append(term.item())

    def advance(self) -> None:
        now = time.process_time()
        self.step, self.seconds, self._clock = self.step + 1, self.seconds + now - self._clock, now
        if self.step % self._every == 0:
            self.save()

    def save(self) -> None:
        if not self._terms:
            return
        state = {name: part.state_dict() for name, part in self._parts.items()}
        torch.save({"step": self.step, "seconds": self.seconds, **state}, partial := self._folder / "checkpoint.part")
        partial.replace(self._folder / CHECKPOINT)
        means = {name: round(fmean(values), 4) for name, values in self._terms.items()}
        with (self._folder / CURVE).open("a") as curve:
            print(json.dumps({"step": self.step, "cpu_seconds": round(self.seconds), **means}), file=curve)
        log.info("%s: step %d, %s", self._folder.name, self.step, means)
        self._terms.clear()
