"""Trains the framer's three networks in turn. A run that is stopped goes on from its last checkpoints."""

import json
import logging
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from sketsa_models.errors import TrainingFailed
from sketsa_models.networks.framer import Framer
from sketsa_models.training.faces import Face
from sketsa_models.training.framer.config import Course, FramerConfig
from sketsa_models.training.framer.decoys import find_decoys
from sketsa_models.training.framer.samples import Sample, Samples
from sketsa_models.training.muon import ConvMuon

log = logging.getLogger(__name__)

_WARM_UP_STEPS = 50
_COOLDOWN = 0.6
_ADAM_SHARE = 0.15

Losses = dict[str, Tensor]


def train_framer(config: FramerConfig, faces: Sequence[Face], portraits: Path, seed: int, folder: Path) -> Framer:
    """`portraits` is the folder that holds each face's saved portrait, as NAME.npy."""
    torch.manual_seed(seed)
    framer = Framer()
    folder.mkdir(parents=True, exist_ok=True)
    samples = cache(lambda: Samples(faces, portraits, config.renderings, seed))  # a finished run needs none
    for name, draw, losses in _LESSONS:
        lesson = _Lesson(getattr(framer, name), getattr(config, name), folder / f"{name}.pt")
        if name == "inspector" and lesson.step < lesson.course.steps:
            samples().decoys = find_decoys(framer.finder, samples(), config.decoy_sheets, np.random.default_rng(seed))
        while lesson.step < lesson.course.steps:
            rng, pool = np.random.default_rng([seed, lesson.step]), samples()
            lesson.learn([draw(pool, rng) for _ in range(lesson.course.batch)], losses)
            if lesson.step % config.checkpoint_every == 0 or lesson.step == lesson.course.steps:
                lesson.save()
    return framer.to(memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]


class _Lesson:
    def __init__(self, network: Any, course: Course, checkpoint: Path) -> None:
        self.network, self.course, self.checkpoint = network.to(memory_format=torch.channels_last), course, checkpoint
        named = dict(network.named_parameters())
        kernels = [name for name, weights in named.items() if weights.ndim == 4 and name.startswith("body")]
        self.muon = ConvMuon([named.pop(name) for name in kernels], lr=1)
        self.adam = torch.optim.AdamW(named.values(), betas=(0.9, 0.99), weight_decay=0.02, fused=True)
        self.step, self.seconds = 0, 0.0
        self.totals: Counter[str] = Counter()
        self.last_moment: float | None = None
        if checkpoint.exists():
            saved = torch.load(checkpoint, weights_only=True)
            self.step, self.seconds = saved["step"], saved["seconds"]
            for name in ("network", "muon", "adam"):
                getattr(self, name).load_state_dict(saved[name])

    def learn(self, batch: list[Sample], losses: Callable[..., Losses]) -> None:
        share = min((self.step + 1) / _WARM_UP_STEPS, 1, (1 - self.step / self.course.steps) / _COOLDOWN)
        self.muon.param_groups[0]["lr"] = share * self.course.learning_rate
        self.adam.param_groups[0]["lr"] = share * self.course.learning_rate * _ADAM_SHARE
        columns = (torch.from_numpy(np.stack(column, dtype=np.float32)) for column in zip(*batch, strict=True))
        terms = losses(self.network, *columns)
        loss = torch.stack(list(terms.values())).sum()
        if not loss.isfinite():
            raise TrainingFailed(
                f"The framer's loss stopped being finite at step {self.step}. Lower the learning rate."
            )
        self.network.zero_grad()
        loss.backward()
        self.muon.step()
        self.adam.step()
        self.step += 1
        self.totals.update({"steps": 1, **{name: term.item() for name, term in terms.items()}})
        now = time.process_time()
        self.seconds, self.last_moment = self.seconds + now - (self.last_moment or now), now

    def save(self) -> None:
        state = {name: getattr(self, name).state_dict() for name in ("network", "muon", "adam")}
        torch.save({"step": self.step, "seconds": self.seconds, **state}, self.checkpoint.with_suffix(".part"))
        self.checkpoint.with_suffix(".part").replace(self.checkpoint)
        steps = self.totals.pop("steps")
        means = {name: round(total / steps, 4) for name, total in self.totals.items()}
        self.totals.clear()
        with self.checkpoint.with_suffix(".jsonl").open("a") as curve:
            print(json.dumps({"step": self.step, "cpu_seconds": round(self.seconds), **means}), file=curve)
        log.info("framer, %s: step %d of %d, %s", self.checkpoint.stem, self.step, self.course.steps, means)


def _finder_losses(finder: nn.Module, tile_N1HW: Tensor, verdict_Nhw: Tensor, answer_N5hw: Tensor) -> Losses:
    found = finder(tile_N1HW)
    judged, near = verdict_Nhw >= 0, verdict_Nhw != 0
    misses = F.binary_cross_entropy_with_logits(found[:, 0], verdict_Nhw.clamp(min=0), reduction="none")
    errors_N5hw = (found[:, 1:] - answer_N5hw).abs() * near[:, None] / near.sum().clamp(min=1)
    return {
        "face": (misses * judged * (1 + near)).sum() / len(found) / 3,
        "place": errors_N5hw[:, :2].sum(),
        "size": 2 * errors_N5hw[:, 2].sum(),
        "turn": 2 * errors_N5hw[:, 3:].sum(),
    }


def _inspector_losses(inspector: nn.Module, patch_N1SS: Tensor, is_face_N: Tensor, points_N42: Tensor) -> Losses:
    logit_N, guessed_N42 = inspector(patch_N1SS)
    pixels_off_N = (guessed_N42 - points_N42).norm(dim=2).mean(1)
    return {
        "face": 4 * F.binary_cross_entropy_with_logits(logit_N, is_face_N),
        "points": 0.5 * (pixels_off_N * is_face_N).sum() / is_face_N.sum().clamp(min=1),
    }


def _masker_losses(masker: nn.Module, frame_N3HW: Tensor, masks_N2HW: Tensor) -> Losses:
    misses = F.binary_cross_entropy_with_logits(masker(frame_N3HW), masks_N2HW, reduction="none")
    return {"matte": misses[:, 0].mean(), "skin": 1.5 * misses[:, 1].mean()}


_LESSONS: list[tuple[str, Callable[[Samples, np.random.Generator], Sample], Callable[..., Losses]]] = [
    ("finder", Samples.for_finder, _finder_losses),
    ("inspector", Samples.for_inspector, _inspector_losses),
    ("masker", Samples.for_masker, _masker_losses),
]
