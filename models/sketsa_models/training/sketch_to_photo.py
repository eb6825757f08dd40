"""Trains the cGAN-TV. A run that is stopped goes on from its last checkpoint."""

import json
import logging
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor

from sketsa_models.errors import TrainingFailed
from sketsa_models.imaging.shapes import to_bytes
from sketsa_models.networks.patch_gan import PatchGAN
from sketsa_models.networks.slim_unet import Painting, SlimUNet
from sketsa_models.training import losses
from sketsa_models.training.config import Phase, SketchToPhoto
from sketsa_models.training.muon import ConvMuon
from sketsa_models.training.pairs import Pairs, make_pairs

log = logging.getLogger(__name__)

_WARM_UP_STEPS = 40
_ADAM_SHARE = 0.3
_MASK_WEIGHT = 10
_GUESS_WEIGHT = 2
# The discriminator sees a random square, which costs less and leaves out mostly backdrop.
_JUDGED = 160


class Trainer:
    def __init__(self, config: SketchToPhoto, seed: int, folder: Path) -> None:
        torch.manual_seed(seed)
        self.config, self.seed, self.folder = config, seed, folder
        self.step, self.seconds = 0, 0.0
        self.generator = SlimUNet(config.widths).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.discriminator = PatchGAN(config.discriminator_width)
        named = dict(self.generator.named_parameters())
        kernels = [name for name, p in named.items() if p.ndim == 4 and name.startswith(("downs", "bottom", "ups"))]
        self.muon = ConvMuon([named.pop(name) for name in kernels], lr=1)
        self.adam = torch.optim.Adam(named.values(), betas=(0.9, 0.99))
        self.judge_adam = torch.optim.Adam(self.discriminator.parameters(), 5e-4, betas=(0.5, 0.99))
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / "checkpoint.pt").exists():
            saved = torch.load(folder / "checkpoint.pt", weights_only=True)
            self.step, self.seconds = saved["step"], saved["seconds"]
            for name, part in self._parts().items():
                part.load_state_dict(saved[name])

    def run(self, portraits: Sequence[Path], drafts: Sequence[Path]) -> SlimUNet:
        schedule = [(phase, done) for phase in self.config.phases for done in range(phase.steps)]
        totals: Counter[str] = Counter()
        for phase, done in schedule[self.step :]:
            started, batch = time.process_time(), self.config.batch
            numbers = range(self.step * batch, (self.step + 1) * batch)
            pairs = make_pairs(portraits, self.seed, numbers, drafts, phase.drafts_per_batch)
            self._set_rates(phase, done)
            painting, terms = self._learn(pairs, phase)
            totals.update({"steps": 1, **terms})
            self.step += 1
            self.seconds += time.process_time() - started
            if self.step % self.config.checkpoint_every == 0 or self.step == len(schedule):
                self._checkpoint(pairs, painting, totals, len(schedule))
                totals.clear()
        return self.generator.eval()

    def _set_rates(self, phase: Phase, done: int) -> None:
        share = min((done + 1) / _WARM_UP_STEPS, 1, (1 - done / phase.steps) / phase.cooldown)
        self.muon.param_groups[0]["lr"] = share * phase.learning_rate
        self.adam.param_groups[0]["lr"] = share * phase.learning_rate * _ADAM_SHARE

    def _learn(self, pairs: Pairs, phase: Phase) -> tuple[Painting, dict[str, float]]:
        painting = self.generator.train(not phase.fixed_normalization)(
            pairs.sketch_N1HW, pairs.colors_N33, pairs.stated_N3
        )
        photo = painting.photo_N3HW
        # Drafts are not photos, so they say nothing about texture.
        real = np.s_[: len(photo) - phase.drafts_per_batch]
        terms = {
            "l1": phase.l1 * ((photo - pairs.photo_N3HW).abs() * pairs.weight_N1HW).mean(),
            "ssim": phase.ssim * losses.dissimilarity(losses.luma(photo[real]), losses.luma(pairs.photo_N3HW[real])),
            "masks": _MASK_WEIGHT * _mask_loss(painting, pairs),
            "guess": _GUESS_WEIGHT * F.l1_loss(painting.guessed_N33, pairs.colors_N33),
        }
        if phase.total_variation:
            terms["total_variation"] = phase.total_variation * losses.total_variation(photo)
        if phase.adversarial:
            terms |= self._compete(Pairs(*(column[real] for column in pairs)), photo[real], phase)
        loss = torch.stack(list(terms.values())).sum()
        if not loss.isfinite():
            raise TrainingFailed(f"The loss stopped being finite at step {self.step}. Lower the learning rate.")
        self.generator.zero_grad()
        loss.backward(inputs=list(self.generator.parameters()))
        self.muon.step()
        self.adam.step()
        return painting, {name: term.item() for name, term in terms.items()}

    def _compete(self, pairs: Pairs, photo: Tensor, phase: Phase) -> dict[str, Tensor]:
        """Teach the discriminator one step, then return what it holds against the generator."""
        dice = torch.Generator().manual_seed(self.step)
        top, left = torch.randint(16, 80, (2,), generator=dice).tolist()
        sketch, real, fake = (
            images[..., top : top + _JUDGED, left : left + _JUDGED]
            for images in (pairs.sketch_N1HW, pairs.photo_N3HW, photo)
        )
        # Faint noise keeps the perfectly flat backdrop from giving the real photos away.
        noise = 0.003 * torch.randn(real.shape, generator=dice)
        real, fake = real + noise, fake + noise
        on_real, on_fake = self.discriminator(sketch, real), self.discriminator(sketch, fake.detach())
        self.judge_adam.zero_grad()
        (losses.verdict_loss(on_real[-1], real=True) + losses.verdict_loss(on_fake[-1], real=False)).backward()
        self.judge_adam.step()
        *features, verdict = self.discriminator(sketch, fake)
        gaps = [
            F.l1_loss(ours, theirs.detach()) / theirs.detach().abs().mean()
            for ours, theirs in zip(features, on_real[:-1], strict=True)
        ]
        return {
            "adversarial": phase.adversarial * losses.verdict_loss(verdict, real=True),
            "feature_matching": phase.feature_matching * torch.stack(gaps).mean(),
        }

    def _checkpoint(self, pairs: Pairs, painting: Painting, totals: Counter[str], last_step: int) -> None:
        state = {name: part.state_dict() for name, part in self._parts().items()}
        torch.save({"step": self.step, "seconds": self.seconds, **state}, self.folder / "checkpoint.part")
        (self.folder / "checkpoint.part").replace(self.folder / "checkpoint.pt")

        means = {name: round(total / totals["steps"], 4) for name, total in totals.items() if name != "steps"}
        with (self.folder / "losses.jsonl").open("a") as curve:
            print(json.dumps({"step": self.step, "cpu_seconds": round(self.seconds), **means}), file=curve)
        log.info("sketch-to-photo: step %d of %d, %s", self.step, last_step, means)
        rows = [pairs.sketch_N1HW.expand(-1, 3, -1, -1), painting.photo_N3HW.detach(), pairs.photo_N3HW]
        sheet = torch.cat([torch.cat(list(row), dim=2) for row in rows], dim=1)
        Image.fromarray(to_bytes(sheet.permute(1, 2, 0).numpy())).save(self.folder / "preview.png")

    def _parts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("generator", "discriminator", "muon", "adam", "judge_adam")}


def _mask_loss(painting: Painting, pairs: Pairs) -> Tensor:
    # The iris is a hundredth of the other regions' size.
    importance = torch.tensor([1.0, 1.0, 12.0, 1.5]).view(1, 4, 1, 1)
    return F.binary_cross_entropy_with_logits(painting.mask_logits_N4hw, F.avg_pool2d(pairs.masks_N4HW, 2), importance)
